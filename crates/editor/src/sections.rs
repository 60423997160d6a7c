//! The lists that a step can have: branches, named values, and the workflow's inputs.

use serde::{Deserialize, Serialize};
use tenon_workflow::output::{ERROR, FAILURES, INDEX, ITEM, PASSES};
use tenon_workflow::{
    Block, Branch, END, Field, Label, MAX_LANES, Param, Params, Reference, START, Shape, StepKind,
    Type, unique,
};
use ts_rs::TS;

use crate::inserting::UNSET;
use crate::{Draft, EditError, SettingKey};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum StepSectionKind {
    Inputs,
    Branches,
    Lanes,
    /// What a repeat remembers from one pass to the next.
    State,
    /// What a block hands on, or the workflow gives at its end.
    Results,
}

impl Draft<'_> {
    /// `name` is what a new input or value is called at first.
    pub(crate) fn add_item(
        &mut self,
        id: &str,
        section: StepSectionKind,
        name: &str,
    ) -> Result<(), EditError> {
        match section {
            StepSectionKind::Inputs => {
                self.add_input(Field::new("input", Label::verbatim(name), Shape::Text));
            }
            StepSectionKind::State => {
                let name = self.free_name(id, name)?;
                self.put(id, &SettingKey::State { name }, Param::Constant(0.into()))?;
            }
            StepSectionKind::Results => self.add_result(id, self.free_name(id, name)?)?,
            StepSectionKind::Branches | StepSectionKind::Lanes => self.add_branch(id)?,
        }
        Ok(())
    }

    /// Steps that read the value go on reading it.
    pub(crate) fn rename_item(
        &mut self,
        id: &str,
        section: StepSectionKind,
        place: usize,
        name: &str,
    ) -> Result<(), EditError> {
        if section == StepSectionKind::Inputs {
            let input = self.workflow.inputs.get_mut(place).ok_or(EditError::NotFound)?;
            input.title = Label::verbatim(if name.trim().is_empty() {
                input.name.as_str()
            } else {
                name.trim()
            });
            return Ok(());
        }
        let old =
            self.value_names(id, section)?.into_iter().nth(place).ok_or(EditError::NotFound)?;
        if as_name(name) == old {
            return Ok(());
        }
        let new = self.free_name(id, name)?;
        for params in self.values_mut(id, section)? {
            if let Some((place, _, param)) = params.shift_remove_full(&old) {
                params.shift_insert(place, new.clone(), param);
            }
        }
        let old = Reference::new(id, old);
        self.workflow.redirect(&|it| (*it == old).then(|| Reference::new(id, &new)));
        Ok(())
    }

    /// A branch or a lane goes with its steps.
    pub(crate) fn remove_item(
        &mut self,
        id: &str,
        section: StepSectionKind,
        place: usize,
    ) -> Result<(), EditError> {
        fn remove<T>(items: &mut Vec<T>, place: usize, fewest: usize) -> Result<(), EditError> {
            let can_go = place < items.len() && items.len() > fewest;
            can_go.then(|| drop(items.remove(place))).ok_or(EditError::NotFound)
        }
        match section {
            StepSectionKind::Inputs => remove(&mut self.workflow.inputs, place, 0),
            StepSectionKind::Branches | StepSectionKind::Lanes => {
                match &mut self.step_mut(id)?.kind {
                    StepKind::If { branches, .. } => remove(branches, place, 1),
                    StepKind::Parallel { lanes } => remove(lanes, place, 1),
                    _ => Err(EditError::NotFound),
                }
            }
            StepSectionKind::State | StepSectionKind::Results => {
                let names = self.value_names(id, section)?;
                let name = names.get(place).ok_or(EditError::NotFound)?;
                for params in self.values_mut(id, section)? {
                    params.shift_remove(name);
                }
                Ok(())
            }
        }
    }

    /// Makes a node's input one of the workflow. What it holds now becomes the suggested answer.
    pub(crate) fn ask_each_run(&mut self, id: &str, input: String) -> Result<(), EditError> {
        let key = SettingKey::Input { name: input };
        let field = self.field(id, &key)?;
        let default = match self.get(id, &key)? {
            Param::Constant(value) if !value.is_null() => field.coerce(&value).ok(),
            _ => field.default.clone(),
        };
        let title = Label::join([self.names().title(id), field.title.clone()], " · ");
        let name = self.add_input(Field { title, default, optional: false, ..field });
        self.put(id, &key, Param::Ref(Reference::new(START, name)))
    }

    pub(crate) fn value_names(
        &self,
        id: &str,
        section: StepSectionKind,
    ) -> Result<Vec<String>, EditError> {
        let params = if id == END {
            Some(&self.workflow.outputs)
        } else {
            let step = self.step(id)?;
            match (section, &step.kind) {
                (StepSectionKind::State, StepKind::While { state, .. }) => Some(state),
                (StepSectionKind::Results, _) => {
                    step.blocks().into_iter().next().map(|it| &it.results)
                }
                _ => None,
            }
        };
        Ok(params.into_iter().flat_map(Params::keys).cloned().collect())
    }

    fn values_mut(
        &mut self,
        id: &str,
        section: StepSectionKind,
    ) -> Result<Vec<&mut Params>, EditError> {
        if id == END {
            return Ok(vec![&mut self.workflow.outputs]);
        }
        let step = self.step_mut(id)?;
        if section == StepSectionKind::Results {
            return Ok(step.blocks_mut().into_iter().map(|block| &mut block.results).collect());
        }
        let StepKind::While { state, next, .. } = &mut step.kind else {
            return Err(EditError::NotFound);
        };
        Ok(vec![state, next])
    }

    /// Each body gives the nearest value of this type at its end, or nothing.
    pub(crate) fn add_block_result(
        &mut self,
        id: &str,
        name: &str,
        ty: Option<&Type>,
    ) -> Result<(), EditError> {
        for body in 0..self.step(id)?.bodies().len() {
            let result = self.last_of(id, body, ty)?;
            self.put(id, &SettingKey::Result { body, name: name.to_owned() }, result)?;
        }
        Ok(())
    }

    fn last_of(&self, id: &str, body: usize, ty: Option<&Type>) -> Result<Param, EditError> {
        let end = self.end_of(Some(id), body)?;
        Ok(self.nearest(&end, |_, shape| Some(&shape.ty()) == ty)?.map_or(UNSET, Param::Ref))
    }

    /// The new result starts as that of the last step.
    fn add_result(&mut self, id: &str, name: String) -> Result<(), EditError> {
        if id == END {
            let last = self.nearest(&self.end_of(None, 0)?, |_, _| true)?;
            return self.put(
                id,
                &SettingKey::Result { body: 0, name },
                last.map_or(UNSET, Param::Ref),
            );
        }
        let filled = self.step(id)?.bodies().iter().position(|body| !body.is_empty());
        let last = self.nearest(&self.end_of(Some(id), filled.unwrap_or(0))?, |_, _| true)?;
        let ty = last.map(|last| self.names().shape(&last.into()).ty());
        self.add_block_result(id, &name, ty.as_ref())
    }

    fn add_branch(&mut self, id: &str) -> Result<(), EditError> {
        let body = match &mut self.step_mut(id)?.kind {
            StepKind::If { branches, .. } => {
                branches.push(Branch { condition: UNSET, block: Block::default() });
                branches.len() - 1
            }
            StepKind::Parallel { lanes } if lanes.len() < MAX_LANES => {
                lanes.push(Vec::new());
                return Ok(());
            }
            _ => return Err(EditError::NotFound),
        };
        for name in self.value_names(id, StepSectionKind::Results)? {
            let ty = self.names().shape(&Reference::new(id, &name).into()).ty();
            let result = self.last_of(id, body, Some(&ty).filter(|ty| ty.holds_handles()))?;
            self.put(id, &SettingKey::Result { body, name }, result)?;
        }
        Ok(())
    }

    fn add_input(&mut self, field: Field) -> String {
        let inputs = &mut self.workflow.inputs;
        let name = unique(&field.name, |name| inputs.iter().any(|input| input.name == name));
        inputs.push(Field { name: name.clone(), ..field });
        name
    }

    pub(crate) fn free_name(&self, id: &str, wanted: &str) -> Result<String, EditError> {
        let mut taken = self.value_names(id, StepSectionKind::Results)?;
        taken.extend(self.value_names(id, StepSectionKind::State)?);
        taken.extend([ITEM, INDEX, FAILURES, PASSES, ERROR].map(str::to_owned));
        Ok(unique(&as_name(wanted), |name| taken.iter().any(|it| it == name)))
    }
}

/// `words` as a name that a formula can spell.
fn as_name(words: &str) -> String {
    let parts = words.split(|c: char| !c.is_alphabetic() && !c.is_ascii_digit());
    let name = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    match name.starts_with(char::is_alphabetic) {
        true => name,
        false => format!("value_{name}").trim_end_matches('_').to_owned(),
    }
}
