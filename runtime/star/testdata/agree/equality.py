from collections import Counter, defaultdict, deque, namedtuple
from decimal import Decimal
P, nan = namedtuple("P", "x count"), float("nan")
def nest(n): return {"c": [nest(n - 1)]} if n else {}
same([True in [1], 0 in (None, False), [True] == [1.0], {"a": (0,)} == {"a": (False,)}, 1 in deque([True]), True in range(2), 1.5 in range(3), "a" in range(3)],
     [True, True, True, True, True, True, False, False])
same([sorted([(True, 1), (0, 2), (1, 0)]), [Counter("aa")] == [{"a": 2}], (1, 2) in [P(1, 2)], [Decimal(1)] == [1], P(1, 2).count, P(1, 2).index(2)],
     [[(0, 2), (1, 0), (True, 1)], True, True, True, 2, 1])
same([nest(30) == nest(30), nest(30) == nest(29), (nan, 1) > (1.0, 1), max([1.0, nan]), nan in [nan], Counter() is Counter(), object() is object()],
     [True, False, False, 1.0, True, False, False])
d, s, l = {1: "a", False: "b"}, {1, True, 0.0}, [1, True, 0]
d[True] += "!"
s.add(False)
l.remove(False)
same([d, d.get(0), d.setdefault(0.0), 0 in d, {**d, True: 2}, d == {True: "a!", 0: "b"}, len(s), s == {True, False}, l, Counter([True, 1, 1.0])],
     [{1: 'a!', False: 'b'}, 'b', 'b', True, {1: 2, False: 'b'}, True, 2, True, [1, True], Counter({True: 3})])
same([d.pop(0), d, {1} & {True, 2} == {1}, {1, 2} - {True}, ["no", "yes"][True], (1, 2)[False], isinstance(None, int | None)],
     ['b', {1: 'a!'}, True, {2}, 'yes', 1, True])
a, b = {"x": 1, "y": [2]}, {"y": [2], "x": 1}
same([a.keys() == b.keys(), a.items() == b.items(), a.keys() == {"y", "x"}, {"x"} < a.keys(), {"y": [2]}.items() <= a.items(), {"x": 0}.items() <= a.items()],
     [True, True, True, True, True, False])
same([("y", [2]) in a.items(), [2] in a.values(), "z" not in a.keys(), a.keys() != b.keys(), len(a.values())], [True, True, True, False, 2])
s, c, e = {1, 2, 3, 4}, Counter("ab"), defaultdict(list)
alias = [s, c, e]
s -= {1}
s &= {2, 3, 9}
s ^= {3, 5}
c += Counter("a")
e |= {"k": [1]}
del c["absent"]
same([alias[0] == {2, 5}, alias[1], dict(alias[2]), sorted(s.symmetric_difference([5, 6, 6])), s.issuperset([2, 2]), s.union() is s],
     [True, Counter({'a': 2, 'b': 1}), {'k': [1]}, [2, 6], True, False])
