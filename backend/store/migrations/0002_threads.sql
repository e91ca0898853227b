-- +goose Up
CREATE TABLE threads (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    folder     TEXT NOT NULL,
    archived   BOOLEAN NOT NULL,
    deleted    BOOLEAN NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL
);
CREATE INDEX threads_by_activity ON threads (deleted, archived, updated_at);
