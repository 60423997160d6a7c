//! Names that tell conversations, and the workflows that they build, from others of their kind.

use std::collections::HashSet;
use std::path::Path;

use tenon_builder::{Entry, Session, ThingRole, shorten_title};
use tenon_store::DefinitionId;

use super::{LISTED, Record};
use crate::{App, AppError};

impl App {
    /// Empty before the request.
    pub(super) async fn conversation_title(&self, record: &Record) -> Result<String, AppError> {
        let Record { row, session, .. } = record;
        let others = self.store.conversations(LISTED).await?.into_iter();
        let taken = others.filter(|other| other.id != row.id).map(|other| other.title).collect();
        // One that was opened on a workflow is about its first message.
        let purpose = session.transcript().iter().find_map(|entry| match entry {
            Entry::User { text } => Some(text),
            _ => None,
        });
        let purpose = purpose.filter(|text| *text != session.request());
        let details = purpose.map(|text| shorten_title(text)).into_iter().chain(files(session));
        Ok(distinct(&session.title(), details, &taken))
    }

    /// Renames a workflow that has just been given another one's name.
    pub(super) async fn name_apart(
        &self,
        id: DefinitionId,
        old_name: Option<String>,
        session: &Session,
    ) -> Result<(), AppError> {
        let name = self.store.definition(id, None).await?.name;
        let others = self.store.definitions().await?.into_iter().filter(|it| it.id != id);
        let taken: HashSet<String> = others.map(|it| it.name).collect();
        if taken.contains(&name) && old_name.as_ref() != Some(&name) {
            self.store.rename_definition(id, &distinct(&name, files(session), &taken)).await?;
        }
        Ok(())
    }
}

/// `name` if it is free, or else with a detail, or else with a number.
fn distinct(
    name: &str,
    details: impl IntoIterator<Item = String>,
    taken: &HashSet<String>,
) -> String {
    let details = details.into_iter().chain((2..).map(|number: u32| number.to_string()));
    let mut names = [name.to_owned()].into_iter().chain(details.map(|it| format!("{name} ({it})")));
    names.find(|it| !taken.contains(it)).expect("only so many are taken")
}

/// The names of the first source and the first target: `trip → blog`.
fn files(session: &Session) -> Option<String> {
    let wanted = session.requirement()?;
    let first = |role| Path::new(wanted.paths(role).next()?).file_name()?.to_str();
    let names: Vec<&str> =
        [ThingRole::Source, ThingRole::Target].into_iter().filter_map(first).collect();
    (!names.is_empty()).then(|| shorten_title(&names.join(" → ")))
}
