//! Makes a loop over a watched folder take only the file that arrived.

use std::collections::{HashMap, HashSet};

use super::{NEW_FILE, Trigger};
use crate::phrase::watched_files;
use crate::{
    Access, Catalog, Field, Label, Origin, Param, Reference, START, Shape, Step, StepKind, Workflow,
};

impl Workflow {
    /// Lets each loop over the watched folder take only the new file, if the run is given one. That
    /// is picked from the listing, so that all of the listing's filters hold for it.
    pub fn narrow_to_new_file(&mut self, catalog: &dyn Catalog) {
        let (listings, was_read) = (self.watched_listings(catalog), self.reads_new_file());
        let gathering = self.gathering_loops();
        if !narrow(&mut self.steps, &listings, &gathering) {
            return;
        }
        let title = Label::new("Only this file", "只处理这个文件");
        let help = ("Without it, the whole folder.", "不填，就处理整个文件夹。");
        let input = Field::new(NEW_FILE, title, Shape::File { access: Access::Read });
        let input = input.optional(true).help(help);
        match self.inputs.iter_mut().find(|input| input.name == NEW_FILE) {
            None => self.inputs.push(input),
            Some(unused) if !was_read => *unused = input,
            Some(_) => {}
        }
    }

    /// Reverses [`Workflow::narrow_to_new_file`], except that the input stays, so that the loops
    /// can be edited.
    pub fn widen_to_whole_folder(&mut self) {
        let mut waiting: Vec<&mut Step> = self.steps.iter_mut().collect();
        while let Some(step) = waiting.pop() {
            if let StepKind::ForEach { items, .. } = &mut step.kind
                && let Some(files) = watched_files(items).map(|pointer| pointer.reference())
                && [false, true].into_iter().any(|deep| new_file_among(&files, deep) == *items)
            {
                *items = Param::Ref(files);
            }
            waiting.extend(step.bodies_mut().into_iter().flatten());
        }
    }

    pub fn reads_new_file(&self) -> bool {
        let params = self.all_steps().into_iter().flat_map(Step::params);
        let mut read = params.chain(self.outputs.values()).flat_map(Param::reads);
        read.any(|it| it.step == START && it.output == NEW_FILE)
    }

    /// The loops that the enricher added to read all files for one step, such as a merge.
    fn gathering_loops(&self) -> HashSet<String> {
        let steps = self.all_steps();
        let params = steps.iter().copied().flat_map(Step::params);
        let read: Vec<Reference> = params.flat_map(Param::reads).collect();
        let gathers = |step: &&Step| {
            let StepKind::ForEach { body, .. } = &step.kind else { return false };
            step.origin == Some(Origin::Added)
                && read.iter().any(|it| it.step == step.id && body.results.contains_key(&it.output))
        };
        steps.into_iter().filter(gathers).map(|step| step.id.clone()).collect()
    }

    /// For each step that lists the watched folder, whether it includes subfolders.
    fn watched_listings(&self, catalog: &dyn Catalog) -> HashMap<String, bool> {
        let listing = |step: &Step| {
            let (Some(Trigger::Folder(watched)), StepKind::Node { node, params }) =
                (&self.trigger, &step.kind)
            else {
                return None;
            };
            let lister = catalog.lister().filter(|lister| lister.id == *node)?;
            let folder = match params.get(&lister.subject()?.name)? {
                Param::Constant(folder) => folder,
                Param::Ref(Reference { step, output }) if step == START => {
                    self.inputs.iter().find(|input| input.name == *output)?.default.as_ref()?
                }
                _ => return None,
            };
            let has_subfolders = params.get("recursive") == Some(&Param::Constant(true.into()));
            watched.is(folder.as_str()?).then(|| (step.id.clone(), has_subfolders))
        };
        self.all_steps().into_iter().filter_map(listing).collect()
    }
}

/// Returns whether any loop was narrowed. Loops in `gathering` are left alone, and so is one that
/// compares the new file with the others.
fn narrow(
    steps: &mut [Step],
    listings: &HashMap<String, bool>,
    gathering: &HashSet<String>,
) -> bool {
    let mut has_narrowed = false;
    for step in steps {
        if let StepKind::ForEach { items, .. } = &mut step.kind {
            if watched_files(items).is_some() {
                continue;
            }
            if let Param::Ref(files) = &*items
                && let Some(has_subfolders) = listings.get(&files.step)
                && !gathering.contains(&step.id)
            {
                *items = new_file_among(files, *has_subfolders);
                has_narrowed = true;
                continue;
            }
        }
        for body in step.bodies_mut() {
            has_narrowed |= narrow(body, listings, gathering);
        }
    }
    has_narrowed
}

fn new_file_among(files: &Reference, has_subfolders: bool) -> Param {
    let new = Reference::new(START, NEW_FILE);
    let same = |part: &str| format!(" | selectattr(\"{part}\", \"eq\", {new}.{part})");
    let tests = if has_subfolders { same("name") + &same("folder") } else { same("name") };
    Param::Expression(format!("{files} if {new} is none else {files}{tests} | list"))
}
