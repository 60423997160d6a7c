-- The mailboxes that the user has connected. Their passwords are in the keychain.
CREATE TABLE mailboxes (
    address      TEXT PRIMARY KEY,
    account      TEXT NOT NULL,
    connected_at TEXT NOT NULL
) STRICT;

-- For a mail trigger, the id of the newest email that has been dealt with.
ALTER TABLE triggers ADD COLUMN last_mail TEXT;
