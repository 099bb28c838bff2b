import csv, difflib, functools, hashlib, hmac, itertools, math, operator, os, statistics, string, sys
from decimal import Decimal as D
from urllib.parse import urlsplit
r = csv.DictReader(["A", "1"])
r.fieldnames = [name.lower() for name in r.fieldnames]
calls = []
once = functools.cache(calls.append)
same([difflib.get_close_matches("appel", ["apple", "ape", "peach"]), difflib.SequenceMatcher(None, "ab c" * 60, "xab d" * 50).ratio()],
     [['apple', 'ape'], 0.0])
same([hmac.new(b"k", b"m", hashlib.md5).hexdigest(), hmac.compare_digest("a", "b"), sys.maxsize],
     ['ed7e724d3a91554aaa2043041d9c5305', False, 9223372036854775807])
same([string.Template("$a ${b}c $$").substitute({"a": 1}, b=2), string.Template("$a $5").safe_substitute()], ['1 2c $', '$a $5'])
same([list(itertools.starmap(pow, [(2, 3)])), list(itertools.filterfalse(None, [0, 1])), math.lcm(4, -6), math.isqrt(17), math.trunc(-1.5)],
     [[8], [0], 12, 4, -1])
same([statistics.correlation([1, 2, 3, 5], [2, 4.5, 6, 11]), statistics.covariance([1, 2, 4], [0.1, 3, 2]), statistics.multimode("abab c")],
     [0.996686675505209, 1.0999999999999999, ['a', 'b']])
same([os.path.relpath("/a/b", "/a/c/d"), os.path.relpath("a", "a"), os.path.commonpath(["/a/b", "/a/bc"])], ['../../b', '.', '/a'])
same([list(r), urlsplit("http://h/a?b").geturl(), operator.attrgetter("scheme", "path")(urlsplit("x:y"))],
     [[{'a': '1'}], 'http://h/a?b', ('x', 'y')])
same([once(1), once(1), once(2), calls, "%d" % D("-4.9"), D("1.10").as_tuple().exponent], [None, None, None, [1, 2], '-4', -2])
