-- Whether the user lets an endpoint see samples of their files. Without a row, it sees none.
CREATE TABLE sample_consents (
    address    TEXT PRIMARY KEY,
    is_allowed INTEGER NOT NULL,
    decided_at TEXT NOT NULL
) STRICT;
