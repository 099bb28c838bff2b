package server

import "testing"

func TestEveryBranchOfAUnionStaysCallable(t *testing.T) {
	got := portable([]byte(`{"anyOf":[{"properties":{"do":{"const":"add"},"id":{}}},{"properties":{"do":{"const":"drop"},"id":{"$ref":"#/anyOf/0/properties/id"}}}]}`))
	if want := `{"type":"object","properties":{"do":{"anyOf":[{"const":"add"},{"const":"drop"}]},"id":{}}}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}
