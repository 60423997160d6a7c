#![allow(clippy::unwrap_used)]

mod blocks;
mod formulas;
mod loops;
mod names;
mod policies;
mod safety;
mod sequences;
mod test_env;
mod tree;
mod triggers;
mod undo;
mod writes;
