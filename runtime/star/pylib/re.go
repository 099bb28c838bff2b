package pylib

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dlclark/regexp2/v2"
	"go.starlark.net/starlark"
)

// The ways to apply a pattern, each a frame for its source.
const (
	anywhere = iota
	atStart
	toEnd
	advancing // at the start and not empty, which is what may follow an empty match
)

var frames = [...][2]string{anywhere: {"", ""}, atStart: {`\G(?:`, `)`}, toEnd: {`\G(?:`, `)\z`}, advancing: {`\G(?:`, `)(?!\G)`}}

type regexKey struct {
	source string
	flags  int
}

// A regex is a compiled pattern.
type regex struct {
	record
	regexKey
	names   []string
	engines [len(frames)]func() *regexp2.Regexp
}

const regexesKept = 256

var (
	regexLock sync.Mutex
	regexes   = map[regexKey]*regex{}
)

func compileRegex(source value, flags int) *regex {
	if re, ok := source.(*regex); ok && flags == 0 {
		return re
	}
	if flags&^(reIgnoreCase|reMultiline|reDotAll|reUnicode|reVerbose|reASCII) != 0 {
		panic(failf("re: the flags %d are not supported", flags))
	}
	key := regexKey{text(source), flags}
	regexLock.Lock()
	defer regexLock.Unlock()
	if regexes[key] == nil {
		if len(regexes) == regexesKept {
			clear(regexes)
		}
		regexes[key] = newRegex(key)
	}
	return regexes[key]
}

func newRegex(key regexKey) *regex {
	r := respell(key.source, key.flags)
	re := &regex{regexKey: key, names: r.names}
	re.record = record{object{"Pattern"}, members{"pattern": str(key.source), "groups": integer(len(r.names))}}
	options := regexp2.None
	for flag, option := range map[int]regexp2.RegexOptions{reIgnoreCase: regexp2.IgnoreCase, reMultiline: regexp2.Multiline, reDotAll: regexp2.Singleline} {
		if r.flags&flag != 0 {
			options |= option
		}
	}
	for i, frame := range frames {
		re.engines[i] = sync.OnceValue(func() *regexp2.Regexp {
			return must(regexp2.Compile(frame[0]+string(r.out)+frame[1], options))
		})
	}
	re.engines[anywhere]()
	return re
}

func (re *regex) String() string        { return "re.compile(" + Repr(str(re.source)) + ")" }
func (re *regex) Hash() (uint32, error) { return str(re.source).Hash() }

// A subject is the text that is searched.
type subject struct {
	codePoints
	runes []rune
}

// lastSubject lets a loop that moves along one long text, or its slices, decode it once.
var lastSubject atomic.Pointer[subject]

func subjectOf(s string) *subject {
	p := measure(s)
	if last := lastSubject.Load(); last != nil && last.ruler == p.ruler && last.first <= p.first && p.first+p.count <= last.first+last.count {
		return &subject{p, last.runes[p.first-last.first:][:p.count]}
	}
	fresh := &subject{p, []rune(s)}
	if p.ruler != nil {
		lastSubject.Store(fresh)
	}
	return fresh
}

func (re *regex) find(way int, s *subject, from, to int) (found *match) {
	if from > to {
		return nil
	}
	check(re.engines[way]().FindRunesMatches(s.runes[:to], from, func(view regexp2.MatchView) bool {
		found = &match{object{"Match"}, re, s.codePoints, make([][2]int, len(re.names)+1)}
		for i := range found.spans {
			found.spans[i] = [2]int{-1, -1}
			if at, size, ok := view.GroupRange(i); ok {
				found.spans[i] = [2]int{at, at + size}
			}
		}
		return false
	}))
	return found
}

