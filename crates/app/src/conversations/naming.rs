//! Names that tell conversations, and the workflows that they build, from others of their kind.

use std::path::Path;

use tenon_builder::{Session, ThingRole, TranscriptEntry, shorten_title};

use super::record::Record;
use super::{Conversations, LISTED};
use crate::error::AppError;
use crate::workflows::distinct;

impl Conversations {
    /// Empty before the request.
    pub(super) async fn conversation_title(&self, record: &Record) -> Result<String, AppError> {
        let Record { row, session, .. } = record;
        let others = self.store.conversations(LISTED).await?.into_iter();
        let taken = others.filter(|other| other.id != row.id).map(|other| other.title).collect();
        // One that was opened on a workflow is about its first message.
        let purpose = session.transcript().iter().find_map(|entry| match entry {
            TranscriptEntry::User { text } => Some(text),
            _ => None,
        });
        let purpose = purpose.filter(|text| *text != session.request());
        let details = purpose.map(|text| shorten_title(text)).into_iter().chain(files(session));
        Ok(distinct(&session.title(), details, &taken))
    }
}

/// The names of the first source and the first target: `trip → blog`.
pub(super) fn files(session: &Session) -> Option<String> {
    let wanted = session.requirement()?;
    let first = |role| Path::new(wanted.paths(role).next()?).file_name()?.to_str();
    let names: Vec<&str> =
        [ThingRole::Source, ThingRole::Target].into_iter().filter_map(first).collect();
    (!names.is_empty()).then(|| shorten_title(&names.join(" → ")))
}
