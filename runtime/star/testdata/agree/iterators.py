import heapq, itertools
sums, grown, d = [1, 1, 1], [1], {"a": 1, "b": 2}
for i, x in enumerate(sums):
    if i < 2: sums[i + 1] += x
for i, (x, _) in enumerate(zip(grown, range(9))):
    if x < 4: grown.append(x + 1)
for key, n in d.items():
    d["b"] += n
same([sums, grown, d, next(iter(d.items())), list(iter(d)), [x for x in reversed(sums)]],
     [[1, 2, 3], [1, 2, 3, 4], {'a': 1, 'b': 6}, ('a', 1), ['a', 'b'], [3, 2, 1]])
words = iter("a b c d".split())
lines = map(str.strip, [" h", " a", " b"])
numbers = filter(None, range(6))
same([[(i, x, next(words)) for i, x in enumerate(words)], next(lines), list(lines), [list(itertools.islice(numbers, 2)) for _ in range(4)]],
     [[(0, 'a', 'b'), (1, 'c', 'd')], 'h', ['a', 'b'], [[1, 2], [3, 4], [5], []]])
asked = []
def page(n):
    asked.append(n)
    return [n, n] if n < 2 else []
same([list(itertools.takewhile(bool, map(page, itertools.count()))), any(map(page, [0, 1])), next(iter(page(n) for n in [1, 5])), asked[:]],
     [[[0, 0], [1, 1]], True, [1, 1], [0, 1, 2, 0, 1]])
same([list(itertools.islice(itertools.chain.from_iterable(page(n) for n in itertools.count()), 3)), asked[5:], list(heapq.merge([3, 1], [2], reverse=True))],
     [[0, 0, 1], [0, 1], [3, 2, 1]])
l = list(range(8))
del l[-2:]
l[1:3] = "abc"
l[:2] = [9]
l[1:3] = [7, 7]
l[9:1] = [8]
l *= 2
same([l], [[9, 7, 7, 3, 4, 5, 8, 9, 7, 7, 3, 4, 5, 8]])
