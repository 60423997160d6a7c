-- Where a run stopped short, as JSON. A retry or an undo clears it.
ALTER TABLE runs ADD COLUMN checkpoint TEXT;
-- The files that the run's latest undo left alone, as JSON.
ALTER TABLE runs ADD COLUMN left_alone TEXT;
