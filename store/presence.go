package store

import "context"

// A process that has runs going holds a lock in its own name, which ends with it. That is how
// others can tell at once that a run was killed, with no lease to wait out.

func (db *DB) claim(ctx context.Context) error {
	pool, err := db.open(ctx)
	if err == nil {
		err = db.engine.claim(ctx, pool, db.instance)
	}
	return db.explain(err)
}

// alive reports whether a process still holds its lock. In doubt, it does.
func (db *DB) alive(ctx context.Context, instance string) bool {
	pool, err := db.open(ctx)
	return instance == db.instance || err != nil || db.engine.claimed(ctx, pool, instance)
}

// abandoned reports whether a run of this very process has ended, although the database could not be told.
func (db *DB) abandoned(instance, run string) bool {
	_, active := db.active.Load(run)
	return instance == db.instance && !active
}
