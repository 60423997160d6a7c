-- For a retry: the run that failed first. They are undone together.
ALTER TABLE runs ADD COLUMN first_run TEXT;

CREATE INDEX runs_by_first_run ON runs (first_run) WHERE first_run IS NOT NULL;
