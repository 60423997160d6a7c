#![allow(clippy::unwrap_used)]

mod bench;
mod collection;
mod context;
mod conversations;
mod corrections;
mod editing;
mod editing_flow;
mod exports;
mod forgetful;
mod formats;
mod hosting;
mod keys;
mod mailboxes;
mod models;
mod outputs;
mod pasted;
mod retrying;
mod runs;
mod samples;
mod sequences;
mod teams;
mod templates;
mod triggers;
mod typescript;
mod wording;
