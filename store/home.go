// Package store keeps what outlives a run, in the home folder.
package store

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// A Home is the folder that holds codemode's files. It is private to the user,
// made on the first write, and safe for several processes at once.
type Home string

// ConfigPath is where the config is, unless another is named.
func (h Home) ConfigPath() string { return h.path("servers.json") }

// ModelDir is where the search model is, unless the config names another folder.
func (h Home) ModelDir() string { return h.path("model") }

func (h Home) path(name string) string { return filepath.Join(string(h), name) }

// writeFile replaces a file in one step, so that a reader sees all of the old or all of the new.
// A new file is private to the user.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// lockFile waits until no other process, or caller, holds the lock for path. A lock ends with its process.
func lockFile(ctx context.Context, path string) (unlock func(), err error) {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(filepath.Clean(dir), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "."+name+".lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Unchanged reports whether two looks at a path saw the same file, unwritten between. Nil stands for no file.
func Unchanged(before, after fs.FileInfo) bool {
	if before == nil || after == nil {
		return before == after
	}
	return os.SameFile(before, after) && before.ModTime().Equal(after.ModTime()) && before.Size() == after.Size()
}
