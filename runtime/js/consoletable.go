package js

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
)

var cellEscapes = strings.NewReplacer("|", `\|`, "\n", `\n`)

// table logs a line for each row, without the frame and padding that would cost a reader tokens.
func (c *console) table(args []goja.Value) {
	const index, values = "(index)", "Values"
	var data *goja.Object
	if len(args) > 0 {
		data, _ = args[0].(*goja.Object)
	}
	if data == nil || len(data.Keys()) == 0 {
		c.log(args[:min(len(args), 1)])
		return
	}
	columns, seen := []string{index}, map[string]bool{index: true}
	var rows []map[string]string
	for _, key := range data.Keys() {
		row := map[string]string{index: key}
		put := func(column string, cell goja.Value) {
			if row[column] = c.run.display(cell); !seen[column] {
				columns, seen[column] = append(columns, column), true
			}
		}
		item := data.Get(key)
		if fields, ok := item.(*goja.Object); ok && len(fields.Keys()) > 0 {
			for _, column := range fields.Keys() {
				put(column, fields.Get(column))
			}
		} else {
			put(values, item)
		}
		rows = append(rows, row)
	}
	if chosen := []string(nil); len(args) > 1 && c.run.vm.ExportTo(args[1], &chosen) == nil && chosen != nil {
		columns = slices.Insert(chosen, 0, index)
	}
	line := func(cell func(column string) string) string {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = cellEscapes.Replace(cell(column))
		}
		return strings.Join(cells, " | ")
	}
	lines := []string{line(func(column string) string { return column })}
	for _, row := range rows {
		lines = append(lines, line(func(column string) string { return row[column] }))
	}
	c.write(strings.Join(lines, "\n"))
}
