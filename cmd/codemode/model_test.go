package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"codemode/proxy/search"
)

func TestModelPull(t *testing.T) {
	const name, content = "config.json", "{}"
	mux := http.NewServeMux()
	mux.HandleFunc("/good/"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) })
	mirror := httptest.NewServer(mux)
	defer mirror.Close()
	source := search.Source{
		BaseURL: mirror.URL + "/gone",
		Files:   []search.File{{Name: name, Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}},
	}
	dir := filepath.Join(t.TempDir(), "model")
	f := newFixture(t, object{"search": object{"model": dir}})
	var stdout, stderr bytes.Buffer
	pull := func(args ...string) error {
		cmd := f.cli(nil, &stdout, &stderr).pullCommand(source)
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		cmd.SetArgs(append([]string{}, args...))
		return cmd.ExecuteContext(t.Context())
	}

	wantMatch(t, fmt.Sprint(pull()), `/gone/config\.json: .*404`)
	if err := pull("--from", mirror.URL+"/good/"); err != nil {
		t.Fatal(err)
	}
	wantMatch(t, stdout.String(), regexp.QuoteMeta(dir))
	if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != content || stderr.Len() > 0 {
		t.Errorf("installed %q (%v), and printed %q off a terminal", got, err, &stderr)
	}
}
