package store

import (
	"bytes"
	"context"
	"fmt"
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
	document, err := config.ReadDocument(path)
	if err != nil {
		return err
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
