package pylib

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// Python's rules are not those of encoding/csv, which drops blank rows, rewrites \r\n within a field,
// has one quote character and takes a stray quote otherwise.

const (
	quoteMinimal = iota
	quoteAll
	quoteNonNumeric
	quoteNone
)

const dialectParams = "delimiter?, quotechar?, quoting?, lineterminator?, skipinitialspace?)"

type dialect struct {
	comma, quote rune
	quoting      int
	ending       string
	skipSpace    bool
}

// dialect reads the arguments that dialectParams names.
func (c *call) dialect() dialect {
	i := slices.Index(c.params, "delimiter")
	if len(c.rest) > 0 {
		panic(failf("%s: dialects are not supported; pass delimiter= and the like", c.name))
	}
	return dialect{c.character(i, ","), c.character(i+1, `"`), c.intOr(i+2, quoteMinimal), c.textOr(i+3, "\r\n"), c.flag(i + 4)}
}

// row reads the lines of one record, or gives nil at the end.
func (d dialect) row(nextLine func() value) value {
	var (
		row                    []value
		field                  []rune
		quoted, inside, closed bool
	)
	finish := func() {
		var cell value = str(field)
		if d.quoting == quoteNonNumeric && !quoted && len(field) > 0 {
			cell = makeFloat(&call{arg: []value{cell}})
		}
		row, field, quoted = append(row, cell), field[:0], false
	}
	for line := nextLine(); line != nil; line = nextLine() {
		ended := false
		for _, r := range text(line) {
			afterQuote := closed
			switch closed = false; {
			case inside && r == d.quote:
				inside, closed = false, true
			case inside:
				field = append(field, r)
			case r == '\n' || r == '\r':
				ended = true
			case ended:
				panic(failf(`csv: a line break stands in an unquoted field; read from io.StringIO(text, newline="")`))
			case r == d.quote && afterQuote:
				field, inside = append(field, r), true
			case r == d.quote && len(field) == 0 && d.quoting != quoteNone:
				inside, quoted = true, true
			case r == ' ' && d.skipSpace && len(field) == 0 && !quoted:
			case r == d.comma:
				finish()
			default:
				field = append(field, r)
			}
		}
		if !inside {
			if quoted || strings.Trim(text(line), "\r\n") != "" {
				finish()
			}
			return list(row)
		}
	}
	if !inside {
		return nil
	}
	finish()
	return list(row)
}

// A csvReader gives rows as it is read. A DictReader has a header.
type csvReader struct {
	*iterator
	lines  int
	header value
}

func (*csvReader) AttrNames() []string { return []string{"fieldnames", "line_num"} }

func (r *csvReader) Attr(name string) (value, error) {
	switch {
	case name == "line_num":
		return integer(r.lines), nil
	case name == "fieldnames" && r.header != nil:
		return r.header, nil
	}
	return nil, nil
}

func (r *csvReader) SetField(name string, v value) (err error) {
	defer catch(&err)
	if name != "fieldnames" || r.header == nil {
		return fmt.Errorf("can't assign to .%s of a csv reader", name)
	}
	setOf(collect(v)) // Each name must be hashable.
	r.header = v
	return nil
}

// newReader parses at once, so that a fault is raised by this call and not from within a loop.
func newReader(c *call) *csvReader {
	if is[str](c.arg[0]) {
		panic(failf("csv.%s: got a string, want lines; pass io.StringIO(text)", c.name))
	}
	d, lines := c.dialect(), c.items(0)
	source := iteratorOver(lines)
	var (
		rows []value
		ends []int
		read int
	)
	nextLine := func() value { read++; return source.next() }
	for row := d.row(nextLine); row != nil; row = d.row(nextLine) {
		rows, ends = append(rows, row), append(ends, min(read, len(lines)))
	}
	r := new(csvReader)
	r.iterator = newIterator(func() (row value) {
		if len(rows) > 0 {
			row, r.lines, rows, ends = rows[0], ends[0], rows[1:], ends[1:]
		}
		return row
	}, false)
	return r
}

