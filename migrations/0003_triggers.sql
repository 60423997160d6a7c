-- A row is an armed trigger. What it waits for is in the canvas of the version that was armed.
CREATE TABLE triggers (
    definition_id TEXT PRIMARY KEY,
    version       INTEGER NOT NULL,
    folder        TEXT    NOT NULL,
    inputs        TEXT    NOT NULL,
    port          INTEGER,
    token_digest  BLOB,
    armed_at      TEXT    NOT NULL,
    served_until  TEXT    NOT NULL,
    is_running    INTEGER NOT NULL DEFAULT 0,
    last_run      TEXT REFERENCES runs ON DELETE SET NULL,
    failure       TEXT,
    obstacle      TEXT,
    FOREIGN KEY (definition_id, version) REFERENCES definition_versions ON DELETE CASCADE,
    CHECK ((port IS NULL) = (token_digest IS NULL))
) STRICT;

-- The files of a watched folder that need no run.
CREATE TABLE known_files (
    definition_id TEXT    NOT NULL REFERENCES triggers ON DELETE CASCADE,
    name          TEXT    NOT NULL,
    bytes         INTEGER NOT NULL,
    modified      INTEGER NOT NULL,
    PRIMARY KEY (definition_id, name)
) STRICT, WITHOUT ROWID;

CREATE INDEX runs_by_definition ON runs (definition_id, started_at);
