//! What the end-to-end tests share: the real binaries, a computer of their own, and chores with
//! the answers that a capable model would give.

#![allow(clippy::unwrap_used)]

pub mod chores;
pub mod dovecot;
pub mod site;
mod test_env;
pub mod video;

pub use test_env::{API_KEY, DeadEndpoint, Ran, TestEnv, binary};
