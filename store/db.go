package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
)

// A DB is the SQL store. It opens on first use, and after a failure tries again on the next.
type DB struct {
	engine engine

	opening sync.Mutex
	pool    *sql.DB
	closed  bool

	statements sync.Map // query text to *sql.Stmt
}

// An engine is what differs between the databases.
type engine interface {
	fmt.Stringer
	// open connects, and calls migrate while no other process does.
	open(ctx context.Context, migrate func(*sql.DB) error) (*sql.DB, error)
	// lockWrites is held around a write by engines that take one at a time.
	lockWrites() (unlock func())
}

func (db *DB) open(ctx context.Context) (*sql.DB, error) {
	db.opening.Lock()
	defer db.opening.Unlock()
	if db.closed {
		return nil, errors.New("it is closed")
	}
	var err error
	if db.pool == nil {
		db.pool, err = db.engine.open(ctx, func(pool *sql.DB) error { return migrate(ctx, pool) })
	}
	return db.pool, err
}

// Close releases the database, if it was opened.
func (db *DB) Close() error {
	db.opening.Lock()
	defer db.opening.Unlock()
	if db.closed = true; db.pool == nil {
		return nil
	}
	return db.pool.Close()
}

// explain names the database in its error.
func (db *DB) explain(err error) error {
	if err == nil || errors.Is(err, sql.ErrNoRows) {
		return err
	}
	return fmt.Errorf("the database %s: %w", db.engine, err)
}

func (db *DB) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := db.statements.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	pool, err := db.open(ctx)
	if err != nil {
		return nil, err
	}
	statement, err := pool.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	kept, raced := db.statements.LoadOrStore(query, statement)
	if raced {
		_ = statement.Close()
	}
	return kept.(*sql.Stmt), nil
}

// A statement is a query with its arguments.
type statement struct {
	query string
	args  []any
}

func stmt(query string, args ...any) statement { return statement{query, args} }

// write applies statements as one transaction, and returns how many rows the first changed.
func (db *DB) write(ctx context.Context, statements ...statement) (changed int64, err error) {
	defer func() { err = db.explain(err) }()
	prepared := make([]*sql.Stmt, len(statements))
	for i, s := range statements {
		if prepared[i], err = db.prepare(ctx, s.query); err != nil {
			return 0, err
		}
	}
	defer db.engine.lockWrites()()
	var tx *sql.Tx
	if len(statements) > 1 {
		if tx, err = db.pool.BeginTx(ctx, nil); err != nil {
			return 0, err
		}
		defer tx.Rollback()
	}
	for i, s := range statements {
		if tx != nil {
			prepared[i] = tx.StmtContext(ctx, prepared[i])
		}
		result, err := prepared[i].ExecContext(ctx, s.args...)
		if err == nil && i == 0 {
			changed, err = result.RowsAffected()
		}
		if err != nil {
			return 0, err
		}
	}
	if tx != nil {
		err = tx.Commit()
	}
	return changed, err
}

// readRow scans a query's one row. With none, the error is [sql.ErrNoRows].
func (db *DB) readRow(ctx context.Context, s statement, into ...any) error {
	prepared, err := db.prepare(ctx, s.query)
	if err == nil {
		err = prepared.QueryRowContext(ctx, s.args...).Scan(into...)
	}
	return db.explain(err)
}

// readBytes returns a query's one value, or nil if it has no row.
func (db *DB) readBytes(ctx context.Context, s statement) (value []byte, err error) {
	if err = db.readRow(ctx, s, &value); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

// readAll scans each row of a query into the fields that columns picks from a new T.
func readAll[T any](ctx context.Context, db *DB, s statement, columns func(*T) []any) (all []T, err error) {
	defer func() { err = db.explain(err) }()
	prepared, err := db.prepare(ctx, s.query)
	if err != nil {
		return nil, err
	}
	rows, err := prepared.QueryContext(ctx, s.args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// single is the columns of a query that has only one.
func single[T any](value *T) []any { return []any{value} }
