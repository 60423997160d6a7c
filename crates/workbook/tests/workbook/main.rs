#![allow(clippy::unwrap_used)]

mod appending;
mod cells;
mod files;
mod rearranging;
mod sheets;
