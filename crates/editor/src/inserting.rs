//! A new step, linked to the nearest earlier results that fit.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_workflow::output::{INDEX, ITEM};
use tenon_workflow::{
    Access, Block, Branch, Field, Form, NodeRole, Origin, Param, Params, Reference, Shape, Step,
    StepKind, Type, unique,
};
use ts_rs::TS;

use crate::{Draft, DraftPlace, EditError};

const FIRST_BATCH_SIZE: u32 = 10;
const FIRST_PASSES: u32 = 3;
const FIRST_MAX_PASSES: u32 = 100;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NewStep {
    Node { node: String },
    If,
    ForEach,
    Batch,
    While,
    Parallel,
    Try,
}

/// What a parameter that must be there holds until it is given a value.
pub(crate) const UNSET: Param = Param::Constant(Json::Null);

impl Draft<'_> {
    /// A step that lists or reads files is put before it, if it has nothing else to work on.
    pub(crate) fn insert(
        &mut self,
        new: NewStep,
        mut place: DraftPlace,
    ) -> Result<String, EditError> {
        let catalog = self.catalog;
        let (stem, batch) = match &new {
            NewStep::Node { node } => {
                return self.insert_node(
                    catalog.form(node).ok_or(EditError::NotFound)?,
                    None,
                    &mut place,
                );
            }
            NewStep::If => ("decide", None),
            NewStep::ForEach => ("each", None),
            NewStep::Batch => ("batches", Some(FIRST_BATCH_SIZE)),
            NewStep::While => ("repeat", None),
            NewStep::Parallel => ("together", None),
            NewStep::Try => ("attempt", None),
        };
        let (id, body) = (self.new_id(stem), Block::default());
        let kind = match new {
            NewStep::If => {
                let condition = self.nearest(&place, |_, shape| *shape == Shape::Boolean)?;
                let condition = condition.map_or(UNSET, Param::Ref);
                let branches = vec![Branch { condition, block: Block::default() }];
                StepKind::If { branches, otherwise: body }
            }
            NewStep::While => StepKind::While {
                state: Params::new(),
                condition: Param::Expression(format!("{id}.{INDEX} < {FIRST_PASSES}")),
                max_passes: FIRST_MAX_PASSES,
                body,
                next: Params::new(),
            },
            NewStep::Parallel => StepKind::Parallel { lanes: vec![Vec::new(); 2] },
            NewStep::Try => StepKind::Try { body, catch: Block::default() },
            _ => {
                let list = self.nearest(&place, |_, shape| matches!(shape, Shape::List { .. }))?;
                let list = self.or_added(list, catalog.lister(), &mut place)?;
                let items = list.map_or(UNSET, Param::Ref);
                StepKind::ForEach { items, batch, keep_going: false, body }
            }
        };
        self.splice(Step::new(&id, None, kind), &place)?;
        Ok(id)
    }

    /// Leaves `place` just after the step.
    fn insert_node(
        &mut self,
        form: &Form,
        origin: Option<Origin>,
        place: &mut DraftPlace,
    ) -> Result<String, EditError> {
        let mut params = Params::new();
        for (position, field) in form.inputs.iter().enumerate().filter(|it| it.1.is_required()) {
            let source = match position {
                _ if field.ty().is_handle() => self.content(field, &params, place)?,
                // Seconds to wait, say, have nothing to do with the last number.
                0 if field.ty() == Type::Number && form.family() != "number" => None,
                0 => self.subject(field, place)?,
                _ => None,
            };
            params.extend(source.map(|source| (field.name.clone(), Param::Ref(source))));
        }
        if form.role == Some(NodeRole::Lister) && params.is_empty() {
            params = self.watched_listing();
        }
        let id = self.new_id(&format!("{}_{}", form.verb(), form.family()));
        self.splice(
            Step::new(&id, origin, StepKind::Node { node: form.id.clone(), params }),
            place,
        )?;
        *place = place.next();
        Ok(id)
    }

    /// The image, table or PDF being worked on. Inside a loop over files, that is the loop's file.
    fn content(
        &mut self,
        field: &Field,
        taken: &Params,
        place: &mut DraftPlace,
    ) -> Result<Option<Reference>, EditError> {
        let is_first = taken.is_empty();
        let nearest = self.in_scope(place)?.into_iter().find(|(reference, shape)| {
            let is_free = !taken.values().any(|it| *it == Param::Ref(reference.clone()));
            (*shape == field.shape && is_free) || (is_first && is_file_of_loop(reference, shape))
        });
        let content = nearest.filter(|(_, shape)| *shape == field.shape).map(|it| it.0);
        let catalog = self.catalog;
        // Which file a second picture or table comes from is for the user to say.
        self.or_added(content, catalog.reader(&field.ty()).filter(|_| is_first), place)
    }

    fn subject(&self, field: &Field, place: &DraftPlace) -> Result<Option<Reference>, EditError> {
        let wanted = field.ty();
        match &field.shape {
            Shape::File { access: Access::Write } | Shape::Folder { access: Access::Write } => {
                Ok(None)
            }
            // The loop's file goes before paths that its steps wrote to.
            Shape::File { .. } => Ok(self
                .nearest(place, is_file_of_loop)?
                .or(self.nearest(place, |_, shape| matches!(shape, Shape::File { .. }))?)),
            Shape::Folder { .. } => {
                self.nearest(place, |_, shape| matches!(shape, Shape::Folder { .. }))
            }
            // Not every text is an address or a program's name.
            _ if field.reaches.is_some() => {
                self.nearest(place, |it, shape| it.output == ITEM && shape.ty() == wanted)
            }
            _ => self.nearest(place, |_, shape| match (&wanted, shape.ty()) {
                (Type::Json, given) => wanted.accepts(&given),
                (Type::List(item), given @ Type::List(_)) if **item == Type::Json => {
                    wanted.accepts(&given)
                }
                (_, given) => given == wanted,
            }),
        }
    }

    pub(crate) fn nearest(
        &self,
        place: &DraftPlace,
        fits: impl Fn(&Reference, &Shape) -> bool,
    ) -> Result<Option<Reference>, EditError> {
        let mut in_scope = self.in_scope(place)?.into_iter();
        Ok(in_scope.find(|(it, shape)| it.output != INDEX && fits(it, shape)).map(|it| it.0))
    }

    /// `found`, or else the first output of a step for `helper` that is added.
    fn or_added(
        &mut self,
        found: Option<Reference>,
        helper: Option<&Form>,
        place: &mut DraftPlace,
    ) -> Result<Option<Reference>, EditError> {
        let (None, Some(form)) = (&found, helper) else { return Ok(found) };
        let id = self.insert_node(form, Some(Origin::Added), place)?;
        Ok(form.outputs.first().map(|output| Reference::new(id, &output.name)))
    }

    fn new_id(&self, stem: &str) -> String {
        let taken = self.ids();
        unique(stem, |id| taken.contains(id))
    }
}

fn is_file_of_loop(reference: &Reference, shape: &Shape) -> bool {
    reference.output == ITEM && matches!(shape, Shape::File { .. })
}
