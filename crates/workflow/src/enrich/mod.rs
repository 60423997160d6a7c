//! The enricher: deterministically completes a plan, using the nodes' forms.
//!
//! It fills in defaults, links inputs by type and scope, inserts the steps that list, read and save
//! files, and turns a missing required value into an input of the workflow. Anything that it can't
//! resolve is left for the validator to report.

mod blocks;
mod link;
mod loops;
mod scope;

use std::collections::HashSet;

use serde_json::Value as Json;

use self::scope::{Scope, Source};
use crate::output::FAILURES;
use crate::tree::END;
use crate::{
    Argument, Arguments, Catalog, Effect, Field, Form, Label, NodeRole, Origin, Param, Params,
    Plan, PlanKind, PlanStep, Problems, Reference, START, Step, StepKind, Type, Workflow, validate,
};

/// The valid workflow that `plan` stands for, or all that is wrong with the plan.
pub fn enrich(plan: &Plan, catalog: &dyn Catalog) -> Result<Workflow, Problems> {
    let planned = plan.steps.iter().flat_map(PlanStep::with_inner).map(|step| step.id.as_str());
    let mut enricher = Enricher {
        catalog,
        ids: planned.chain([START, END]).map(str::to_owned).collect(),
        inputs: plan.inputs.clone(),
        scope: Scope::default(),
        steps: Vec::new(),
    };
    for input in &plan.inputs {
        enricher.scope.push(Reference::new(START, &input.name), input.ty(), Source::Named);
    }
    enricher.sequence(&plan.steps, &[]);
    let named = plan.outputs.as_ref().map(|outputs| enricher.params(outputs));
    enricher.save_leftovers(0);

    let mut outputs = Params::new();
    let failures = enricher.scope.all().filter(|entry| entry.reference.output == FAILURES);
    for result in enricher.scope.unused(0).filter(|entry| !entry.ty.holds_handles()).chain(failures)
    {
        let name = unique(&result.reference.output, |name| outputs.contains_key(name));
        outputs.insert(name, Param::Ref(result.reference.clone()));
    }
    let outputs = named.unwrap_or(outputs);
    let Enricher { inputs, steps, .. } = enricher;
    let mut workflow =
        Workflow { name: plan.name.clone(), trigger: plan.trigger.clone(), inputs, steps, outputs };
    workflow.narrow_to_new_file(catalog);
    workflow.follow_mail_trigger(None, catalog);
    validate(&workflow, catalog).map(|()| workflow)
}

struct Enricher<'a> {
    catalog: &'a dyn Catalog,
    ids: HashSet<String>,
    inputs: Vec<Field>,
    scope: Scope,
    /// The steps so far of the block being completed.
    steps: Vec<Step>,
}

