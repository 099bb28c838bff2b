-- Every statement must suit both SQLite and PostgreSQL. Times are Unix microseconds.
-- Text that comes from a script is BYTEA, since PostgreSQL's TEXT refuses a NUL.
CREATE TABLE stash (
    owner  TEXT   NOT NULL,
    name   BYTEA  NOT NULL,
    stored BIGINT NOT NULL,
    value  BYTEA  NOT NULL,
    PRIMARY KEY (owner, name)
);
CREATE INDEX stash_by_age ON stash (stored);
