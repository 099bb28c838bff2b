package star

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"go.starlark.net/starlark"

	"codemode/runtime/script"
)

func TestColumnsAreTheAuthors(t *testing.T) {
	for source, want := range map[string]script.Position{
		"x = 1\r\ny = f'é{x ** 2}{x + None}'\r\n": {Line: 2, Column: 19},
		"\tx = {1, 2}\n\ty = 1 < 2 < missing":     {Line: 2, Column: 14},
		"x = [n ** 2 for n in [1]] +\ny = 1":      {Line: 1, Column: 28},
	} {
		_, err := Executor{}.Execute(t.Context(), request(source), new(fakeHost))
		if d := script.Diagnose(err, ""); d == nil || d.Position != want {
			t.Errorf("%q: got %#v, want a failure at %v", source, d, want)
		}
	}
}

// plainForms is a grammar of Starlark, in which N, S and L stand for a number, a string and a list.
var plainForms = map[rune][]string{
	'N': {"n", "7", "0x1f", "N + N", "N - N * N", "-(N)", "(N) // 3", "(N) % 5", "(N | N & N ^ 3)", "len(L)", "(N if N < N and not S in S else N)",
		"(lambda a, *b, **c: a)(N, k=S, *L)", "{S: N}.get(S, 1)", "(N if (N == N) != (N not in L) else 0)", "max(N, # is ** {\n N)"},
	'S': {"s", `"a is b ** {c}"`, `'f"{x}" # \n\\'`, `r"\d\""`, "'''1 < 2 < 3\n  '''", "S + S", "(S)[1:]", "(S).upper()", `("%d" % (N))`, "'-'.join([S, S])"},
	'L': {"l", "[]", "[N, N,]", "L + L", "[N for n in L if N > N]", "(L)[::-1]", "sorted({k: 1 for k in L})", "[a for a, _ in [(N, S)]]"},
}

func expand(random *rand.Rand, form string, depth int) string {
	var out strings.Builder
	for _, c := range form {
		choices := plainForms[c]
		if choices == nil {
			out.WriteRune(c)
			continue
		}
		if depth == 0 {
			choices = choices[:2]
		}
		out.WriteString(expand(random, choices[random.IntN(len(choices))], depth-1))
	}
	return out.String()
}

func TestPlainStarlarkKeepsItsMeaning(t *testing.T) {
	const program = "n, s, l = 2, 'x', [1, 2]\ndef f(n, s=S):\n  for i in L:\n    if N > N: break\n    elif N: n += N; continue\n" +
		"    else:\n      n -= 1\n  return n, s\nl += list(L)\nresult = [f(N), S, L]\n"
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		source := expand(random, program, 3)
		globals, err := starlark.ExecFileOptions(dialect, new(starlark.Thread), "plain", source, nil)
		if err != nil {
			t.Fatalf("%s\n%v", source, err)
		}
		want, _ := new(encoder).encode(globals["result"])
		if got, err := (Executor{}).Execute(t.Context(), request(source), new(fakeHost)); string(got.Value) != string(want) {
			t.Fatalf("%s\ngot %s (%v), want %s", source, got.Value, err, want)
		}
	}
}

// FuzzCompile checks that any text either compiles or is refused at a place within it.
func FuzzCompile(f *testing.F) {
	for _, file := range []string{"python", "forms"} {
		text, err := os.ReadFile(fmt.Sprintf("testdata/%s.star", file))
		if err != nil {
			f.Fatal(err)
		}
		for chunk := range strings.SplitSeq(string(text), "\n---\n") {
			f.Add(chunk)
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		req := request(source)
		req.CheckOnly = true
		_, err := Executor{}.Execute(t.Context(), req, new(fakeHost))
		lines := 1 + strings.Count(source, "\n") + strings.Count(source, "\r")
		if d := script.Diagnose(err, ""); d != nil && (d.Position.Line < 1 || d.Position.Line > lines) {
			t.Errorf("got %#v", d)
		}
	})
}

func BenchmarkHotLoop(b *testing.B) {
	req := request("def f():\n  total, row = 0, {'n': 3}\n  for i in range(100000):\n    if i % 3 == 0: total += i * row['n']\n  return total\nf()")
	for b.Loop() {
		if _, err := (Executor{}).Execute(b.Context(), req, new(fakeHost)); err != nil {
			b.Fatal(err)
		}
	}
}
