import json, math, statistics
from decimal import Decimal as D, ROUND_HALF_UP, ROUND_UP, ROUND_FLOOR, getcontext
def narrow():
    getcontext().prec = 4
    return D(2) / 3
same([D("1.10") + 2, 1 - D("0.25"), D("1.5") * D("2.0"), -D("0.0"), -D("1.5"), abs(D(-2)), D(0.5), D(" 1_000 ")],
     [D('3.10'), D('0.75'), D('3.00'), D('0.0'), D('-1.5'), D('2'), D('0.5'), D('1000')])
same([D(1) / 3, D("10.00") / 4, D(100) / D("0.1"), D("0.00") / 5, D(-7) // 2, D(-7) % 2, D("1.05") ** 3, D(2) ** -2],
     [D('0.3333333333333333333333333333'), D('2.50'), D('1.00E+3'), D('0.00'), D('-3'), D('-1'), D('1.157625'), D('0.25')])
same([D("2.665").quantize(D("0.01")), D("2.665").quantize(D("0.01"), ROUND_HALF_UP), D("0.00001").quantize(D("0.01"), rounding=ROUND_UP)],
     [D('2.66'), D('2.67'), D('0.01')])
same([round(D("2.5")), round(D("2.675"), 2), int(D("-2.9")), float(D("0.1")), math.ceil(D("1.1")), D("-1.5").to_integral_value(ROUND_FLOOR)],
     [2, D('2.68'), -2, 0.1, 2, D('-2')])
same([D("100.0").normalize(), D("0E-8"), D("1e-7"), D(2).sqrt(), D("0.0400").sqrt()],
     [D('1E+2'), D('0E-8'), D('1E-7'), D('1.414213562373095048801688724'), D('0.20')])
same([D("1.0") == 1, D("0.1") == 0.1, D("0.1") < 0.1, 2 > D(1), D(1) < float("inf"), D(1) in [1], len({D("1.0"), D(1)}), bool(D("0.0"))],
     [True, False, True, True, True, True, 1, False])
same([sum([D("0.1")] * 3), max(D(1), 2), sorted([D(3), D("1.5")]), statistics.mean([D("1.50"), D(2)]), isinstance(D(1), D)],
     [D('0.3'), 2, [D('1.5'), D('3')], D('1.75'), True])
same(f"{D('1234.565'):,.2f} {D('0.125'):.1%} {D('-1.50'):>8} {D('1E+3'):f} {D('1.50')} {D('5'):08.2f}" + " %.2f %s" % (D("1.5"), D("1.50")),
     '1,234.56 12.5%    -1.50 1000 1.50 00005.00 1.50 1.50')
same(json.dumps({"a": D("1.50")}, default=str), '{"a": "1.50"}')
same(narrow(), D('0.6667'))
