//! The catalog of nodes: one folder a family, one file a node.
//!
//! To add a node, copy its neighbour and add it to the family's `register`. Its examples run as
//! tests, and a small model sees them when it fills the node's arguments.

mod ai;
mod content;
mod data;
mod date_pattern;
mod destination;
mod document;
mod file;
mod help;
mod html;
mod image;
mod mail;
mod plain;
mod system;
mod table;
mod text;
mod web;
mod workbook;

use std::path::Path;

use tenon_engine::Registry;
use tenon_workflow::Type;

use self::file::kind::Kind;
pub use self::image::showing::{drawing_as_png, small_png};

/// Every node that Tenon comes with.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    file::register(&mut registry);
    image::register(&mut registry);
    table::register(&mut registry);
    workbook::register(&mut registry);
    text::register(&mut registry);
    data::register(&mut registry);
    document::register(&mut registry);
    web::register(&mut registry);
    mail::register(&mut registry);
    ai::register(&mut registry);
    system::register(&mut registry);
    registry
}

/// What a file of this name is read as, whether or not it exists.
pub fn content_type(path: &Path) -> Option<Type> {
    let kinds = [(Kind::Image, Type::Image), (Kind::Table, Type::Table), (Kind::Pdf, Type::Pdf)];
    kinds.into_iter().find(|(kind, _)| kind.includes(path)).map(|(_, ty)| ty)
}
