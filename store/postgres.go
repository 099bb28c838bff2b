package store

import (
	"context"
	"database/sql"
	"errors"
	"hash/fnv"
	"net/url"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// Postgres returns a store that several replicas can share, without connecting.
func Postgres(address string) *DB { return newDB(&postgres{address: address}) }

type postgres struct {
	address string

	claiming sync.Mutex
	// presence holds the instance's advisory lock, which the server drops when the connection ends.
	presence  *sql.Conn
	confirmed time.Time
}

func (p *postgres) String() string {
	address, err := url.Parse(p.address)
	if err != nil {
		return "at the configured URL"
	}
	return "postgres://" + address.Host + address.Path
}

func (p *postgres) likeAnyCase() string { return "ILIKE" }

func (p *postgres) lockWrites(ctx context.Context) (context.Context, func(), error) {
	return ctx, func() {}, nil
}

func (p *postgres) open(ctx context.Context, migrate func(*sql.DB) error) (*sql.DB, error) {
	const connections, connectWithin = 16, 3 * time.Second
	settings, err := pgx.ParseConfig(p.address)
	if err != nil {
		return nil, err
	}
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = connectWithin
	}
	pool := stdlib.OpenDB(*settings)
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	lock, err := pool.BeginTx(ctx, nil)
	if err == nil {
		if _, err = lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, lockKey("codemode migrations")); err == nil {
			err = migrate(pool)
		}
		_ = lock.Rollback()
	}
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return pool, nil
}

func lockKey(name string) int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name))
	return int64(hash.Sum64())
}

// claim takes the lock again if the database has been away. Until then another replica may think our runs killed,
// and resume one; the chain's holder then keeps ours from writing.
func (p *postgres) claim(ctx context.Context, pool *sql.DB, instance string) (err error) {
	p.claiming.Lock()
	defer p.claiming.Unlock()
	if p.presence != nil && time.Since(p.confirmed) < time.Second {
		return nil
	}
	// A caller's cancellation would close the connection, and drop the lock for all.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if p.presence == nil || p.presence.PingContext(ctx) != nil {
		p.drop()
		if p.presence, err = pool.Conn(ctx); err != nil {
			return err
		}
		// The keep-alives let the server notice a replica whose machine has vanished.
		if _, err = p.presence.ExecContext(ctx, `SELECT set_config('tcp_keepalives_idle', '10', false), set_config('tcp_keepalives_interval', '5', false),
			set_config('tcp_keepalives_count', '3', false), pg_advisory_lock($1)`, lockKey(instance)); err != nil {
			p.drop()
			return err
		}
	}
	p.confirmed = time.Now()
	return nil
}

func (p *postgres) claimed(ctx context.Context, pool *sql.DB, instance string) bool {
	var free bool
	return pool.QueryRowContext(ctx, `SELECT pg_try_advisory_xact_lock_shared($1)`, lockKey(instance)).Scan(&free) != nil || !free
}

func (p *postgres) release() {
	p.claiming.Lock()
	defer p.claiming.Unlock()
	p.drop()
}

func (p *postgres) drop() {
	if p.presence != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = p.presence.ExecContext(ctx, `SELECT pg_advisory_unlock_all()`)
		_ = p.presence.Close()
		p.presence = nil
	}
}
