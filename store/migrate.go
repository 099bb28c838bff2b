package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

// A released migration never changes: a change to the schema is a new file with the next number.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies the migrations that the database lacks, all or none.
func migrate(ctx context.Context, pool *sql.DB) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if _, err := pool.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)`); err != nil {
		return err
	}
	var version int
	switch err := pool.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM migrations`).Scan(&version); {
	case err != nil || version == len(names):
		return err
	case version > len(names):
		return fmt.Errorf("it has format version %d, and this codemode knows only up to %d; upgrade codemode", version, len(names))
	}
	tx, err := pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	for ; version < len(names); version++ {
		text, err := migrations.ReadFile(names[version])
		if err == nil {
			_, err = tx.ExecContext(ctx, fmt.Sprintf("%s INSERT INTO migrations VALUES (%d);", text, version+1))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", names[version], err)
		}
	}
	return tx.Commit()
}
