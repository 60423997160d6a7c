#![allow(clippy::unwrap_used)]

mod bad_input;
mod bench;
mod capable;
mod checking;
mod coding;
mod context;
mod editing;
mod gates;
mod plans;
mod revising;
mod search;
mod small;
mod subagents;
mod triggers;
mod wording;
