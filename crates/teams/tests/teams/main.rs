#![allow(clippy::unwrap_used)]

mod files;
mod fixture;
mod guards;
mod own_shop;
mod refunds;
mod schemas;
mod shop;
mod supervisor;
