package search

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// A Source says where a model's files are, and exactly what they must be.
type Source struct {
	// BaseURL is the folder that holds the files.
	BaseURL string
	Files   []File
}

// A File is one file of a model.
type File struct {
	Name   string
	Size   int64
	SHA256 string // in hexadecimal
}

// Pinned is Minish Lab's potion-base-4M in int8, at a fixed commit.
var Pinned = Source{
	BaseURL: "https://raw.githubusercontent.com/MinishLab/semhash/8b61df4f501f83c2ceb70c49d49e7dbfb3248393/tests/data/test_model",
	Files: []File{
		{"config.json", 252, "8487486abedbb5a38ffb907d874304da13860d6a7f6919ba117dcaeabe8c3e82"},
		{tokenizerFile, 683667, "2b450d39e4f10fbced1417d55fd2ba63fe4a7eea561467a06a91c3a4537995c9"},
		{weightsFile, 3779672, "48003d10a1f686321e4e79f5f306fe1fcf1d2b883a90785c939563a506bb89be"},
	},
}

// Size is the number of bytes in all the files.
func (s Source) Size() int64 {
	var total int64
	for _, file := range s.Files {
		total += file.Size
	}
	return total
}

// Pull installs source's model in dir, downloading the files that are missing or damaged.
// Nothing is installed until every file is verified, and the weights, which are what makes
// a folder a model, arrive last. A different model that works is never replaced.
// progress may be nil.
func Pull(ctx context.Context, client *http.Client, source Source, dir string, progress func(done, total int64)) error {
	wanted := slices.DeleteFunc(slices.Clone(source.Files), func(f File) bool { return f.isIn(dir) })
	if len(wanted) == 0 {
		return nil
	}
	if _, err := LoadModel(dir); err == nil && slices.ContainsFunc(wanted, File.isWeights) {
		return fmt.Errorf("%s holds a different model; move it away, or choose another folder", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".pull-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	counter := &meter{total: Source{Files: wanted}.Size(), report: progress}
	for _, file := range wanted {
		url := strings.TrimSuffix(source.BaseURL, "/") + "/" + file.Name
		if err := download(ctx, client, url, file, staging, counter); err != nil {
			return fmt.Errorf("downloading %s: %w", url, err)
		}
	}
	if i := slices.IndexFunc(wanted, File.isWeights); i >= 0 {
		last := len(wanted) - 1
		wanted[i], wanted[last] = wanted[last], wanted[i]
	}
	for _, file := range wanted {
		if err := os.Rename(filepath.Join(staging, file.Name), filepath.Join(dir, file.Name)); err != nil {
			return err
		}
	}
	return nil
}

func download(ctx context.Context, client *http.Client, url string, file File, dir string, counter io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	content, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, file.Size), counter))
	if err != nil {
		return err
	}
	if sum := checksum(content); sum != file.SHA256 {
		return fmt.Errorf("got %d bytes with SHA-256 %s, want %d with %s", len(content), sum, file.Size, file.SHA256)
	}
	return atomic.WriteFile(filepath.Join(dir, file.Name), bytes.NewReader(content))
}

func (f File) isWeights() bool { return f.Name == weightsFile }

func (f File) isIn(dir string) bool {
	content, err := os.ReadFile(filepath.Join(dir, f.Name))
	return err == nil && checksum(content) == f.SHA256
}

func checksum(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// A meter reports how much has been written to it.
type meter struct {
	done, total int64
	report      func(done, total int64)
}

func (m *meter) Write(p []byte) (int, error) {
	if m.done += int64(len(p)); m.report != nil {
		m.report(m.done, m.total)
	}
	return len(p), nil
}
