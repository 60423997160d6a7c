//! Steps that n8n can't do become a separate workflow, which the worker runs with `tenon run`.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use tenon_messages::msg;
use tenon_workflow::{
    Canvas, Effect, Outside, Param, Params, Reference, START, Step, StepKind, Workflow,
};

use super::{Builder, binding, script, unused_id};
use crate::reads::visible_ids;

impl<'w> Builder<'w> {
    pub(super) fn call(&mut self, steps: &'w [Step]) {
        let id = &steps[0].id;
        let (part, given) = self.part(steps);
        let canvas = Canvas { workflow: part, history: None }.write(self.catalog);
        let canvas: Json = serde_json::from_str(&canvas).expect("a canvas is JSON");
        let (folder, inputs) = (self.folder(), &self.scope[START]);
        let call = format!("prepareCall({folder}, canvas, {inputs}, {given})");
        self.code(
            &format!("{id}: prepare"),
            &format!("const canvas = {canvas};\nreturn [{call}];"),
        );
        self.write_file(&format!("{id}: write call"));
        let command = json!({ "command": "={{ $json.command }}" });
        self.graph.add(&format!("{id}: tenon"), "executeCommand", 1.0, command);
        let done = format!("{id}: done");
        self.give(&done, "{ outputs: outputsOfCall($input.first().json.stdout) }");
        for id in steps.iter().flat_map(visible_ids) {
            self.scope.insert(id, format!("{}.json.outputs[{}]", script::newest(&done), json!(id)));
        }
        Step::all_in(steps).into_iter().for_each(|step| self.note_needs(step));
    }

    /// `steps` as a workflow, and the JavaScript for the values that they read from earlier steps.
    ///
    /// Those values enter through a `json.parse` step and not as inputs. The grant therefore still
    /// treats them as data, which can't name a program or another folder.
    fn part(&self, steps: &[Step]) -> (Workflow, String) {
        let imports = self.splitter.reads.imports(steps);
        let imports: Vec<_> = imports.into_iter().filter(|it| it.step != START).collect();
        let parser = unused_id(self.workflow, "given");
        let mut bindings: IndexMap<&str, Params> = IndexMap::new();
        for (place, Reference { step, output }) in imports.iter().enumerate() {
            let value = Param::Expression(format!("{parser}.data[{place}]"));
            bindings.entry(step).or_default().insert(output.clone(), value);
        }
        let params = [("text".to_owned(), Param::Constant("[]".into()))].into();
        let parse = Step::new(parser, None, StepKind::Node { node: "json.parse".into(), params });
        let lead = (!imports.is_empty()).then_some(parse).into_iter();
        let lead = lead.chain(bindings.into_iter().map(|(id, results)| binding(id, results)));
        let exports = self.splitter.reads.exports(steps).into_iter();
        let part = Workflow {
            name: self.workflow.name.clone(),
            trigger: None,
            inputs: self.workflow.inputs.clone(),
            steps: lead.chain(steps.iter().cloned()).collect(),
            outputs: exports.map(|it| (it.to_string(), Param::Ref(it.clone()))).collect(),
        };
        let given: Vec<_> =
            imports.into_iter().map(|it| self.value(&Param::Ref(it.clone()))).collect();
        (part, format!("[{}]", given.join(", ")))
    }

    fn note_needs(&mut self, step: &Step) {
        let id = Some(step.id.as_str());
        self.notes.add("calls_tenon", id, msg!("export.calls_tenon"));
        let StepKind::Node { node, params } = &step.kind else { return };
        let form = self.catalog.form(node).expect("the workflow is valid");
        if form.effects.contains(&Effect::AsksModel) {
            self.notes.add("needs_model", id, msg!("export.needs_model.n8n"));
        }
        for field in &form.inputs {
            let (code, thing) = match field.reaches {
                Some(Outside::Secret | Outside::SecretUrl) => {
                    ("needs_secret", msg!("export.this_secret"))
                }
                Some(Outside::Program) => ("needs_program", msg!("export.this_program")),
                Some(Outside::McpServer) => ("needs_mcp_server", msg!("export.this_server")),
                Some(Outside::Workflow) => ("needs_workflow", msg!("export.this_workflow")),
                _ => continue,
            };
            let name = match params.get(&field.name) {
                Some(Param::Constant(name)) => name.to_string(),
                Some(Param::Ref(reference)) => reference.to_string(),
                Some(Param::Template(source) | Param::Expression(source)) => source.clone(),
                None => continue,
            };
            self.notes.add(code, id, msg!("export.worker_needs", thing, name));
        }
    }
}
