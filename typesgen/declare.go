package typesgen

import (
	_ "embed"
	"slices"
	"strings"
)

// noArguments is the argument of a tool that declares none. It lets a script pass an empty object.
const noArguments = "{}"

//go:embed ambient.d.ts
var ambientTypes string

// Declare renders one server's declarations for a model to read.
// The declarations of several servers can be joined.
func Declare(s Server, d Detail) string {
	p := newPrinter(s, d)
	instructions := s.Instructions
	switch d {
	case Bare:
		instructions = ""
	case Brief:
		instructions = clip(instructions, briefPreamble)
	}
	if p.doc(instructions) {
		p.newline()
	}
	end := "\n};\n"
	if name, ok := s.global(); ok {
		p.write("declare const ", name, ": {")
	} else {
		p.write("declare var servers: Servers;\ninterface Servers { ", quote(s.Name), ": {")
		end = "\n}}\n"
	}
	index := s.toolIndex()
	tools, repeats := distinct(s.Tools, toolName), newRepeats(s, d)
	calls := make([]call, len(tools))
	for i, t := range tools {
		calls[i] = t.call()
		// The arguments themselves are best read in place.
		repeats.shareInside(calls[i].argument, t.Name)
		repeats.share(calls[i].result, "result")
	}
	for i, t := range tools {
		p.toolDoc(t)
		p.write(memberKey(spell(index, t.Name)), "(")
		p.parameter(calls[i])
		p.write("): Promise<")
		p.expr(calls[i].result, 0)
		p.write(">")
	}
	p.write(end)
	p.aliases()
	return p.String()
}

// Ambient renders a complete .d.ts: api, which declares all of the script API but servers,
// then every server with its tools under their exact names and in camelCase.
func Ambient(servers []Server, api string) string {
	servers = distinct(servers, func(s Server) string { return s.Name })
	names := make([]string, len(servers))
	for i, s := range servers {
		names[i] = s.Name
	}
	var out strings.Builder
	out.WriteString(strings.TrimSpace(api) + "\n\n" + ambientTypes)
	for _, s := range servers {
		s.Peers = slices.Concat(s.Peers, names)
		out.WriteString(ambientServer(s))
	}
	return out.String()
}

func ambientServer(s Server) string {
	p := newPrinter(s, Full)
	p.indent = "  "
	self := "Servers[" + quote(s.Name) + "]"
	p.newline()
	if name, ok := s.global(); ok {
		if p.doc(s.Instructions) {
			p.newline()
		}
		p.write("declare const ", name, ": ", self, ";\n")
	}
	p.write("interface Servers { ", quote(s.Name), ": {")
	p.margin++
	index := s.toolIndex()
	for _, t := range distinct(s.Tools, toolName) {
		name, call := spell(index, t.Name), t.call()
		p.toolDoc(t)
		p.write(memberKey(name), ": Codemode.Tool<[")
		p.open = true
		p.parameter(call)
		p.open = false
		p.write("], ")
		p.expr(call.result, 0)
		p.write(">;")
		if name != t.Name {
			p.newline()
			p.write(memberKey(t.Name), ": ", self, "[", quote(name), "];")
		}
	}
	p.margin--
	p.write("\n}}\n")
	p.aliases()
	return p.String()
}

// toolDoc starts a tool's line, after its comment.
func (p *printer) toolDoc(t Tool) {
	p.newline()
	text := note{text: t.Description}.words(p.detail)
	if marks := t.marks(); len(marks) > 0 {
		text = "[" + strings.Join(marks, ", ") + "] " + text
	}
	if p.doc(text) {
		p.newline()
	}
}

func (p *printer) parameter(c call) {
	if c.optional {
		p.write("args?: ")
	} else {
		p.write("args: ")
	}
	p.expr(c.argument, 0)
}

// A call is the types of a tool.
type call struct {
	argument, result *expr
	optional         bool
}

func (t Tool) call() call {
	argument, optional := t.argument()
	return call{argument, t.result(), optional}
}

// argument returns the type of the tool's one argument, which is always an object, and whether it may be left out.
func (t Tool) argument() (e *expr, optional bool) {
	e = convert(t.Input, objects)
	// A schema that no object satisfies is broken, and must not make the tool impossible to call.
	if root := e.resolved(); root.form == atom || root.form == object && len(root.fields) == 0 && root.rest == nil {
		return keyword(noArguments), true
	}
	_, optional = e.settle()
	return e, optional
}

func (t Tool) result() *expr {
	if e := convert(t.Output, anything); !e.resolved().isKeyword("unknown") {
		return e
	}
	return keyword("any")
}

func (t Tool) marks() []string {
	var marks []string
	if t.Write {
		marks = append(marks, "write")
	}
	if t.Observed {
		marks = append(marks, "observed result")
	}
	return marks
}

func toolName(t Tool) string { return t.Name }

// distinct keeps the first item of each name.
func distinct[T any](items []T, name func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		key := validText(name(item))
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
