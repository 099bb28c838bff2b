package config

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"codemode/typesgen/ident"
	"codemode/typesgen/rawjson"
)

// sharedWithClients are the objects in which other MCP clients have keys of their own. Those pass, unless they look
// like a slip for one of ours. Anywhere else an unknown key is an error: ignored, it could change what is allowed.
var sharedWithClients = []reflect.Type{reflect.TypeFor[file](), reflect.TypeFor[Server](), reflect.TypeFor[OAuth]()}

// fieldsOf returns the types of a struct's keys.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			fields[key] = field.Type
		}
	}
	return fields
}

// checkKeys looks for an unknown key in text, which decodes into t, and says where it is.
func checkKeys(text jsontext.Value, t reflect.Type) (jsontext.Pointer, error) {
	switch t.Kind() {
	case reflect.Pointer:
		return checkKeys(text, t.Elem())
	case reflect.Slice:
		items, _ := rawjson.Items(text)
		for i, item := range items {
			if at, err := checkKeys(item, t.Elem()); err != nil {
				return jsontext.Pointer(fmt.Sprintf("/%d%s", i, at)), err
			}
		}
	case reflect.Struct:
		fields := fieldsOf(t)
		members, _ := rawjson.Members(text)
		for _, key := range slices.Sorted(maps.Keys(members)) {
			var at jsontext.Pointer
			var err error
			if field, ours := fields[key]; ours {
				at, err = checkKeys(members[key], field)
			} else {
				err = judgeKey(key, slices.Sorted(maps.Keys(fields)), t)
			}
			if err != nil {
				return jsontext.Pointer("").AppendToken(key) + at, err
			}
		}
	}
	return "", nil
}

func judgeKey(key string, ours []string, in reflect.Type) error {
	meant, near := ident.NearMiss(key, ours)
	if i := slices.IndexFunc(ours, func(our string) bool { return singular(our) == singular(key) }); i >= 0 {
		meant, near = ours[i], true
	}
	switch {
	case near:
		return fmt.Errorf("unknown key %q; did you mean %q?", key, meant)
	case key == "policy":
		return errors.New(`"policy" belongs at the top level, with rules such as {"match": "SERVER.*", "action": "deny"}`)
	case slices.Contains(sharedWithClients, in):
		return nil
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("unknown key %q; the keys here are %s. %s", key, strings.Join(ours, ", "), ident.DidYouMean(key, ours))))
}

// foreignKeys returns the keys of an object that a T has no use for.
func foreignKeys[T any](text jsontext.Value) []string {
	members, _ := rawjson.Members(text)
	fields := fieldsOf(reflect.TypeFor[T]())
	return slices.DeleteFunc(slices.Sorted(maps.Keys(members)), func(key string) bool { return fields[key] != nil || key == "$schema" })
}

// singular makes "policies" meet "policy".
func singular(key string) string {
	if stem, plural := strings.CutSuffix(ident.Fold(key), "ies"); plural {
		return stem + "y"
	}
	return strings.TrimSuffix(ident.Fold(key), "s")
}
