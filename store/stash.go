package store

import (
	"context"
	"encoding/json/jsontext"
	"maps"
	"slices"
	"time"
)

// An Account is one user's private part of the store.
type Account struct {
	db    *DB
	owner string
}

// Owner names the user.
func (a Account) Owner() string { return a.owner }

// Account returns the part of the store that belongs to a user. The only user of a stdio server is "".
func (db *DB) Account(owner string) Account { return Account{db, owner} }

// Stashed returns the value under a key, or nil.
func (a Account) Stashed(ctx context.Context, key string) (jsontext.Value, error) {
	return a.db.readBytes(ctx, stmt(`SELECT value FROM stash WHERE owner = $1 AND name = $2`, a.owner, []byte(key)))
}

// StashKeys returns the keys that were set last, the newest first.
func (a Account) StashKeys(ctx context.Context, limit int) ([]string, error) {
	return readAll(ctx, a.db, stmt(`SELECT name FROM stash WHERE owner = $1 ORDER BY stored DESC LIMIT $2`, a.owner, limit), single[string])
}

// Stash sets all of the entries, or none.
func (a Account) Stash(ctx context.Context, entries map[string]jsontext.Value) error {
	var statements []statement
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		statements = append(statements, stmt(`
			INSERT INTO stash (owner, name, stored, value) VALUES ($1, $2, $3, $4)
			ON CONFLICT (owner, name) DO UPDATE SET stored = excluded.stored, value = excluded.value`,
			a.owner, []byte(key), time.Now().UnixMicro(), []byte(entries[key])))
	}
	_, err := a.db.write(ctx, statements...)
	return err
}
