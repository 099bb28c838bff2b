package pylib

import (
	"math"
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func sample(c *call, least int) []value {
	items := c.items(0)
	if len(items) < least {
		panic(failf("%s requires at least %d data points", c.name, least))
	}
	return items
}

func over(total *big.Rat, n int) *big.Rat { return total.Quo(total, big.NewRat(int64(n), 1)) }

// like gives an int where the data are ints and the result is whole.
func like(items []value, r *big.Rat) value {
	if i := slices.IndexFunc(items, is[decimal]); i >= 0 {
		context := items[i].(decimal).context
		return context.parse(r.Num().String()).apply(syntax.SLASH, context.parse(r.Denom().String()))
	}
	if r.IsInt() && !slices.ContainsFunc(items, is[starlark.Float]) {
		return starlark.MakeBigInt(r.Num())
	}
	return nearest(r)
}

func variance(items []value, lost int) *big.Rat {
	mean, total := over(exactSum(items), len(items)), new(big.Rat)
	for _, item := range items {
		d := exact(item)
		total.Add(total, d.Mul(d.Sub(d, mean), d))
	}
	return over(total, len(items)-lost)
}

// coMoment sums the products of deviations, rounding at the steps where Python does.
func coMoment(x, y []value) float64 {
	mean := func(items []value) float64 { return toFloat(nearest(exactSum(items))) / float64(len(items)) }
	if len(x) != len(y) {
		panic(failf("statistics: the two inputs differ in length"))
	}
	products, xMean, yMean := make([]value, len(x)), mean(x), mean(y)
	for i := range products {
		products[i] = float((toFloat(x[i]) - xMean) * (toFloat(y[i]) - yMean))
	}
	return toFloat(nearest(exactSum(products)))
}

func quantiles(c *call) value {
	items, n, method := sorted(sample(c, 2)), bounded(c.intOr(1, 4)), c.textOr(2, "exclusive")
	if n < 1 || method != "exclusive" && method != "inclusive" {
		panic(failf("quantiles: n must be at least 1, and method exclusive or inclusive"))
	}
	var cuts []value
	for i := 1; i < n; i++ {
		place := i * (len(items) + 1)
		if method == "inclusive" {
			place = i*(len(items)-1) + n
		}
		j := min(max(place/n, 1), len(items)-1)
		weight := place - j*n
		sum := binary(syntax.PLUS, binary(syntax.STAR, items[j-1], integer(n-weight)), binary(syntax.STAR, items[j], integer(weight)))
		cuts = append(cuts, binary(syntax.SLASH, sum, integer(n)))
	}
	return list(cuts)
}

func modes(items []value) (commonest []value) {
	counter := newCounter()
	counter.tally(&call{arg: []value{tuple(items)}}, syntax.PLUS)
	for _, pair := range counter.ranked() {
		if len(commonest) == 0 || equal(pair.(tuple)[1], index(counter, commonest[0])) {
			commonest = append(commonest, pair.(tuple)[0])
		}
	}
	return commonest
}

func statisticsModule() members {
	t := table{
		"mean(data)": func(c *call) value {
			items := sample(c, 1)
			return like(items, over(exactSum(items), len(items)))
		},
		"fmean(data)": func(c *call) value {
			items := sample(c, 1)
			return binary(syntax.SLASH, nearest(exactSum(items)), integer(len(items)))
		},
		"median(data)": func(c *call) value {
			items := sorted(sample(c, 1))
			middle := len(items) / 2
			if len(items)%2 == 1 {
				return items[middle]
			}
			return binary(syntax.SLASH, binary(syntax.PLUS, items[middle-1], items[middle]), integer(2))
		},
		"median_low(data)":  func(c *call) value { items := sorted(sample(c, 1)); return items[(len(items)-1)/2] },
		"median_high(data)": func(c *call) value { items := sorted(sample(c, 1)); return items[len(items)/2] },
		"multimode(data)":   func(c *call) value { return list(modes(c.items(0))) },
		"covariance(x, y)":  func(c *call) value { return float(coMoment(sample(c, 2), c.items(1)) / float64(length(c.arg[0])-1)) },
		"correlation(x, y)": func(c *call) value {
			x, y := sample(c, 2), c.items(1)
			return binary(syntax.SLASH, float(coMoment(x, y)), float(math.Sqrt(coMoment(x, x)*coMoment(y, y))))
		},
		"quantiles(data, n?, method?)": quantiles,
		"mode(data)":                   func(c *call) value { return modes(sample(c, 1))[0] },
	}
	for lost, prefix := range []string{"p", ""} {
		t[prefix+"variance(data)"] = func(c *call) value {
			items := sample(c, 1+lost)
			return like(items, variance(items, lost))
		}
		t[prefix+"stdev(data)"] = func(c *call) value {
			items := sample(c, 1+lost)
			if slices.ContainsFunc(items, is[decimal]) {
				panic(failf("%s: Decimals are not supported; convert them with float", c.name))
			}
			square := new(big.Float).SetPrec(128).SetRat(variance(items, lost))
			root, _ := square.Sqrt(square).Float64()
			return float(root)
		}
	}
	return t.members()
}
