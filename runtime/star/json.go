package star

import (
	"errors"
	"fmt"

	starjson "go.starlark.net/lib/json"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"codemode/runtime/star/pylib"
	"codemode/typesgen/rawjson"
)

// jsonModule differs from the standard one in keeping the order of keys and accepting parsed values.
var jsonModule = &starlarkstruct.Module{Name: "json", Members: starlark.StringDict{
	"encode":        builtin("json.encode", jsonEncode),
	"encode_indent": builtin("json.encode_indent", jsonEncodeIndent),
	"decode":        builtin("json.decode", jsonDecode),
	"loads":         builtin("json.loads", jsonDecode),
	"dumps":         starlark.NewBuiltin("json.dumps", pylib.Dumps),
	"indent":        builtin("json.indent", jsonIndent),
}}

func jsonEncode(_ *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var value starlark.Value
	if err := starlark.UnpackPositionalArgs("json.encode", args, kwargs, 1, &value); err != nil {
		return nil, err
	}
	e := encoder{root: "value"}
	encoded, err := e.encode(value)
	if err != nil {
		return nil, fmt.Errorf("json.encode: %w", err)
	}
	return starlark.String(encoded), nil
}

func jsonEncodeIndent(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	text, err := jsonEncode(b, args, nil)
	if err != nil {
		return nil, err
	}
	return jsonIndent(b, starlark.Tuple{text}, kwargs)
}

// jsonIndent takes JSON text, or a value that has been parsed already.
func jsonIndent(b *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var value starlark.Value
	prefix, indent := starlark.String(""), starlark.String("\t")
	err := starlark.UnpackArgs("json.indent", args, kwargs, "str", &value, "prefix?", &prefix, "indent?", &indent)
	if _, isText := value.(starlark.String); err == nil && !isText {
		value, err = jsonEncode(b, starlark.Tuple{value}, nil)
	}
	if err != nil {
		return nil, err
	}
	layout := []starlark.Tuple{{starlark.String("prefix"), prefix}, {starlark.String("indent"), indent}}
	return starlark.Call(b.thread, starjson.Module.Members["indent"], starlark.Tuple{value}, layout)
}

// jsonDecode passes on a value that is no text, since a tool's JSON arrives parsed.
func jsonDecode(_ *branch, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	var given, fallback starlark.Value
	if err := starlark.UnpackArgs("json.decode", args, kwargs, "x", &given, "default?", &fallback); err != nil {
		return nil, err
	}
	var text string
	switch given := given.(type) {
	case starlark.String:
		text = string(given)
	case starlark.Bytes:
		text = string(given)
	default:
		return given, nil
	}
	value, err := decode([]byte(text))
	switch {
	case err == nil:
		return value, nil
	case fallback != nil:
		return fallback, nil
	}
	return nil, errors.New(rawjson.ExplainSyntax(text, err))
}
