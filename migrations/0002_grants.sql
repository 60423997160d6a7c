-- What the user has allowed. A fingerprint is the SHA-256 of a workflow and all that it may touch.
CREATE TABLE grants (
    fingerprint TEXT PRIMARY KEY,
    granted_at  TEXT NOT NULL
) STRICT;
