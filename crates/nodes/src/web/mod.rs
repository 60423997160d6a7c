//! The web and chat.

mod call;
mod chat;
mod download;
mod feed;
mod page;
mod pages;
mod paging;
mod request;
mod select;
mod table;

pub use download::harmless;
pub use request::OnError;
use tenon_engine::{Registry, fields};

fields! {
    /// A message that the server has taken. One that it refuses fails the step.
    pub struct Sent {
        sent: bool => ("Sent", "已发送"),
    }
}

pub fn register(registry: &mut Registry) {
    registry.add::<request::Request>();
    registry.add::<pages::Pages>();
    registry.add::<download::Download>();
    registry.add::<select::Select>();
    registry.add::<table::ReadTable>();
    registry.add::<select::Links>();
    registry.add::<feed::ReadFeed>();
    registry.add::<chat::SendChat>();
}
