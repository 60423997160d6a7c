-- The items that a workflow's later runs leave out. They outlast the record of their run.
CREATE TABLE handled_items (
    workflow    TEXT NOT NULL,
    fingerprint BLOB NOT NULL,
    run_id      TEXT NOT NULL,
    PRIMARY KEY (workflow, fingerprint)
) STRICT, WITHOUT ROWID;

CREATE INDEX handled_items_by_run ON handled_items (run_id);
