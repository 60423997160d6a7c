#![allow(clippy::unwrap_used)]

mod bench;
mod context;
mod conversations;
mod hosting;
mod keys;
mod models;
mod pasted;
mod runs;
mod teams;
mod templates;
mod triggers;
mod typescript;
mod workspace;
