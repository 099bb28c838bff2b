-- A call's arguments with their secrets masked, where that changes them. Whoever approves may not know the secrets.
ALTER TABLE approvals ADD COLUMN shown BYTEA NOT NULL DEFAULT '';
