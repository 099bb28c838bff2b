package config

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/tidwall/gjson"
)

// The schema for editors has exactly the keys that the loader knows, with the same defaults.
func TestSchemaMatchesTheLoader(t *testing.T) {
	text, err := os.ReadFile("../../docs/servers.schema.json")
	if err != nil || !gjson.ValidBytes(text) {
		t.Fatalf("the schema cannot be read: %v", err)
	}
	schema := gjson.ParseBytes(text)
	var compare func(node gjson.Result, of reflect.Type)
	compare = func(node gjson.Result, of reflect.Type) {
		switch of.Kind() {
		case reflect.Pointer:
			compare(node, of.Elem())
		case reflect.Slice:
			compare(node.Get("items"), of.Elem())
		case reflect.Struct:
			declared, fields := node.Get("properties").Map(), fieldsOf(of)
			if got, want := slices.Sorted(maps.Keys(declared)), slices.Sorted(maps.Keys(fields)); !slices.Equal(got, want) {
				t.Errorf("%s: the schema has %v, and the loader %v", of, got, want)
			}
			for key, field := range fields {
				compare(declared[key], field)
			}
		}
	}
	compare(schema, reflect.TypeFor[file]())
	compare(schema.Get("definitions.server"), reflect.TypeFor[Server]())

	for _, section := range []string{"limits", "pool", "history"} {
		for key, property := range schema.Get("properties." + section + ".properties").ForEach {
			cfg, err := load(t, fmt.Sprintf(`{%q: {%s: %s}}`, section, key.Raw, property.Get("default").Raw))
			if err != nil || !reflect.DeepEqual(cfg, Default()) {
				t.Errorf("%s.%s has another default: %v", section, key, err)
			}
		}
	}
}
