import random, re
same([" a  b c ".split(None, 1), " a  b c ".rsplit(None, 1), " a ".split(None, 0), " a ".rsplit(None, 0), "  ".split(None, 1), "a\x1fb".split(), "\x1ca".strip()],
     [['a', 'b c '], [' a  b', 'c'], ['a '], [' a'], [], ['a', 'b'], 'a'])
same(["aaa".rsplit("aa"), "é,b,".rsplit(",", 1), ",".rsplit(","), "a,b".rsplit(",", 0), ascii("é€😀"), "{!a}".format("é")],
     [['a', ''], ['é,b', ''], ['', ''], ['a,b'], "'\\xe9\\u20ac\\U0001f600'", "'\\xe9'"])
same([b"a\xff\xe2\x82b".decode("utf-8", "replace"), "é!".encode("ascii", errors="replace"), "é!".encode("ascii", "ignore")], ['a��b', b'?!', b'!'])
# A long text that grows, and its slices, agree with a list of its characters.
text, chars, kept = "", [], []
for step in range(400):
    piece = random.choice(["plain text ", "more"] if step < 150 else ["é", "日本語", "😀 x", "tail"]) * 3
    text += piece
    chars += piece
    kept.append((text, text + "!", len(chars)))
    lo = random.randrange(len(chars))
    hi = random.randint(lo, len(chars))
    part, want = text[lo:hi], chars[lo:hi]
    same([len(text), text[lo], len(part), list(part[1:-1]), part[::-70]], [len(chars), chars[lo], len(want), want[1:-1], "".join(want[::-70])])
    if "é" in want:
        same([text.find("é", lo) - lo, re.search("é", text).group(), part.find("é"), re.search("é", part).start()], [want.index("é"), "é"] + [want.index("é")] * 2)
for earlier, branched, size in kept:
    assert earlier == "".join(chars[:size]) and branched == "".join(chars[:size] + ["!"])
