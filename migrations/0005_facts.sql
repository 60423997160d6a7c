-- What the user has told Tenon to remember. A newer fact on a topic replaces the older.
CREATE TABLE facts (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    topic    TEXT NOT NULL UNIQUE,
    text     TEXT NOT NULL,
    -- For a fact that says where something is: what, and where.
    subject  TEXT,
    path     TEXT,
    -- Where it was said, which a relative path lies in.
    folder   TEXT NOT NULL,
    noted_at TEXT NOT NULL,
    CHECK ((subject IS NULL) = (path IS NULL))
) STRICT;
