//! The embedded model: downloads, import, and llama.cpp in a worker process.
//!
//! llama.cpp aborts its process on a failed assert, so it never runs in the caller's. A binary
//! that uses this crate calls [`run_if_worker`] first in `main`, and is started again as the worker.

pub mod cache;
pub mod catalog;
pub mod dialog;
mod download;
mod error;
pub mod grammar;
mod library;
mod model;
mod process;
mod protocol;
pub mod template;
pub mod vectors;
mod worker;

pub use catalog::RECOMMENDED;
pub use error::{LibraryError, PullFailure};
pub use library::{Library, ModelInfo, PullPhase, PullProgress};
pub use model::{LocalConfig, LocalModel};
pub use worker::{draft, gguf, run_if_worker};
