// Package registry reads and searches the public lists of MCP servers.
package registry

import "context"

// A Cache keeps copies of registries between runs.
type Cache interface {
	// LoadCatalog returns nil for a key that was never saved.
	LoadCatalog(ctx context.Context, key string) ([]byte, error)
	SaveCatalog(ctx context.Context, key string, data []byte) error
}
