#![allow(clippy::unwrap_used)]

mod bad_input;
mod bench;
mod coding;
mod gates;
mod plans;
mod small;
mod subagents;
mod triggers;
