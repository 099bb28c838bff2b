package clients

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"codemode/store/config"
	"codemode/typesgen/ident"
)

// A syntax is a set of the ways to write a variable. In the empty one, all text is literal.
type syntax uint8

const (
	// shellStyle is ${VAR} and ${VAR:-default}.
	shellStyle syntax = 1 << iota
	// editorStyle is ${env:VAR}, ${workspaceFolder} and the like.
	editorStyle
)

var patterns = sync.OnceValues(func() (reference, variable *regexp.Regexp) {
	return regexp.MustCompile(`\$\{([^{}]*)\}`), regexp.MustCompile(`^(env:)?[A-Za-z_]\w*(:-.*)?$`)
})

// rewrite puts what resolve returns in the place of each ${reference} that it accepts, and makes all the rest literal.
func rewrite(text string, resolve func(reference string) (string, bool)) string {
	reference, _ := patterns()
	var rewritten strings.Builder
	done := 0
	for _, at := range reference.FindAllStringSubmatchIndex(text, -1) {
		// $${ is the escape in codemode's own syntax, so it cannot begin a variable.
		if strings.HasSuffix(text[:at[0]], "$") {
			continue
		}
		if replacement, ok := resolve(text[at[2]:at[3]]); ok {
			rewritten.WriteString(config.Literal(text[done:at[0]]) + replacement)
			done = at[1]
		}
	}
	return rewritten.String() + config.Literal(text[done:])
}

func environmentVariable(reference string) (string, bool) {
	_, variable := patterns()
	return "${" + strings.TrimPrefix(reference, "env:") + "}", variable.MatchString(reference)
}

// Typed turns text that a person has typed into a config's: ${VAR} stays a variable, and all else is literal.
func Typed(text string) string { return rewriteEscaped(text, environmentVariable) }

// rewriteEscaped is rewrite for text that may use codemode's own escape.
func rewriteEscaped(text string, resolve func(reference string) (string, bool)) string {
	parts := strings.Split(text, "$${")
	for i, part := range parts {
		parts[i] = rewrite(part, resolve)
	}
	return strings.Join(parts, "$${")
}

// text returns what means to codemode what the original means to the source's client.
func (t *translation) text(original string) string {
	switch client := t.source.Client; {
	case client == unknown:
		return rewriteEscaped(original, t.variable)
	case client.variables != 0 && strings.Contains(original, "$${"):
		t.block("it has $ before a variable, which codemode cannot write; check that text")
	}
	return rewrite(original, t.variable)
}

func (t *translation) variable(reference string) (string, bool) {
	client := t.source.Client
	if client.variables&editorStyle != 0 {
		if replacement, ok := t.editorVariable(reference); ok {
			return replacement, true
		}
	}
	if name, _, _ := strings.Cut(reference, ":-"); client == claudeCode && name == "CLAUDE_PROJECT_DIR" {
		return config.Literal(t.workspace()), true
	}
	replacement, ok := environmentVariable(reference)
	return replacement, ok && client.variables&shellStyle != 0
}

func (t *translation) editorVariable(reference string) (string, bool) {
	switch kind, argument, _ := strings.Cut(reference, ":"); kind {
	case "env":
		return environmentVariable(reference)
	case "userHome":
		return config.Literal(t.machine.Home), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	case "workspaceFolder", "workspaceRoot", "cwd":
		if argument != "" {
			t.block("${%s} is a folder of an editor's workspace; check the path that stands for it", reference)
		}
		return config.Literal(t.workspace()), true
	case "workspaceFolderBasename":
		return config.Literal(filepath.Base(t.workspace())), true
	case "input":
		name := strings.ToUpper(ident.Snake(argument))
		t.block("the editor asks for %q and keeps the answer; set the variable %s", argument, name)
		return "${" + name + "}", true
	case "config", "command", "file", "fileDirname", "relativeFile", "execPath":
		t.block("only the editor knows ${%s}; write its value, or a variable, in its place", reference)
	}
	return "", false
}

// workspace returns the folder that the source's client would have open.
func (t *translation) workspace() string {
	if t.source.project == "" {
		t.block("it follows whichever project is open, and is now fixed to %s; check that", t.machine.Project)
	}
	return cmp.Or(t.source.project, t.machine.Project)
}
