//! A native step as n8n's nodes: one that does the work, with Code nodes for its values.

use serde_json::{Value as Json, json};
use tenon_messages::msg;
use tenon_workflow::{Field, Param, Params};

use super::native::{Native, conversion, turn};
use super::{Builder, script};
use crate::settings::Settings;

impl Builder<'_> {
    pub(super) fn node(&mut self, id: &str, node: &str, params: &Params) {
        let form = self.catalog.form(node).expect("the workflow is valid");
        let settings = Settings { form, params };
        let (prepare, name) = (format!("{id}: prepare"), format!("{id}: {node}"));
        let (folder, arguments) = (self.folder(), self.arguments(&settings));
        let source = || settings.get(&form.inputs[0].name);
        match Native::of(node, params, self.splitter).expect("the step is native") {
            Native::Pure(function) => self.give(&name, &format!("{function}({arguments})")),
            Native::Read(function) => {
                self.read_file(id, &source());
                self.give(&name, &format!("{function}(await textOfFile(this.helpers))"));
                self.note_plain_files(id);
            }
            Native::ReadCsv => {
                self.read_file(id, &source());
                let options =
                    json!({ "headerRow": false, "includeEmptyCells": true, "enableBOM": true });
                let csv = json!({ "operation": "csv", "options": options });
                let node = self.graph.add(&format!("{id}: parse"), "extractFromFile", 1.1, csv);
                node["alwaysOutputData"] = true.into();
                self.give(&name, "tableOfCsv($input.all().map(({ json }) => json.row ?? []))");
                self.note_plain_files(id);
            }
            Native::Write(function) => {
                let path = settings.get("path");
                let item = format!("fileItem({folder}, {path}, {function}({arguments}))");
                self.code(&prepare, &format!("return [{item}];"));
                self.write_file(&name);
            }
            Native::Request { method, retries, goes_on } => {
                self.give(&prepare, &format!("prepareRequest({arguments})"));
                self.request(id, &method, params.contains_key("body"), retries, goes_on);
                self.give(&name, "await answerOf($input.first().json, this.helpers)");
            }
            Native::Wait => {
                self.give(&prepare, &arguments);
                let wait = json!({ "amount": "={{ $json.seconds }}", "unit": "seconds" });
                self.graph.add(&name, "wait", 1.1, wait);
            }
            Native::ReadImage => self.read_file(id, &source()),
            Native::EditImage(edit) => {
                self.take_image(&prepare, params, "{}");
                // Without loss, until it is saved.
                self.edit_image(id, &name, edit, json!({ "format": "png" }));
            }
            Native::SaveImage(format) => {
                self.take_image(
                    &prepare,
                    params,
                    &format!("placeOf({folder}, {})", settings.get("path")),
                );
                let options = json!({ "format": format, "quality": 90 });
                self.edit_image(id, &format!("{id}: encode"), turn(0), options);
                self.write_file(&name);
            }
        }
    }

    fn arguments(&self, settings: &Settings) -> String {
        let argument = |field: &Field| match settings.params.get(&field.name) {
            None | Some(Param::Constant(_)) => settings.get(&field.name).to_string(),
            Some(param) => {
                let default = field.default.iter().map(|default| format!(" ?? {default}"));
                let value = self.value(param) + &default.collect::<String>();
                format!("{}({value})", conversion(field).unwrap_or_default())
            }
        };
        let arguments = settings.form.inputs.iter().map(|field| (&field.name, argument(field)));
        script::object(arguments.filter(|(_, value)| value != "null"))
    }

    fn read_file(&mut self, id: &str, path: &Json) {
        let pattern = format!("{{ pattern: onlyFile({}, {path}) }}", self.folder());
        self.give(&format!("{id}: prepare"), &pattern);
        let read =
            json!({ "operation": "read", "fileSelector": "={{ $json.pattern }}", "options": {} });
        self.graph.add(&format!("{id}: read"), "readWriteFile", 1.1, read);
    }

    pub(super) fn write_file(&mut self, name: &str) {
        let write = json!({ "operation": "write", "fileName": "={{ $json.file }}", "options": {} });
        self.graph.add(name, "readWriteFile", 1.1, write);
    }

    /// A picture is the binary part of its step's item.
    fn take_image(&mut self, name: &str, params: &Params, record: &str) {
        let Some(Param::Ref(image)) = params.get("image") else {
            unreachable!("a native step gets its picture by reference");
        };
        let item = self.scope[&*image.step].trim_end_matches(".json");
        self.code(name, &format!("return [{{ json: {record}, binary: {item}.binary }}];"));
    }

    fn edit_image(&mut self, id: &str, name: &str, mut edit: Json, options: Json) {
        edit["options"] = options;
        self.graph.add(name, "editImage", 1.0, edit);
        self.notes.add("needs_graphicsmagick", Some(id), msg!("export.needs_graphicsmagick"));
    }

    fn request(&mut self, id: &str, method: &str, has_body: bool, retries: u64, goes_on: bool) {
        let response =
            json!({ "fullResponse": true, "neverError": goes_on, "responseFormat": "file" });
        let mut parameters = json!({
            "method": method.to_uppercase(),
            "url": "={{ $json.url }}",
            "sendHeaders": true,
            "specifyHeaders": "json",
            "jsonHeaders": "={{ JSON.stringify($json.headers) }}",
            "options": { "response": { "response": response } },
        });
        if has_body {
            parameters["sendBody"] = true.into();
            parameters["contentType"] = "raw".into();
            parameters["rawContentType"] = "={{ $json.headers['content-type'] }}".into();
            parameters["body"] = "={{ $json.body }}".into();
        }
        let node = self.graph.add(&format!("{id}: request"), "httpRequest", 4.2, parameters);
        if retries > 0 {
            node["retryOnFail"] = true.into();
            node["maxTries"] = (retries + 1).into();
        }
        self.notes.add("request", Some(id), msg!("export.request.n8n"));
    }

    fn note_plain_files(&mut self, id: &str) {
        self.notes.add("plain_files", Some(id), msg!("export.plain_files"));
    }
}
