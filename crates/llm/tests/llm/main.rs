#![allow(clippy::unwrap_used)]

mod anthropic;
mod capabilities;
mod chat;
mod config;
mod failures;
mod harness;
mod json_in;
mod listing;
mod ollama;
mod quirks;
mod responses;
mod streams;
