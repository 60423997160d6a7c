//! What a run did, would do, or had undone, as lines.

use indicatif::DecimalBytes;
use tenon_app::command_line;
use tenon_engine::{
    Change, ChangeKind, CommandLine, MailChange, SkipReason, SkippedFile, StepNote, UndoReport,
    Withheld,
};
use tenon_messages::msg;
use tenon_workflow::Language;

const LISTED: usize = 50;

pub fn changes(changes: &[Change], is_preview: bool, language: Language) -> Vec<String> {
    let line = |Change { kind, path, from, before, after }: &Change| {
        let (did, would) = match kind {
            ChangeKind::Created => (msg!("cli.created"), msg!("cli.would_create")),
            ChangeKind::Replaced => (msg!("cli.replaced"), msg!("cli.would_replace")),
            ChangeKind::Moved => (msg!("cli.moved"), msg!("cli.would_move")),
            ChangeKind::Deleted => (msg!("cli.moved_trash"), msg!("cli.would_move_trash")),
        };
        let verb = if is_preview { would.text(language) } else { did.text(language) };
        let sizes: Vec<_> =
            before.iter().chain(after).map(|it| DecimalBytes(*it).to_string()).collect();
        match from {
            Some(from) => format!("{verb} {from} → {path}"),
            None if sizes.is_empty() => format!("{verb} {path}"),
            None => format!("{verb} {path} ({})", sizes.join(" → ")),
        }
    };
    match (changes.len(), is_preview) {
        (0, false) => vec![msg!("cli.no_file_changed").text(language)],
        (0, true) => vec![msg!("cli.no_file_would").text(language)],
        _ => shortened(changes.iter().map(line), language),
    }
}

pub fn notes(notes: &[StepNote], language: Language) -> Vec<String> {
    let line = |StepNote { message, item, more, .. }: &StepNote| {
        let mut line = msg!("cli.note").text(language);
        if let Some(item) = item {
            line += &msg!("cli.item", item).text(language);
        }
        line += message.get(language);
        if *more > 0 {
            line += &msg!("cli.more_like_it", more).text(language);
        }
        line
    };
    shortened(notes.iter().map(line), language)
}

pub fn withheld(deeds: &[Withheld], language: Language) -> Vec<String> {
    let line = |deed: &Withheld| match deed.clone() {
        Withheld::Request { method, address, body } => {
            msg!("cli.would_send", method, address, body).text(language)
        }
        Withheld::Mail { to, subject, is_draft: false, .. } => {
            let to = to.join(", ");
            msg!("cli.would_mail", subject, to).text(language)
        }
        Withheld::Mail { to, subject, is_draft: true, .. } => {
            let to = to.join(", ");
            msg!("cli.would_draft", subject, to).text(language)
        }
        Withheld::MailChange { subject, change } => {
            let action = match change {
                MailChange::Read => msg!("cli.mark_read"),
                MailChange::Unread => msg!("cli.mark_unread"),
                MailChange::Flag => msg!("cli.flag"),
                MailChange::Unflag => msg!("cli.unflag"),
                MailChange::Move { folder } => msg!("cli.move", folder),
            };
            msg!("cli.would_change_mail", action, subject).text(language)
        }
        Withheld::Command { program, arguments } => {
            let line = command_line(&CommandLine { program, arguments });
            msg!("cli.would_run", line).text(language)
        }
        Withheld::Tool { server, tool, arguments } => {
            let call = format!("{tool}({})", arguments.join(", "));
            msg!("cli.would_call", call, server).text(language)
        }
        Withheld::Notification { text } => msg!("cli.would_notify", text).text(language),
        Withheld::More => "…".to_owned(),
    };
    let heads = shortened(deeds.iter().map(line), language).into_iter();
    let details = deeds.iter().take(LISTED).map(|deed| mail_content(deed, language));
    let details = details.chain([Vec::new()]);
    heads.zip(details).flat_map(|(head, details)| [head].into_iter().chain(details)).collect()
}

fn mail_content(deed: &Withheld, language: Language) -> Vec<String> {
    let Withheld::Mail { body, attachments, .. } = deed else { return Vec::new() };
    let attached = msg!("cli.attached").text(language);
    let attachments = attachments.iter().map(|name| format!("  {attached}{name}"));
    body.lines().map(|line| format!("  > {line}")).chain(attachments).collect()
}

pub fn undone(UndoReport { restored, left }: &UndoReport, language: Language) -> Vec<String> {
    if restored.is_empty() && left.is_empty() {
        return vec![msg!("cli.undid_run").text(language)];
    }
    let left = left.iter().map(|SkippedFile { path, because, earlier_version }| {
        let why = match because {
            SkipReason::Edited => msg!("cli.edited_since").text(language),
            SkipReason::Gone => msg!("cli.no_longer_there").text(language),
            SkipReason::PlaceTaken { place } => msg!("cli.place_taken", place).text(language),
            SkipReason::Failed { cause } => cause.clone(),
        };
        let earlier = earlier_version
            .as_ref()
            .map(|kept| msg!("cli.version_before_run", kept).text(language));
        msg!("cli.left_alone", path, why).text(language) + &earlier.unwrap_or_default()
    });
    let restored = restored.iter().map(|path| msg!("cli.undid", path).text(language));
    shortened(restored, language).into_iter().chain(left).collect()
}

fn shortened(lines: impl ExactSizeIterator<Item = String>, language: Language) -> Vec<String> {
    let count = lines.len();
    let more = (count > LISTED).then(|| msg!("cli.count_in_all", count).text(language));
    lines.take(LISTED).chain(more).collect()
}
