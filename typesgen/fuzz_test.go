package typesgen

import (
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"
)

// FuzzRender takes any bytes for a schema. Rendering must end soon, and give TypeScript that parses.
func FuzzRender(f *testing.F) {
	for _, schema := range []string{
		``,
		`{"type":"object","required":["new"],"properties":{"new":{"type":["string","null"],"description":"a */ b"},"a-b":{"default":1}}}`,
		`{"properties":{"tree":{"$ref":"#/$defs/t"}},"$defs":{"t":{"additionalProperties":{"$ref":"#/$defs/t"}}}}`,
		`{"type":"array","prefixItems":[{"const":-1.5e3},{"enum":["\u2028",null,[{}]]}],"minItems":1,"items":false}`,
		`{"allOf":[{"$ref":"#"},{"oneOf":[{"required":["a"],"description":"A"},{"patternProperties":{"^b":true}}]}]}`,
		`{"properties":{"a":{"enum":[1e999,0x,"` + "\xff" + `"]},"b":{"ty`,
	} {
		f.Add([]byte(schema))
	}
	f.Fuzz(func(t *testing.T, schema []byte) {
		// The fuzzer would wait for a hang in silence, but it keeps the input of a crash.
		defer time.AfterFunc(10*time.Second, func() { panic("rendering hangs") }).Stop()

		tool := Tool{Name: "t", Input: schema, Output: schema}
		server := Server{Name: "s", Tools: []Tool{tool}}
		for _, text := range []string{Declare(server, Full), Declare(server, Brief), Declare(server, Bare), Ambient([]Server{server}, "")} {
			if faults := api.Transform(text, api.TransformOptions{Loader: api.LoaderTS}).Errors; len(faults) > 0 {
				t.Fatalf("%s\n%s", strings.Join(api.FormatMessages(faults, api.FormatMessagesOptions{}), ""), text)
			}
		}
		// A folded line is not TypeScript, so only its size is checked.
		const size = 120
		for _, line := range []string{Type(schema, size), Signature(server, tool, size)} {
			if len(line) > size {
				t.Fatalf("got %d bytes, want at most %d: %s", len(line), size, line)
			}
		}
	})
}
