//! What the end-to-end tests share: the real binaries, a computer of their own, and chores with
//! the answers that a capable model would give.

#![allow(clippy::unwrap_used)]

pub mod chores;
mod desk;
pub mod dovecot;
pub mod site;
pub mod video;

pub use desk::{API_KEY, DeadEndpoint, Desk, Ran, binary};
