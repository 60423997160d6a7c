-- The shop. Money is in hundredths, days are ISO dates, and lists are JSON.
-- `sample` marks the rows that Tenon comes with, which give way to a shop's own.

CREATE TABLE products (
    name        TEXT PRIMARY KEY COLLATE NOCASE,
    price       INTEGER NOT NULL CHECK (price >= 0),
    category    TEXT    NOT NULL,
    features    TEXT    NOT NULL,
    features_zh TEXT    NOT NULL,
    keywords    TEXT    NOT NULL,
    uses        TEXT    NOT NULL,
    returnable  INTEGER NOT NULL,
    sample      INTEGER NOT NULL
) STRICT;

CREATE TABLE bundles (
    name     TEXT PRIMARY KEY COLLATE NOCASE,
    price    INTEGER NOT NULL CHECK (price >= 0),
    products TEXT    NOT NULL,
    sample   INTEGER NOT NULL
) STRICT;

CREATE TABLE articles (
    title  TEXT PRIMARY KEY,
    body   TEXT    NOT NULL,
    sample INTEGER NOT NULL
) STRICT;

CREATE TABLE orders (
    id           TEXT PRIMARY KEY COLLATE NOCASE,
    customer     TEXT    NOT NULL COLLATE NOCASE,
    products     TEXT    NOT NULL,
    amount       INTEGER NOT NULL CHECK (amount >= 0),
    status       TEXT    NOT NULL CHECK (status IN ('paid', 'shipped', 'delivered', 'closed')),
    delivered_on TEXT,
    carrier      TEXT    NOT NULL,
    tracking     TEXT    NOT NULL,
    location     TEXT    NOT NULL,
    sample       INTEGER NOT NULL
) STRICT;

CREATE INDEX orders_by_customer ON orders (customer);

-- The key is what keeps an order from being refunded twice.
CREATE TABLE refunds (
    order_id   TEXT PRIMARY KEY COLLATE NOCASE REFERENCES orders ON DELETE CASCADE,
    kind       TEXT    NOT NULL CHECK (kind IN ('refund', 'exchange')),
    amount     INTEGER NOT NULL,
    created_at TEXT    NOT NULL
) STRICT;

-- Conversations with a team.

CREATE TABLE chats (
    id         TEXT PRIMARY KEY,
    team       TEXT NOT NULL,
    customer   TEXT NOT NULL,
    folder     TEXT,
    title      TEXT NOT NULL,
    updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE chat_turns (
    position INTEGER PRIMARY KEY,
    chat_id  TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    turn     TEXT NOT NULL
) STRICT;

CREATE INDEX chat_turns_by_chat ON chat_turns (chat_id);

-- Activity: a trace for each turn of the builder or a team, with its completed calls.

CREATE TABLE traces (
    id            TEXT PRIMARY KEY,
    team          TEXT,
    title         TEXT    NOT NULL,
    started_at    TEXT    NOT NULL,
    milliseconds  REAL    NOT NULL,
    model_calls   INTEGER NOT NULL,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL
) STRICT;

CREATE TABLE spans (
    trace_id      TEXT    NOT NULL REFERENCES traces ON DELETE CASCADE,
    id            TEXT    NOT NULL,
    parent        TEXT,
    kind          TEXT    NOT NULL CHECK (kind IN ('agent', 'model', 'tool')),
    name          TEXT    NOT NULL,
    start         REAL    NOT NULL,
    milliseconds  REAL    NOT NULL,
    succeeded     INTEGER NOT NULL,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    result        TEXT    NOT NULL,
    PRIMARY KEY (trace_id, id)
) STRICT;
