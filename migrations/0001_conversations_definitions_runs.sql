-- Ids are UUIDs as text. Times are RFC 3339 in UTC at a fixed width, so they sort as text.

CREATE TABLE definitions (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE definition_versions (
    definition_id TEXT    NOT NULL REFERENCES definitions ON DELETE CASCADE,
    version       INTEGER NOT NULL CHECK (version >= 1),
    created_at    TEXT    NOT NULL,
    canvas        TEXT    NOT NULL,
    PRIMARY KEY (definition_id, version)
) STRICT;

CREATE TRIGGER definition_versions_never_change BEFORE UPDATE ON definition_versions
BEGIN
    SELECT RAISE(ABORT, 'a version of a definition never changes');
END;

CREATE TABLE conversations (
    id            TEXT PRIMARY KEY,
    title         TEXT NOT NULL,
    folder        TEXT NOT NULL,
    definition_id TEXT REFERENCES definitions ON DELETE SET NULL,
    created_at    TEXT NOT NULL,
    updated_at    TEXT NOT NULL,
    state         TEXT NOT NULL
) STRICT;

CREATE INDEX conversations_by_update ON conversations (updated_at, id);

CREATE TABLE messages (
    conversation_id TEXT    NOT NULL REFERENCES conversations ON DELETE CASCADE,
    position        INTEGER NOT NULL,
    entry           TEXT    NOT NULL,
    PRIMARY KEY (conversation_id, position)
) STRICT;

CREATE TABLE stages (
    conversation_id TEXT    NOT NULL REFERENCES conversations ON DELETE CASCADE,
    name            TEXT    NOT NULL,
    position        INTEGER NOT NULL,
    output          TEXT    NOT NULL,
    PRIMARY KEY (conversation_id, name)
) STRICT;

-- A run names a version of a definition, or holds a canvas of its own.
CREATE TABLE runs (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    definition_id TEXT,
    version       INTEGER,
    folder        TEXT NOT NULL,
    status        TEXT CHECK (status IN ('succeeded', 'failed', 'cancelled', 'interrupted')),
    started_at    TEXT NOT NULL,
    finished_at   TEXT,
    inputs        TEXT NOT NULL,
    canvas        TEXT,
    report        TEXT,
    FOREIGN KEY (definition_id, version) REFERENCES definition_versions,
    CHECK ((definition_id IS NULL) = (version IS NULL)),
    CHECK ((definition_id IS NULL) <> (canvas IS NULL)),
    CHECK ((status IS NULL) = (finished_at IS NULL))
) STRICT;

CREATE INDEX runs_by_start ON runs (started_at, id);
CREATE INDEX unfinished_runs ON runs (id) WHERE status IS NULL;
