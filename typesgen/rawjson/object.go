package rawjson

import "encoding/json/jsontext"

// An Object builds a JSON object whose keys keep their order. The zero Object is {}.
type Object struct {
	members []byte
	keys    map[string]bool
}

// Add appends a member, unless the key is there already.
func (o *Object) Add(key string, value jsontext.Value) {
	switch {
	case o.keys[key]:
		return
	case o.keys == nil:
		o.keys = map[string]bool{}
	default:
		o.members = append(o.members, ',')
	}
	o.keys[key] = true
	o.members = append(append(append(o.members, Quote(key)...), ':'), value...)
}

// Has reports whether the key has been added.
func (o *Object) Has(key string) bool { return o.keys[key] }

// Value returns the object.
func (o *Object) Value() jsontext.Value {
	return append(append(append(make([]byte, 0, len(o.members)+len("{}")), '{'), o.members...), '}')
}
