package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"
)

// A DB is the SQL store. It opens on first use, and after a failure tries again on the next.
type DB struct {
	engine engine
	// instance names this process among those that share the database.
	instance string

	opening sync.Mutex
	pool    *sql.DB
	closed  bool

	statements sync.Map // query text to *sql.Stmt
	active     sync.Map // the ids of the runs going on in this process
	recorder   recorder
	growth     growth
}

// An engine is what differs between the databases.
type engine interface {
	fmt.Stringer
	// open connects, and calls migrate while no other process does.
	open(ctx context.Context, migrate func(*sql.DB) error) (*sql.DB, error)
	// lockWrites waits for this process's turn to write, and gives the context to write in.
	lockWrites(ctx context.Context) (_ context.Context, unlock func(), err error)
	// claim takes the instance's lock if it is not held yet, claimed says whether any process holds it, and release ends ours.
	claim(ctx context.Context, pool *sql.DB, instance string) error
	claimed(ctx context.Context, pool *sql.DB, instance string) bool
	release()
	// likeAnyCase is the operator that matches a pattern without regard to case.
	likeAnyCase() string
}

// patience bounds a write that no caller's deadline does.
const patience = 10 * time.Second

func newDB(e engine) *DB { return &DB{engine: e, instance: rand.Text()} }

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
	db.growth.pruning.Lock()
	defer db.growth.pruning.Unlock()
	db.flush()
	db.engine.release()
	db.opening.Lock()
	defer db.opening.Unlock()
	if db.closed = true; db.pool == nil {
		return nil
	}
	return db.pool.Close()
}

// String names the database, without any password.
func (db *DB) String() string { return db.engine.String() }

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

// size is about what the statement stores.
func (s statement) size() (bytes int64) {
	const perValue = 16
	for _, arg := range s.args {
		data, _ := arg.([]byte)
		bytes += perValue + int64(len(data))
	}
	return bytes
}

// write applies statements as one transaction, and returns how many rows the first changed.
func (db *DB) write(ctx context.Context, statements ...statement) (changed int64, err error) {
	return db.transact(ctx, false, statements)
}

// writeIf applies the statements only if condition, which is applied first, changes a row.
func (db *DB) writeIf(ctx context.Context, condition statement, statements ...statement) (applied bool, err error) {
	changed, err := db.transact(ctx, true, append([]statement{condition}, statements...))
	return err == nil && changed > 0, err
}

func (db *DB) transact(ctx context.Context, conditional bool, statements []statement) (changed int64, err error) {
	defer func() { err = db.explain(err) }()
	prepared := make([]*sql.Stmt, len(statements))
	for i, s := range statements {
		if prepared[i], err = db.prepare(ctx, s.query); err != nil {
			return 0, err
		}
		db.growth.bytes.Add(s.size())
	}
	ctx, unlock, err := db.engine.lockWrites(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()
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
		if err != nil || conditional && changed == 0 {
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
