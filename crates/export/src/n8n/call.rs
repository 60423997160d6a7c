//! Steps that n8n can't do become a workflow of their own, which `tenon run` runs on the worker.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};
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

    /// `steps` as a workflow, and the JavaScript for what they read from earlier steps.
    ///
    /// Those values enter through a `json.parse` step and not as inputs. So the grant takes them
    /// for data, as it did in the whole workflow, and they can't name a program or another folder.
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
        self.notes.add(
            "calls_tenon",
            id,
            "These steps call `tenon run --yes`. Each worker needs `tenon` on its PATH, a POSIX \
             shell, and n8n's Execute Command node, which NODES_EXCLUDE='[]' turns on. Each call is \
             granted what its steps ask for, and can be undone there by itself.",
            "这些步骤会调用 `tenon run --yes`。每个 worker 都需要：PATH 中有 `tenon`、POSIX shell，\
             以及 n8n 的 Execute Command 节点（用 NODES_EXCLUDE='[]' 开启）。每次调用只获得其步骤\
             所需的授权，并可在那里单独撤销。",
        );
        let StepKind::Node { node, params } = &step.kind else { return };
        let form = self.catalog.form(node).expect("the workflow is valid");
        if form.effects.contains(&Effect::AsksModel) {
            self.notes.add(
                "needs_model",
                id,
                "The worker needs a model: set TENON_MODEL, and for an endpoint TENON_BASE_URL and \
                 TENON_API_KEY.",
                "worker 需要模型：请设置 TENON_MODEL；若用在线服务，还要设置 TENON_BASE_URL 和 TENON_API_KEY。",
            );
        }
        for field in &form.inputs {
            let (code, en, zh) = match field.reaches {
                Some(Outside::Secret | Outside::SecretUrl) => (
                    "needs_secret",
                    "this secret, from `tenon secrets set` or a TENON_SECRET_ variable",
                    "这个密钥（用 `tenon secrets set` 或 TENON_SECRET_ 变量提供）",
                ),
                Some(Outside::Program) => ("needs_program", "this program", "这个程序"),
                Some(Outside::McpServer) => (
                    "needs_mcp_server",
                    "this server in the mcp.json of its TENON_HOME",
                    "其 TENON_HOME 的 mcp.json 中有这个服务器",
                ),
                Some(Outside::Workflow) => (
                    "needs_workflow",
                    "this workflow in its TENON_HOME",
                    "其 TENON_HOME 中有这个工作流",
                ),
                _ => continue,
            };
            let name = match params.get(&field.name) {
                Some(Param::Constant(name)) => name.to_string(),
                Some(Param::Ref(reference)) => reference.to_string(),
                Some(Param::Template(source) | Param::Expression(source)) => source.clone(),
                None => continue,
            };
            let en = format!("The worker needs {en}: {name}.");
            self.notes.add(code, id, en, format!("worker 需要{zh}：{name}。"));
        }
    }
}
