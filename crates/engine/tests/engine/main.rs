#![allow(clippy::unwrap_used)]

mod bench;
mod blocks;
mod formulas;
mod loops;
mod names;
mod policies;
mod safety;
mod sequences;
mod tree;
mod triggers;
mod undo;
mod writes;
