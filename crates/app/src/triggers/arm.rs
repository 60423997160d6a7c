//! Arming is the only way for a trigger to fire, and only the user asks for it.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::Serialize;
use serde_json::{Value as Json, json};
use tenon_engine::triggers::{FolderWatch, TokenDigest, Webhook};
use tenon_inspect::Reader;
use tenon_store::{Arming, DefinitionId, KnownFile, Registered};
use tenon_workflow::{Field, NEW_FILE, NamedPath, Shape, Trigger, WatchedFolder, Workflow};
use ts_rs::TS;

use super::folder::{known_file, new_file};
use super::{TriggerView, Triggers, trigger_of};
use crate::error::AppError;
use crate::grants::Review;
use crate::inputs::{RunInputs, refuse_named_paths};
use crate::jobs::blocking;
use crate::paths::existing_folder;
use crate::workflows::Source;

#[derive(Clone, Serialize, TS)]
pub struct Armed {
    pub trigger: TriggerView,
    /// For a webhook. Tenon keeps only its hash, so this is the one time that it can be shown.
    pub token: Option<String>,
}

impl Triggers {
    pub async fn review(
        &self,
        id: DefinitionId,
        version: Option<u32>,
        folder: PathBuf,
        inputs: RunInputs,
    ) -> Result<Review, AppError> {
        let source = Source::Definition { id, version };
        let workflow = self.workflows.load(source.clone()).await?.workflow;
        if let Some(Trigger::Folder(watched)) = &workflow.trigger {
            refuse_other_folder(watched, &workflow.named_paths(&*self.registry), &inputs)?;
        }
        self.grants.review(source, folder, with_example_values(&workflow, inputs)?).await
    }

    pub async fn arm(
        &self,
        id: DefinitionId,
        version: Option<u32>,
        folder: PathBuf,
        inputs: RunInputs,
        port: Option<u16>,
    ) -> Result<Armed, AppError> {
        let version = self.store.definition(id, version).await?.version;
        let folder = existing_folder(&folder)?;
        if !self.review(id, Some(version), folder.clone(), inputs.clone()).await?.granted {
            return Err(AppError::grant_needed());
        }
        let source = Source::Definition { id, version: Some(version) };
        let (mut known_files, mut token, mut webhook) = (Vec::new(), None, None);
        let mut last_mail = None;
        match trigger_of(&self.workflows.load(source).await?.workflow)? {
            Trigger::Schedule(_) => {}
            Trigger::Folder(watched) => known_files = self.files_in(&folder, watched).await?,
            Trigger::Mail(watched) => {
                last_mail = Some(self.newest_mail(watched).await?.to_string())
            }
            Trigger::Webhook {} => {
                let digest = TokenDigest::of(token.insert(new_token()?).as_str());
                webhook = Some((self.port_for(id, port, &digest).await?, digest.0));
            }
        }
        let (definition, inputs) = (Registered { id, version }, &Json::from(inputs));
        let arming = Arming {
            definition,
            folder: &folder,
            inputs,
            webhook,
            known_files: &known_files,
            last_mail,
        };
        self.store.arm(arming).await?;
        let trigger = self.get(id).await?;
        Ok(Armed {
            trigger: trigger.ok_or_else(|| AppError::internal("the trigger is gone"))?,
            token,
        })
    }

    pub async fn disarm(&self, id: DefinitionId) -> Result<bool, AppError> {
        self.store.definition(id, None).await?;
        Ok(self.store.disarm(id).await?)
    }

    /// What is there when the trigger is armed has not arrived.
    async fn files_in(
        &self,
        base: &Path,
        watched: &WatchedFolder,
    ) -> Result<Vec<KnownFile>, AppError> {
        let (registry, base, watched) = (self.registry.clone(), base.to_owned(), watched.clone());
        blocking(move || {
            // A malformed pattern is better refused now than when the first file comes.
            Reader::new(registry, &base).list_watched(&watched)?;
            let listing = FolderWatch::new(&base, watched.folder.as_ref())?.list()?;
            Ok(listing.into_iter().map(|(name, stamp)| known_file((name, Some(stamp)))).collect())
        })
        .await
    }

    /// A webhook that is armed again keeps its address.
    async fn port_for(
        &self,
        id: DefinitionId,
        asked: Option<u16>,
        digest: &TokenDigest,
    ) -> Result<u16, AppError> {
        match self.store.armed_trigger(id).await?.and_then(|armed| armed.port) {
            Some(port) if asked.is_none_or(|asked| asked == port) => Ok(port),
            _ => Ok(Webhook::open(asked.unwrap_or(0), digest.clone()).await?.port()),
        }
    }
}

/// The trigger would go on watching the folder that the workflow names.
fn refuse_other_folder(
    watched: &WatchedFolder,
    named: &[NamedPath],
    inputs: &RunInputs,
) -> Result<(), AppError> {
    match named.iter().find(|path| path.is(&watched.folder)) {
        Some(path)
            if !inputs.get(&path.name).and_then(Json::as_str).is_some_and(|it| path.is(it)) =>
        {
            refuse_named_paths(&[path.input()], inputs)
        }
        _ => Ok(()),
    }
}

/// The inputs of a run that the trigger might start. What a webhook's caller gives later is held
/// to the same grant, so a path can't be left open.
fn with_example_values(workflow: &Workflow, mut inputs: RunInputs) -> Result<RunInputs, AppError> {
    match trigger_of(workflow)? {
        Trigger::Schedule(_) | Trigger::Mail(_) => {}
        Trigger::Folder(watched) => {
            if workflow.inputs.iter().any(|input| input.name == NEW_FILE) {
                inputs.insert(NEW_FILE.to_owned(), new_file(watched, "new file"));
            }
        }
        Trigger::Webhook {} => {
            for field in workflow.inputs.iter().filter(|field| field.is_required()) {
                if let Some(value) = example_value(field) {
                    inputs.entry(&field.name).or_insert(value);
                }
            }
        }
    }
    Ok(inputs)
}

fn example_value(field: &Field) -> Option<Json> {
    Some(match &field.shape {
        Shape::Text | Shape::Column | Shape::Json => json!("text"),
        Shape::Integer | Shape::Number => {
            json!(field.minimum.or(field.maximum).unwrap_or(1.0).ceil() as i64)
        }
        Shape::Boolean => json!(false),
        Shape::Date => json!("2000-01-01"),
        Shape::Choice { options } => json!(options.first()?.value),
        Shape::List { item } => {
            json!([example_value(&Field { shape: (**item).clone(), ..field.clone() })?])
        }
        Shape::Record { fields } => {
            let required = fields.iter().filter(|field| field.is_required());
            let part = |field: &Field| Some((field.name.clone(), example_value(field)?));
            Json::Object(required.map(part).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn new_token() -> Result<String, AppError> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| AppError::internal(cause.to_string()))?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(bytes))
}
