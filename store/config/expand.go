package config

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// A Lookup reads an environment variable, as [os.LookupEnv] does.
type Lookup func(name string) (string, bool)

// expandStrings expands the variables in every string value under v. Keys stay as they are.
func expandStrings(v *hujson.Value, lookup Lookup) error {
	var children []*hujson.Value
	switch node := v.Value.(type) {
	case hujson.Literal:
		if node.Kind() != '"' {
			return nil
		}
		text, err := expand(node.String(), lookup)
		v.Value = hujson.String(text)
		return err
	case *hujson.Array:
		for i := range node.Elements {
			children = append(children, &node.Elements[i])
		}
	case *hujson.Object:
		for i := range node.Members {
			children = append(children, &node.Members[i].Value)
		}
	}
	for _, child := range children {
		if err := expandStrings(child, lookup); err != nil {
			return err
		}
	}
	return nil
}

// expand replaces ${VAR}, ${env:VAR} and ${VAR:-default}; $${ is a literal ${.
// A default may hold variables, but a variable's value is not expanded again.
func expand(text string, lookup Lookup) (string, error) {
	var expanded strings.Builder
	for {
		before, after, opened := strings.Cut(text, "${")
		reference, rest, closed := cutReference(after)
		if literal, escaped := strings.CutSuffix(before, "$"); opened && escaped {
			expanded.WriteString(literal + "${")
			text = after
			continue
		}
		if !closed {
			return expanded.String() + text, nil
		}
		name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
		value, set := lookup(name)
		switch {
		case hasFallback && value == "":
			var err error
			if value, err = expand(fallback, lookup); err != nil {
				return "", err
			}
		case !set:
			return "", fmt.Errorf("the variable %s is not set; set it, or write ${%[1]s:-default}", name)
		}
		expanded.WriteString(before + value)
		text = rest
	}
}

// cutReference cuts at the brace that closes a reference, past any references inside it.
func cutReference(text string) (reference, rest string, closed bool) {
	depth := 0
	for i := range len(text) {
		switch {
		case strings.HasPrefix(text[i:], "${"):
			depth++
		case text[i] == '}' && depth == 0:
			return text[:i], text[i+1:], true
		case text[i] == '}':
			depth--
		}
	}
	return text, "", false
}
