//! Detects when a trigger fires. The caller runs the workflow and stores what was done.

mod arrivals;
mod folder;
mod timetable;
mod webhook;
mod writers;

pub use arrivals::{Arrivals, FileStamp, Listing, SETTLING_TIME};
pub use folder::FolderWatch;
pub use timetable::Timetable;
pub use webhook::{Call, MAX_BODY_BYTES, MAX_CALLS_A_MINUTE, Refusal, TokenDigest, Webhook};
