package console

import (
	"fmt"
	"math"
	"time"
)

// An axis divides a period into columns.
type axis struct {
	start             time.Time
	step              time.Duration
	steps, labelEvery int
	layout            string
}

// A stack is the two amounts of one column.
type stack struct{ lower, upper int64 }

// A chart is stacked columns, with every length a percentage of the plot.
type chart struct {
	Name, Lower, Upper string
	// Top and Middle label the grid.
	Top, Middle string
	Columns     []column
}

type column struct {
	X, Width, Label, Tip string
	LowerY, LowerHeight  string
	UpperY, UpperHeight  string
}

func (a axis) chart(name string, stacks []stack, lower, upper string, word func(int64) string) chart {
	var tallest int64
	for i := range stacks {
		stacks[i].upper = max(stacks[i].upper, 0)
		tallest = max(tallest, stacks[i].lower+stacks[i].upper)
	}
	top := roundUp(tallest)
	c := chart{Name: name, Lower: lower, Upper: upper, Top: word(top), Middle: word(top / 2)}
	for i, s := range stacks {
		start, tenths := a.start.Add(time.Duration(i)*a.step), int64(10*a.steps)
		col := column{
			X: percent(int64(10*i+1), tenths), Width: percent(8, tenths),
			LowerY: percent(top-s.lower, top), LowerHeight: percent(s.lower, top),
			UpperY: percent(top-s.lower-s.upper, top), UpperHeight: percent(s.upper, top),
			Tip: fmt.Sprintf("From %s: %s %s, %s %s", start.Format("Jan 2 15:04 MST"), word(s.lower), lower, word(s.upper), upper),
		}
		if i%a.labelEvery == 0 {
			col.Label = start.Format(a.layout)
		}
		c.Columns = append(c.Columns, col)
	}
	return c
}

// roundUp returns a round number, no less than n, whose half is round too.
func roundUp(n int64) int64 {
	unit := 2 * int64(math.Pow10(int(math.Log10(float64(max(n/5, 1))))))
	return max(unit, (n+unit-1)/unit*unit)
}
