-- fingerprint is a hash of the server's config entry, so that no secret is stored.
CREATE TABLE catalogs (
    fingerprint TEXT   PRIMARY KEY,
    stored      BIGINT NOT NULL,
    catalog     BYTEA  NOT NULL
);

-- definition is a hash of the tool as it was when its shape was learned.
CREATE TABLE shapes (
    owner      TEXT  NOT NULL,
    server     BYTEA NOT NULL,
    tool       BYTEA NOT NULL,
    definition TEXT  NOT NULL,
    shape      BYTEA NOT NULL,
    PRIMARY KEY (owner, server, tool)
);
