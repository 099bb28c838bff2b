package rawjson

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Explain rewords a value that did not fit its Go type, for someone who sees only the JSON. Any other error passes.
func Explain(err error) error {
	mismatch, ok := errors.AsType[*json.SemanticError](err)
	if !ok || mismatch.GoType == nil {
		return err
	}
	path := strings.Join(slices.Collect(mismatch.JSONPointer.Tokens()), ".")
	return fmt.Errorf("%s must be %s", cmp.Or(path, "the value"), describe(mismatch.GoType))
}

// ExplainSyntax says why text is not JSON, and where, given the decoder's error.
func ExplainSyntax(text string, err error) string {
	if errors.Is(err, io.EOF) {
		return "Unexpected end of JSON input: the text is empty"
	}
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		before := text[:min(len(text), int(fault.ByteOffset))]
		column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		err = fmt.Errorf("%w at line %d, column %d", fault.Err, 1+strings.Count(before, "\n"), column)
	}
	const shown = 80
	start := strconv.Quote(strings.ToValidUTF8(text[:min(len(text), shown)], ""))
	if len(text) > shown {
		start += "…"
	}
	return fmt.Sprintf("the text is not valid JSON: %v; it begins %s", err, start)
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		return "a list"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	default:
		return "an object"
	}
}
