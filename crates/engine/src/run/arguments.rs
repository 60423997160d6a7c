//! Works out the values that a node is given.

use tenon_workflow::{Access, Field, Form, Label, Param, Params, START, Shape, Type};

use super::Runner;
use crate::{Clash, Fault, FieldType, Value, Values};

impl<'w> Runner<'w> {
    /// Also returns a note for each path that was redirected to a numbered file.
    pub(super) fn arguments(
        &self,
        form: &Form,
        params: &'w Params,
    ) -> Result<(Values, Vec<Label>), Fault> {
        let (mut values, mut named) = (Values::with_capacity(form.inputs.len()), Vec::new());
        for field in &form.inputs {
            let param = params.get(&field.name);
            let is_path = field.ty() == Type::Path;
            let given = param.map(|it| self.value_as(it, is_path)).transpose()?.unwrap_or_default();
            let is_input = matches!(param, Some(Param::Ref(it)) if it.step == START);
            // Only paths that were typed are redirected. One that a step found or made is already
            // exact.
            if is_input || is_spelled(&given) {
                named.push(field);
            }
            let value = given.conform(field).map_err(|why| Fault::bad_value(&field.name, why))?;
            values.insert(field.name.clone(), value);
        }
        let mut notes = Vec::new();
        for field in named {
            // A target with "keep both" isn't redirected: the new file gets the next number.
            let is_target = field.shape == Shape::File { access: Access::Write };
            if !(is_target && keeps_both(form, &values)) {
                self.follow_numbered(&mut values[&field.name], &field.shape, &mut notes);
            }
        }
        Ok((values, notes))
    }

    fn follow_numbered(&self, value: &mut Value, shape: &Shape, notes: &mut Vec<Label>) {
        match (&*value, shape) {
            (Value::Path(path), Shape::File { .. }) => {
                if let Some((instead, note)) = self.files.saved_instead_of(path) {
                    *value = Value::Path(instead);
                    notes.push(note);
                }
            }
            (Value::List(items), Shape::List { item }) if matches!(**item, Shape::File { .. }) => {
                let mut items = items.to_vec();
                items.iter_mut().for_each(|it| self.follow_numbered(it, item, notes));
                *value = Value::List(items.into());
            }
            _ => {}
        }
    }
}

fn is_spelled(value: &Value) -> bool {
    match value.plain() {
        Value::List(items) => items.iter().all(is_spelled),
        value => matches!(value, Value::Text(_)),
    }
}

fn keeps_both(form: &Form, values: &Values) -> bool {
    let is_set =
        |field: &Field| Clash::from_value(values[&field.name].clone()) == Some(Clash::KeepBoth);
    form.inputs.iter().any(|field| is_set(field) && field.shape == Clash::shape())
}
