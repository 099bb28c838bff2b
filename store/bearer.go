package store

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// BearerPath is the file of the token that opens an HTTP server whose config names none.
func (h Home) BearerPath() string { return h.path("http-token") }

// Bearer returns that token, and makes it the first time.
func (h Home) Bearer(ctx context.Context) (string, error) {
	unlock, err := lockFile(ctx, h.BearerPath())
	if err != nil {
		return "", err
	}
	defer unlock()
	if token, err := h.ReadBearer(); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text() + rand.Text()
	return token, writeFile(h.BearerPath(), []byte(token+"\n"))
}

// ReadBearer returns the token as its file has it now.
func (h Home) ReadBearer() (string, error) {
	text, err := os.ReadFile(h.BearerPath())
	return strings.TrimSpace(string(text)), err
}
