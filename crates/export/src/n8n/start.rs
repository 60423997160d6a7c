//! The triggers, the folder and the inputs.

use serde_json::{Value as Json, json};
use tenon_messages::msg;
use tenon_workflow::{Field, START, Schedule, Shape, Trigger};

use super::opaque::is_held;
use super::{Builder, script};

const FOLDER_NODE: &str = "start: folder";
/// The one folder that n8n's own image lets file nodes touch.
const USUAL_FOLDER: &str = "/home/node/.n8n-files";

impl<'w> Builder<'w> {
    /// Gives the time zone that the workflow must have, if any.
    pub(super) fn start(&mut self) -> Option<&'w str> {
        let workflow = self.workflow;
        self.graph.row = 1;
        workflow.trigger.iter().for_each(|trigger| self.trigger(trigger));
        let triggered = std::mem::take(&mut self.graph.tails);
        (self.graph.column, self.graph.row) = (0, 0);
        self.graph.add("start: by hand", "manualTrigger", 1.0, json!({}));
        self.graph.tails.extend(triggered);

        let folder =
            json!({ "id": "folder", "name": "folder", "value": USUAL_FOLDER, "type": "string" });
        let assignments = json!({ "assignments": [folder] });
        let set = json!({ "assignments": assignments, "includeOtherFields": true, "options": {} });
        self.graph.add(FOLDER_NODE, "set", 3.4, set);
        self.notes.add("set_folder", None, msg!("export.set_folder", folder_node = FOLDER_NODE));
        self.inputs(&workflow.inputs);
        match &workflow.trigger {
            Some(Trigger::Schedule(Schedule { time_zone, .. })) => time_zone.as_deref(),
            _ => None,
        }
    }

    /// The JavaScript for the folder that the workflow runs in.
    pub(super) fn folder(&self) -> String {
        script::newest(FOLDER_NODE) + ".json.folder"
    }

    fn trigger(&mut self, trigger: &Trigger) {
        match trigger {
            Trigger::Schedule(Schedule { cron, .. }) if is_plain_cron(cron) => {
                let rule =
                    json!({ "interval": [{ "field": "cronExpression", "expression": cron }] });
                self.graph.add("start: schedule", "scheduleTrigger", 1.2, json!({ "rule": rule }));
                self.notes.add("schedule", None, msg!("export.schedule"));
            }
            Trigger::Webhook {} => {
                let parameters = json!({
                    "httpMethod": "POST",
                    "path": "",
                    "authentication": "headerAuth",
                    "responseMode": "lastNode",
                    "options": {},
                });
                // Without an id, n8n puts the workflow's and the node's names before the path.
                self.graph.add("start: webhook", "webhook", 2.0, parameters)["webhookId"] =
                    "tenon".into();
                self.notes.add("webhook", None, msg!("export.webhook"));
            }
            Trigger::Schedule(_) | Trigger::Folder(_) | Trigger::Mail(_) => {
                let words = trigger.words(self.catalog);
                self.notes.add("no_trigger", None, msg!("export.no_trigger.n8n", words));
            }
        }
    }

    fn inputs(&mut self, inputs: &[Field]) {
        let values: Json = inputs.iter().map(|it| (it.name.as_str(), json!(it.default))).collect();
        let rules: Vec<_> = inputs.iter().map(rule).collect();
        let is_called = matches!(self.workflow.trigger, Some(Trigger::Webhook {}));
        let sent = if is_called { "$input.first().json.body ?? {}" } else { "{}" };
        let checked = match inputs {
            [] => "values".to_owned(),
            _ => format!("checkInputs({}, values, {sent})", json!(rules)),
        };
        self.code(
            "start: inputs",
            &format!("const values = {values:#};\nreturn [{{ json: {checked} }}];"),
        );
        self.finish(START);
        let open = inputs.iter().filter(|input| input.is_required());
        let open: Vec<_> = open.map(|input| input.name.as_str()).collect();
        if !open.is_empty() {
            let open = open.join(", ");
            self.notes.add("set_inputs", None, msg!("export.set_inputs", open));
        }
    }
}

fn rule(input: &Field) -> Json {
    let options = match &input.shape {
        Shape::Choice { options } => Some(options.iter().map(|it| &it.value).collect::<Vec<_>>()),
        _ => None,
    };
    json!({
        "name": input.name,
        "kind": json!(input.shape)["kind"],
        "optional": input.optional,
        "minimum": input.minimum,
        "maximum": input.maximum,
        "options": options,
        "isPath": is_held(&input.shape),
    })
}

/// Without `L`, `W`, `#`, `?` and the like, which n8n doesn't read.
fn is_plain_cron(cron: &str) -> bool {
    let is_plain = |part: &str| {
        part.bytes().all(|byte| byte.is_ascii_digit())
            || (part.len() == 3 && part.bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    cron.split([' ', '*', ',', '-', '/']).all(is_plain)
}
