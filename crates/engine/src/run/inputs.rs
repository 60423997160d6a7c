use serde_json::{Map, Value as Json};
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
                Some(known) => format!("Did you mean \"{known}\"?"),
                None if fields.is_empty() => "It takes none.".to_owned(),
                None => format!("It takes: {}.", names().collect::<Vec<_>>().join(", ")),
            };
            let message = "the workflow has no such input";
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
                    let hint = format!("Give a value for \"{}\".", field.title.en);
                    problems
                        .push(Problem::new(code, format!("it {why}"), hint).in_field(&field.name));
                }
            }
        }
        if problems.is_empty() { Ok(Self(values)) } else { Err(Problems(problems)) }
    }
}