// matches gives at most limit matches, or all if it is 0.
func (re *regex) matches(s *subject, from, to, limit int) iter.Seq[*match] {
	return func(yield func(*match) bool) {
		m := re.find(anywhere, s, from, to)
		for n := 0; m != nil && (limit == 0 || n < limit) && yield(m); n++ {
			if start, end := m.spans[0][0], m.spans[0][1]; start < end {
				m = re.find(anywhere, s, end, to)
			} else if m = re.find(advancing, s, end, to); m == nil {
				m = re.find(anywhere, s, end+1, to)
			}
		}
	}
}

func searchArguments(c *call) (re *regex, s *subject, from, to int) {
	s = subjectOf(c.text(0))
	return c.recv.(*regex), s, min(max(c.intOr(1, 0), 0), s.count), min(max(c.intOr(2, s.count), 0), s.count)
}

func regexTable() table {
	const window = "(string, pos?, endpos?)"
	all := func(c *call, convert func(*match) value) (items []value) {
		re, s, from, to := searchArguments(c)
		for m := range re.matches(s, from, to, 0) {
			items = append(items, convert(m))
		}
		return items
	}
	t := table{
		"finditer" + window:          func(c *call) value { return iteratorOver(all(c, func(m *match) value { return m })) },
		"findall" + window:           func(c *call) value { return list(all(c, (*match).found)) },
		"sub(repl, string, count?)":  func(c *call) value { return substitute(c)[0] },
		"subn(repl, string, count?)": func(c *call) value { return substitute(c) },
		"split(string, maxsplit?)": func(c *call) value {
			s, at := subjectOf(c.text(0)), 0
			var parts []value
			for m := range c.recv.(*regex).matches(s, 0, s.count, c.intOr(1, 0)) {
				parts, at = append(append(parts, str(s.cut(at, m.spans[0][0]))), m.groups(none)...), m.spans[0][1]
			}
			return list(append(parts, str(s.cut(at, s.count))))
		},
	}
	for name, way := range map[string]int{"search": anywhere, "match": atStart, "fullmatch": toEnd} {
		t[name+window] = func(c *call) value {
			re, s, from, to := searchArguments(c)
			if m := re.find(way, s, from, to); m != nil {
				return m
			}
			return none
		}
	}
	return t
}

func substitute(c *call) tuple {
	re, s := c.recv.(*regex), subjectOf(c.text(1))
	replace := func(m *match) string { return text(c.apply(c.arg[0], m)) }
	if !is[starlark.Callable](c.arg[0]) {
		replace = re.template(c.text(0))
	}
	var out strings.Builder
	at, n := 0, 0
	for m := range re.matches(s, 0, s.count, c.intOr(2, 0)) {
		out.WriteString(s.cut(at, m.spans[0][0]))
		out.WriteString(replace(m))
		at, n = m.spans[0][1], n+1
	}
	return tuple{str(out.String() + s.cut(at, s.count)), integer(n)}
}

var regexSpecial = pattern(`[][(){}?*+\-|^$\\.&~# \t\n\r\v\f]`)

func reModule() members {
	t := table{
		"compile(pattern, flags?)": func(c *call) value { return compileRegex(c.arg[0], c.intOr(1, 0)) },
		"escape(pattern)":          func(c *call) value { return str(regexSpecial().ReplaceAllString(c.text(0), `\$0`)) },
	}
	for signature := range regexTable() {
		name, params, _ := strings.Cut(strings.Replace(signature[:len(signature)-1], ", pos?, endpos?", "", 1), "(")
		t[name+"(pattern, "+params+", flags?)"] = func(c *call) value {
			last := len(c.arg) - 1
			args := slices.DeleteFunc(slices.Clone(c.arg[1:last]), func(v value) bool { return v == nil })
			return c.apply(Method(compileRegex(c.arg[0], c.intOr(last, 0)), name), args...)
		}
	}
	all := t.members()
	for letter, name := range map[rune]string{'i': "IGNORECASE", 'm': "MULTILINE", 's': "DOTALL", 'u': "UNICODE", 'x': "VERBOSE", 'a': "ASCII"} {
		all[name], all[upper(string(letter))] = integer(flagLetters[letter]), integer(flagLetters[letter])
	}
	return all
}
