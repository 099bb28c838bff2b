package server

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"

	"codemode/runtime/script"
	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// A param is one parameter of a built-in tool. Its exported fields are its JSON Schema.
type param struct {
	name     string
	required bool
	// unlisted keeps a parameter out of the schema.
	unlisted bool
	// aliases are the spellings of codemode's predecessors, accepted but not advertised.
	aliases []string

	Type        string   `json:"type"`
	Items       *param   `json:"items,omitzero"`
	Enum        []string `json:"enum,omitzero"`
	Description string   `json:"description,omitzero"`
}

// params are all the parameters of a tool.
type params []param

func (ps params) schema() jsontext.Value {
	var schema, properties rawjson.Object
	var required []jsontext.Value
	for _, p := range ps {
		if p.unlisted {
			continue
		}
		encoded, _ := json.Marshal(p)
		properties.Add(p.name, encoded)
		if p.required {
			required = append(required, rawjson.Quote(p.name))
		}
	}
	schema.Add("type", rawjson.Quote("object"))
	schema.Add("properties", properties.Value())
	if len(required) > 0 {
		schema.Add("required", rawjson.Array(required))
	}
	return schema.Value()
}

// decode checks a call's arguments, and fills a struct whose JSON names are those of the params.
func (ps params) decode(arguments jsontext.Value, into any) error {
	given, err := argumentsOf(arguments)
	if err != nil {
		return err
	}
	named := make(map[string]jsontext.Value, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(ps, func(p param) bool { return p.name == key || slices.Contains(p.aliases, key) })
		switch {
		case i < 0:
			return ps.unknown(key)
		case given[key].Kind() == 'n':
			continue
		case named[ps[i].name] != nil:
			return script.Errorf(script.InvalidArguments, "%s is given twice, under two spellings", ps[i].name)
		}
		named[ps[i].name] = ps[i].coerce(given[key])
	}
	var checked rawjson.Object
	for _, p := range ps {
		if err := p.check(named[p.name]); err != nil {
			return err
		}
		if value := named[p.name]; value != nil {
			checked.Add(p.name, value)
		}
	}
	if err := json.Unmarshal(checked.Value(), into, rawjson.Lenient); err != nil {
		return script.Diagnose(rawjson.Explain(err), script.InvalidArguments)
	}
	return nil
}

func argumentsOf(arguments jsontext.Value) (map[string]jsontext.Value, error) {
	if len(arguments) == 0 || arguments.Kind() == 'n' {
		return nil, nil
	}
	given, err := rawjson.Members(arguments)
	if err != nil {
		return nil, script.Errorf(script.InvalidArguments, "the arguments must be an object")
	}
	return given, nil
}

// check makes the two checks that decoding into a struct does not.
func (p param) check(value jsontext.Value) error {
	switch {
	case value == nil && p.required:
		return script.Errorf(script.InvalidArguments, "%s is required", p.name)
	case value != nil && p.Type == "object" && value.Kind() != '{':
		return script.Errorf(script.InvalidArguments, "%s must be an object", p.name)
	}
	return nil
}

// coerce undoes what some clients do to a value that is not a string: they send its JSON as one.
func (p param) coerce(value jsontext.Value) jsontext.Value {
	if p.Type == "string" {
		return value
	}
	text, isString := rawjson.Unquote(value)
	switch inner := jsontext.Value(text); {
	case !isString:
		return value
	case p.Type == "array" && inner.Kind() != '[':
		return rawjson.Array([]jsontext.Value{value})
	case inner.IsValid(rawjson.Lenient):
		return inner
	case p.Type == "object" && text == "":
		return jsontext.Value("{}")
	}
	return value
}

func (ps params) unknown(key string) error {
	var names []string
	for _, p := range ps {
		if !p.unlisted {
			names = append(names, p.name)
		}
	}
	hint := "It takes no parameters."
	if len(ps) > 0 {
		hint = ident.DidYouMean(key, names) + " The parameters are " + strings.Join(names, ", ") + "."
	}
	return script.Errorf(script.InvalidArguments, "there is no parameter named %q", key).WithHint(strings.TrimSpace(hint))
}
