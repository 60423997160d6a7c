//! Makes a loop over a watched folder take only the file that arrived, if the run is given one.

use super::Enricher;
use crate::{Access, Field, Label, NEW_FILE, Param, Reference, START, Shape, StepKind};

impl Enricher<'_> {
    /// The new file is picked from the listing, so that all of the listing's filters hold for it.
    pub(super) fn or_new_file(&mut self, items: Param) -> Param {
        let Param::Ref(files) = &items else { return items };
        let Some(has_subfolders) = self.lists_watched_folder(files) else { return items };
        if self.inputs.iter().all(|input| input.name != NEW_FILE) {
            let title = Label::new("Only this file", "只处理这个文件");
            let input = Field::new(NEW_FILE, title, Shape::File { access: Access::Read });
            let help = ("Without it, the whole folder.", "不填，就处理整个文件夹。");
            self.inputs.push(input.optional(true).help(help));
        }
        let new = Reference::new(START, NEW_FILE);
        let same = |part: &str| format!(" | selectattr(\"{part}\", \"eq\", {new}.{part})");
        let tests = if has_subfolders { same("name") + &same("folder") } else { same("name") };
        Param::Expression(format!("{files} if {new} is none else {files}{tests} | list"))
    }

    /// If `files` is a listing of the watched folder: whether it takes in subfolders.
    fn lists_watched_folder(&self, files: &Reference) -> Option<bool> {
        let (watched, lister) = (self.watched?, self.catalog.lister()?);
        let step = self.steps.iter().find(|step| step.id == files.step)?;
        let StepKind::Node { node, params } = &step.kind else { return None };
        let Param::Constant(folder) = params.get(&lister.subject()?.name)? else { return None };
        let is_watched = *node == lister.id && watched.is(folder.as_str()?);
        is_watched.then(|| params.get("recursive") == Some(&Param::Constant(true.into())))
    }
}
