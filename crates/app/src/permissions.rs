//! A grant in plain words.

use serde::Serialize;
use tenon_engine::{Area, CommandLine, Grant, MailAction, MailboxUse, SecretUse, ToolUse};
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
    let mut add = |kind, lasting, en: String, zh: String| {
        all.push(Permission { kind, text: Label::new(en, zh), lasting });
    };
    for Label { en, zh } in grant.read.iter().map(place) {
        add(Read, false, format!("Read files in {en}"), format!("读取 {zh}里的文件"));
    }
    for Label { en, zh } in grant.write.iter().map(place) {
        let en = format!("Read, create, change, move and delete files in {en}");
        add(Write, false, en, format!("读取、新建、修改、移动和删除 {zh}里的文件"));
    }
    let lasting = grant.changes_websites;
    let (en, zh) = if lasting {
        ("Fetch from and send data to", "访问并提交数据到")
    } else {
        ("Fetch from", "访问")
    };
    for host in &grant.hosts {
        add(Web, lasting, format!("{en} {host}"), format!("{zh} {host}"));
    }
    if grant.any_host {
        let en = format!("{en} any website whose address is in its data");
        add(Web, lasting, en, format!("{zh}数据中出现的任何网站"));
    }
    for server in &grant.mail_servers {
        add(
            Message,
            true,
            format!("Send mail through {server}"),
            format!("通过 {server} 发送邮件"),
        );
    }
    for MailboxUse { account, action } in &grant.mailboxes {
        let (en, zh) = match action {
            MailAction::Read => {
                (format!("Read the mail of {account}"), format!("读取 {account} 的邮件"))
            }
            MailAction::Change => (
                format!("Mark and move the mail of {account}"),
                format!("标记和移动 {account} 的邮件"),
            ),
            MailAction::Draft => {
                (format!("Add drafts to {account}"), format!("往 {account} 的草稿箱添加草稿"))
            }
            MailAction::Send => {
                (format!("Send mail from {account}"), format!("用 {account} 发送邮件"))
            }
        };
        add(Message, *action != MailAction::Read, en, zh);
    }
    for name in &grant.webhooks {
        let en = format!("Post messages to the address in your secret \"{name}\"");
        add(Message, true, en, format!("向密钥“{name}”里的地址发送消息"));
    }
    for SecretUse { name, host } in &grant.secrets {
        let (en, zh) =
            host.as_deref().map_or(("any of those websites", "其中任何网站"), |it| (it, it));
        add(
            Secret,
            false,
            format!("Send your secret \"{name}\" to {en}"),
            format!("把密钥“{name}”发给 {zh}"),
        );
    }
    for line in grant.commands.iter().map(command_line) {
        let en = format!("Run a program, which can do anything that you can: {line}");
        add(Command, true, en, format!("运行程序，它能做你能做的任何事：{line}"));
    }
    for ToolUse { server, tool, arguments } in &grant.tools {
        let call = format!("{}({})", tool.escape_debug(), arguments.join(", "));
        let en = format!("Call a tool of your MCP server {server:?}: {call}");
        add(Command, true, en, format!("调用你的 MCP 服务器 {server:?} 的工具：{call}"));
    }
    match model_host {
        _ if !grant.model => {}
        Some(host) => {
            add(
                Model,
                false,
                format!("Send text to the model at {host}"),
                format!("把文本发给 {host} 的模型"),
            );
        }
        None => add(Model, false, "Ask the model on this computer".into(), "使用本机的模型".into()),
    }
    all
}

fn place(area: &Area) -> Label {
    let folder = area.folder.display();
    match area.with_subfolders {
        true => {
            Label::new(format!("{folder} and its subfolders"), format!("{folder} 及其子文件夹"))
        }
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
