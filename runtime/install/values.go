package install

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"codemode/proxy/registry"
	"codemode/store/config"
)

// A need is a value that only the user can give, in an environment variable.
type need struct{ Variable, Description string }

// A phrase is a registry's text, with the places where the user's variables go.
type phrase []piece

// A piece is literal text, or the name of a variable.
type piece struct {
	text     string
	variable bool
}

func literal(text string) phrase { return phrase{{text: text}} }

// String returns the phrase as a config writes it. Neighbouring texts are escaped together, lest they add up to a variable.
func (p phrase) String() string {
	var written, text strings.Builder
	for _, piece := range p {
		if !piece.variable {
			text.WriteString(piece.text)
			continue
		}
		// A dollar sign before a variable would escape it. Publishers write one by habit.
		written.WriteString(config.Literal(strings.TrimRight(text.String(), "$")) + "${" + piece.text + "}")
		text.Reset()
	}
	return written.String() + config.Literal(text.String())
}

// A filler gives inputs their values, and notes those that it must leave to the user.
type filler struct {
	server string
	needs  []need
	// optional names the variables and headers that were left out.
	optional []string
}

var valuePatterns = sync.OnceValues(func() (reference, example *regexp.Regexp) {
	return regexp.MustCompile(`\$?\{([\w-]+)\}`), regexp.MustCompile(`(?i)^(<.*>|your[-_ ].*|/path/to/.*)$`)
})

// fill returns an input's value, or nil if it is better left out. variable is where the user would give it.
func (f *filler) fill(in registry.Input, variable string) phrase {
	reference, example := valuePatterns()
	text := string(cmp.Or(in.Value, in.Default))
	if slices.ContainsFunc(reference.FindAllString(text, -1), func(found string) bool { return isReference(in, found) }) {
		return f.fillTemplate(in, text)
	}
	switch {
	case text != "" && !isSecret(in) && !example.MatchString(text):
		return literal(text)
	case isNeeded(in):
		return f.need(in, variable)
	}
	return nil
}

// isReference tells a {variable} from a shell's ${VARIABLE}, which is only text unless it is declared.
func isReference(in registry.Input, found string) bool {
	_, declared := in.Variables[strings.Trim(found, "${}")]
	return declared || found[0] != '$'
}

func (f *filler) fillTemplate(in registry.Input, text string) (filled phrase) {
	reference, _ := valuePatterns()
	trial, end := filler{server: f.server}, 0
	needed := isNeeded(in)
	for _, span := range reference.FindAllStringIndex(text, -1) {
		found := text[span[0]:span[1]]
		if !isReference(in, found) {
			continue
		}
		name := strings.Trim(found, "${}")
		inner, declared := in.Variables[name]
		if inner.Name, inner.Description = name, cmp.Or(inner.Description, in.Description); !declared {
			inner.Secret, inner.Required = isSecret(in), in.Required
			if in.Value != "" && !reference.MatchString(string(in.Default)) && found == text {
				inner.Default = in.Default
			}
		}
		value := literal(string(cmp.Or(inner.Value, inner.Default)))
		if value[0].text == "" || isSecret(inner) {
			needed = needed || isNeeded(inner)
			inner.Secret = isSecret(inner) || isSecret(in)
			value = trial.need(inner, f.own(name))
		}
		filled, end = slices.Concat(filled, literal(text[end:span[0]]), value), span[1]
	}
	if len(trial.needs) > 0 && !needed {
		return nil
	}
	for _, need := range trial.needs {
		f.note(need)
	}
	return append(filled, piece{text: text[end:]})
}

func (f *filler) need(in registry.Input, variable string) phrase {
	wanted := need{Variable: variable, Description: in.Description}
	// The config masks a variable by its name.
	if isSecret(in) && !config.EndsLikeSecret(variable) {
		wanted.Variable += "_SECRET"
	}
	f.note(wanted)
	return phrase{{text: wanted.Variable, variable: true}}
}

func (f *filler) note(wanted need) {
	if !slices.ContainsFunc(f.needs, func(other need) bool { return other.Variable == wanted.Variable }) {
		f.needs = append(f.needs, wanted)
	}
}

// own names a variable after the server, to keep it apart from those that were set for something else.
func (f *filler) own(name string) string {
	prefix, variable := variableFor(f.server)+"_", variableFor(name)
	return prefix + strings.TrimPrefix(variable, prefix)
}

// variableFor spells a name as a shell can set it.
func variableFor(name string) string {
	variable := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return '_'
		}
		return unicode.ToUpper(r)
	}, name)
	if variable = cmp.Or(strings.Trim(variable, "_"), "VALUE"); unicode.IsDigit(rune(variable[0])) {
		return "_" + variable
	}
	return variable
}

// isNeeded takes a secret to be needed unless it is said not to be, since publishers often leave isRequired out.
// Options are many and mostly alternatives, so there a secret's name alone is not enough.
func isNeeded(in registry.Input) bool {
	if in.Required != nil {
		return *in.Required
	}
	secret := in.Secret || isSecret(in) && (in.Type == "" || in.Value != "")
	return secret && !strings.Contains(strings.ToLower(in.Description), "optional")
}

func isSecret(in registry.Input) bool {
	if in.Secret {
		return true
	}
	value := strings.ToLower(string(cmp.Or(in.Value, in.Default)))
	setting := in.Format == "boolean" || in.Format == "number" || in.Format == "filepath" || value == "true" || value == "false"
	return !setting && config.EndsLikeSecret(cmp.Or(in.Name, in.ValueHint))
}

// arguments returns the words of those that have a value.
func (f *filler) arguments(inputs []registry.Input) (words []string) {
	for _, in := range inputs {
		named := in.Type == "named" || in.Type == "" && strings.HasPrefix(in.Name, "-")
		if in.Type = cmp.Or(in.Type, "positional"); !named {
			if value := f.fill(in, f.own(cmp.Or(in.ValueHint, in.Name, "argument_"+strconv.Itoa(len(words)+1)))); value != nil {
				words = append(words, value.String())
			}
			continue
		}
		flag := config.Literal(in.Name)
		if !strings.HasPrefix(flag, "-") {
			flag = "--" + flag
		}
		if in.Format == "boolean" {
			if value := cmp.Or(in.Value, in.Default); value == "true" || value == "" && isNeeded(in) {
				words = append(words, flag)
			}
		} else if value := f.fill(in, f.own(in.Name)); value != nil {
			words = append(words, flag, value.String())
		}
	}
	return words
}
