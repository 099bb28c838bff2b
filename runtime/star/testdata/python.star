# Each value is the one that Python 3.11 gives.
x, w, p = 3.14159, 9, 2
d = {"k": "é", 'n': 5}
result = [f"{x:{w}.{p}f}|{x=}|{x = :.1f}|{d['k']!r:>5}|{d['k']!a}|{{}}|{d['n'] != 4}|{(lambda: 1)()}", rf"\d{w}\{p}", f'''a
{f"{w:03}"}''', "a" 'b' f"{p}" "{c}", f"", f"{w,p}", f"{'a:b'}{[1,2][1:]}{ {'a':1}['a'] }"]
#= ["     3.14|x=3.14159|x = 3.1|  'é'|'\\xe9'|{}|True|1","\\d9\\2","a\n009","ab2{c}","","(9, 2)","a:b[2]1"]
---
result = ["\d\.\xe9\101\u00e9\0", r"\"\n", 'a\
b', 1_000, 0x_ff, 1e3, .5, 5., 0b11, 0o17, 1_0.2_5, len(b"\xff" b"a"), "# no", "x is y ** 2"]
#= ["\\d\\.éAé\u0000","\\\"\\n","ab",1000,255,1000.0,0.5,5.0,3,15,10.25,2,"# no","x is y ** 2"]
---
a = 2
a **= 3
d = {"n": [3]}
d["n"][0] **= 2
result = [a, d, -2 ** 2, 2 ** -1, 2 ** 3 ** 2, (-2) ** 2, 2 * 3 ** 2, abs(-3) ** d["n"][0], 2 ** 100, 9 ** 0.5, -a ** -1 * 2]
#= [8,{"n":[9]},-4,0.5,512,4,18,19683,1267650600228229401496703205376,3.0,-0.25]
---
calls = []
def v(n):
    calls.append(n)
    return n
result = [v(1) < v(2) < v(3), v(5) < v(4) < v(9), not 1 < 2 < 3, 1 < 2 | 4 < 7 | 8, 1 == 1 != 2 in [2], None is None is not False, [x for x in range(5) if 1 < x <= 3], calls]
#= [true,false,false,true,true,true,[2,3],[1,2,3,5,4]]
---
a = b = []
a.append(1)
x = y, z = 1, 2
result = [a is b, a is [1], a is not b, 1 is True, x, y, z, b, 0 is None, type(a) is list, (1 > 0) is True]
#= [true,false,false,false,[1,2],1,2,[1],false,true,true]
---
seen = []
def check(n):
    seen.append(n)
    return n > 1
