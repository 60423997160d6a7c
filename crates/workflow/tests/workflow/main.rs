#![allow(clippy::unwrap_used)]

mod canvas;
mod catalog;
mod enrich;
mod fields;
mod triggers;
mod validate;
