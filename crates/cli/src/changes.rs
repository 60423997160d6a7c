//! What a run did, would do, or had undone, as lines.

use indicatif::DecimalBytes;
use tenon_app::command_line;
use tenon_engine::{
    Change, ChangeKind, CommandLine, Left, LeftBecause, MailChange, Note, Undone, Withheld,
};
use tenon_workflow::Language;

use crate::terminal::pick;

const LISTED: usize = 50;

pub fn changes(changes: &[Change], is_preview: bool, language: Language) -> Vec<String> {
    let line = |Change { kind, path, from, before, after }: &Change| {
        let (did, would) = match kind {
            ChangeKind::Created => (("Created", "已创建"), ("Would create", "将创建")),
            ChangeKind::Replaced => (("Replaced", "已覆盖"), ("Would replace", "将覆盖")),
            ChangeKind::Moved => (("Moved", "已移动"), ("Would move", "将移动")),
            ChangeKind::Deleted => (
                ("Moved to the trash", "已移到回收站"),
                ("Would move to the trash", "将移到回收站"),
            ),
        };
        let (en, zh) = if is_preview { would } else { did };
        let verb = pick(language, en, zh);
        let sizes: Vec<_> =
            before.iter().chain(after).map(|it| DecimalBytes(*it).to_string()).collect();
        match from {
            Some(from) => format!("{verb} {from} → {path}"),
            None if sizes.is_empty() => format!("{verb} {path}"),
            None => format!("{verb} {path} ({})", sizes.join(" → ")),
        }
    };
    match (changes.len(), is_preview) {
        (0, false) => vec![pick(language, "No file was changed.", "没有改动任何文件。").into()],
        (0, true) => vec![pick(language, "No file would change.", "不会改动任何文件。").into()],
        _ => shortened(changes.iter().map(line), language),
    }
}

pub fn notes(notes: &[Note], language: Language) -> Vec<String> {
    let line = |Note { message, item, more, .. }: &Note| {
        let mut line = pick(language, "Note: ", "说明：").to_owned();
        if let Some(item) = item {
            line += &pick(language, format!("{item}: "), format!("{item}："));
        }
        line += message.get(language);
        if *more > 0 {
            line += &pick(
                language,
                format!(" (and {more} more like it)"),
                format!("（另有 {more} 条同类说明）"),
            );
        }
        line
    };
    shortened(notes.iter().map(line), language)
}

pub fn withheld(deeds: &[Withheld], language: Language) -> Vec<String> {
    let say = |en: String, zh: String| pick(language, en, zh);
    let line = |deed: &Withheld| match deed.clone() {
        Withheld::Request { method, address, body } => say(
            format!("Would send {method} {address} {body}"),
            format!("将发送 {method} {address} {body}"),
        ),
        Withheld::Mail { to, subject, is_draft: false, .. } => {
            let to = to.join(", ");
            say(format!("Would mail \"{subject}\" to {to}"), format!("将给 {to} 发邮件“{subject}”"))
        }
        Withheld::Mail { to, subject, is_draft: true, .. } => {
            let to = to.join(", ");
            say(
                format!("Would draft \"{subject}\" to {to}"),
                format!("将起草给 {to} 的邮件“{subject}”"),
            )
        }
        Withheld::MailChange { subject, change } => {
            let (en, zh) = match change {
                MailChange::Read => ("mark as read".to_owned(), "标为已读".to_owned()),
                MailChange::Unread => ("mark as unread".to_owned(), "标为未读".to_owned()),
                MailChange::Flag => ("flag".to_owned(), "加上星标".to_owned()),
                MailChange::Unflag => ("unflag".to_owned(), "取消星标".to_owned()),
                MailChange::Move { folder } => {
                    (format!("move to {folder}"), format!("移到 {folder}"))
                }
            };
            say(format!("Would {en}: \"{subject}\""), format!("将把邮件“{subject}”{zh}"))
        }
        Withheld::Command { program, arguments } => {
            let line = command_line(&CommandLine { program, arguments });
            say(format!("Would run {line}"), format!("将运行 {line}"))
        }
        Withheld::Tool { server, tool, arguments } => {
            let call = format!("{tool}({})", arguments.join(", "));
            say(format!("Would call {call} of {server}"), format!("将调用 {server} 的 {call}"))
        }
        Withheld::Notification { text } => {
            say(format!("Would notify: {text}"), format!("将通知：{text}"))
        }
        Withheld::More => "…".to_owned(),
    };
    let heads = shortened(deeds.iter().map(line), language).into_iter();
    let details = deeds.iter().take(LISTED).map(|deed| mail_content(deed, language));
    let details = details.chain([Vec::new()]);
    heads.zip(details).flat_map(|(head, details)| [head].into_iter().chain(details)).collect()
}

fn mail_content(deed: &Withheld, language: Language) -> Vec<String> {
    let Withheld::Mail { body, attachments, .. } = deed else { return Vec::new() };
    let attached = pick(language, "Attached: ", "附件：");
    let attachments = attachments.iter().map(|name| format!("  {attached}{name}"));
    body.lines().map(|line| format!("  > {line}")).chain(attachments).collect()
}

pub fn undone(Undone { restored, left }: &Undone, language: Language) -> Vec<String> {
    let say = |en: String, zh: String| pick(language, en, zh);
    if restored.is_empty() && left.is_empty() {
        return vec![pick(language, "Undid the run.", "已撤销这次运行。").into()];
    }
    let left = left.iter().map(|Left { path, because, earlier_version }| {
        let why = match because {
            LeftBecause::Edited => say("it was edited since".into(), "之后被修改过".into()),
            LeftBecause::Gone => say("it is no longer there".into(), "已经不在那里".into()),
            LeftBecause::PlaceTaken { place } => {
                say(format!("another file is at {place}"), format!("{place} 已有别的文件"))
            }
            LeftBecause::Failed { cause } => cause.clone(),
        };
        let earlier = earlier_version.as_ref().map(|kept| {
            say(
                format!(" The version from before the run is {kept}"),
                format!("运行前的版本在 {kept}"),
            )
        });
        say(format!("Left {path} alone: {why}."), format!("未改动 {path}：{why}。"))
            + &earlier.unwrap_or_default()
    });
    let restored =
        restored.iter().map(|path| say(format!("Undid {path}"), format!("已撤销 {path}")));
    shortened(restored, language).into_iter().chain(left).collect()
}

fn shortened(lines: impl ExactSizeIterator<Item = String>, language: Language) -> Vec<String> {
    let count = lines.len();
    let more = (count > LISTED).then(|| {
        let en = format!("… {count} in all. --json lists every one.");
        pick(language, en, format!("… 共 {count} 项，用 --json 可列出全部。"))
    });
    lines.take(LISTED).chain(more).collect()
}
