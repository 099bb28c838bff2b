package schema

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Findings are what a check found, each as a clause for the model to read.
type Findings struct {
	// Faults stop the call.
	Faults []string
	// Undeclared holds the paths of keys that the schema neither declares nor forbids.
	Undeclared []string
}

// Check judges a call's whole arguments.
func (v *Validator) Check(args jsontext.Value) (f Findings) {
	object, err := decodeObject(args)
	if err != nil {
		return Findings{Faults: []string{err.Error()}}
	}
	if v.root != nil {
		f.checkKeys(v.root, object, nil, nil)
	}
	if v.affords(object, args) {
		f.apply(v.root, object, nil)
	}
	return f
}

func (v *Validator) affords(object map[string]any, text jsontext.Value) bool {
	return v.root != nil && (!v.refers || affordable(v.root, object, len(text)))
}

// CheckPartial judges arguments of which only some are known: literal holds those whose value is,
// computed names the others, and open means that there may be more. It finds only certain faults.
func (v *Validator) CheckPartial(literal jsontext.Value, computed []string, open bool) (f Findings) {
	if len(computed) == 0 && !open {
		return v.Check(literal)
	}
	object, err := decodeObject(literal)
	if err != nil || open || !v.affords(object, literal) {
		return f
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if property := v.root.Properties[key]; property != nil {
			f.apply(property, object[key], path{key})
		}
	}
	// A computed value may be undefined, which drops its key, but a misspelt key is a fault even so.
	f.checkKeys(v.root, object, computed, nil)
	for _, key := range v.root.Required {
		if _, given := object[key]; !given && !slices.Contains(computed, key) {
			f.add(missing(nil, key))
		}
	}
	return f
}

func decodeObject(args jsontext.Value) (map[string]any, error) {
	if len(args) == 0 {
		return map[string]any{}, nil
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(args))
	if err != nil {
		return nil, fmt.Errorf("the arguments are not JSON: %w", err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("a tool takes one object of named arguments, not %s", show(value))
	}
	return object, nil
}

// apply validates value, which is at the path. A validation that cannot finish finds nothing.
func (f *Findings) apply(s *jsonschema.Schema, value any, at path) {
	defer func() { _ = recover() }()
	if failure, ok := errors.AsType[*jsonschema.ValidationError](s.Validate(value)); ok {
		faults := explain(failure, at)
		slices.Sort(faults)
		f.add(faults...)
	}
}

func (f *Findings) add(faults ...string) {
	const most = 10
	for _, fault := range faults {
		// A misspelt key has been reported with its mending.
		misspelt := strings.Replace(fault, " is not allowed", " is not an argument", 1)
		if len(f.Faults) < most && !slices.ContainsFunc(f.Faults, func(known string) bool {
			return known == fault || misspelt != fault && strings.HasPrefix(known, misspelt)
		}) {
			f.Faults = append(f.Faults, fault)
		}
	}
}
