//! Works out the folders that a step reads and changes.
//!
//! A constant path grants its folder, and a formula grants the folder in its constant prefix. A
//! path from an earlier step inherits that step's folders. Any other path comes from the data, and
//! has to be inside the run's folder.

use std::path::{Path, is_separator};

use tenon_workflow::{Access, Effect, Field, Form, NodeRole, Param, Params, Shape, Type};

use super::derive::{GrantDeriver, holds_paths};
use super::static_values::{GrantedFolders, StaticValue};
use super::{Grant, GrantedFolder};
use crate::effects::{is_address, real_path, resolve};

impl GrantDeriver<'_> {
    pub fn files_of(&mut self, step: &str, form: &Form, params: &Params) {
        let given: Vec<(&Field, &Param)> = (form.inputs.iter())
            .filter_map(|field| Some((field, params.get(&field.name)?)))
            .filter(|(_, param)| self.texts(param).is_none_or(|texts| !texts.is_empty()))
            .collect();
        let areas = |wanted: &dyn Fn(&Field, &Param) -> bool| -> GrantedFolders {
            let picked = given.iter().filter(|(field, param)| wanted(field, param));
            picked.flat_map(|(field, param)| self.areas(field, param)).collect()
        };
        let sources = areas(&|field, _| access(&field.shape) == Some(Access::Read));
        let content = areas(&|field, _| field.ty().holds_handles());
        // With a target folder, a relative target path lies in that folder.
        let has_folder = given.iter().any(|(field, _)| field.shape == TARGET_FOLDER);
        let mut targets = areas(&|field, param| {
            access(&field.shape) == Some(Access::Write)
                && (!has_folder || field.shape == TARGET_FOLDER || self.is_absolute(param))
        });
        if targets.is_empty() && form.effects.contains(&Effect::WritesFiles) {
            targets = self.beside(form, params, &sources | &content);
        }
        let carried = areas(&|field, _| is_data(&field.ty()) && form.effects.is_empty());
        if form.effects.contains(&Effect::MovesFiles) {
            self.grant.write.extend(sources.iter().cloned());
        }
        for output in &form.outputs {
            let ty = output.ty();
            let areas = if ty.holds_handles() {
                let is_same_file = form.role == Some(NodeRole::Reader)
                    || form.subject().is_some_and(|subject| subject.ty() == ty);
                // New content without a target path is saved in the run's folder.
                let own = (!is_same_file).then(|| self.area(".", false));
                sources.iter().chain(&content).cloned().chain(own).collect()
            } else if ty == Type::Path || ty == Type::list_of(Type::Path) {
                if targets.is_empty() { sources.clone() } else { targets.clone() }
            } else if is_data(&ty) {
                &carried | &sources.iter().filter(|_| holds_lists_of_paths(&ty)).cloned().collect()
            } else {
                continue;
            };
            self.scope.set(step, &output.name, StaticValue { candidates: None, areas });
        }
        if let [Field { shape: Shape::Text, .. }] = form.outputs[..] {
            let whole =
                |area: &GrantedFolder| GrantedFolder { with_subfolders: true, ..area.clone() };
            self.text_folders.extend(sources.iter().map(whole));
        }
        if follows_links_of_text(form) && sources.is_empty() {
            self.grant.read.extend(self.text_folders.iter().cloned());
        }
        self.grant.read.extend(sources);
        self.grant.write.extend(targets);
    }

    fn areas(&self, field: &Field, param: &Param) -> GrantedFolders {
        let StaticValue { areas, .. } = self.scope.known(param);
        if !holds_paths(&field.ty()) {
            return areas;
        }
        if let Some(paths) = self.texts(param) {
            return paths.iter().filter_map(|path| self.area_of(path, &field.shape)).collect();
        }
        let beginnings = self.scope.beginnings(param);
        let folder_of = |text: &String| {
            self.area(&text[..text.rfind(is_separator).map_or(0, |at| at + 1)], true)
        };
        match param {
            _ if !beginnings.is_empty() => {
                beginnings.iter().filter(|it| !is_address(it)).map(folder_of).collect()
            }
            _ if areas.is_empty() => [self.area(".", true)].into(),
            Param::Ref(_) => areas,
            _ => areas
                .into_iter()
                .map(|area| GrantedFolder { with_subfolders: true, ..area })
                .collect(),
        }
    }

    /// The folders that a step without a target writes to: those of its inputs.
    fn beside(&self, form: &Form, params: &Params, subjects: GrantedFolders) -> GrantedFolders {
        let makes_folder = form.outputs.iter().any(|it| matches!(it.shape, Shape::Folder { .. }));
        let subject = form.subject().filter(|field| holds_paths(&field.ty()));
        let named = subject.and_then(|field| self.texts(params.get(&field.name)?));
        let parents =
            named.iter().flatten().filter(|it| !is_address(it)).map(|path| self.parent_of(path));
        let mut areas: GrantedFolders = subjects.into_iter().chain(parents).collect();
        if areas.is_empty() {
            areas.insert(self.area(".", false));
        }
        let widened = |it: GrantedFolder| GrantedFolder {
            with_subfolders: it.with_subfolders || makes_folder,
            ..it
        };
        areas.into_iter().map(widened).collect()
    }

    fn is_absolute(&self, param: &Param) -> bool {
        let texts = self.texts(param).unwrap_or_else(|| self.scope.beginnings(param));
        texts.iter().any(|text| Path::new(text).is_absolute())
    }

    /// The folder to grant for `path`: a folder with its subfolders, or a file's parent without
    /// them.
    pub fn area_of(&self, path: &str, shape: &Shape) -> Option<GrantedFolder> {
        let is_folder = match shape {
            _ if is_address(path) => return None,
            Shape::List { item } => return self.area_of(path, item),
            Shape::Folder { .. } => true,
            _ => path.ends_with(is_separator) || resolve(self.folder, path.as_ref()).is_dir(),
        };
        Some(if is_folder { self.area(path, true) } else { self.parent_of(path) })
    }

    fn parent_of(&self, path: &str) -> GrantedFolder {
        let path = Path::new(path);
        let parent = path.parent().filter(|_| path.file_name().is_some());
        self.area(parent.unwrap_or(path), false)
    }

    fn area(&self, folder: impl AsRef<Path>, with_subfolders: bool) -> GrantedFolder {
        let folder = resolve(self.folder, folder.as_ref());
        GrantedFolder { folder: real_path(&folder).unwrap_or(folder), with_subfolders }
    }
}

