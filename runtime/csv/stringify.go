package csv

import (
	"cmp"
	"encoding/csv"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

type stringifyArgs struct {
	Rows      jsontext.Value `json:"rows"`
	Delimiter string         `json:"delimiter"`
	Columns   []string       `json:"columns"`
}

// stringify writes objects under a header of their keys, or lists as they are.
func stringify(args stringifyArgs) (string, error) {
	delimiter, err := delimiterOf(cmp.Or(args.Delimiter, ","))
	if err != nil {
		return "", err
	}
	if args.Rows.Kind() != '[' {
		return "", errors.New("rows must be a list of objects, or of lists")
	}
	rows := rawjson.View(args.Rows).Array()
	columns, err := choose(args.Columns, keysOf(rows))
	if err != nil {
		return "", err
	}
	var records [][]string
	if len(columns) > 0 {
		records = append(records, columns)
	}
	for i, row := range rows {
		var record []string
		switch {
		case row.IsObject():
			fields := row.Map()
			for _, column := range columns {
				record = append(record, cell(fields[column]))
			}
		case row.IsArray():
			for _, field := range row.Array() {
				record = append(record, cell(field))
			}
		default:
			return "", fmt.Errorf("rows[%d] must be an object or a list", i)
		}
		records = append(records, record)
	}
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma = delimiter
	for _, record := range records {
		if err := writer.Write(record); err != nil {
			return "", err
		}
		// The writer would leave a blank line, which every reader skips.
		if slices.Equal(record, []string{""}) {
			text.WriteString(`""`)
		}
		writer.Flush()
	}
	return text.String(), nil
}

// choose returns the columns to write. One that no row has is left empty, unless it is surely a slip for a key that they have.
func choose(columns, keys []string) ([]string, error) {
	if columns == nil {
		return keys, nil
	}
	unchosen := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(columns, key) })
	for _, column := range columns {
		if meant, near := ident.NearMiss(column, unchosen); near && !slices.Contains(keys, column) {
			return nil, fmt.Errorf("no row has the column %q; did you mean %q?", column, meant)
		}
	}
	return columns, nil
}

// keysOf returns every key of the objects among rows, in order of first appearance.
func keysOf(rows []gjson.Result) (keys []string) {
	seen := map[string]bool{}
	for _, row := range rows {
		if !row.IsObject() {
			continue
		}
		for key := range row.ForEach {
			if !seen[key.Str] {
				seen[key.Str] = true
				keys = append(keys, key.Str)
			}
		}
	}
	return keys
}

// cell writes a string as it is, null as nothing, and anything else as its JSON.
func cell(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return value.Raw
}
