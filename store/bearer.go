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
	text, err := os.ReadFile(h.BearerPath())
	if token := strings.TrimSpace(string(text)); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text() + rand.Text()
	return token, writeFile(h.BearerPath(), []byte(token+"\n"))
}
