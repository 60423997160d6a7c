#![allow(clippy::unwrap_used)]

mod canvas;
mod catalog;
mod enrich;
mod fields;
mod language;
mod triggers;
mod validate;
mod words;
