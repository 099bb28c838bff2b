package search

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tinySource serves the tiny model's tokenizer, and leaves its weights to a handler.
func tinySource(t *testing.T, weights http.HandlerFunc) Source {
	mux := http.NewServeMux()
	mux.Handle("/"+weightsFile, weights)
	mux.Handle("/"+tokenizerFile, sends(tinyTokenizer))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	file := func(name, content string) File { return File{name, int64(len(content)), checksum([]byte(content))} }
	return Source{BaseURL: server.URL, Files: []File{file(tokenizerFile, tinyTokenizer), file(weightsFile, tinyWeights)}}
}

func sends(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) }
}

func TestPullInstallsAndRepairs(t *testing.T) {
	source := tinySource(t, sends(tinyWeights))
	for dir, want := range map[string]int64{
		filepath.Join(t.TempDir(), "new", "model"): source.Size(),
		modelDir(t, "damaged", tinyTokenizer):      int64(len(tinyWeights)),
		modelDir(t, tinyWeights, tinyTokenizer):    0,
	} {
		var done, total int64
		if err := Pull(t.Context(), http.DefaultClient, source, dir, func(d, n int64) { done, total = d, n }); err != nil {
			t.Fatal(err)
		}
		if _, err := LoadModel(dir); err != nil || done != want || total != want || len(must(os.ReadDir(dir))) != 2 {
			t.Errorf("%v after %d of %d bytes, want %d; the folder holds %v", err, done, total, want, must(os.ReadDir(dir)))
		}
	}
}

func TestFailedPullInstallsNothing(t *testing.T) {
	for want, weights := range map[string]http.HandlerFunc{
		"404":          http.NotFound,
		"SHA-256":      sends(strings.Repeat("x", 1<<20)),
		"got 10 bytes": sends(tinyWeights[:10]),
	} {
		dir := t.TempDir()
		err := Pull(t.Context(), http.DefaultClient, tinySource(t, weights), dir, nil)
		if left := must(os.ReadDir(dir)); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("got %v, want %q; the folder holds %v", err, want, left)
		}
	}
}

func TestPullCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	dir := t.TempDir()
	err := Pull(ctx, http.DefaultClient, tinySource(t, sends(tinyWeights)), dir, func(_, _ int64) { cancel() })
	if left := must(os.ReadDir(dir)); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v; the folder holds %v", err, left)
	}
}

func TestPullKeepsADifferentModel(t *testing.T) {
	other := safetensors("I8", "4,1", []int8{1, 2, 3, 4})
	dir := modelDir(t, other, tinyTokenizer)
	err := Pull(t.Context(), http.DefaultClient, tinySource(t, sends(tinyWeights)), dir, nil)
	if err == nil || readText(filepath.Join(dir, weightsFile)) != other {
		t.Errorf("the model was replaced: %v", err)
	}
}

func TestPinnedDescribesTheRealModel(t *testing.T) {
	dir := dataPath(t, "model")
	for _, file := range Pinned.Files {
		if !file.isIn(dir) || must(os.Stat(filepath.Join(dir, file.Name))).Size() != file.Size {
			t.Errorf("%s differs", file.Name)
		}
	}
}
