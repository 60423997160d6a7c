//! A grant in plain words.

use serde::Serialize;
use tenon_engine::{CommandLine, Grant, GrantedFolder, MailAction, MailboxUse, SecretUse, ToolUse};
use tenon_messages::msg;
use tenon_workflow::Label;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Permission {
    pub kind: PermissionKind,
    pub text: Label,
    /// Undo can't take it back.
    pub lasting: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PermissionKind {
    Read,
    Write,
    Web,
    Message,
    Secret,
    Command,
    Model,
}

/// `model_host` is where the model is, unless it is the embedded one.
pub(crate) fn permissions(grant: &Grant, model_host: Option<&str>) -> Vec<Permission> {
    use PermissionKind::{Command, Message, Model, Read, Secret, Web, Write};
    let mut all = Vec::new();
    let mut add = |kind, lasting, text: Label| all.push(Permission { kind, text, lasting });
    for place in grant.read.iter().map(place) {
        add(Read, false, msg!("permission.read_files", place));
    }
    for place in grant.write.iter().map(place) {
        add(Write, false, msg!("permission.change_files", place));
    }
    let lasting = grant.changes_websites;
    let reach = if lasting { msg!("permission.fetch_send_data") } else { msg!("permission.fetch") };
    for host in &grant.hosts {
        add(Web, lasting, msg!("permission.website", reach, host));
    }
    if grant.any_host {
        add(Web, lasting, msg!("permission.any_website", reach));
    }
    for server in &grant.mail_servers {
        add(Message, true, msg!("permission.send_mail_through", server));
    }
    for MailboxUse { account, action } in &grant.mailboxes {
        let text = match action {
            MailAction::Read => msg!("permission.read_mail", account),
            MailAction::Change => msg!("permission.mark_move_mail", account),
            MailAction::Draft => msg!("permission.add_drafts", account),
            MailAction::Send => msg!("permission.send_mail", account),
        };
        add(Message, *action != MailAction::Read, text);
    }
    for name in &grant.webhooks {
        add(Message, true, msg!("permission.post_messages", name));
    }
    for SecretUse { name, host } in &grant.secrets {
        let host =
            host.as_deref().map_or_else(|| msg!("permission.any_those_websites"), Label::verbatim);
        add(Secret, false, msg!("permission.send_secret", name, host));
    }
    for line in grant.commands.iter().map(command_line) {
        add(Command, true, msg!("permission.run_program", line));
    }
    for ToolUse { server, tool, arguments } in &grant.tools {
        let call = format!("{}({})", tool.escape_debug(), arguments.join(", "));
        add(Command, true, msg!("permission.call_tool", server = format!("{server:?}"), call));
    }
    match model_host {
        _ if !grant.model => {}
        Some(host) => {
            add(Model, false, msg!("permission.send_text_model", host));
        }
        None => add(Model, false, msg!("permission.ask_model_computer")),
    }
    all
}

fn place(area: &GrantedFolder) -> Label {
    let folder = area.folder.display();
    match area.with_subfolders {
        true => msg!("permission.subfolders", folder),
        false => Label::new(folder.to_string(), format!("{folder} ")),
    }
}

/// An argument that isn't one plain word is quoted, so that none can hide where it ends.
pub fn command_line(command: &CommandLine) -> String {
    let word = |text: &String| {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,+@%".contains(c);
        if !text.is_empty() && text.chars().all(is_plain) {
            text.clone()
        } else {
            format!("{text:?}")
        }
    };
    [&command.program].into_iter().chain(&command.arguments).map(word).collect::<Vec<_>>().join(" ")
}
