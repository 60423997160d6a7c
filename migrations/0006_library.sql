-- A deleted definition keeps its versions and its runs, so that it can be brought back.
ALTER TABLE definitions ADD COLUMN deleted_at TEXT;

-- The name that came with the latest version. `name` differs from it once the user has renamed it.
ALTER TABLE definitions ADD COLUMN registered_name TEXT NOT NULL DEFAULT '';
UPDATE definitions SET registered_name = name;

-- The journal says this too, but only until it is cleared.
ALTER TABLE runs ADD COLUMN undone TEXT CHECK (undone IN ('partly', 'wholly'));
