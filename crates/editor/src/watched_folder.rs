//! A draft that watches a folder.
//!
//! A saved workflow handles only the file that has just arrived, but the editor shows a loop over the
//! whole folder. `widen` turns the first form into the second when a draft is read, and `narrow`
//! turns it back when the draft is written.

use serde_json::Value as Json;
use tenon_workflow::{
    Access, Field, Label, NEW_FILE, Param, Params, Shape, Step, StepKind, Trigger, WatchedFolder,
};

use crate::{Draft, Locate};

impl Draft<'_> {
    pub(crate) fn set_trigger(&mut self, trigger: Option<Trigger>) {
        self.drop_unused_new_file();
        self.workflow.trigger = trigger;
    }

    pub(crate) fn widen(&mut self) {
        if self.watched().is_none() {
            return;
        }
        self.workflow.widen_to_whole_folder();
        if self.workflow.reads_new_file() {
            return;
        }
        let file = Shape::File { access: Access::Read };
        let input = Field::new(NEW_FILE, Label::new("The new file", "新文件"), file);
        match self.workflow.inputs.iter_mut().find(|input| input.name == NEW_FILE) {
            Some(unused) => *unused = input,
            None => self.workflow.inputs.push(input),
        }
    }

    /// Without the input, the workflow runs once for the files that arrive together.
    pub(crate) fn narrow(&mut self) {
        self.workflow.narrow_to_new_file(self.catalog);
        self.drop_unused_new_file();
    }

    /// The settings with which a new listing takes the files that the trigger watches for.
    pub(crate) fn watched_listing(&self) -> Params {
        let Some(WatchedFolder { folder, file_kind, pattern }) = self.watched().cloned() else {
            return Params::new();
        };
        let setting = |(name, value): (&str, Option<String>)| {
            Some((name.to_owned(), Param::Constant(value.filter(|it| !it.is_empty())?.into())))
        };
        let settings = [("folder", Some(folder)), ("kind", file_kind), ("pattern", pattern)];
        settings.into_iter().filter_map(setting).collect()
    }

    /// A dialog gives a folder's full path, and a person types a short one. `narrow` compares
    /// paths as text, so a step that lists the watched folder gets the trigger's spelling.
    pub(crate) fn unify_watched_folder(&mut self, locate: Locate) {
        let (Some(watched), Some(lister)) = (self.watched().cloned(), self.catalog.lister()) else {
            return;
        };
        let Some(real) = locate(&watched.folder) else { return };
        let mut waiting: Vec<&mut Step> = self.workflow.steps.iter_mut().collect();
        while let Some(step) = waiting.pop() {
            if let StepKind::Node { node, params } = &mut step.kind
                && *node == lister.id
                && let Some(Param::Constant(Json::String(folder))) = params.get_mut("folder")
                && !watched.is(folder)
                && locate(folder).is_some_and(|listed| listed == real)
            {
                folder.clone_from(&watched.folder);
            }
            waiting.extend(step.bodies_mut().into_iter().flatten());
        }
    }

    pub(crate) fn watched(&self) -> Option<&WatchedFolder> {
        match &self.workflow.trigger {
            Some(Trigger::Folder(watched)) => Some(watched),
            _ => None,
        }
    }

    fn drop_unused_new_file(&mut self) {
        if self.watched().is_some() && !self.workflow.reads_new_file() {
            self.workflow.inputs.retain(|input| input.name != NEW_FILE);
        }
    }
}
