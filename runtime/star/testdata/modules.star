# Each value is the one that Python 3.11 gives.
from collections import Counter, defaultdict, OrderedDict
c = Counter(w.lower() for w in "a B b c a A".split())
g = defaultdict(list)
for w, n in c.items():
    g[n].append(w)
c["z"] += 1
del c["c"]
result = {"top": c.most_common(2), "c": c, "g": g, "plain": {**c}, "eq": c == dict(c), "in": "a" in c, "sum": c + c, "keys": [k for k in g]}
#= {"top":[["a",3],["b",2]],"c":{"a":3,"b":2,"z":1},"g":{"3":["a"],"2":["b"],"1":["c"]},"plain":{"a":3,"b":2,"z":1},"eq":true,"in":true,"sum":{"a":6,"b":4,"z":2},"keys":[3,2,1]}
---
from collections import defaultdict, deque, namedtuple
tree = defaultdict(lambda: defaultdict(int))
tree["a"]["x"] += 2
q = deque([1, 2])
q.appendleft(0)
Point = namedtuple("Point", "x y")
x, y = p = Point(1, 2)
result = [tree, q.popleft(), list(q), p.x + y, p[0], f"{p}"]
#= [{"a":{"x":2}},0,[1,2],3,1,"Point(x=1, y=2)"]
---
from datetime import datetime, timedelta, timezone
a = datetime.fromisoformat("2024-02-28T10:00:00+00:00")
b = a + timedelta(days=2)
b -= timedelta(hours=1)
result = [b.isoformat(), (b - a).days, a < b, f"{b:%Y/%m/%d}", b.year, str(timedelta(minutes=90) * 2), timedelta(hours=3) / timedelta(hours=2)]
#= ["2024-03-01T09:00:00+00:00",1,true,"2024/03/01",2024,"3:00:00",1.5]
---
import datetime
d = datetime.date(2024, 1, 31)
result = [str(d + datetime.timedelta(1)), d.weekday(), d == datetime.date(2024, 1, 31)]
#= ["2024-02-01",2,true]
---
import urllib.parse
from urllib.parse import urlparse, quote
result = [urllib.parse.urlencode({"q": "a b"}), urlparse("https://a.example/x?y=1").path, quote("é")]
#= ["q=a+b","/x","%C3%A9"]
---
import re
text = "id=12; id=345"
if m := re.search("id=(\d+)", text):
    found = m[1]
result = [found, [int(m.group(1)) for m in re.finditer(r"=(\d+)", text)], re.sub(r"\d+", lambda m: f"<{m.group()}>", text), re.findall("ID", text, re.I | re.M)]
#= ["12",[12,345],"id=<12>; id=<345>",["id","id"]]
---
from itertools import groupby, islice, chain, count
from operator import itemgetter
rows = [("a", 1), ("a", 2), ("b", 3)]
result = [{k: sum(v for _, v in g) for k, g in groupby(rows, key=itemgetter(0))}, list(islice((n * n for n in count()), 3)), list(chain.from_iterable(r for r in rows)), next(n for n in count(5) if n % 4 == 0)]
#= [{"a":3,"b":3},[0,1,4],["a",1,"a",2,"b",3],8]
---
import functools, statistics, copy
a = {"x": [1]}
b = copy.deepcopy(a)
b["x"].append(2)
result = [functools.reduce(lambda x, y: x * y, (n for n in range(1, 5))), statistics.mean(n for n in [1, 2]), a, b]
#= [24,1.5,{"x":[1]},{"x":[1,2]}]
---
import base64, hashlib, textwrap, string
result = [base64.b64encode("é".encode()).decode(), hashlib.sha256(b"a").hexdigest()[:8], textwrap.shorten("a b c d e f", 9), string.digits[::2]]
#= ["w6k=","ca978112","a b [...]","02468"]
---
{datetime.date(2024, 1, 2): [datetime.datetime(2024, 1, 2, 3, tzinfo=datetime.UTC), datetime.timedelta(hours=1)]}
#= {"2024-01-02":["2024-01-02T03:00:00+00:00","1:00:00"]}
---
d = collections.defaultdict(lambda: sleep(1) or [])
parallel([lambda: d[n].append(n) for n in [1, 2]])
sorted(d.items())
#= [[1,[1]],[2,[2]]]
---
datetime.datetime.strptime("2023-02-30", "%Y-%m-%d") ### out of range
---
datetime.datetime.now() < datetime.datetime.now(datetime.UTC) ### offset-naive
---
datetime.date.today() < datetime.datetime.now() ### use .date()
---
datetime.date.today() + 1 ### unknown binary op
---
re.findall(r"\p{L}", "a") ### bad escape
---
re.sub("a", r"\2", "a") ### no such group
---
re.compile("(a") ### missing )
---
textwrap.wrap("a", max_lines=1) ### not supported
---
list(itertools.count()) ### never ends
---
collections.deque().pop() ### empty deque
---
m = [map(str, [1, 2])]
next(m[0]) ### wrap it in iter
---
from itertools import grupby ### module itertools has no member grupby; it has accumulate
---
os.listdir(".") ### server's tools
---
import pandas as pd ### lists of dicts
---
import cvs ### csv, datetime
---
hasattr(math, "nope") #= false
---
[decimal.Decimal("1.50"), datetime.time(9)] #= ["1.50","09:00:00"]
---
decimal.Decimal(1) * 0.5 ### Decimal(str(x))
---
csv.reader("a,b") ### io.StringIO
---
e = attempt(lambda: mock.fail(code="denied")).error
[str(e), f"{e}", "%s" % e, "{}".format(e)] #= ["denied: no","denied: no","denied: no","denied: no"]
---
e = attempt(lambda: mock.fail(code="denied")).error
[e.code, e["tool"], e.get("message"), "hint" in e, isinstance(e, dict), dict(e)["code"]] #= ["denied","fail","no",true,true,"denied"]
---
json.loads(json.dumps(attempt(mock.fail, code="denied").error)).code #= "denied"
---
"failed: " + attempt(lambda: 1 // 0).error ### .message
---
attempt(lambda: 1 // 0).error[:9] ### .message
---
attempt(lambda: 1 // 0).error.lower() ### .message
---
"zero" in attempt(lambda: 1 // 0).error ### .message
---
list(itertools.batched("abc", 2)) #= [["a","b"],["c"]]
---
sys.argv ### Take input from params
---
["\ufeffid".encode().decode("utf-8-sig"), len("a".encode("utf-8-sig"))] #= ["id",4]
---
{"\ufeffid": 1}["id"] ### ufeffid
---
json.loads('{\n"a": 1,\n}') ### at line 2, column 7
---
def chunks(it, n):
    return [list(itertools.islice(it, n)) for _ in range(3)]
pairs = map(int, "1234")
[chunks(map(str, range(3)), 2), list(zip(pairs, pairs))] #= [[["0","1"],["2"],[]],[[1,2],[3,4]]]
---
base = frozenset("a")
more = base
more |= {"b"}
need = {"b": 1}.keys()
[len(base), len(more), need <= {"a": 1, "b": 2}.keys(), need <= more] #= [1,2,true,true]
