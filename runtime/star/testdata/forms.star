    x = 1
    if x:
        x += 1
    x #= 2
---
def main():
    return params.n #= 3
---
def main(params): return params.n
limit = 1 #= 3
---
def main(): return 1
if __name__ == "__main__":
    main() #= 1
---
def helper(): return 1 #= null
#! no value
---
import json
import mock
from math import sqrt
a = b = 1 #= {"a":1,"b":1}
---
print("a", 1.0, ["b"], sep="|", end="") #= null
#> a|1.0|['b']
---
m = mock.echo(from="a", class=1)
[m.from, m.class] #= ["a",1]
---
start = time.time()
time.sleep(0.25)
[time.time() - start, time.time(year=2020, month=1, day=2).day, time.now().year] #= [0.25,2,2000]
---
def ask(n):
    print(n)
    return mock.echo(n=n, ms=5).n
any(ask(n) > 1 for n in [1, 2, 3]) #= true
#> 1,2
---
g = (mock.echo(n=n, ms=5).n for n in [1, 2])
parallel([lambda: next(g), lambda: list(g)]) #= [1,[2]]
---
attempt(lambda: any(mock.fail(code="denied") for _ in [1])).error.code #= "denied"
---
parallel([lambda: [x for x in (
    1 // n for n in [0])]]) ### division by zero
---
x = 1
(1 // n for n in [0]) ### division by zero
---
d = {"a": 1}
for k in d: ### changed size
    d["b"] = 2
---
x = f"""a
{1 + None} ### unknown binary op
"""
---
def f(n):
    raise ValueError(f"bad {n}") from None ### ValueError: bad 1
f(1)
---
assert 1 > 2, "order" ### AssertionError: order
---
count = 0
def f():
    count += 1 ### global or nonlocal
f()
---
def f():
    nonlocal x ### no nonlocal variable x
    x = 1
---
a, *b, c = [1] ### too few values
---
(a, *b), c = [1], 2 ### starred item
---
dict(a=1, **{"a": 2}, b=1) ### multiple values
---
import socket ### The modules are
---
from math import * ### Name what you import
---
class A: ### no classes
    pass
---
with open("f") as f: ### no files
    pass
---
def f():
    yield 1 ### Append to a list
---
match 1: ### Use if and elif
    case 1: pass
---
@cache ### no decorators
def f(): pass
---
r = await mock.echo() ### drop async and await
---
const r = await mock.echo({a: 1}); ### run_script
---
// List them. ### run_script
---
[1].map(x => x) ### run_script
---
{"a": true} ### Did you mean True?
---
x = (1, ### never closed
---
if 1:
    x = 1
  y = 2 ### indentation
---
f"{}" ### needs an expression
---
# The habits of mcp-metatool scripts: a dict of arguments, dotted fields, and no result.
page = mock.echo({"items": [{"name": "a", "tags": [{"id": "x"}]}], "size": params.n})
report = {"names": [i.name.upper() for i in page.items], "tagged": any(t.id in ["x"] for t in page.items[0].tags)}
if report.tagged:
    _sent = mock.echo({"text": f"🔔 #{params.n}\n{page.size}"})
page = None #= {"page":null,"report":{"names":["A"],"tagged":true}}
---
x = = 1 ### needs a target
---
x = *[1] ### must be in a list or a tuple
---
seen = []
len(seen) < 4: seen.append(1) ### got ':'
---
a: dict[str, int] | None = None
b: "Row" = 1
c: typing.Callable[[int], str]
[a, b] #= [null,1]
