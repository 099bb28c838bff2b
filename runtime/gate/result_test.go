package gate

import (
	"fmt"
	"testing"

	"codemode/proxy/catalog"
	"codemode/runtime/script"
	"codemode/typesgen/rawjson"
)

func textBlock(text string) string {
	return fmt.Sprintf(`{"type":"text","text":%s}`, rawjson.Quote(text))
}

const image = `{"type":"image","mimeType":"image/png","data":"AAAA"}`

func TestUnwrapping(t *testing.T) {
	const wrapper = `{"properties":{"result":{"type":"string"}}}`
	for _, c := range []struct{ name, output, content, structured, want, dropped string }{
		{name: "nothing", want: "null"},
		{name: "text", content: textBlock("hello"), want: `"hello"`},
		{name: "digits stay text", content: textBlock("007"), want: `"007"`},
		{name: "JSON text", content: textBlock("\n {\"id\": 9007199254740993} "), want: `{"id": 9007199254740993}`},
		{name: "nearly JSON", content: textBlock("[FILE] a"), want: `"[FILE] a"`},
		{name: "two values are not one", content: textBlock("{}\n{}"), want: `"{}\n{}"`},
		{name: "empty text", content: textBlock(""), want: `""`},
		{name: "several", content: textBlock("[1]") + "," + image, want: "[[1]," + image + "]"},
		{name: "structured", content: textBlock("{\n      \"a\": \"\\u00e9\"\n}"), structured: `{"a":"é"}`, want: `{"a":"é"}`},
		{name: "null is absent", content: textBlock("a"), structured: "null", want: `"a"`},
		{name: "wrapper", output: wrapper, content: textBlock("[1]"), structured: `{"result":"[1]"}`, want: `"[1]"`},
		{name: "undeclared wrapper", structured: `{"result":1}`, want: `{"result":1}`},
		{name: "overfull wrapper", output: wrapper, structured: `{"result":"a","more":1}`, want: `{"result":"a","more":1}`},
		{name: "longer text", content: textBlock("the whole long story"), structured: `{"n":1}`, want: `{"n":1}`, dropped: "a longer text"},
		{name: "media", content: image, structured: `{"n":1}`, want: `{"n":1}`, dropped: "a block of type image"},
		{name: "repeated media", content: image, structured: `{"c":` + image + "}", want: `{"c":` + image + "}"},
	} {
		whole := `{"content":[` + c.content + "]"
		if c.structured != "" {
			whole += `,"structuredContent":` + c.structured
		}
		result, err := parseResult([]byte(whole+"}"), &catalog.Tool{Output: []byte(c.output)})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got := string(result.In(script.Unwrapped)); got != c.want || result.Dropped() != c.dropped {
			t.Errorf("%s: got %s, dropping %q; want %s, dropping %q", c.name, got, result.Dropped(), c.want, c.dropped)
		}
	}
}

func TestFlatForm(t *testing.T) {
	result, err := parseResult([]byte(`{"content":[`+textBlock("[1]")+","+image+`],"isError":true}`), &catalog.Tool{})
	want := `{"content":["[1]",` + image + `],"structured":null,"isError":true}`
	if err != nil || string(result.In(script.Flat)) != want {
		t.Fatalf("got %s, %v", result.In(script.Flat), err)
	}
}
