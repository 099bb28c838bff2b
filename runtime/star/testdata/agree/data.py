import bisect, calendar, fnmatch, functools, heapq, html, os, statistics, unicodedata
from collections import Counter, defaultdict
from datetime import date, datetime, time, timezone
from os.path import splitext
from urllib.parse import urljoin, urlparse, urlunparse
h = [5, 1, 8, 3, 3, 9, 2]
heapq.heapify(h)
heapq.heappush(h, 0)
s = [1, 3]
bisect.insort(s, 2)
d = defaultdict(list, a=[1])
d |= {"b": [2]}
same([h[:], heapq.heappop(h), heapq.heappushpop(h, 4), heapq.heapreplace(h, 7), h], [[0, 1, 2, 3, 5, 9, 8, 3], 0, 1, 2, [3, 3, 4, 7, 5, 9, 8]])
same([heapq.nlargest(2, ["a", "bb", "cc"], key=len), heapq.nsmallest(1, [2, 1]), list(heapq.merge([1, 4], [2, 3]))],
     [['bb', 'cc'], [1], [1, 2, 3, 4]])
same([s, bisect.bisect(s, 2), bisect.bisect_left(s, 2), bisect.bisect_left(s, 9, 1, 2)], [[1, 2, 3], 2, 1, 2])
same([calendar.monthrange(2024, 2), calendar.isleap(1900), calendar.month_abbr[9], calendar.day_name[0], calendar.monthcalendar(2025, 6)[0]],
     [(3, 29), False, 'Sep', 'Monday', [0, 0, 0, 0, 0, 0, 1]])
same([html.escape("<a href='x'>&\""), html.escape("'", quote=False), html.unescape("&eacute;&#39;&amp;lt;")],
     ['&lt;a href=&#x27;x&#x27;&gt;&amp;&quot;', "'", "é'&lt;"])
same([fnmatch.fnmatch("a/b.py", p) for p in ["*.py", "?/[a-c].*", "[!a]*", "a/b[", "*.PY"]], [True, True, False, False, False])
same([splitext(p) for p in ["a.tar.gz", ".rc", "a.d/b", "a/..b", "a."]], [('a.tar', '.gz'), ('.rc', ''), ('a.d/b', ''), ('a/..b', ''), ('a', '.')])
same([os.path.join("a", "/b", "c", ""), os.path.split("/a//b"), os.path.dirname("/a"), os.path.basename("a/"), os.path.normpath("a/../../b/")],
     ['/b/c/', ('/a', 'b'), '/', '', '../b'])
same([unicodedata.normalize("NFKD", "é²").encode("ascii", "ignore").decode(), unicodedata.combining("\u0301"), [unicodedata.category(c) for c in "aÉ\u0301 €"]],
     ['e2', 230, ['Ll', 'Lu', 'Mn', 'Zs', 'Sc']])
same([datetime.combine(date(2025, 1, 2), time.max, tzinfo=timezone.utc).isoformat(), datetime(2025, 1, 2, 9, 5).time(), time(9) < time.fromisoformat("09:30"), f"{time(13):%I %p}", str(time(1))],
     ['2025-01-02T23:59:59.999999+00:00', time(9, 5), True, '01 PM', '01:00:00'])
same([functools.partial(int, base=2)("11"), functools.partial(int, base=2)("11", base=3), sorted([1, 3, 2], key=functools.cmp_to_key(lambda a, b: b - a))],
     [3, 4, [3, 2, 1]])
same([urljoin("http://h/a/b?q#f", u) for u in ["c", "../../c", "/c/./", "?x", "#y", "//o/p", "mailto:m", "..", "c//d"]],
     ['http://h/a/c', 'http://h/c', 'http://h/c/', 'http://h/a/b?x', 'http://h/a/b?q#y', 'http://o/p', 'mailto:m', 'http://h/', 'http://h/a/c/d'])
same(urlunparse(urlparse("https://h/a;p?q=1#f")._replace(query="")), 'https://h/a;p#f')
same([dict(d), (d | {"a": 0})["z"], dict({"a": 0, "c": 1} | d), Counter("a") | {"b": 0}],
     [{'a': [1], 'b': [2]}, [], {'a': [1], 'c': 1, 'b': [2]}, {'a': 1, 'b': 0}])
same([statistics.quantiles([1, 5, 2, 9, 4]), statistics.quantiles([1, 5, 2.5], n=3, method="inclusive"), statistics.median_low([1, 2])],
     [[1.5, 4.0, 7.0], [2.0, 3.3333333333333335], 1])