impl Enricher<'_> {
    /// `following` are the steps that come after this block, in the blocks around it.
    fn sequence(&mut self, planned: &[PlanStep], following: &[&PlanStep]) {
        for (place, step) in planned.iter().enumerate() {
            let later = || -> Vec<_> {
                planned[place + 1..].iter().chain(following.iter().copied()).collect()
            };
            let id = step.id.as_str();
            let kind = match &step.kind {
                PlanKind::Node { node, arguments } => match self.catalog.form(node) {
                    Some(form) => self.node(id, form, arguments, Params::new()),
                    None => StepKind::Node { node: node.clone(), params: Params::new() },
                },
                PlanKind::If { branches, otherwise } => {
                    self.branches(step, branches, otherwise, &later())
                }
                PlanKind::Try { body, catch } => self.attempt(step, body, catch, &later()),
                PlanKind::Parallel { lanes } => self.lanes(lanes, &later()),
                PlanKind::ForEach { over, only, batch, keep_going, body, collect } => {
                    let items = self.items(id, over.as_ref(), only, body);
                    let body = self.passes(id, &items, batch.is_some(), body, collect, &later());
                    if *keep_going {
                        let failures = Reference::new(id, FAILURES);
                        self.scope.push(failures, Type::list_of(Type::Json), Source::Named);
                    }
                    StepKind::ForEach { items, batch: *batch, keep_going: *keep_going, body }
                }
                PlanKind::While { state, condition, max_passes, body, next, collect } => {
                    let state = self.params(state);
                    let (condition, body, next) =
                        self.while_body(id, &state, condition, body, next, collect);
                    StepKind::While { state, condition, max_passes: *max_passes, body, next }
                }
            };
            self.steps.push(Step { policy: step.policy, ..Step::new(id, step.origin(), kind) });
        }
    }

    /// A step for `form`. `fixed` holds the parameters that are settled already.
    fn node(
        &mut self,
        id: &str,
        form: &Form,
        arguments: &Arguments,
        mut fixed: Params,
    ) -> StepKind {
        let given =
            |name: &str| arguments.get(name).filter(|a| **a != Argument::Constant(Json::Null));
        let lacks_all = !form.needs_one_of.iter().any(|name| given(name).is_some());
        let stand_in = form.needs_one_of.first().filter(|_| lacks_all);

        let mut params = Params::new();
        let mut asks = false;
        for (place, field) in form.inputs.iter().enumerate() {
            let param = if let Some(param) = fixed.shift_remove(&field.name) {
                param
            } else if let Some(argument) = given(&field.name) {
                self.argument(argument, field)
            } else if !field.is_required() && stand_in != Some(&field.name) {
                continue;
            } else if let Some(link) = self.link(field, place == 0, &params) {
                link
            } else {
                asks |= place > 0;
                self.ask(form, &field.clone().optional(false))
            };
            params.insert(field.name.clone(), param);
        }
        for field in &form.inputs {
            if params.contains_key(&field.name) {
                continue;
            } else if asks && field.asked_along {
                params.insert(field.name.clone(), self.ask(form, field));
            } else if let Some(default) = &field.default {
                params.insert(field.name.clone(), Param::Constant(default.clone()));
            }
        }
        params.sort_by_cached_key(|name, _| form.inputs.iter().position(|f| f.name == *name));
        for name in arguments.keys().filter(|name| form.input(name).is_none()) {
            params.insert(name.clone(), Param::Constant(Json::Null));
        }

        self.record(id, form, &params);
        StepKind::Node { node: form.id.clone(), params }
    }

    /// Updates the scope with the values that the step used and produced.
    fn record(&mut self, id: &str, form: &Form, params: &Params) {
        params.values().for_each(|param| self.mark_used(param));
        let subject = form.subject().and_then(|field| params.get(&field.name));
        if let (true, Some(Param::Ref(moved))) =
            (form.effects.contains(&Effect::MovesFiles), subject)
        {
            self.scope.mark_moved(moved);
        }
        let source = if form.role == Some(NodeRole::Reader) { Source::File } else { Source::Work };
        for output in &form.outputs {
            self.scope.push(Reference::new(id, &output.name), output.ty(), source);
        }
    }

    /// Inserts a step that isn't in the plan, and returns its first output.
    fn insert(&mut self, form: &Form, subject: Option<Param>, arguments: &Arguments) -> Reference {
        let id = self.new_id(&format!("{}_{}", form.verb(), form.family()));
        let mut fixed = Params::new();
        if let Some(field) = form.subject() {
            let param = subject.unwrap_or_else(|| self.ask(form, field));
            fixed.insert(field.name.clone(), param);
        }
        let kind = self.node(&id, form, arguments, fixed);
        self.steps.push(Step::new(&id, Some(Origin::Added), kind));
        Reference::new(id, form.outputs.first().map_or("", |output| &output.name))
    }

    fn new_id(&mut self, name: &str) -> String {
        let id = unique(name, |id| self.ids.contains(id));
        self.ids.insert(id.clone());
        id
    }

    /// Makes `field` an input of the workflow.
    fn ask(&mut self, form: &Form, field: &Field) -> Param {
        let name = unique(&field.name, |name| self.inputs.iter().any(|input| input.name == name));
        let title = Label::join([form.title.clone(), field.title.clone()], " · ");
        let optional = field.optional && field.default.is_none();
        self.inputs.push(Field {
            name: name.clone(),
            title,
            optional,
            known_values: None,
            asked_along: false,
            is_formula: false,
            reaches: None,
            asset: None,
            ..field.clone()
        });
        Param::Ref(Reference::new(START, name))
    }

    /// Adds a save step for each image, table or PDF made since `mark` that no step uses, since it
    /// would otherwise be lost.
    fn save_leftovers(&mut self, mark: usize) {
        let made = self.scope.unused(mark).filter(|entry| entry.source == Source::Work);
        let leftovers: Vec<_> = made.map(|e| (e.reference.clone(), e.ty.clone())).collect();
        for (reference, ty) in leftovers {
            if self.scope.has_taken_content_of(&reference.step) {
                continue;
            }
            let content = if let Type::List(item) = &ty { item } else { &ty };
            let Some(writer) = self.catalog.writer(content) else { continue };
            self.scope.mark_used(&reference);
            if ty.is_handle() {
                self.insert(writer, Some(Param::Ref(reference)), &Arguments::new());
            } else {
                self.insert_for_each(writer, Param::Ref(reference), content, Type::Path);
            }
        }
    }
}

/// `name`, or the first of `name_2`, `name_3` and so on that is free.
pub fn unique(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while taken(&candidate) {
        number += 1;
        candidate = format!("{name}_{number}");
    }
    candidate
}
