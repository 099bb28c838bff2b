package star

import (
	"os"
	"reflect"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"
)

// TestManual runs each example, whose last line is a comment with its value.
func TestManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/starlark.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```python\r?\n(.*?)# ([^\n]*)\n```").FindAllStringSubmatch(string(manual), -1)
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		got, err := Executor{}.Execute(t.Context(), request(example[1]), new(fakeHost))
		if !reflect.DeepEqual(gjson.ParseBytes(got.Value).Value(), gjson.Parse(example[2]).Value()) {
			t.Errorf("%sgot %s (%v), want %s", example[1], got.Value, err, example[2])
		}
	}
}
