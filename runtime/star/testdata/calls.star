[mock.echo({"a": 1, "b": 1}, b=2.0), servers["my-server"]["x-y"](), time.echo(), time.minute, "mock" in servers, "no" not in servers] #= [{"a":1,"b":2},{},{},"1m0s",true,true]
---
[mock.form().structured, mock.form.raw()["structured"]] #= [0,2]
---
mock.form()["structured"] #= 2
---
[dir(mock), hasattr(mock, "get_sum"), hasattr(mock, "no")] #= [["echo","get-sum"],true,false]
---
mock.echo(a=[float("inf")]) ### invalid_arguments: args.a[0] is Infinity
---
mock.echo("text") ### invalid_arguments
---
x = unknown
mokc.echo() ### unknown_server
---
attempt(lambda: mokc.fail(code="unknown_server")).error.code #= "unknown_server"
---
def key(x):
    return mock.fail(code="tool_error") ### tool_error: no Ask.
max([1], key=key)
---
attempt(mock.fail, code="denied") #= {"ok":false,"value":null,"error":{"code":"denied","server":"mock","tool":"fail","message":"no","hint":"Ask."}}
---
attempt(lambda: mock.fail(code="diverged")) ### diverged
---
attempt(lambda: sleep(5000)) ### timeout
---
parallel([
    lambda: mock.echo(ms=5000), ### timeout
])
---
[r.ms for r in parallel([lambda: mock.echo(ms=900 - i) for i in range(3)])] #= [900,899,898]
---
parallel({"a": lambda: parallel([lambda: sleep(600), mock.echo]), "b": lambda: sleep(600), "c": lambda: parallel([])}) #= {"a":[null,{}],"b":null,"c":[]}
---
def slow():
    print("slow")
    attempt(lambda: parallel([lambda: mock.echo(ms=500), lambda: sleep(9000)]))
    print("never")
def bad():
    print("bad")
    mock.fail(code="tool_error", ms=10) ### tool_error
parallel([slow, bad]) #> slow,bad
---
attempt(parallel, [
    lambda: mock.fail(code="approval_required", ms=50), ### approval_required
    lambda: fail("first"),
])
---
parallel([mock.echo()]) ### lambda:
---
[box.put_item("k", max_age=1), box.put_item("k", {"maxAge": 2}), find_all(query="q")] #= [{"key":"k","maxAge":1},{"key":"k","maxAge":2},{"query":"q"}]
---
find_all("q", limit=1) ### unexpected argument "limit"
---
bad, good = attempt(mock.fail, code="denied"), attempt(lambda: None)
[bool(bad), bool(good), bad.ok, bad["error"].code, bad.get("value"), isinstance(bad, dict), str(bad)[:12]] #= [false,true,false,"denied",null,true,"{'ok': False"]
---
def pages(): return [r.n for r in map(lambda n: mock.echo(n=n, ms=10), range(2))]
shared = (mock.echo(n=n).n for n in range(3))
parallel([pages, pages, lambda: next(shared)]) + list(shared) #= [[0,1],[0,1],0,1,2]
---
def main():
    for r in map(lambda code: mock.fail(code=code), ["denied"]): ### denied
        pass
---
mock.echo(collections.Counter("a"), b=2) #= {"a":1,"b":2}
