package proxy

import (
	"bytes"
	"context"
	"log/slog"
	"sync"

	"codemode/proxy/catalog"
)

// A Cache keeps catalogues between runs of codemode, so that the spec and search start no server.
type Cache interface {
	// LoadCatalog returns nil when nothing is cached.
	LoadCatalog(ctx context.Context, fingerprint string) ([]byte, error)
	SaveCatalog(ctx context.Context, fingerprint string, catalog []byte) error
}

// A memory is the last catalogue that a server gave, in this process or an earlier one.
// A cache that fails costs only a fetch.
type memory struct {
	cache       Cache
	server      string
	fingerprint func() string

	mu     sync.Mutex
	loaded bool
	tools  *catalog.Catalog
}

func (m *memory) recall(ctx context.Context) *catalog.Catalog {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.loaded || m.cache == nil {
		return m.tools
	}
	text, err := m.cache.LoadCatalog(context.WithoutCancel(ctx), m.fingerprint())
	if err == nil && text != nil {
		m.tools, err = catalog.Decode(text)
	}
	if m.loaded = true; err != nil {
		slog.Warn("a cached catalogue cannot be read, and will be fetched again", "server", m.server, "error", err)
	}
	return m.tools
}

// keep remembers a fetched catalogue. If nothing has changed it returns
// the one already known, so that what was built from that stays valid.
func (m *memory) keep(ctx context.Context, tools *catalog.Catalog) (_ *catalog.Catalog, changed bool) {
	text := tools.Encode()
	if m.cache != nil {
		if err := m.cache.SaveCatalog(context.WithoutCancel(ctx), m.fingerprint(), text); err != nil {
			slog.Warn("a catalogue was not cached", "server", m.server, "error", err)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if changed = m.tools == nil || !bytes.Equal(m.tools.Encode(), text); changed {
		m.tools, m.loaded = tools, true
	}
	return m.tools, changed
}
