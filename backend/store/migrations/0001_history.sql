-- +goose Up
CREATE TABLE history (
    id         INTEGER PRIMARY KEY,
    batch      INTEGER NOT NULL,
    at         DATETIME NOT NULL,
    actor_kind TEXT NOT NULL,
    actor_name TEXT NOT NULL,
    run_id     TEXT NOT NULL,
    entity     TEXT NOT NULL,
    entity_id  TEXT NOT NULL,
    label      TEXT NOT NULL,
    action     TEXT NOT NULL,
    undone     BOOLEAN NOT NULL DEFAULT FALSE,
    reverts    INTEGER NOT NULL DEFAULT 0,
    before     TEXT,
    after      TEXT
);
CREATE INDEX history_by_entity ON history (entity, entity_id, id);

-- Results of recent writes, so that a retried request is applied once.
CREATE TABLE receipts (
    seq        INTEGER PRIMARY KEY,
    request_id TEXT NOT NULL UNIQUE,
    result     BLOB NOT NULL
);
