use serde_json::{Map, Value as Json};
use tenon_messages::msg;
use tenon_workflow::{Code, Field, Problem, Problems, closest};

use crate::{Value, Values};

/// The values of a workflow's inputs, checked before anything runs.
#[derive(Debug, Clone, Default)]
pub struct Inputs(pub(crate) Values);

impl Inputs {
    pub fn check(fields: &[Field], given: &Map<String, Json>) -> Result<Self, Problems> {
        let names = || fields.iter().map(|field| field.name.as_str());
        let mut problems = Vec::new();
        for name in given.keys().filter(|name| names().all(|known| known != *name)) {
            let hint = match closest(name, names()) {
                Some(known) => msg!("hint.did_you_mean", known),
                None if fields.is_empty() => msg!("run.takes_none"),
                None => msg!("run.takes_inputs", names = names().collect::<Vec<_>>().join(", ")),
            };
            let message = msg!("run.unknown_input");
            problems.push(Problem::new(Code::UnknownInput, message, hint).in_field(name));
        }
        let mut values = Values::new();
        for field in fields {
            // A box left empty in a form is no value.
            let json = given.get(&field.name).filter(|json| json.as_str() != Some(""));
            match json.map(Value::from_json).unwrap_or_default().conform(field) {
                Ok(value) => drop(values.insert(field.name.clone(), value)),
                Err(why) => {
                    let code = if json.is_some() { Code::BadValue } else { Code::MissingInput };
                    let hint = msg!("run.give_value", title = field.title);
                    problems.push(
                        Problem::new(code, msg!("value.misfit", why), hint).in_field(&field.name),
                    );
                }
            }
        }
        if problems.is_empty() { Ok(Self(values)) } else { Err(Problems(problems)) }
    }
}
