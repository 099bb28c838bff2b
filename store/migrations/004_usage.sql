-- Totals of the finished runs, written in the transaction that stores each. hour and day are their starts in UTC, as Unix microseconds.
CREATE TABLE run_totals (
    owner   TEXT   NOT NULL,
    hour    BIGINT NOT NULL,
    outcome TEXT   NOT NULL,
    runs    BIGINT NOT NULL,
    fetched BIGINT NOT NULL,
    shown   BIGINT NOT NULL,
    PRIMARY KEY (owner, hour, outcome)
);
INSERT INTO run_totals
SELECT owner, started - started % 3600000000, outcome, COUNT(*), SUM(CASE WHEN shown > 0 THEN fetched ELSE 0 END), SUM(shown)
FROM runs WHERE outcome <> 'running' GROUP BY 1, 2, 3;

CREATE TABLE tool_totals (
    owner   TEXT   NOT NULL,
    day     BIGINT NOT NULL,
    tool    BYTEA  NOT NULL,
    calls   BIGINT NOT NULL,
    failed  BIGINT NOT NULL,
    took    BIGINT NOT NULL,
    slowest BIGINT NOT NULL,
    fetched BIGINT NOT NULL,
    PRIMARY KEY (owner, day, tool)
);

CREATE INDEX resumptions ON runs (chain, started) WHERE chain <> id;
