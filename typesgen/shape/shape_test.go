package shape

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"codemode/typesgen"
)

func merged(values ...string) (s *Shape) {
	for _, value := range values {
		s = Merge(s, Of([]byte(value)))
	}
	return s
}

func TestTypes(t *testing.T) {
	for want, values := range map[string][]string{
		"{id: number, closedAt: string | null, m?: string}[]": {`[{"id":1,"closedAt":null},{"id":2,"closedAt":"x","m":"y"}]`, `[]`},
		"string | number":                 {`"a"`, `1`},
		"Record<string, {seats: number}>": {`{"ada@example.com":{"seats":1}}`, `{"plain":{"seats":2}}`},
		"Record<string, number>":          {`{"heron":1,"otter":2}`, `{"ibis":1,"lynx":2}`},
		"Record<string, {n: number}>":     {`{"heron":{"n":1},"otter":{"n":1},"lynx":{"n":1}}`},
	} {
		if got := typesgen.Type(merged(values...).Schema(), 1000); got != want {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}

func TestDataKeys(t *testing.T) {
	for key := range strings.SplitSeq("a@b.example|2026-01-02|17|PROJ-12|U024BE7LH|src/main.go|Quarterly plan|cus_NfFrFeUfNvHib|C01ABCDEF|cus_NffrFeUfNV2Hib|ghp_abcdefghijklmnopqrstuvwxyzABCDEF|user1234|a1b2c3|", "|") {
		if !looksLikeData(key) {
			t.Errorf("%q is data", key)
		}
	}
	for key := range strings.FieldsSeq("id html_url createdAt _id @type content-type line1 sha256 p95 ec2InstanceId S3_BUCKET isReadOnlyForAllUsers 名前") {
		if looksLikeData(key) {
			t.Errorf("%q is a name", key)
		}
	}
}

func randomValue(random *rand.Rand, depth int) any {
	switch choice := random.IntN(6); {
	case choice < 2 && depth > 0:
		object := map[string]any{}
		for range random.IntN(5) {
			object[[]string{"a", "b", "c", "d", "e", "private@example.com"}[random.IntN(6)]] = randomValue(random, depth-1)
		}
		return object
	case choice == 2 && depth > 0:
		return []any{randomValue(random, depth-1), randomValue(random, depth-1)}[:random.IntN(3)]
	}
	return []any{nil, true, 1.5, "private"}[random.IntN(4)]
}

func TestShapeAdmitsItsValuesAndHoldsNone(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		var values []any
		var s *Shape
		for range 4 {
			values = append(values, randomValue(random, 4))
			text, _ := json.Marshal(values[len(values)-1])
			s = Merge(s, Of(text)).Bounded(12)
		}
		document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(s.Schema()))
		compiler := jsonschema.NewCompiler()
		if err := compiler.AddResource("mem:///s", document); err != nil || bytes.Contains(s.Schema(), []byte("private")) {
			t.Fatalf("%s: %v", s.Schema(), err)
		}
		for _, value := range values {
			if err := compiler.MustCompile("mem:///s").Validate(value); err != nil {
				t.Fatalf("%s refuses %v: %v", s.Schema(), value, err)
			}
		}
	}
}

func TestSizeIsBounded(t *testing.T) {
	var s *Shape
	for i := range 26 * 26 {
		s = Merge(s, Of(fmt.Appendf(nil, `{"id":1,"k%c%c":%s1%s}`, 'a'+i/26, 'a'+i%26, strings.Repeat("[", 50), strings.Repeat("]", 50))))
	}
	if size := len(s.Schema()); size > 2000 {
		t.Errorf("the schema takes %d bytes", size)
	}
}
