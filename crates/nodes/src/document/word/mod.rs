//! Word documents, read and edited in their own XML, so that all else in them stays as it is.

pub mod body;
mod fill;
mod formats;
mod from_markdown;
mod media;
mod package;
mod substitute;
mod tables;
mod text;
mod values;
mod xml;

use tenon_engine::Registry;

pub fn register(registry: &mut Registry) {
    registry.add::<text::Text>();
    registry.add::<tables::Tables>();
    registry.add::<fill::Fill>();
    registry.add::<from_markdown::FromMarkdown>();
}
