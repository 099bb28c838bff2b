for i in range(9):
    if i == 2:
        return i #= 2
---
result = 1
2 #= 1
#! not the last expression
---
b = 1
def f(): pass
_hidden = 2
a = "x" #= {"b":1,"a":"x"}
---
if not params:
    params = {}
json = json.encode({k: params[k] for k in params})
json #= "{\"n\":3}"
---
for i in range(2):
    if i: return previous #= 0
    previous = i
---
def f(n):
    return f(n + 1) ### stack overflow
f(0)
---
def f(): return parallel([f]) ### stack overflow
f()
---
def f(a):
    return a + 1
f() ### missing 1 argument
---
x = 1 + ### syntax
y = 2
---
try: ### attempt
    pass
---
load("a", "b") ### without load
---
total = 1
totl ### Did you mean total?
---
d = {"items": [1], "n": 1, "copy": 7, "f": lambda: 5}
d.n += 1
d.k = d.f()
[d.items, len(d.items()), d.copy, d.copy().n, d["k"], hasattr(d, "n"), getattr(d, "no", 0)] #= [[1],5,7,2,5,true,0]
---
{"title": 1}.titel ### its keys are "title" Did you mean title?
---
d = {"title": 1}
d["titel"] += 1 ### Did you mean title?
---
{}.items ### it is empty
---
{}.itmes() ### did you mean .items?
---
[f() for f in [lambda: (x, y) for x, y in [(1, 2), (3, 4)]]] #= [[1,2],[3,4]]
---
fs = []
for x in [1, 2]:
    if x == 1:
        y = "a"
    else:
        y = "b"
    def g(): return x
    fs += [lambda: y, g]
[f() for f in fs] #= ["a",1,"b",2]
---
for x in [1]:
    y = 1
    f = lambda: y
    y = 2
f() #= 2
---
[(1,), set([2]), range(2), b"a", 2.0, {1: 1, None: 2}, time.from_timestamp(0).in_location("UTC"), time.minute] #= [[1],[2],[0,1],"a",2.0,{"1":1,"null":2},"1970-01-01T00:00:00Z","1m0s"]
---
{"a": [float("nan"), len]} #= {"a":[null,null]}
#! result.a[1] is the function len
---
json.encode({1: 1, "1": 2}) ### value.1 stands for two keys
---
a = []
a.append({"k": a})
json.encode(a) ### value[0].k contains itself
---
[json.decode('{"z":123456789012345678901,"a":"\\u00e9"}'), json.decode([1]), json.decode("{", 0), json.indent("[1]", indent=" ")] #= [{"z":123456789012345678901,"a":"é"},[1],0,"[\n 1\n]"]
---
json.decode("1 2") ### is not valid JSON
---
# Nothing but a comment. #= null
---
def f(*args, k=1, **rest):
    return [args, k, rest.z]
def g(*, k): return k
a, b = {}, [0]
a.x, b[0] = 1, 2
[f(1, z=2), g(k=3), a, b, {k: v for k, v in a.items()}, max(a, key=a.get), "abc"[1:]] #= [[[1],1,2],3,{"x":1},[2],{"x":1},"x","bc"]
---
fs, i = [], 0
while i < 2:
    page = i
    fs.append(lambda: page)
    i += 1
parallel(fs) #= [0,1]
---
list = list(range(2))
mock = mock.echo(a=1)
def nothing(): pass #= {"list":[0,1],"mock":{"a":1}}
---
x = 1
return #= null
---
x = [1,
     2
     3] ### syntax
---
# Where a list may be needed, Starlark's lists stay.
d = {"a": 1}
[zip([1], [2])[0], len(enumerate("ab")), d.keys() + ["b"], d.keys() == ["a"], reversed([1, 2])[0]] #= [[1,2],2,["a","b"],true,2]
---
x = 1
for a, b in zip([1], [], strict=True): ### differ in length
    pass
---
a, b = [], []
a.append(a); b.append(b)
a == b ### contain themselves
---
{frozenset([1]): 1} ### tuple(sorted(s))
---
b"a=".rstrip(b"=") ### Decode the bytes
---
{"a": 1}.__getitem__ ### lambda
---
print("note", file=sys.stderr) #> note
1 #= 1
