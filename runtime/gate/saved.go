package gate

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"codemode/proxy/catalog"
	"codemode/runtime/script"
	"codemode/store"
)

// savedTools presents the saved tools as a server's catalogue.
type savedTools struct {
	files *store.Tools

	mu     sync.Mutex
	folder fs.FileInfo
	listed []*store.Tool
	tools  *catalog.Catalog
}

// catalog returns the same catalogue for as long as the files are unchanged.
func (s *savedTools) catalog() *catalog.Catalog {
	folder := s.files.Folder()
	listed, _ := s.files.List()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folder = folder; s.tools == nil || !slices.Equal(listed, s.listed) {
		tools := make([]*catalog.Tool, len(listed))
		for i, tool := range listed {
			// An unchanged tool stays the same, so that clients are told only of real changes.
			if at, found := slices.BinarySearchFunc(s.listed, tool, byName); found && s.listed[at] == tool {
				tools[i] = s.tools.Tools[at]
			} else {
				tools[i] = describeSaved(tool)
			}
		}
		s.listed, s.tools = listed, catalog.New("", tools)
	}
	return s.tools
}

// exactName resolves a spelling by the last catalogue, if that still has the right names. Otherwise it returns the spelling.
func (s *savedTools) exactName(spelling string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tools != nil {
		if fits := s.tools.Resolve(spelling); len(fits) == 1 && fits[0].Name != spelling && store.Unchanged(s.folder, s.files.Folder()) {
			if _, err := s.files.Get(spelling); errors.Is(err, store.ErrNoTool) {
				return fits[0].Name
			}
		}
	}
	return spelling
}

func byName(a, b *store.Tool) int { return strings.Compare(a.Name, b.Name) }

func describeSaved(tool *store.Tool) *catalog.Tool {
	return &catalog.Tool{Name: tool.Name, Description: tool.Description, Input: tool.InputSchema}
}

// savedTool finds a saved tool by its exact name. With none, the error is also [store.ErrNoTool].
func (s *Server) savedTool(name string) (Target, error) {
	tool, err := s.saved.files.Get(name)
	switch {
	case errors.Is(err, store.ErrNoTool):
		return Target{}, errors.Join(script.Errorf(script.UnknownTool, "there is no saved tool named %q", name), err)
	case err != nil:
		return Target{}, script.Errorf(script.UnknownTool, "the saved tool %s cannot be read: %v", name, err)
	}
	return Target{Server: s, Tool: describeSaved(tool), Saved: tool}, nil
}
