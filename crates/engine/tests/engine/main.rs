#![allow(clippy::unwrap_used)]

mod bench;
mod blocks;
mod formulas;
mod loops;
mod policies;
mod triggers;
mod sequences;
mod tree;
mod undo;
mod writes;
