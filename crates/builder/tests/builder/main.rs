#![allow(clippy::unwrap_used)]

mod answers;
mod bad_input;
mod bench;
mod checking;
mod coding;
mod context;
mod corrections;
mod decoding;
mod disclosure;
mod editing;
mod embedded;
mod examples;
mod gates;
mod gbnf;
mod plans;
mod revising;
mod script;
mod search;
mod subagents;
mod triggers;
mod verbs;
mod wording;
