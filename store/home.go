// Package store keeps what outlives a run, in the home folder.
package store

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// A Home is the folder that holds codemode's files. It is private to the user,
// made on the first write, and safe for several processes at once.
type Home string

// ConfigPath is where the config is, unless another is named.
func (h Home) ConfigPath() string { return h.path("servers.json") }

func (h Home) path(name string) string { return filepath.Join(string(h), name) }

// writeFile replaces a file in one step, so that a reader sees all of the old or all of the new.
// A new file is private to the user.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}
