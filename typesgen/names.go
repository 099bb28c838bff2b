package typesgen

import (
	"slices"
	"strings"

	"codemode/typesgen/ident"
)

// takenGlobals are the words that a script cannot use for a server.
const takenGlobals = " arguments await break case catch class const continue debugger default delete do else enum export extends" +
	" false finally for function if implements import in instanceof interface let new null package private protected" +
	" public return static super switch this throw true try typeof var void while with yield" +
	// JavaScript's own globals, and those of the web and of Node
	" decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN parseFloat" +
	" parseInt undefined unescape atob btoa clearImmediate clearInterval clearTimeout console crypto exports fetch" +
	" global module performance process queueMicrotask require self setImmediate setInterval setTimeout structuredClone" +
	// the script API
	" csv params progress resources searchTools servers sleep stash "

// Callee returns how a script writes a tool: github.listIssues, or servers["3d print"]["a.b"].
func Callee(s Server, tool string) string {
	receiver, ok := s.global()
	if !ok {
		return "servers[" + quote(s.Name) + "][" + quote(tool) + "]"
	}
	name := spell(s.toolIndex(tool), tool)
	if isIdentifier(name) {
		return receiver + "." + name
	}
	return receiver + "[" + quote(name) + "]"
}

// global returns the variable that stands for s, if it has one.
func (s Server) global() (string, bool) {
	name := ident.Camel(s.Name)
	return name, leadsTo(indexOf(append([]string{s.Name}, s.Peers...)), name, s.Name) && !strings.Contains(takenGlobals, " "+name+" ")
}

func (s Server) toolIndex(also ...string) ident.Index {
	names := slices.Concat(s.Names, also)
	for _, t := range s.Tools {
		names = append(names, t.Name)
	}
	return indexOf(names)
}

func indexOf(names []string) ident.Index {
	slices.Sort(names)
	return ident.NewIndex(slices.Compact(names))
}

// spell returns a tool's name in camelCase where that works, and else as it is.
func spell(tools ident.Index, name string) string {
	// JavaScript itself looks for then and toJSON on any object.
	if camel := ident.Camel(name); leadsTo(tools, camel, name) && camel != "then" && camel != "toJSON" {
		return camel
	}
	return name
}

// leadsTo reports whether spelling is an identifier that reaches name and nothing else.
func leadsTo(index ident.Index, spelling, name string) bool {
	return isIdentifier(spelling) && !isObjectMethod(spelling) && slices.Equal(index.Resolve(spelling), []string{name})
}

func isObjectMethod(name string) bool {
	switch name {
	case "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf":
		return true
	}
	return false
}

// isIdentifier keeps to ASCII, on which all compilers and engines agree.
func isIdentifier(name string) bool {
	for i := range len(name) {
		if b := name[i]; !isAlphanumeric(b) && b != '_' && b != '$' {
			return false
		}
	}
	return name != "" && !isDigit(name[0])
}

func isAlphanumeric(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || isDigit(b) }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// memberKey writes the name of a field or a method. A bare new would declare a constructor.
func memberKey(name string) string {
	if isIdentifier(name) && name != "new" {
		return name
	}
	return quote(name)
}
