//! Runs one node outside any workflow, so that Tenon reads a file exactly as a workflow would.

use serde_json::{Map, Value as Json};
use tenon_workflow::Workflow;
use tokio_util::sync::CancellationToken;

use super::{StepPlace, catch_panic};
use crate::effects::EffectGate;
use crate::{Context, Effects, Fault, Registry, Values, fault};

/// The node's outputs. Inputs that aren't `given` take their defaults, and notes are dropped. This
/// blocks.
pub fn run_node(
    registry: &Registry,
    node: &str,
    mut given: Values,
    effects: impl Into<Effects>,
    cancel: &CancellationToken,
) -> Result<Values, Fault> {
    let unknown = || fault!("run.unknown_node", node);
    let (form, body) = registry.get(node).ok_or_else(unknown)?;
    let mut values = Values::new();
    for field in &form.inputs {
        let value = given.swap_remove(&field.name).unwrap_or_default().conform(field);
        values.insert(field.name.clone(), value.map_err(|why| Fault::bad_value(&field.name, why))?);
    }
    debug_assert!(given.is_empty(), "{node} has no input {:?}", given.keys());

    let Effects { files, outside, .. } = effects.into();
    let files = files.with_gate(EffectGate { cancel: cancel.clone(), ..EffectGate::default() });
    let context = Context {
        files: &files,
        outside: &outside,
        call: &|_: &Workflow, _: &Map<String, Json>| Err(unknown()),
        note: &|_, _| {},
        place: &StepPlace::default,
    };
    catch_panic(|| body(values, &context))
}
