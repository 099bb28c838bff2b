// Package schema checks a call's arguments against a JSON Schema, and says what is wrong in a model's terms.
// It errs towards sending: the server has the last word, so only what cannot be valid is refused.
package schema

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A Validator checks arguments against one schema.
type Validator struct {
	root *jsonschema.Schema
	// refers means that the schema may have references, without which its work is bounded by its size.
	refers bool
	// err says why there is no root; such a validator accepts any object.
	err error
}

// Err says why the schema did not compile.
func (v *Validator) Err() error { return v.err }

var compiled = struct {
	sync.Mutex
	byText map[string]func() *Validator
}{byText: map[string]func() *Validator{}}

// For returns the validator of a schema, compiling it once.
func For(schema jsontext.Value) *Validator {
	const mostKept = 4096
	compiled.Lock()
	get := compiled.byText[string(schema)]
	if get == nil {
		if len(compiled.byText) >= mostKept {
			clear(compiled.byText)
		}
		get = sync.OnceValue(func() *Validator {
			root, err := compile(schema)
			return &Validator{root, bytes.Contains(schema, []byte(`$ref"`)) || bytes.Contains(schema, []byte(`Ref"`)), err}
		})
		compiled.byText[string(schema)] = get
	}
	compiled.Unlock()
	return get()
}

// compile tries the older drafts too, since many schemas do not say that they use one.
func compile(text jsontext.Value) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	if err := relax(document, 0, false); err != nil {
		return nil, err
	}
	var firstErr error
	for _, draft := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7, jsonschema.Draft4} {
		root, err := compileAs(draft, document)
		if err == nil {
			if err := checkCost(root); err != nil {
				return nil, err
			}
			return root, nil
		}
		if firstErr == nil {
			firstErr = explainInvalid(err)
		}
	}
	return nil, firstErr
}

// explainInvalid words a schema's breach of its metaschema as any other invalid value is worded.
func explainInvalid(err error) error {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if failure, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return errors.New(strings.Join(explain(failure, nil), "; "))
		}
	}
	return err
}

func compileAs(draft *jsonschema.Draft, document any) (*jsonschema.Schema, error) {
	const location = "mem:///inputSchema"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(draft)
	// The default loader follows file:// references.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(compilePattern)
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	return compiler.Compile(location)
}

// A pattern is a regular expression with lookarounds, which real schemas use.
type pattern struct{ *regexp2.Regexp }

func compilePattern(source string) (jsonschema.Regexp, error) {
	re, err := regexp2.Compile(source)
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = 200 * time.Millisecond
	return pattern{re}, nil
}

// errUndecided unwinds a validation that cannot finish; the library's interface has no error to return.
var errUndecided = errors.New("a pattern took too long")

func (p pattern) MatchString(text string) bool {
	matched, err := p.Regexp.MatchString(text)
	if err != nil {
		panic(errUndecided)
	}
	return matched
}
