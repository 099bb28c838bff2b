package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Tokens is the folder of OAuth records, one private file each.
type Tokens string

// Tokens returns the home's OAuth records.
func (h Home) Tokens() Tokens { return Tokens(h.path("tokens")) }

// path hides the key, which may hold a URL's secrets.
func (t Tokens) path(key string) string {
	return filepath.Join(string(t), fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(key))))
}

// Load returns nil when there is no record.
func (t Tokens) Load(key string) ([]byte, error) {
	record, err := os.ReadFile(t.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return record, err
}

// Update replaces a record, or removes it if change returns nil. Updates of a key take turns, across processes.
func (t Tokens) Update(ctx context.Context, key string, change func(record []byte) ([]byte, error)) error {
	unlock, err := lockFile(ctx, t.path(key))
	if err != nil {
		return err
	}
	defer unlock()
	record, err := t.Load(key)
	if err != nil {
		return err
	}
	if record, err = change(record); err != nil {
		return err
	}
	if record == nil {
		return os.RemoveAll(t.path(key))
	}
	return writeFile(t.path(key), record)
}
