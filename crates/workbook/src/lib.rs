//! Edits xlsx workbooks in place.
