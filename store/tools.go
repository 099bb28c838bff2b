package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// ErrNoTool means that no saved tool has that name.
var ErrNoTool = errors.New("no such saved tool")

// Tools is the folder of saved tools. The files are the truth: every read looks at them,
// so an edit by hand or by another process counts at once.
type Tools struct {
	dir string
	db  *DB

	mu     sync.Mutex
	parsed map[string]toolFile
}

// A toolFile is what a file held when it looked like info.
type toolFile struct {
	info fs.FileInfo
	tool *Tool
	err  error
}

// Tools opens the saved tools, without touching the disk. db keeps their versions.
func (h Home) Tools(db *DB) *Tools {
	return &Tools{dir: h.path("tools"), db: db, parsed: map[string]toolFile{}}
}

func (t *Tools) path(name string) string { return filepath.Join(t.dir, name+".json") }

// Folder is a look at the folder, for [Unchanged]. It changes when a file comes or goes.
func (t *Tools) Folder() fs.FileInfo {
	info, _ := os.Stat(t.dir)
	return info
}

// Get returns the tool with exactly this name. It is the same pointer for as long as its file is unchanged.
func (t *Tools) Get(name string) (*Tool, error) {
	if CheckName(name) != nil {
		return nil, ErrNoTool
	}
	return t.read(name)
}

func (t *Tools) read(name string) (*Tool, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	info, err := os.Stat(t.path(name))
	if err != nil {
		delete(t.parsed, name)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, ErrNoTool
		}
		return nil, err
	}
	file, known := t.parsed[name]
	if !known || !Unchanged(file.info, info) {
		file.info = info
		file.tool, file.err = readTool(t.path(name), name)
		t.parsed[name] = file
	}
	return file.tool, file.err
}

// List returns the tools in order of name, and what is wrong with each file that holds none.
func (t *Tools) List() (tools []*Tool, problems []error) {
	entries, err := os.ReadDir(t.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problems = append(problems, err)
	}
	for _, entry := range entries {
		name, isTool := strings.CutSuffix(entry.Name(), ".json")
		if !isTool || strings.HasPrefix(name, ".") {
			continue
		}
		switch tool, err := t.read(name); {
		case err == nil:
			tools = append(tools, tool)
		case !errors.Is(err, ErrNoTool):
			problems = append(problems, err)
		}
	}
	slices.SortFunc(tools, func(a, b *Tool) int { return strings.Compare(a.Name, b.Name) })
	return tools, problems
}

// forget drops a parsed file, since a file system's clock may be too coarse to show our own change.
func (t *Tools) forget(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.parsed, name)
}
