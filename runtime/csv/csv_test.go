package csv

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestExportsReadAlike(t *testing.T) {
	const want = `[{"id":"007","name":"Acme, Inc."},{"id":"2","name":""}]`
	for name, text := range map[string]string{
		"clean":         "id,name\n007,\"Acme, Inc.\"\n2,\n",
		"BOM and CRLF":  "\ufeff\"id\",name\r\n007,\"Acme, Inc.\"\r\n2,",
		"CR":            "id,name\r007,\"Acme, Inc.\"\r2,\r",
		"blank rows":    "\n,\nid,name\n\n007,\"Acme, Inc.\"\n , \n2,\n,\n",
		"semicolons":    "id;name\n007;Acme, Inc.\n2;\n",
		"spaced":        "id, name\n007, \"Acme, Inc.\"\n2, \n",
		"stated":        "sep=|\r\nid|name\n007|Acme, Inc.\n2|\n",
		"tabs":          "id\t name \n007\tAcme, Inc.\n2\t\n",
		"spare columns": "id,name,,\n007,\"Acme, Inc.\",,\n2,,,,\n",
	} {
		if got, err := parse(parseArgs{Text: &text}); string(got) != want {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"Report\na,b\n1,2":  "line 2 has 2 fields",
		"Report\na;b\n1;2":  "title",
		"Report,\na,b\n1,2": "title",
		"a,b\n1,2\n3":       "line 3 has 1 fields",
		"a,a\n1,2":          `two columns "a"`,
		"a,b\n1,\"2\n3,4":   "line 2",
		"a,b;c\n1,2;3":      "could be",
	} {
		if got, err := parse(parseArgs{Text: &text}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestStringify(t *testing.T) {
	got, err := stringify(stringifyArgs{Rows: []byte(`[{"b":9007199254740993,"a":null},{"c":[1,2],"a":"x"}]`)})
	if want := "b,a,c\n9007199254740993,,\n,x,\"[1,2]\"\n"; got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOneColumnKeepsItsEmptyValues(t *testing.T) {
	const rows = `[{"a":"x"},{"a":""},{"a":"y"}]`
	text, _ := stringify(stringifyArgs{Rows: []byte(rows)})
	if got, err := parse(parseArgs{Text: &text}); string(got) != rows {
		t.Errorf("%q gave %s, %v", text, got, err)
	}
}

func TestOnlyAMisspeltColumnIsRefused(t *testing.T) {
	for column, want := range map[string]string{"Name": `did you mean "name"`, "owner": "<nil>"} {
		if _, err := stringify(stringifyArgs{Rows: []byte(`[{"name":1}]`), Columns: []string{column}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", column, err)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "é", ",", ";", "\"", "\n", " ", "\t", "0"}
	field := func() (text string) {
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 500 {
		want := []map[string]string{{"k": "x" + field(), "v": field()}, {"k": field(), "v": field() + "y"}}
		rows, _ := json.Marshal(want)
		text, _ := stringify(stringifyArgs{Rows: rows, Delimiter: string(usualDelimiters[random.IntN(len(usualDelimiters))])})
		parsed, err := parse(parseArgs{Text: &text})
		var got []map[string]string
		if err != nil || json.Unmarshal(parsed, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s became %q, then %s, %v", rows, text, parsed, err)
		}
	}
}
