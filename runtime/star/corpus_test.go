package star

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestPythonCorpus(t *testing.T) {
	corpus, err := os.ReadFile("../../../shared/data/scripts/starlark.jsonl")
	if err != nil {
		t.Skip("the corpus of Python scripts is absent")
	}
	for line := range strings.Lines(string(corpus)) {
		entry := gjson.Parse(line)
		got, err := Executor{}.Execute(t.Context(), request(entry.Get("code").Str), new(fakeHost))
		if !reflect.DeepEqual(gjson.ParseBytes(got.Value).Value(), entry.Get("want").Value()) {
			t.Errorf("%s: got %s (%v), want %s", entry.Get("name"), got.Value, err, entry.Get("want").Raw)
		}
	}
}