func newDictReader(c *call) value {
	r, header := newReader(c), c.or(1, nil)
	nextRow := r.next
	if header == nil {
		header = nextRow()
	}
	if header == nil {
		r.header = none
		return r
	}
	extra := c.or(2, none)
	must(extra.Hash())
	r.header = none
	check(r.SetField("fieldnames", header))
	r.next = func() value {
		row := nextRow()
		for row != nil && !row.Truth() {
			row = nextRow()
		}
		if row == nil {
			return nil
		}
		names, cells, dict := collect(r.header), collect(row), new(starlark.Dict)
		for i, name := range names {
			if i == len(cells) {
				cells = append(cells, c.or(3, none))
			}
			check(dict.SetKey(name, cells[i]))
		}
		if n := len(names); len(cells) > n {
			check(dict.SetKey(extra, list(cells[n:])))
		}
		return dict
	}
	return r
}

func (d dialect) line(cells []value) value {
	quote := string(d.quote)
	return str(strings.Join(mapped(cells, func(cell value) string {
		s := ""
		if cell != none {
			s = Str(cell)
		}
		special := strings.ContainsAny(s, string(d.comma)+quote+"\r\n"+d.ending) || s == "" && len(cells) == 1
		if special && d.quoting == quoteNone {
			panic(failf("csv: the field %.60q needs quotes, which QUOTE_NONE forbids", s))
		}
		if special || d.quoting == quoteAll || d.quoting == quoteNonNumeric && !isNumber(number(cell)) && !is[decimal](cell) {
			return quote + strings.ReplaceAll(s, quote, quote+quote) + quote
		}
		return s
	}), string(d.comma)) + d.ending)
}

func newWriter(c *call, cells func(row value) []value) *record {
	d, write := c.dialect(), methodOf(c.arg[0], "write")
	return &record{object{c.name}, table{
		"writerow(row)": func(c *call) value { return c.apply(write, d.line(cells(c.arg[0]))) },
		"writerows(rows)": func(c *call) value {
			for row := range each(c.arg[0]) {
				c.apply(write, d.line(cells(row)))
			}
			return none
		},
	}.members()}
}

func newDictWriter(c *call) value {
	names := c.items(1)
	known, strict := setOf(names), c.textOr(3, "raise") != "ignore"
	w := newWriter(c, func(row value) []value {
		dict, ok := operand(row, nil).(*starlark.Dict)
		if !ok {
			panic(failf("DictWriter: got a %s for a row, want a dict", row.Type()))
		}
		for key := range dict.Entries() {
			if strict && !must(known.Has(key)) {
				panic(failf(`DictWriter: the key %s is not in fieldnames; add it, or pass extrasaction="ignore"`, Repr(key)))
			}
		}
		return mapped(names, func(name value) value {
			if cell, found := lookup(dict, name); found {
				return cell
			}
			return c.or(2, none)
		})
	})
	w.attrs["fieldnames"] = c.arg[1]
	w.attrs["writeheader"] = function("writeheader()", func(call *call) value {
		return call.apply(methodOf(c.arg[0], "write"), c.dialect().line(names))
	})
	return w
}

func csvModule() members {
	all := table{
		"reader(csvfile, *, " + dialectParams:                                    func(c *call) value { return newReader(c) },
		"writer(csvfile, *, " + dialectParams:                                    func(c *call) value { return newWriter(c, collect) },
		"DictReader(f, fieldnames?, restkey?, restval?, *, " + dialectParams:     newDictReader,
		"DictWriter(f, fieldnames, restval?, extrasaction?, *, " + dialectParams: newDictWriter,
	}.members()
	for i, name := range []string{"MINIMAL", "ALL", "NONNUMERIC", "NONE"} {
		all["QUOTE_"+name] = integer(i)
	}
	return all
}
