//! Finds the value for one input: from its argument, or from the steps before it.

use super::Enricher;
use super::scope::{Entry, Source};
use crate::output::ITEM;
use crate::{Argument, Arguments, Field, Formula, Param, Params, Reference, Shape, Type};

impl Enricher<'_> {
    pub(super) fn argument(&mut self, argument: &Argument, field: &Field) -> Param {
        let param = self.param(argument);
        let wanted = field.ty();
        if let Type::List(content) = &wanted
            && let Some(contents) = self.read_all(&param, content)
        {
            return Param::Ref(contents);
        }
        let names_a_file = match &param {
            Param::Constant(value) => value.is_string(),
            Param::Template(_) => true,
            Param::Ref(reference) => {
                self.scope.get(reference).is_some_and(|entry| Type::Path.accepts(&entry.ty))
            }
            Param::Expression(source) => !self.names_handle(source),
        };
        match (param, self.catalog.reader(&wanted)) {
            (path, Some(reader)) if wanted.is_handle() && names_a_file => {
                Param::Ref(self.insert(reader, Some(path), &Arguments::new()))
            }
            (Param::Constant(value), _) => Param::Constant(field.coerce(&value).unwrap_or(value)),
            (param, _) => param,
        }
    }

    /// Whether an expression may give an image, a table or a PDF, and not a path.
    fn names_handle(&self, source: &str) -> bool {
        let paths = Formula::Expression(source).paths().unwrap_or_default();
        self.scope.all().any(|entry| {
            let name = entry.reference.to_string();
            entry.ty.holds_handles() && paths.contains(&name)
        })
    }

    pub(super) fn params(&mut self, arguments: &Arguments) -> Params {
        let params = arguments.iter().map(|(name, argument)| (name.clone(), self.param(argument)));
        let params: Params = params.collect();
        params.values().for_each(|param| self.mark_used(param));
        params
    }

    /// Reading an attribute, such as an image's width, leaves the image itself unused. But a table
    /// whose rows are counted was made for that.
    pub(super) fn mark_used(&mut self, param: &Param) {
        if let Param::Ref(reference) = param {
            self.scope.mark_used(reference);
        }
        let paths = param.formula().and_then(|formula| formula.paths().ok()).unwrap_or_default();
        for (step, output) in paths.iter().filter_map(|path| path.split_once('.')) {
            let output = output.strip_suffix(".row_count").unwrap_or(output);
            self.scope.mark_used(&Reference::new(step, output));
        }
    }

    pub(super) fn param(&mut self, argument: &Argument) -> Param {
        match argument {
            Argument::Constant(value) => Param::Constant(value.clone()),
            Argument::Template { template } => Param::Template(
                self.expand_short_names(template, |source| Formula::Template(source)),
            ),
            Argument::Expression { expression } => self.expression(expression),
        }
    }

    /// A plain reference where the expression is no more than that.
    pub(super) fn expression(&mut self, source: &str) -> Param {
        let source = self.expand_short_names(source.trim(), |source| Formula::Expression(source));
        let reference = source.split_once('.').map(|(step, output)| Reference::new(step, output));
        match reference.filter(|reference| self.scope.get(reference).is_some()) {
            Some(reference) => Param::Ref(reference),
            None => Param::Expression(source),
        }
    }

    /// Replaces a plan's short names, such as `item`, by the outputs that they stand for.
    fn expand_short_names(&mut self, source: &str, formula: fn(&str) -> Formula<'_>) -> String {
        let mut source = source.to_owned();
        for name in formula(&source).roots() {
            if let Some(reference) = self.meaning(&name) {
                source = formula(&source).rename(&name, &reference.to_string());
            }
        }
        source
    }

    fn meaning(&mut self, name: &str) -> Option<Reference> {
        if self.ids.contains(name) {
            None
        } else if let Some(local) = self.scope.local(name) {
            Some(local.reference.clone())
        } else {
            self.content(Type::HANDLES.iter().find(|ty| ty.to_string() == name)?, &Params::new())
        }
    }

    /// Finds the value for a required input that has no argument. `taken` holds the step's other
    /// inputs.
    pub(super) fn link(
        &mut self,
        field: &Field,
        is_subject: bool,
        taken: &Params,
    ) -> Option<Param> {
        let wanted = field.ty();
        let reference = if wanted.is_handle() {
            self.content(&wanted, taken)
        } else if !is_subject {
            // In a loop over records, an input that takes a record gets the current one.
            let is_record = |entry: &&Entry| entry.source == Source::Item && entry.ty == Type::Json;
            let record =
                self.scope.local(ITEM).filter(is_record).filter(|_| field.shape == Shape::Json);
            record.map(|entry| entry.reference.clone())
        } else if matches!(field.shape, Shape::File { .. }) {
            // The loop's current file is preferred to paths that its steps wrote to.
            let paths = || self.scope.newest_first().filter(|entry| entry.ty == Type::Path);
            let file = paths().find(|entry| is_file_of_loop(entry)).or_else(|| paths().next());
            file.map(|entry| entry.reference.clone())
        } else if wanted == Type::Path {
            None
        } else {
            self.nearest(&wanted)
        };
        reference.map(Param::Ref)
    }

    /// The newest value of exactly this type, or else the newest that will do.
    fn nearest(&mut self, wanted: &Type) -> Option<Reference> {
        let is_list = |ty: &Type| matches!(ty, Type::List(_));
        let will_do = |given: &Type| match wanted {
            Type::List(item) if **item == Type::Json => is_list(given) && wanted.accepts(given),
            _ => given == wanted,
        };
        let find = |fits: &dyn Fn(&Type) -> bool| {
            self.scope
                .newest_first()
                .find(|entry| fits(&entry.ty))
                .map(|entry| entry.reference.clone())
        };
        match (find(&will_do), wanted) {
            (None, Type::List(content)) if content.is_handle() => {
                let paths = find(&|ty| *ty == Type::list_of(Type::Path));
                let paths = paths.map_or_else(
                    || self.list_folder(None, Some(content), Arguments::new()),
                    Param::Ref,
                );
                self.read_all(&paths, content)
            }
            (None, Type::Json) => find(&|ty| wanted.accepts(ty)),
            (found, _) => found,
        }
    }

    /// The current image, table or PDF. A step to read it is inserted if need be.
    pub(super) fn content(&mut self, wanted: &Type, taken: &Params) -> Option<Reference> {
        let is_taken =
            |entry: &Entry| taken.values().any(|p| *p == Param::Ref(entry.reference.clone()));
        let has_content = taken.values().any(|param| match param {
            Param::Ref(reference) => self.scope.get(reference).is_some_and(|e| e.ty == *wanted),
            _ => false,
        });
        let nearest = self.scope.newest_first().find(|entry| {
            let is_content = entry.ty == *wanted && !is_taken(entry);
            is_content || (is_file_of_loop(entry) && !has_content)
        });
        let path = match nearest {
            Some(entry) if entry.ty == *wanted => return Some(entry.reference.clone()),
            Some(file) => Some(file),
            None if has_content => None,
            None => self.scope.newest_first().find(|entry| entry.ty == Type::Path),
        };
        let path = path.map(|entry| Param::Ref(entry.reference.clone()));
        let reader = self.catalog.reader(wanted)?;
        Some(self.insert(reader, path, &Arguments::new()))
    }
}

fn is_file_of_loop(entry: &Entry) -> bool {
    entry.source == Source::Item && entry.ty == Type::Path
}
