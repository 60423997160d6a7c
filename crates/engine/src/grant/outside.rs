//! Works out the hosts, secrets, programs, tools, models and workflows that a step uses.
//!
//! Only a web address may come from the data. A program, a tool, a mail server, a secret or a
//! workflow is granted only if the workflow or its inputs name it.

use tenon_workflow::{Effect, Field, Form, Outside, Param, Params};

use super::derive::GrantDeriver;
use super::static_values::{StaticValue, texts};
use super::{CommandLine, SecretUse, ToolUse, host_of};
use crate::Value;
use crate::effects::{self, web_address};

impl GrantDeriver<'_> {
    pub fn outside_of(&mut self, form: &Form, params: &Params) {
        let param = |outside| {
            let field = form.inputs.iter().find(|field| field.reaches == Some(outside))?;
            params.get(&field.name)
        };
        let named = |outside| -> Vec<String> {
            let fields = form.inputs.iter().filter(|field| field.reaches == Some(outside));
            let texts = fields.filter_map(|field| self.texts(params.get(&field.name)?)).flatten();
            texts.map(|text| text.trim().to_owned()).collect()
        };
        let (mail_servers, webhooks) = (named(Outside::MailServer), named(Outside::SecretUrl));
        let (secrets, programs) = (named(Outside::Secret), named(Outside::Program));
        let (other_hosts, workflows) = (named(Outside::Hosts), named(Outside::Workflow));
        let (servers, tools) = (named(Outside::McpServer), named(Outside::McpTool));
        let hosts = param(Outside::Url).map(|url| self.hosts(url)).unwrap_or_default();
        let is_get = match param(Outside::Method).map(|method| self.texts(method)) {
            Some(None) => false,
            Some(Some(methods)) if !methods.is_empty() => methods.iter().all(|it| it == "get"),
            _ => param(Outside::Body).is_none() && !form.effects.contains(&Effect::SendsMessages),
        };

        let grant = &mut self.grant;
        for name in secrets {
            let to = hosts.iter().cloned().chain(mail_servers.iter().cloned().map(Some));
            grant.secrets.extend(to.map(|host| SecretUse { name: name.clone(), host }));
        }
        grant.changes_websites |= !is_get && !hosts.is_empty();
        grant.any_host |= hosts.contains(&None);
        grant.hosts.extend(hosts.into_iter().flatten());
        grant
            .hosts
            .extend(other_hosts.iter().filter_map(|it| web_address(it)).map(|it| host_of(&it)));
        grant.mail_servers.extend(mail_servers);
        grant.webhooks.extend(webhooks);
        grant.model |= form.effects.contains(&Effect::AsksModel);
        let arguments = param(Outside::Arguments).map(|it| self.shown(it)).unwrap_or_default();
        let line = |program| CommandLine { program, arguments: arguments.clone() };
        self.grant.commands.extend(programs.into_iter().map(line));
        for server in servers {
            let used =
                |tool| ToolUse { server: server.clone(), tool, arguments: arguments.clone() };
            self.grant.tools.extend(tools.iter().cloned().map(used));
        }
        for id in workflows {
            self.call(&id, param(Outside::WorkflowInputs));
            self.grant.workflows.insert(id);
        }
    }

    /// `None` stands for a host that the data names.
    fn hosts(&self, url: &Param) -> Vec<Option<String>> {
        let host = |address: &str| web_address(address).map(|url| host_of(&url));
        if let Some(addresses) = self.texts(url) {
            return addresses.iter().filter_map(|address| host(address)).map(Some).collect();
        }
        // A prefix determines the host only if more text after it can't change the host.
        let fixed =
            |text: &String| host(text).filter(|it| Some(it) == host(&format!("{text}1")).as_ref());
        let hosts: Vec<_> = self.scope.beginnings(url).iter().map(fixed).collect();
        if hosts.is_empty() { vec![None] } else { hosts }
    }

    /// Arguments that an input decides are part of the grant, since they can make a program do
    /// anything. Those that the data decides show as their formula.
    fn shown(&self, arguments: &Param) -> Vec<String> {
        match (self.scope.known(arguments).candidates.as_deref(), arguments) {
            (Some([Value::Record(entries)]), _) => {
                entries.iter().map(|(name, value)| effects::named(name, &value.to_json())).collect()
            }
            (Some([only]), _) => texts(only),
            (_, Param::Ref(reference)) => vec![format!("{{{{ {reference} }}}}")],
            (_, Param::Expression(source)) => vec![format!("{{{{ {source} }}}}")],
            (_, Param::Template(source)) => vec![source.clone()],
            (_, Param::Constant(json)) => vec![json.to_string()],
        }
    }

    fn call(&mut self, id: &str, inputs: Option<&Param>) {
        let Some(workflow) = self.called.get(id) else { return };
        let nothing =
            || StaticValue { candidates: Some(vec![Value::Null]), ..StaticValue::default() };
        let given = inputs.map_or_else(nothing, |param| self.scope.known(param));
        self.workflow(workflow, |field: &Field| {
            let value = |inputs: &Value| {
                let value = match inputs {
                    Value::Record(inputs) => inputs.get(&field.name).cloned(),
                    _ => None,
                };
                value.unwrap_or_default().conform(field).ok()
            };
            let candidates =
                given.candidates.as_ref().and_then(|it| it.iter().map(value).collect());
            StaticValue { candidates, areas: given.areas.clone() }
        });
    }
}
