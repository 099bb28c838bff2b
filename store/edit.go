package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"codemode/store/config"
)

// EditConfig changes a config file, or creates it, while no other process does. The file is replaced in one step,
// and only if edit succeeds and has changed something.
func EditConfig(ctx context.Context, path string, edit func(*config.Document) error) error {
	// A link, as into a folder of dotfiles, stays a link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	unlock, err := lockFile(ctx, path)
	if err != nil {
		return err
	}
	defer unlock()
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	document, err := config.ParseDocument(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	before := document.Bytes()
	if err := edit(document); err != nil || bytes.Equal(before, document.Bytes()) {
		return err
	}
	if _, err := config.Standardize(document.Bytes()); err != nil {
		return fmt.Errorf("%s was left as it is, since the edit would have broken it: %w", path, err)
	}
	return writeFile(path, document.Bytes())
}