xs = [1, 2, 3]
result = [any(check(n) for n in xs), all(check(n) for n in xs), next(10 // n for n in [5, 0]), next((n for n in xs if n > 5), "none"), seen]
xs.append(4)
#= [true,false,2,"none",[1,2,1]]
---
g = (a * b for a, b in [(1, 2), (3, 4), (5, 6)] if a > 1 if b)
h = (c for word in ["ab", "", "cd"] for c in word if c != "c")
result = [next(g), list(g), list(g), "b" in h, list(h), sum((n for n in range(4)), 10), [n for n in (m for m in "xy")]]
#= [12,[30],[],true,["d"],16,["x","y"]]
---
first, *middle, last = range(5)
*init, z = "abc"
(p, *q) = [1]
one, = [7]
a, b = "xy"
result = [first, middle, last, init, z, p, q, one, a, b, [r for _, *r in [[1, 2, 3]]], [*middle, 9, *"ab"], (*init, 1), sorted({*middle, 0})]
for h, *t in [[1, 2], [3]]:
    result.append([h, t])
#= [0,[1,2,3],4,["a","b"],"c",1,[],7,"x","y",[[2,3]],[1,2,3,9,"a","b"],["a","b",1],[0,1,2,3],[1,[2]],[3,[]]]
---
def f(*args, **kw): return [args, kw]
a, k = [1, 2], {"x": 1}
result = [f(*a, *a, 3), f(0, *a, y=2), f(**k, y=2, **{"z": 3}), f(*"ab"), {**k, "x": 2, **{"y": 1}}, {"a": 0, **k}, (lambda *a, **k: [a, k])(1, b=2)]
#= [[[1,2,1,2,3],{}],[[0,1,2],{"y":2}],[[],{"x":1,"y":2,"z":3}],[["a","b"],{}],{"x":2,"y":1},{"a":0,"x":1},[[1],{"b":2}]]
---
xs = list(range(8))
alias = xs
xs[1:3] = ["a"]
xs[:0] = "z"
xs[-2:] = []
del xs[0], xs[-1]
del xs[2:3]
xs[9:] = [1]
d = {"a": 1, "b": 2}
del d["a"]
ys = [3, 1, 2]
ys[:] = sorted(ys)
result = [alias, d, ys]
#= [[0,"a",4,1],{"b":2},[1,2,3]]
---
count = 0
def bump(n=1):
    global count, made
    count += n
    made = count
def counter(start):
    def step():
        nonlocal start
        start += 1
        return start
    return step
bump(); bump(2)
a, b = counter(0), counter(10)
def shadow(count): return count * 2
result = [count, made, a(), a(), b(), shadow(4), [count for count in [8]], f"{count}"]
#= [3,3,1,2,11,8,[8],"3"]
---
def total(tree):
    n, names = 0, []
    def walk(node):
        nonlocal n, names
        n, names = n + node["v"], names + [node["v"]]
        for child in node.get("c", []): walk(child)
    walk(tree)
    return n, names
def main():
    global result
    result = total({"v": 1, "c": [{"v": 2}, {"v": 3}]})
main()
#= [6,[1,2,3]]
---
data, out = [3, 0, 8], []
if (n := len(data)) > 2:
    out.append(n)
while item := data.pop():
    out.append(item)
def f(xs): return [y for x in xs if (y := x * 2) > 2], y
result = [out, f([1, 2, 3]), any((hit := x) > 1 for x in [1, 5, 9]), hit]
#= [[3,8],[[4,6],6],true,5]
---
result = []
for n in [4, 5]:
    for d in range(2, n):
        if n % d == 0:
            break
    else:
        result.append(n)
        continue
    while n:
        n -= 1
    else: result.append("done")
else:
    result.append("end")
#= ["done",5,"end"]
---
from __future__ import annotations
from typing import Any, Optional
def f(a: int, /, b: dict[str, Any] = {"x": 1}, *rest: str, c: Optional[int] = None, **kw: Any) -> list[int] | None:
    """Doc."""
    total: int = a
    later: str
    return [total, b, c]
def g(): ...
rows: list[dict] = [f(1), g()]
result = rows
#= [[1,{"x":1},null],null]
---
import json, math as m
from math import sqrt, floor as down
from json import (dumps,
    loads)
result = [m.ceil(1.5), sqrt(4), down(2.7), dumps({"a": [1.0, None, "é"]}), loads("[1]"), json.dumps(True)]
#= [2,2.0,2,"{\"a\": [1.0, null, \"\\u00e9\"]}",[1],"true"]
---
s = "héllo 🌍"
result = [len(s), s[1], s[-1], s[::-1], s[1:4], [c for c in s][-1], s.find("l"), list(enumerate(s))[2], s.upper(), "%5s|%-4d|%.2f" % ("é", 3, 2.675), str([1.0, "a", None]), str(1e16)]
#= [7,"é","🌍","🌍 olléh","éll","🌍",2,[2,"l"],"HÉLLO 🌍","    é|3   |2.67","[1.0, 'a', None]","1e+16"]
---
n = 0
for x in [1, 5, 9]:
    n += x > 2
t = "%d%%"
t %= n
result = [n, t, True + True, 1 == True, -7 // 2, -7 % 3, 7.5 // 2, 1 / 4, "ab" * 2, [0] * 2, 3 * True, 1 in [1.0], {"a": 1}.keys() & {"a"} == {"a"}]
#= [2,"2%",2,true,-4,2,3.0,0.25,"abab",[0,0],3,true,true]
---
a, s, d = [1], {1, 2}, {"a": 1}
aliases = [a, s, d]
a += (2,)
a += "x"
a *= 2
s |= {3}
s -= {1}
s &= {2, 3, 4}
s ^= {9}
d |= {"b": 2}
result = [aliases[0], sorted(aliases[1]), aliases[2]]
#= [[1,2,"x",1,2,"x"],[2,3,9],{"a":1,"b":2}]
---
queue, d = [1], {"a": 1, "b": 2}
for n in queue:
    if n < 4: queue.append(n + 1)
for k in d:
    d[k] *= 10
for k, v in d.items():
    d[k] = v + 1
result = [queue, d]
#= [[1,2,3,4],{"a":11,"b":21}]
---
load = 0.5
match = {"type": 1}
_ = 3
def f(x):
	if x:
		return 1,
	return x, \
	  2
result = [load, match, _, f(1), f(0), {lambda: 1} != {}, {(lambda a: a)(1): 2}]
#= [0.5,{"type":1},3,[1],[0,2],true,{"1":2}]
---
rows = [{"n": "b", "v": None}, {"n": "A", "v": 2}]
result = [sorted((r["n"] for r in rows), key=str.lower), max(rows, key=lambda r: r["v"] or 0)["n"], dict((r["n"], r["v"]) for r in rows), list(zip(*[(1, 2), (3, 4)])), ", ".join(f"{k}={v!r}" for k, v in rows[0].items())]
#= [["A","b"],"A",{"b":null,"A":2},[[1,3],[2,4]],"n='b', v=None"]
---
def fib(n, memo={}):
    if n not in memo:
        memo[n] = n if n < 2 else fib(n - 1) + fib(n - 2)
    return memo[n]
grid = {(x, y): x * y for x in range(2) for y in range(2)}
result = [fib(80), grid[1, 1], 1 << 70, ~5, 6 & 3, 6 ^ 3, 10 ** 20 // 3]
#= [23416728348467685,1,1180591620717411303424,-6,2,5,33333333333333333333]
---
def classify(v):
    assert v is not None, "no value"
    if isinstance(v, bool): return "bool"
    elif type(v) == int: return "int"
    elif type(v) in (list, tuple): return "sequence"
    else: return type(v).__name__
result = [classify(v) for v in (True, 1, [], "s", 1.5, {})]
#= ["bool","int","sequence","str","float","dict"]
---
a, b = 0, 1
xs = [1, 2, 3]
xs[0], xs[-1] = xs[-1], xs[0]
while b < 50: a, b = b, a + b
result = a, xs, [[r[i] for r in [[1, 2], [3, 4]]] for i in range(2)], "x" if a else "y" if b else "z"
#= [34,[3,2,1],[[1,3],[2,4]],"x"]
---
rows = [{"a": 1}, {"a": 2}]
gens = []
for r in rows:
    k = r["a"]
    gens.append(sum(k * n for n in range(3)) + next(k + n for n in [1]))
result = [gens]
#= [[5,9]]
---
xs = [1, 2, 3, 4]
for x in xs:
    if x % 2: xs.remove(x)
it = iter([1, 2, 3])
pairs = [(a, next(it, None)) for a in it]
result = [xs, pairs]
#= [[2,4],[[1,2],[3,null]]]
---
ok = 3 > 2
n = ok
n += 1
result = [n, ok + 1, ok > 0, -ok, sum([ok, ok]), ok and "y", 0.1 + 0.2, 1e21, round(2.5), int("-7"), 7 / 7]
#= [2,2,true,-1,2,"y",0.30000000000000004,1e+21,2,-7,1.0]
---
msg = ("Total: "
       f"{1234567.891:,.2f} "
       # a comment
       'units'
       ).strip()
table = f"""
| {"name":<6} | {'n':>3} |
{chr(10).join(f'- {x}' for x in [1, 2])}
"""
result = [msg, table, f"{0.256:.1%} {255:#x} {-3:+d} {None} {True} {[1, 'a']} {10 ** 6:_}"]
#= ["Total: 1,234,567.89 units","\n| name   |   n |\n- 1\n- 2\n","25.6% 0xff -3 None True [1, 'a'] 1_000_000"]
---
def outer():
    fns = []
    def add(n): fns.append(lambda x, n=n: x + n)
    for i in range(3): add(i)
    return [f(10) for f in fns]
sum = sum([1, 2])
string = "s"
id = 4
result = [outer(), sum, string, id]
#= [[10,11,12],3,"s",4]
---
users = [{"name": "a", "tags": {"x", "y"}}, {"name": "b", "tags": {"y"}}]
common = set.intersection(*(u["tags"] for u in users))
result = [sorted(common), sorted({t for u in users for t in u["tags"]}), {1, 2} <= {1, 2, 3}, {1,} == {1}, len({})]
#= [["y"],["x","y"],true,true,0]
---
nan, result = float("nan"), []
for x in [1, 2]:
    g = (x * k for k in range(2))
    x = 10
    result.append(list(g))
result += [nan == nan, nan != nan, nan > 1]
#= [[0,10],[0,10],false,true,false]
