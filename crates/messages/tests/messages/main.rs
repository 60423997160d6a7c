#![allow(clippy::unwrap_used)]

mod catalogs;
mod wording;
