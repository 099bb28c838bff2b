package typesgen

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// compile checks files with the real TypeScript compiler: $CODEMODE_TSC, or tsc on the path.
func compile(t *testing.T, files map[string]string) {
	t.Helper()
	tsc, err := exec.LookPath(cmp.Or(os.Getenv("CODEMODE_TSC"), "tsc"))
	if err != nil {
		t.Skip("needs tsc on the path, or in $CODEMODE_TSC")
	}
	dir := t.TempDir()
	files["tsconfig.json"] = `{"compilerOptions": {"strict": true, "noEmit": true, "target": "esnext", "module": "esnext", "lib": ["esnext"], "types": []}}`
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.CommandContext(t.Context(), tsc, "-p", dir).CombinedOutput(); err != nil {
		t.Errorf("tsc: %v\n%.6000s", err, out)
	}
}

// corpus lists files of the optional data sets that lie beside the repository.
func corpus(t testing.TB, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../../shared/data", pattern))
	if len(paths) == 0 {
		t.Skipf("needs the data set %s", pattern)
	}
	return paths
}

// catalogs returns real servers, and the size of their tools as JSON.
func catalogs(t testing.TB) (servers []Server, size int) {
	type catalog struct {
		Tools []struct {
			Name        string         `json:"name"`
			Description string         `json:"description"`
			Input       jsontext.Value `json:"inputSchema"`
			Output      jsontext.Value `json:"outputSchema"`
			Annotations struct {
				ReadOnly bool `json:"readOnlyHint"`
			} `json:"annotations"`
		} `json:"tools"`
	}
	for _, path := range corpus(t, "catalogs/*.json") {
		s := Server{Name: strings.TrimSuffix(filepath.Base(path), ".json")}
		for _, tool := range readJSON[catalog](t, path).Tools {
			s.Tools = append(s.Tools, Tool{Name: tool.Name, Description: tool.Description, Input: tool.Input, Output: tool.Output, Write: !tool.Annotations.ReadOnly})
		}
		servers = append(servers, s)
		size += len(readJSON[map[string]jsontext.Value](t, path)["tools"])
	}
	return servers, size
}

func TestSamplesCompile(t *testing.T) {
	servers := append(samples(t), hostile())
	use, err := os.ReadFile("testdata/use.ts")
	if err != nil {
		t.Fatal(err)
	}
	compile(t, map[string]string{"codemode.d.ts": Ambient(servers, ""), "use.ts": string(use)})
	compile(t, map[string]string{"spec.d.ts": declareAll(servers, Full)})
}

func TestCatalogsCompile(t *testing.T) {
	servers, _ := catalogs(t)
	compile(t, map[string]string{"codemode.d.ts": Ambient(servers, "")})
	compile(t, map[string]string{"spec.d.ts": declareAll(servers, Full)})
}

func TestCatalogsShrink(t *testing.T) {
	servers, size := catalogs(t)
	share := func(d Detail) float64 { return 100 * float64(len(declareAll(servers, d))) / float64(size) }
	t.Logf("of %d bytes of JSON: full %.1f%%, brief %.1f%%, bare %.1f%%", size, share(Full), share(Brief), share(Bare))
	if share(Full) > 60 {
		t.Error("full declarations take more than 60%")
	}
}

func TestNoValidValueIsRejected(t *testing.T) {
	type group struct {
		Schema jsontext.Value `json:"schema"`
		Tests  []struct {
			Data  jsontext.Value `json:"data"`
			Valid bool           `json:"valid"`
		} `json:"tests"`
	}
	var source strings.Builder
	for f, path := range corpus(t, "json-schema-suite/*/*.json") {
		for g, group := range readJSON[[]group](t, path) {
			p := newPrinter(Server{Name: fmt.Sprintf("f%dg%d", f, g)}, Full)
			p.open = true
			name := p.scope.prefix + "root"
			p.write("type ", name, " = ")
			p.expr(convert(group.Schema, anything), 1)
			p.write(";\n")
			p.aliases()
			source.WriteString(p.String())
			for i, test := range group.Tests {
				if test.Valid {
					fmt.Fprintf(&source, "const %s%d: %s = %s;\n", name, i, name, test.Data)
				}
			}
		}
	}
	compile(t, map[string]string{"suite.ts": source.String()})
}

func BenchmarkDeclare1000(b *testing.B) {
	servers, _ := catalogs(b)
	tools := 0
	for _, s := range servers {
		tools += len(s.Tools)
	}
	for b.Loop() {
		declareAll(servers, Full)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*tools), "ms/1000tools")
}
