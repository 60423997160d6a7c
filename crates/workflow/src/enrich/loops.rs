//! Completes loops: the list that each iterates over, and the results that it collects.

use super::Enricher;
use super::scope::Source;
use crate::output::{INDEX, ITEM, PASSES};
use crate::{
    Argument, Arguments, Block, Field, Form, Origin, Param, Params, PlanKind, PlanStep, Reference,
    Shape, Step, StepKind, Type,
};

const RESULTS: &str = "results";

impl Enricher<'_> {
    /// The list that a loop goes over. For a folder, a step is added that lists its files.
    pub(super) fn items(
        &mut self,
        id: &str,
        over: Option<&Argument>,
        only: &Arguments,
        body: &[PlanStep],
    ) -> Param {
        let folder = match over.map(|argument| self.param(argument)) {
            Some(folder) if self.is_one_path(&folder) => Some(folder),
            Some(list) => return list,
            None if !only.is_empty() => None,
            None => match self.scope.newest_first().find(|e| matches!(e.ty, Type::List(_))) {
                Some(list) => return Param::Ref(list.reference.clone()),
                None => None,
            },
        };
        let is_read = |ty: &Type| only.is_empty() && self.reads_item(id, body, ty);
        let kind = Type::HANDLES.into_iter().find(|ty| self.wants(body, ty) || is_read(ty));
        self.list_folder(folder, kind.as_ref(), only.clone())
    }

    /// Whether every pass of the loop `id` opens its item as a value of type `ty`.
    fn reads_item(&self, id: &str, body: &[PlanStep], ty: &Type) -> bool {
        let item = Argument::Expression { expression: Reference::new(id, ITEM).to_string() };
        body.iter().any(|step| {
            let PlanKind::Node { node, arguments } = &step.kind else { return false };
            let Some(form) = self.catalog.form(node) else { return false };
            let opens = |field: &Field| field.ty() == *ty || self.catalog.reader(ty) == Some(form);
            form.subject().is_some_and(|it| opens(it) && arguments.get(&it.name) == Some(&item))
        })
    }

    /// The body of a for-each.
    pub(super) fn passes(
        &mut self,
        id: &str,
        items: &Param,
        in_batches: bool,
        planned: &[PlanStep],
        collect: &Arguments,
        later: &[&PlanStep],
    ) -> Block {
        self.mark_used(items);
        let item = match self.type_of(items) {
            Type::List(item) => *item,
            _ => Type::Json,
        };
        let item = if in_batches { Type::list_of(item) } else { item };
        let (steps, (results, types)) = self.inside_block(|this, mark| {
            this.scope.push(Reference::new(id, INDEX), Type::Number, Source::Named);
            this.scope.push(Reference::new(id, ITEM), item, Source::Item);
            this.sequence(planned, &[]);
            let mut results = this.params(collect);
            // Keeping every pass's image or table costs memory, so only for a step that wants them.
            let is_wanted = |ty: &Type| {
                ty.is_handle() && this.wants(later.iter().copied(), &Type::list_of(ty.clone()))
            };
            let wanted =
                this.scope.unused(mark).filter(|entry| is_wanted(&entry.ty)).last().cloned();
            if let Some(entry) = wanted.filter(|_| results.is_empty()) {
                this.scope.mark_used(&entry.reference);
                results.insert(RESULTS.to_owned(), Param::Ref(entry.reference));
            }
            this.save_leftovers(mark);
            if let Some(entry) = this.last_plain_output(mark).filter(|_| results.is_empty()) {
                results.insert(RESULTS.to_owned(), Param::Ref(entry.reference));
            }
            let types = this.types_of(&results);
            (results, types)
        });
        self.give_lists(id, types);
        Block { steps, results }
    }

    /// The condition, the body and the next state of a while.
    pub(super) fn while_body(
        &mut self,
        id: &str,
        state: &Params,
        condition: &str,
        planned: &[PlanStep],
        next: &Arguments,
        collect: &Arguments,
    ) -> (Param, Block, Params) {
        let state = self.types_of(state);
        let give_state = |this: &mut Self, source| {
            for (name, ty) in &state {
                this.scope.push(Reference::new(id, name), ty.clone(), source);
            }
        };
        let (steps, (condition, next, results, types)) = self.inside_block(|this, mark| {
            this.scope.push(Reference::new(id, INDEX), Type::Number, Source::Named);
            give_state(this, Source::Item);
            let condition = this.expression(condition);
            this.sequence(planned, &[]);
            let (next, results) = (this.params(next), this.params(collect));
            this.save_leftovers(mark);
            let types = this.types_of(&results);
            (condition, next, results, types)
        });
        self.scope.push(Reference::new(id, PASSES), Type::Number, Source::Named);
        give_state(self, Source::Work);
        self.give_lists(id, types);
        (condition, Block { steps, results }, next)
    }

    /// Adds a loop that reads each of some files, or of a folder's files, and returns its list.
    /// `None` if `paths` is neither, or there is no reader for `content`.
    pub(super) fn read_all(&mut self, paths: &Param, content: &Type) -> Option<Reference> {
        let reader = self.catalog.reader(content).filter(|_| content.is_handle())?;
        let items = match (paths, self.type_of(paths)) {
            _ if self.is_one_path(paths) => {
                self.list_folder(Some(paths.clone()), Some(content), Arguments::new())
            }
            (Param::Constant(_) | Param::Ref(_), Type::List(item)) if Type::Path.accepts(&item) => {
                paths.clone()
            }
            _ => return None,
        };
        Some(self.insert_for_each(reader, items, content, content.clone()))
    }

    /// Adds a loop that applies `form` to each of `items`, and returns its list of `result`s.
    pub(super) fn insert_for_each(
        &mut self,
        form: &Form,
        items: Param,
        content: &Type,
        result: Type,
    ) -> Reference {
        self.mark_used(&items);
        let id = self.new_id(&format!("each_{content}"));
        let item = Param::Ref(Reference::new(&id, ITEM));
        let (steps, read) =
            self.inside_block(|this, _| this.insert(form, Some(item), &Arguments::new()));
        let body = Block { steps, results: [(RESULTS.to_owned(), Param::Ref(read))].into() };
        let kind = StepKind::ForEach { items, batch: None, keep_going: false, body };
        self.steps.push(Step::new(&id, Some(Origin::Added), kind));
        self.give_lists(&id, vec![(RESULTS.to_owned(), result)]);
        Reference::new(id, RESULTS)
    }

    /// Adds a step that lists a folder's files, of one `kind` if given. Without a folder, it asks.
    pub(super) fn list_folder(
        &mut self,
        folder: Option<Param>,
        kind: Option<&Type>,
        mut arguments: Arguments,
    ) -> Param {
        let Some(lister) = self.catalog.lister() else {
            return folder.unwrap_or(Param::Constant("".into()));
        };
        if let Some(kind) = kind.map(Type::to_string) {
            let offers_kind = |shape: &Shape| match shape {
                Shape::Choice { options } => options.iter().any(|option| option.value == kind),
                _ => false,
            };
            if let Some(field) = lister.inputs.iter().find(|field| offers_kind(&field.shape)) {
                arguments.entry(field.name.clone()).or_insert(Argument::constant(kind.as_str()));
            }
        }
        Param::Ref(self.insert(lister, folder, &arguments))
    }

    fn give_lists(&mut self, id: &str, items: Vec<(String, Type)>) {
        for (name, item) in items {
            self.scope.push(Reference::new(id, name), Type::list_of(item), Source::Work);
        }
    }

    fn is_one_path(&self, param: &Param) -> bool {
        matches!(self.type_of(param), Type::Text | Type::Path)
    }

    pub(super) fn types_of(&self, params: &Params) -> Vec<(String, Type)> {
        params.iter().map(|(name, param)| (name.clone(), self.type_of(param))).collect()
    }

    fn type_of(&self, param: &Param) -> Type {
        match param {
            Param::Constant(value) => Type::of_constant(value),
            Param::Ref(reference) => {
                self.scope.get(reference).map_or(Type::Json, |it| it.ty.clone())
            }
            Param::Template(_) => Type::Text,
            Param::Expression(_) => Type::Json,
        }
    }
}