const TARGET_FOLDER: Shape = Shape::Folder { access: Access::Write };

/// Whether it takes a text, and the folder of the files that the text names, such as its pictures.
/// Without that folder, it looks in those of the texts that were read.
fn follows_links_of_text(form: &Form) -> bool {
    form.subject().is_some_and(|subject| subject.shape == Shape::Text)
        && form.inputs.iter().any(|field| field.shape == Shape::Folder { access: Access::Read })
}

fn access(shape: &Shape) -> Option<Access> {
    match shape {
        Shape::File { access } | Shape::Folder { access } => Some(*access),
        Shape::List { item } => access(item),
        _ => None,
    }
}

/// Lists and records can carry paths through a step that only sorts, filters or groups them.
fn is_data(ty: &Type) -> bool {
    matches!(ty, Type::Json | Type::List(_)) && !ty.holds_handles()
}

fn holds_lists_of_paths(ty: &Type) -> bool {
    matches!(ty, Type::List(item) if holds_paths(item))
}

impl Grant {
    /// Drops the folders that others include, which makes the grant short and canonical.
    pub(super) fn without_repeats(self) -> Self {
        let includes = |outer: &GrantedFolder, inner: &GrantedFolder| {
            outer == inner || (outer.with_subfolders && inner.folder.starts_with(&outer.folder))
        };
        let widest = |areas: &GrantedFolders| -> GrantedFolders {
            let is_inner = |area| areas.iter().any(|other| other != area && includes(other, area));
            areas.iter().filter(|area| !is_inner(area)).cloned().collect()
        };
        let (mut read, write) = (widest(&self.read), widest(&self.write));
        read.retain(|area| !write.iter().any(|other| includes(other, area)));
        Self { read, write, ..self }
    }
}
