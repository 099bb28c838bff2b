package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"codemode/runtime/gate"
	"codemode/typesgen"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
	"codemode/typesgen/shape"
)

// listShapes gives the type of each sample. Most failed scripts guessed one of them wrongly.
func listShapes(samples []gate.Sample, limit int) string {
	const typeBytes = 1200
	var lines []string
	for _, sample := range samples {
		budget := min(typeBytes, limit/len(samples))
		line := sample.Call + ": " + typesgen.Type(shape.Of(sample.Value).Schema(), budget)
		if sample.Value.Kind() == '"' {
			line += describeText(Text(sample.Value))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// describeText says what a string holds, which its type does not.
func describeText(text string) string {
	if trimmed := rawjson.Bytes(strings.TrimSpace(text)); (trimmed.Kind() == '{' || trimmed.Kind() == '[') && trimmed.IsValid(rawjson.Lenient) {
		const typeBytes = 600
		return ", which is the JSON of " + typesgen.Type(shape.Of(trimmed).Schema(), typeBytes) + "; parse it first"
	}
	return fmt.Sprintf(" of plain text: %q", Clip(text, 160))
}

var fieldReads = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\.|\[["'])([A-Za-z_]\w*)(\(?)`) })

// misspeltFields finds the fields that a script reads which are near misses of those that its tools returned.
func misspeltFields(source string, samples []gate.Sample) string {
	var fields, slips []string
	for _, sample := range samples {
		fields = append(fields, shape.Of(sample.Value).FieldNames()...)
	}
	const mostReads, mostSlips = 500, 3
	for _, match := range fieldReads().FindAllStringSubmatch(source, mostReads) {
		read, isMethod := match[1], match[2] != ""
		// A name that also appears as a key is one that the script made itself.
		if isMethod || slices.Contains(fields, read) || strings.Contains(source, read+":") {
			continue
		}
		meant, near := ident.NearMiss(read, fields)
		if slip := fmt.Sprintf("No result has a field %s; did you mean %s?", read, meant); near && len(slips) < mostSlips && !slices.Contains(slips, slip) {
			slips = append(slips, slip)
		}
	}
	return strings.Join(slips, "\n")
}
