//! Runs nodes for the app's own ends, so that it reads a file exactly as a workflow will.

use std::path::Path;

use serde_json::Value as Json;
use tenon_engine::{Effects, Files, Inputs, Registry};
use tenon_workflow::{Catalog, Param, Params, Reference, Step, StepKind, Workflow};
use tokio_util::sync::CancellationToken;

use crate::AppError;

/// Each node works on the first output of the one before. Gives that of the last. This blocks.
pub(crate) fn chain(
    registry: &Registry,
    folder: &Path,
    nodes: &[(&str, Json)],
) -> Result<Json, AppError> {
    chain_on(registry, Files::new(folder), nodes)
}

pub(crate) fn chain_on(
    registry: &Registry,
    effects: impl Into<Effects>,
    nodes: &[(&str, Json)],
) -> Result<Json, AppError> {
    let (mut steps, mut last) = (Vec::new(), None);
    for (place, (node, arguments)) in nodes.iter().enumerate() {
        let form = registry.form(node).expect("the app names only nodes that it comes with");
        let constant =
            |(name, value): (&String, &Json)| (name.clone(), Param::Constant(value.clone()));
        let mut params: Params =
            arguments.as_object().into_iter().flatten().map(constant).collect();
        params.extend(form.subject().map(|subject| subject.name.clone()).zip(last));
        let id = format!("step{place}");
        last = form.outputs.first().map(|output| Param::Ref(Reference::new(&id, &output.name)));
        steps.push(Step::new(id, None, StepKind::Node { node: form.id.clone(), params }));
    }
    let outputs = last.map(|last| ("result".to_owned(), last)).into_iter().collect();
    let workflow = Workflow { steps, outputs, ..Workflow::default() };
    let never = CancellationToken::new();
    let report = tenon_engine::run(&workflow, registry, Inputs::default(), effects, &never, &drop);
    match report.failure {
        Some(failure) => Err(failure.fault.into()),
        None => Ok(report.outputs.into_values().next().unwrap_or_default()),
    }
}
