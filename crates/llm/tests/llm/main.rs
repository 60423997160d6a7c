#![allow(clippy::unwrap_used)]

mod anthropic;
mod config;
mod failures;
mod harness;
mod json_in;
mod listing;
mod ollama;
mod openai;
mod quirks;
mod streams;
