package csv

import (
	"encoding/csv"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"codemode/typesgen/rawjson"
)

type parseArgs struct {
	Text      *string `json:"text"`
	Delimiter string  `json:"delimiter"`
}

const (
	usualDelimiters = ",;\t|"
	titleAdvice     = "if lines of title come before the header, cut them off first"
)

// parse gives one object of strings for each row, keyed by the header.
func parse(args parseArgs) (jsontext.Value, error) {
	if args.Text == nil {
		return nil, errors.New("text must be a string")
	}
	text := strings.TrimPrefix(*args.Text, "\ufeff")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	// Excel may state the delimiter on a first line of its own. The newline stays, so that lines keep their numbers.
	if first, _, _ := strings.Cut(text, "\n"); len(strings.TrimSuffix(first, "\r")) == len("sep=;") && strings.HasPrefix(first, "sep=") {
		args.Delimiter, text = first[len("sep="):len("sep=;")], text[len(first):]
	}
	if args.Delimiter == "" {
		return parseGuessing(text)
	}
	delimiter, err := delimiterOf(args.Delimiter)
	if err != nil {
		return nil, err
	}
	return newTable(text, delimiter).objects()
}

// parseGuessing takes the delimiter that splits the header into the most columns and suits every row.
func parseGuessing(text string) (jsontext.Value, error) {
	var tables []*table
	for _, delimiter := range usualDelimiters {
		if t := newTable(text, delimiter); len(t.header) > 1 {
			tables = append(tables, t)
		}
	}
	if len(tables) == 0 {
		return parseOneColumn(text)
	}
	slices.SortStableFunc(tables, func(a, b *table) int { return len(b.header) - len(a.header) })
	rows, firstErr := tables[0].objects()
	for _, t := range tables[1:] {
		if rows != nil && len(t.header) < len(tables[0].header) {
			break
		}
		if others, err := t.objects(); err == nil && rows != nil {
			return nil, fmt.Errorf("the delimiter could be %q or %q; say which with the option delimiter", tables[0].reader.Comma, t.reader.Comma)
		} else if err == nil {
			rows, firstErr = others, nil
		}
	}
	return rows, firstErr
}

// parseOneColumn reads text whose first line has no delimiter, unless that line is more likely a title.
func parseOneColumn(text string) (jsontext.Value, error) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	last := lines[len(lines)-1]
	for _, delimiter := range usualDelimiters[1:] {
		count := strings.Count(last, string(delimiter))
		if len(lines) > 2 && count > 0 && last[0] != '"' && strings.Count(lines[len(lines)-2], string(delimiter)) == count {
			return nil, fmt.Errorf(`the first line has one field, but the last have %d, split by %q; %s, or for one column pass the delimiter ","`,
				count+1, delimiter, titleAdvice)
		}
	}
	return newTable(text, ',').objects()
}

// A table is text being read with one delimiter.
type table struct {
	reader *csv.Reader
	header []string
	err    error // from reading the header
}

func newTable(text string, delimiter rune) *table {
	t := &table{reader: csv.NewReader(strings.NewReader(text))}
	t.reader.Comma, t.reader.FieldsPerRecord = delimiter, -1
	// A header typed as "a, b, c" shows that the spaces are layout.
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	spaced := strings.Count(first, string(delimiter)+" ")
	t.reader.TrimLeadingSpace = !unicode.IsSpace(delimiter) && spaced > 0 && spaced == strings.Count(first, string(delimiter))
	if t.header, t.err = t.next(); t.err != nil {
		t.header = nil
	}
	t.reader.ReuseRecord = true
	return t
}

// next returns the next row that is not blank. In a table of one column, "" is an empty value.
func (t *table) next() ([]string, error) {
	for {
		if row, err := t.reader.Read(); err != nil || slices.ContainsFunc(row, isFilled) || len(t.header) == 1 && slices.Equal(row, []string{""}) {
			return row, err
		}
	}
}

func isFilled(field string) bool { return strings.TrimSpace(field) != "" }

func (t *table) objects() (jsontext.Value, error) {
	keys, err := t.keys()
	out := jsontext.Value("[")
	for err == nil {
		var row []string
		if row, err = t.next(); err == nil {
			out, err = t.appendObject(out, keys, row)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return append(out, ']'), nil
}

// keys returns the header as JSON keys. Only the first may be empty, as above an index; a column with no name has nil.
func (t *table) keys() ([]jsontext.Value, error) {
	keys := make([]jsontext.Value, len(t.header))
	seen := map[string]bool{}
	for i, name := range t.header {
		if name = strings.TrimSpace(name); name == "" && i > 0 {
			continue
		}
		if seen[name] {
			return nil, fmt.Errorf("the header names two columns %q; rename one in the text first", name)
		}
		keys[i], seen[name] = rawjson.Quote(name), true
	}
	return keys, t.err
}

func (t *table) appendObject(out jsontext.Value, keys []jsontext.Value, row []string) (jsontext.Value, error) {
	line, _ := t.reader.FieldPos(0)
	common := min(len(row), len(keys))
	if slices.ContainsFunc(row[common:], isFilled) || slices.ContainsFunc(keys[common:], func(key jsontext.Value) bool { return key != nil }) {
		return nil, fmt.Errorf("line %d has %d fields split by %q, but the header has %d; a field that holds the delimiter needs quotes, and %s",
			line, len(row), t.reader.Comma, len(keys), titleAdvice)
	}
	if len(out) > len("[") {
		out = append(out, ',')
	}
	separator := byte('{')
	for i, field := range row[:common] {
		if keys[i] != nil {
			out, _ = jsontext.AppendQuote(append(append(append(out, separator), keys[i]...), ':'), field)
			separator = ','
		} else if isFilled(field) {
			return nil, fmt.Errorf("line %d has a value in column %d, which the header does not name; %s", line, i+1, titleAdvice)
		}
	}
	return append(out, '}'), nil
}
