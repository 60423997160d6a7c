//! Mail: sending it, reading .eml files, and working on a connected mailbox.

mod changing;
mod compose;
mod draft;
mod eml;
mod found;
mod parsing;
mod saving;
mod search;
mod send;

use tenon_engine::Registry;

pub fn register(registry: &mut Registry) {
    registry.add::<send::SendMail>();
    registry.add::<draft::DraftMail>();
    registry.add::<eml::ReadMail>();
    registry.add::<eml::SaveAttachments>();
    registry.add::<search::Search>();
    registry.add::<saving::SaveAttachments>();
    registry.add::<saving::SaveEmails>();
    registry.add::<changing::Mark>();
    registry.add::<changing::Move>();
}
