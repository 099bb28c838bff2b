package rawjson

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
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
