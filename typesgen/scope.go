package typesgen

import (
	"fmt"
	"hash/maphash"
	"strconv"
	"strings"

	"codemode/typesgen/ident"
)

// A scope names the aliases of one server. Its prefix keeps them apart from those of any other server.
type scope struct {
	prefix   string
	names    map[aliasUse]string
	byPrint  map[fingerprint]string
	taken    map[string]int
	seed     maphash.Seed
	hashes   map[*alias]uint64
	declared []aliasUse // in the order of first use
}

// An aliasUse is an alias as one kind of printer writes it.
type aliasUse struct {
	alias *alias
	open  bool
}

type fingerprint struct {
	sum  uint64
	open bool
}

func newScope(s Server) *scope {
	prefix, ok := s.global()
	if !ok {
		prefix = "$" + escape(s.Name)
	}
	return &scope{
		prefix: prefix + "_", seed: maphash.MakeSeed(), hashes: map[*alias]uint64{},
		names: map[aliasUse]string{}, byPrint: map[fingerprint]string{}, taken: map[string]int{},
	}
}

// name returns the name of an alias. Tools that repeat a definition share one.
func (s *scope) name(use aliasUse) string {
	if name, ok := s.names[use]; ok {
		return name
	}
	key := fingerprint{s.sum(use.alias), use.open}
	name, ok := s.byPrint[key]
	if !ok {
		name = s.prefix + title(use.alias.schema.key)
		if s.taken[name]++; s.taken[name] > 1 {
			name += "_" + strconv.Itoa(s.taken[name])
		}
		s.byPrint[key] = name
		s.declared = append(s.declared, use)
	}
	s.names[use] = name
	return name
}

// sum hashes the source of an alias and of all that it leads to, and how they are linked.
func (s *scope) sum(start *alias) uint64 {
	var h maphash.Hash
	h.SetSeed(s.seed)
	reached, position := []*alias{start}, map[*alias]int{start: 0}
	for i := 0; i < len(reached); i++ {
		a := reached[i]
		if _, ok := s.hashes[a]; !ok {
			s.hashes[a] = maphash.String(s.seed, a.schema.Raw)
		}
		maphash.WriteComparable(&h, [3]uint64{s.hashes[a], uint64(a.kinds), uint64(len(a.refs))})
		for _, ref := range a.refs {
			if _, ok := position[ref]; !ok {
				position[ref] = len(reached)
				reached = append(reached, ref)
			}
			maphash.WriteComparable(&h, position[ref])
		}
	}
	return h.Sum64()
}

// escape spells any text in letters, digits and dollar signs, no two texts alike.
func escape(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if isAlphanumeric(b) {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "$%02x", b)
		}
	}
	return escaped.String()
}

// title spells the key of a definition as the name of a type, with no underscore in it.
func title(key string) string {
	name := ident.Camel(key)
	if !isIdentifier(name) {
		return "Type"
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
