//! Runs every recipe against its expected result. `recipes/README.md` describes the format.
//!
//! `TENON_RECIPES` names another folder of recipes, or a single file.

#![allow(clippy::unwrap_used)]

mod compare;
mod formats;
mod host;
mod library;
mod run;
mod web;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
