package render

import (
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"codemode/typesgen"
	"codemode/typesgen/rawjson"
	"codemode/typesgen/shape"
)

// A Keeper stores a value that is too large to show, and returns its key.
type Keeper func(jsontext.Value) (key string, err error)

// Text writes a value as its reader wants it: a string as it is, anything else as compact JSON.
func Text(value jsontext.Value) string {
	if text, ok := rawjson.Unquote(value); ok {
		return text
	}
	return string(rawjson.Compact(value))
}

// valueBlocks gives the value as text followed by its media. Past the limit, the text is an outline of it.
func (r *Report) valueBlocks(limit int, keep Keeper) []Block {
	if blocks := passThrough(r.Blocks); len(blocks) > 0 && fit(blocks, limit) {
		return blocks
	}
	value, media := liftMedia(r.Value, limit/2)
	limit -= textBytes(media)
	text := Text(value)
	if len(text) > limit {
		var err error
		if r.exact == nil {
			r.exact = r.Value
		}
		r.Stash, err = keep(r.exact)
		text = outline(value, len(text), limit, r.Stash, err)
	}
	return append([]Block{{Text: text}}, media...)
}

func outline(value jsontext.Value, size, limit int, key string, keepErr error) string {
	var s sections
	view := rawjson.View(value)
	s.add(fmt.Sprintf("The value is %s, %d bytes: too large to show (limits.outputBytes).", measure(view), size))
	if keepErr != nil {
		s.add(fmt.Sprintf("It was not stashed: %v. Return less.", keepErr))
	} else {
		s.add(fmt.Sprintf("It is stashed whole. Do not fetch it again: in your next script, stash.get(%q) gives it.", key))
	}
	const previewBytes, typeBytes = 2000, 1000
	if view.Type == gjson.String {
		s.addTitled("Preview", Clip(view.Str, min(previewBytes, limit/3)))
	} else {
		s.add("Type: " + typesgen.Type(shape.Of(value).Schema(), min(typeBytes, limit/6)))
		s.addTitled("Preview", Clip(preview(view, min(previewBytes, limit/4)), limit/3))
	}
	return s.String()
}

func measure(value gjson.Result) string {
	switch {
	case value.Type == gjson.String:
		return fmt.Sprintf("a string of %s in %s", Count(utf8.RuneCountInString(value.Str), "character"), Count(strings.Count(value.Str, "\n")+1, "line"))
	case value.IsArray():
		return "an array of " + Count(members(value), "item")
	case value.IsObject():
		return "an object with " + Count(members(value), "key")
	}
	return "a number"
}

func members(container gjson.Result) (n int) {
	for range container.ForEach {
		n++
	}
	return n
}

// preview abridges a value to about budget bytes. It shows the first few items of
// an array, and shares the budget among an object's keys so that the small ones all show.
func preview(value gjson.Result, budget int) string {
	const smallest, mostItems = 40, 3
	switch {
	case len(value.Raw) <= max(budget, smallest):
		return string(rawjson.Compact(rawjson.Bytes(value.Raw)))
	case value.Type == gjson.String:
		return string(rawjson.Quote(Prefix(value.Str, max(budget, smallest)) + "…"))
	case value.Type != gjson.JSON || budget < smallest:
		return "…"
	}
	total := members(value)
	shown, open, closing := min(total, budget/smallest), "{", "}"
	if value.IsArray() {
		shown, open, closing = min(shown, mostItems), "[", "]"
	}
	var parts []string
	for key, member := range value.ForEach {
		if len(parts) == shown {
			parts = append(parts, fmt.Sprintf(" … %d more", total-shown))
			break
		}
		part := preview(member, budget/(shown-len(parts))-len(",:"))
		if value.IsObject() {
			part = preview(key, smallest) + ":" + part
		}
		parts = append(parts, part)
		budget -= len(part)
	}
	return open + strings.Join(parts, ",") + closing
}
