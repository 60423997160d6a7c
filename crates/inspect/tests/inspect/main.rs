#![allow(clippy::unwrap_used)]

mod reader;
mod workspace;
