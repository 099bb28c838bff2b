package typesgen

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A node is a JSON value within a schema document. Its children are parsed on first use,
// so what lies beyond the depth limit is never built. A nil node is an absent value.
type node struct {
	gjson.Result
	key      string // under which the parent holds it
	parent   *node
	children []*node          // nil until parsed
	byKey    map[string]*node // only when there are many
}

// fewMembers is how many keys are quicker to scan than to index.
const fewMembers = 16

// members returns the elements of an array or the values of an object; of duplicate keys the last counts.
func (n *node) members() []*node {
	if n == nil || n.Type != gjson.JSON {
		return nil
	}
	if n.children == nil {
		n.children = make([]*node, 0, 4)
		n.ForEach(n.add)
	}
	return n.children
}

func (n *node) add(key, value gjson.Result) bool {
	name := validText(key.Str)
	if n.IsArray() {
		name = strconv.Itoa(len(n.children))
	} else if earlier := n.get(name); earlier != nil {
		earlier.Result = value
		return true
	}
	n.children = append(n.children, &node{Result: value, key: name, parent: n})
	if len(n.children) > fewMembers {
		if n.byKey == nil {
			n.byKey = map[string]*node{}
		}
		for _, child := range n.children[len(n.byKey):] {
			n.byKey[child.key] = child
		}
	}
	return true
}

func (n *node) get(key string) *node {
	members := n.members()
	if len(members) > fewMembers {
		return n.byKey[key]
	}
	for _, member := range members {
		if member.key == key {
			return member
		}
	}
	return nil
}

func (n *node) is(t gjson.Type) bool { return n != nil && n.Type == t }

// text returns the string under key, or "" if there is none.
func (n *node) text(key string) string {
	if child := n.get(key); child.is(gjson.String) {
		return child.Str
	}
	return ""
}

// list returns the elements of the array under key.
func (n *node) list(key string) []*node {
	if child := n.get(key); child != nil && child.IsArray() {
		return child.members()
	}
	return nil
}

// entries returns the members of the object under key.
func (n *node) entries(key string) []*node {
	if child := n.get(key); child != nil && child.IsObject() {
		return child.members()
	}
	return nil
}

// A document is a whole schema, within which references resolve.
type document struct {
	root *node
	// legacy is set for the drafts up to 7, in which a $ref hides the keywords beside it.
	legacy bool
	byURI  map[string]*node // resources and anchors; nil until a reference needs them
}

func newDocument(schema []byte) *document {
	root := &node{Result: gjson.ParseBytes(schema)}
	dialect := root.text("$schema")
	return &document{root: root, legacy: strings.Contains(dialect, "draft-0") || dialect == "" && root.get("definitions") != nil}
}

// target returns what n's $ref points to, or nil if that is not in the document.
func (d *document) target(n *node) *node {
	if !n.get("$ref").is(gjson.String) {
		return nil
	}
	address, fragment, _ := strings.Cut(n.text("$ref"), "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	resource := d.resource(n)
	if address != "" {
		resource = d.find(resolveURI(d.uri(resource), address))
	}
	if resource == nil || fragment == "" {
		return resource
	}
	if fragment[0] != '/' {
		return d.find(d.uri(resource) + "#" + fragment)
	}
	if strings.Count(fragment, "/") > 2*maxDepth {
		return nil
	}
	for step := range strings.SplitSeq(fragment[1:], "/") {
		resource = resource.get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
	}
	return resource
}

// id splits n's $id into its address and, in the older drafts, its anchor.
func (d *document) id(n *node) (address, anchor string) {
	if d.legacy && n.parent != nil && n.get("$ref") != nil {
		return "", ""
	}
	address, anchor, _ = strings.Cut(n.text("$id"), "#")
	return address, anchor
}

// resource returns the nearest schema around n that has an address of its own, or the root.
func (d *document) resource(n *node) *node {
	for ; n.parent != nil; n = n.parent {
		if address, _ := d.id(n); address != "" {
			break
		}
	}
	return n
}

func (d *document) uri(resource *node) string {
	base := "schema:///"
	if resource.parent != nil {
		base = d.uri(d.resource(resource.parent))
	}
	address, _ := d.id(resource)
	return resolveURI(base, address)
}

func resolveURI(base, reference string) string {
	if parsed, err := url.Parse(base); err == nil {
		if resolved, err := parsed.Parse(reference); err == nil {
			return resolved.String()
		}
	}
	return reference
}

func (d *document) find(uri string) *node {
	if d.byURI == nil {
		d.byURI = map[string]*node{d.uri(d.root): d.root}
		d.index(d.root, 0)
	}
	return d.byURI[uri]
}

func (d *document) index(n *node, depth int) {
	if depth > maxDepth {
		return
	}
	address, anchor := d.id(n)
	if address != "" {
		d.byURI[d.uri(n)] = n
	}
	for _, name := range []string{anchor, n.text("$anchor"), n.text("$dynamicAnchor")} {
		if name != "" {
			d.byURI[d.uri(d.resource(n))+"#"+name] = n
		}
	}
	for _, child := range n.members() {
		switch child.key {
		case "const", "enum", "default", "examples": // data, whatever it looks like
		case "properties", "patternProperties", "$defs", "definitions":
			for _, schema := range child.members() {
				d.index(schema, depth+1)
			}
		default:
			d.index(child, depth+1)
		}
	}
}
