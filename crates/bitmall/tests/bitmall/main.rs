//! The shop, and through its team also the loop and the team files of `tenon-teams`.

#![allow(clippy::unwrap_used)]

mod files;
mod fixture;
mod guards;
mod own_shop;
mod refunds;
mod schemas;
mod shop;
mod small_model;
mod supervisor;
