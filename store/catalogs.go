package store

import (
	"context"
	"time"
)

// LoadCatalog returns the cached catalogue of a server's config, or nil.
func (db *DB) LoadCatalog(ctx context.Context, fingerprint string) ([]byte, error) {
	return db.readBytes(ctx, stmt(`SELECT catalog FROM catalogs WHERE fingerprint = $1`, fingerprint))
}

// SaveCatalog caches a catalogue.
func (db *DB) SaveCatalog(ctx context.Context, fingerprint string, catalog []byte) error {
	_, err := db.write(ctx, stmt(`
		INSERT INTO catalogs (fingerprint, stored, catalog) VALUES ($1, $2, $3)
		ON CONFLICT (fingerprint) DO UPDATE SET stored = excluded.stored, catalog = excluded.catalog`,
		fingerprint, time.Now().UnixMicro(), catalog))
	return err
}
