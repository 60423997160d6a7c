#![allow(clippy::unwrap_used)]

mod limits;
mod lossless;
mod reading;

use std::sync::LazyLock;

use serde_json::{Value as Json, json};
use tenon_workflow::{Catalog, Form, Plan, enrich};

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| tenon_nodes::registry().forms().to_vec());

fn plan(text: &str) -> Plan {
    let plan = tenon_notation::read(text, &*FORMS).unwrap_or_else(|error| panic!("{error}"));
    enrich(&plan, &*FORMS).unwrap_or_else(|problems| panic!("{problems}"));
    plan
}

/// The step with this id, as a plan file has it.
fn step(text: &str, id: &str) -> Json {
    json!(plan(text).all_steps().into_iter().find(|step| step.id == id).unwrap())
}

fn refusal(text: &str) -> String {
    tenon_notation::read(text, &*FORMS).unwrap_err().to_string()
}
