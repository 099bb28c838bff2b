package schema

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A path leads from the arguments to a value inside them.
type path []string

// String writes the path as a script would: labels[0].name.
func (p path) String() string {
	if len(p) == 0 {
		return "the arguments"
	}
	var text strings.Builder
	for i, step := range p {
		switch _, err := strconv.Atoi(step); {
		case err == nil:
			text.WriteString("[" + step + "]")
		case i > 0:
			text.WriteString("." + step)
		default:
			text.WriteString(step)
		}
	}
	return text.String()
}

func missing(at path, key string) string {
	return fmt.Sprintf("%s is required", append(at, key))
}

// explain turns the library's tree of errors into clauses. base is where the validated value lies.
func explain(failure *jsonschema.ValidationError, base path) (faults []string) {
	at := slices.Concat(base, failure.InstanceLocation)
	switch k := failure.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		if len(failure.Causes) > 0 {
			return explainAlternatives(failure, base)
		}
		// Branches that overlap are a slip in the schema, and servers accept such a value.
		return nil
	case *kind.Required:
		for _, key := range k.Missing {
			faults = append(faults, missing(at, key))
		}
		return faults
	case *kind.AdditionalProperties:
		for _, key := range k.Properties {
			faults = append(faults, fmt.Sprintf("%s is not allowed", append(at, key)))
		}
		return faults
	case *kind.Type:
		return []string{wrongType(at, k.Want, k.Got)}
	case *kind.Enum:
		return []string{fmt.Sprintf("%s must be one of %s, not %s", at, showAll(k.Want), show(k.Got))}
	case *kind.Const:
		return []string{fmt.Sprintf("%s must be %s, not %s", at, show(k.Want), show(k.Got))}
	case *kind.Pattern:
		return []string{fmt.Sprintf("%s must match /%s/, and %s does not", at, k.Want, show(k.Got))}
	case *kind.Minimum:
		return []string{outOfRange(at, "at least", k.Want, k.Got)}
	case *kind.Maximum:
		return []string{outOfRange(at, "at most", k.Want, k.Got)}
	case *kind.FalseSchema:
		return []string{fmt.Sprintf("%s is not allowed", at)}
	case *kind.RefCycle:
		return nil
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		for _, cause := range failure.Causes {
			faults = append(faults, explain(cause, base)...)
		}
		return faults
	}
	return []string{fmt.Sprintf("%s: %s", at, failure.ErrorKind.LocalizedString(message.NewPrinter(language.English)))}
}

// explainAlternatives explains the branch that came nearest, or lists the types if the value had none of them.
func explainAlternatives(failure *jsonschema.ValidationError, base path) (nearest []string) {
	var want []string
	var got string
	for _, branch := range failure.Causes {
		if mismatch, ok := branch.ErrorKind.(*kind.Type); ok && len(branch.InstanceLocation) == len(failure.InstanceLocation) {
			want, got = append(want, mismatch.Want...), mismatch.Got
			continue
		}
		faults := explain(branch, base)
		if len(faults) == 0 {
			return nil
		}
		if nearest == nil || len(faults) < len(nearest) {
			nearest = faults
		}
	}
	if nearest == nil {
		return []string{wrongType(slices.Concat(base, failure.InstanceLocation), slices.Compact(want), got)}
	}
	return nearest
}

// outOfRange keeps every digit, which the library's own wording does not.
func outOfRange(at path, relation string, bound, got *big.Rat) string {
	exact := func(n *big.Rat) string {
		digits, _ := n.FloatPrec()
		return n.FloatString(digits)
	}
	return fmt.Sprintf("%s must be %s %s, not %s", at, relation, exact(bound), exact(got))
}

func wrongType(at path, want []string, got string) string {
	return fmt.Sprintf("%s must be %s, not %s", at, strings.Join(want, " or "), got)
}

// show writes a value briefly. A long one is described, not cut, so that no half of a secret escapes masking.
func show(value any) string {
	const longest = 80
	text, _ := json.Marshal(value)
	if len(text) > longest {
		return fmt.Sprintf("a value of %d bytes", len(text))
	}
	return string(text)
}

func showAll(values []any) string {
	const most = 30
	var shown []string
	for _, value := range values[:min(len(values), most)] {
		shown = append(shown, show(value))
	}
	if len(values) > most {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}
