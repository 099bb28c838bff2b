-- outcome is 'ok', a failure code, or 'running'. instance is the process that ran it. detail is JSON.
CREATE TABLE runs (
    id       TEXT   PRIMARY KEY,
    owner    TEXT   NOT NULL,
    chain    TEXT   NOT NULL,
    instance TEXT   NOT NULL,
    started  BIGINT NOT NULL,
    took     BIGINT NOT NULL,
    kind     TEXT   NOT NULL,
    title    TEXT   NOT NULL,
    outcome  TEXT   NOT NULL,
    dry      BOOLEAN NOT NULL,
    calls    BIGINT NOT NULL,
    writes   BIGINT NOT NULL,
    fetched  BIGINT NOT NULL,
    shown    BIGINT NOT NULL,
    detail   BYTEA  NOT NULL
);
CREATE INDEX runs_by_age ON runs (started);
-- This one holds all that a filter looks at, so that no filter reads the table.
CREATE INDEX runs_by_owner ON runs (owner, started, outcome, kind, writes, title);

-- A chain is a run and its resumptions. holder is "instance/run" while one of them is running.
CREATE TABLE chains (
    id      TEXT   PRIMARY KEY,
    holder  TEXT   NOT NULL,
    touched BIGINT NOT NULL,
    seed    BYTEA  NOT NULL
);
CREATE INDEX chains_by_age ON chains (touched);

CREATE TABLE journal (
    chain    TEXT   NOT NULL,
    seq      BIGINT NOT NULL,
    run      TEXT   NOT NULL,
    kind     TEXT   NOT NULL,
    server   BYTEA  NOT NULL,
    tool     BYTEA  NOT NULL,
    outcome  TEXT   NOT NULL,
    args     BYTEA  NOT NULL,
    result   BYTEA  NOT NULL,
    answered BIGINT NOT NULL,
    PRIMARY KEY (chain, seq)
);

-- script is a hash of the source and params that made the call.
CREATE TABLE approvals (
    run     TEXT   NOT NULL,
    seq     BIGINT NOT NULL,
    chain   TEXT   NOT NULL,
    owner   TEXT   NOT NULL,
    server  BYTEA  NOT NULL,
    tool    BYTEA  NOT NULL,
    script  TEXT   NOT NULL,
    state   TEXT   NOT NULL,
    changed BIGINT NOT NULL,
    args    BYTEA  NOT NULL,
    PRIMARY KEY (run, seq)
);
CREATE INDEX approvals_by_chain ON approvals (chain);

-- file is the text of the tool's file, and empty for its deletion.
CREATE TABLE tool_versions (
    name    TEXT   NOT NULL,
    version BIGINT NOT NULL,
    stored  BIGINT NOT NULL,
    author  TEXT   NOT NULL,
    file    BYTEA  NOT NULL,
    PRIMARY KEY (name, version)
);

CREATE TABLE upkeep (pruned BIGINT NOT NULL);
INSERT INTO upkeep VALUES (0);
