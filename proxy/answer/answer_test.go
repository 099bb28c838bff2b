package answer

import (
	"fmt"
	"testing"
)

func TestParts(t *testing.T) {
	for whole, want := range map[string]string{
		`{"content":[],"took":3}`: `[]`,
		`{}`:                      `[]`,
		`{"content":[{"text":"a","type":"text"},{"type":"image","text":"b"},7]}`: `["a" {"type":"image","text":"b"} 7]`,
		`{"content":"bare","isError":"true"}`:                                    `["bare"] error`,
		`{"content":[1],"content":[2],"isError":false}`:                          `[2]`,
		`{"content":null,"structuredContent":{"result": [1]},"_meta":{"a":1}}`:   `[] {"result": [1]} result=[1]`,
		`{"structuredContent":{"a":1,"b":2},"other":1}`:                          `[] {"a":1,"b":2}`,
		`{"toolResult":{"rows":[]}}`:                                             `[{"toolResult":{"rows":[]}}]`,
		`{"resultType":"input_required"}`:                                        `[] asks`,
	} {
		members, result, err := Message([]byte(`{"result": ` + whole + ` ,"id":1}`))
		if err != nil || string(result.Whole) != whole || string(members["id"]) != "1" {
			t.Fatalf("%s: got %+v, %v", whole, result, err)
		}
		if got := describe(result); got != want {
			t.Errorf("%s:\n got %s\nwant %s", whole, got, want)
		}
		for cut := range len(whole) {
			if _, err := Parse([]byte(whole[:cut])); err == nil {
				t.Errorf("%s passed", whole[:cut])
			}
		}
	}
}

func describe(r *Result) string {
	var blocks []string
	for _, b := range r.Blocks {
		if b.Text != nil {
			b.Raw = b.Text
		}
		blocks = append(blocks, string(b.Raw))
	}
	text := fmt.Sprint(blocks)
	if r.Structured != nil {
		text += " " + string(r.Structured)
	}
	if r.SoleValue != nil {
		text += " " + r.SoleKey + "=" + string(r.SoleValue)
	}
	return text + map[bool]string{true: " error"}[r.IsError] + map[bool]string{true: " asks"}[r.AsksInput]
}
