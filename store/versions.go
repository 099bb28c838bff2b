package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"codemode/typesgen/ident"
)

// A Version is one state of a saved tool's file.
type Version struct {
	Number int       `json:"version"`
	Stored time.Time `json:"stored"`
	// Author is the user who made the change, or onDisk.
	Author string `json:"author"`
	// File is empty for the tool's deletion.
	File []byte `json:"-"`
}

// onDisk is the author of a change that was made to the file itself.
const onDisk = "(edited on disk)"

// Tool parses the version's file. It is nil for a deletion, or a malformed file.
func (v Version) Tool(name string) *Tool {
	tool, _ := parseTool(v.File, name)
	return tool
}

// Summary says in a line what the version is.
func (v Version) Summary(name string) string {
	switch tool := v.Tool(name); {
	case len(v.File) == 0:
		return "deleted"
	case tool == nil:
		return "a malformed file"
	default:
		return fmt.Sprintf("%s, %d bytes: %s", tool.Language, len(tool.Code), tool.Description)
	}
}

// An Editor is whoever changes a tool.
type Editor struct {
	Name string
	// Admin may change the tools of others.
	Admin bool
}

// ErrNotAuthor refuses a change to another's tool.
var ErrNotAuthor = errors.New("only its author or an admin may replace or delete it")

// ErrNameTaken refuses a name that would clash with another.
var ErrNameTaken = errors.New("use that name or another")

// Save creates or replaces a tool.
func (t *Tools) Save(ctx context.Context, tool *Tool, by Editor) error {
	text, err := tool.Encode()
	if err != nil {
		return err
	}
	return t.change(ctx, tool.Name, by, lastFile, func([]Version) ([]byte, error) {
		// Many file systems ignore case, and there the one would overwrite the other.
		entries, _ := os.ReadDir(t.dir)
		_, absent := os.Stat(t.path(tool.Name))
		for _, entry := range entries {
			switch other := strings.TrimSuffix(entry.Name(), ".json"); {
			case other == tool.Name:
			case strings.EqualFold(other, tool.Name):
				return nil, fmt.Errorf("%q differs only in case from the saved tool %q; %w", tool.Name, other, ErrNameTaken)
			// Scripts that spell the other tool this way would run this one instead.
			case !by.Admin && absent != nil && ident.Fold(other) == ident.Fold(tool.Name):
				return nil, fmt.Errorf("%q differs only in spelling from the saved tool %q; %w", tool.Name, other, ErrNameTaken)
			}
		}
		return text, nil
	})
}

// Delete removes a tool's file, even a malformed one. Its versions stay.
func (t *Tools) Delete(ctx context.Context, name string, by Editor) error {
	if _, err := t.Get(name); errors.Is(err, ErrNoTool) {
		return err
	}
	return t.change(ctx, name, by, lastFile, func([]Version) ([]byte, error) { return nil, nil })
}

// Rollback makes an earlier version the newest, and returns its number. Zero means the last one that differs from the present.
func (t *Tools) Rollback(ctx context.Context, name string, number int, by Editor) (restored int, err error) {
	err = t.change(ctx, name, by, everyFile, func(versions []Version) ([]byte, error) {
		for _, version := range slices.Backward(versions) {
			if (version.Number == number || number == 0 && !bytes.Equal(version.File, versions[len(versions)-1].File)) && version.Tool(name) != nil {
				restored = version.Number
				return version.File, nil
			}
		}
		return nil, fmt.Errorf("%s has no such version to go back to; see: codemode tools history %[1]s", name)
	})
	return restored, err
}

// Versions returns a tool's history, the oldest first. It first records any change that was made on disk.
func (t *Tools) Versions(ctx context.Context, name string) (versions []Version, err error) {
	err = t.locked(ctx, name, everyFile, func(all []Version) error {
		versions = all
		return nil
	})
	return versions, err
}

// Keep records any change that was made to a tool on disk.
func (t *Tools) Keep(ctx context.Context, name string) error {
	return t.locked(ctx, name, lastFile, func([]Version) error { return nil })
}

// change gives a tool's file the text that next returns, or deletes it for none. The version is recorded first.
func (t *Tools) change(ctx context.Context, name string, by Editor, wanted files, next func([]Version) ([]byte, error)) error {
	return t.locked(ctx, name, wanted, func(versions []Version) error {
		if author, exists := authorOf(versions); exists && author != by.Name && !by.Admin {
			return fmt.Errorf("the saved tool %s is not yours: %w", name, ErrNotAuthor)
		}
		text, err := next(versions)
		if err == nil {
			_, err = t.record(ctx, name, versions, by.Name, text)
		}
		if err != nil {
			return err
		}
		defer t.forget(name)
		if text == nil {
			return os.Remove(t.path(name))
		}
		return writeFile(t.path(name), text)
	})
}

// authorOf returns who created the tool that exists now.
func authorOf(versions []Version) (author string, exists bool) {
	for _, version := range versions {
		if !exists {
			author = version.Author
		}
		exists = len(version.File) > 0
	}
	return author, exists
}

// files is the SQL for as much of each version's file as is needed.
type files string

const (
	everyFile files = `file`
	// Of the earlier ones, a byte tells a file from a deletion.
	lastFile files = `CASE WHEN version = (SELECT MAX(version) FROM tool_versions WHERE name = $1) THEN file ELSE substr(file, 1, 1) END`
)

// locked calls body with a tool's versions, the last of which is its file, while no other process changes either.
func (t *Tools) locked(ctx context.Context, name string, wanted files, body func([]Version) error) error {
	if err := CheckName(name); err != nil {
		return err
	}
	unlock, err := lockFile(ctx, t.dir)
	if err != nil {
		return err
	}
	defer unlock()
	versions, err := readAll(ctx, t.db, stmt(`SELECT version, stored, author, `+string(wanted)+` FROM tool_versions WHERE name = $1 ORDER BY version`, name),
		func(v *Version) []any { return []any{&v.Number, (*moment)(&v.Stored), &v.Author, &v.File} })
	if err != nil {
		return err
	}
	text, err := os.ReadFile(t.path(name))
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		versions, err = t.record(ctx, name, versions, onDisk, text)
	}
	if err != nil {
		return err
	}
	return body(versions)
}

// record adds a version, unless the text is that of the last.
func (t *Tools) record(ctx context.Context, name string, versions []Version, author string, text []byte) ([]Version, error) {
	if len(versions) == 0 && len(text) == 0 || len(versions) > 0 && bytes.Equal(versions[len(versions)-1].File, text) {
		return versions, nil
	}
	v := Version{Number: len(versions) + 1, Stored: time.Now(), Author: author, File: text}
	_, err := t.db.write(ctx, stmt(`INSERT INTO tool_versions (name, version, stored, author, file) VALUES ($1, $2, $3, $4, $5)`,
		name, v.Number, v.Stored.UnixMicro(), author, notNull(text)))
	return append(versions, v), err
}
