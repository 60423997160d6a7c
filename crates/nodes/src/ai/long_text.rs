//! Texts that are too long for the model. Only the model's refusal tells how much it holds.

use tenon_engine::{Context, Fault, fault};
use tenon_messages::msg;
use unicode_segmentation::UnicodeSegmentation;

use super::{ONLY_MATERIAL, ask, check_length};

/// About 50,000 tokens.
pub const MAX_PART_BYTES: usize = 150_000;
/// If the model fails on this little, the text's length is not the cause.
const MIN_PART_BYTES: usize = 1000;

/// What `work` gives for all of `text`, or `None` if that is too much for the model.
pub fn at_once<T>(text: &str, work: impl Fn(&str) -> Result<T, Fault>) -> Result<Option<T>, Fault> {
    check_length(text)?;
    if text.len() > MAX_PART_BYTES {
        return Ok(None);
    }
    match work(text) {
        Err(fault)
            if text.len() > MIN_PART_BYTES
                && matches!(&*fault.code, "model.too_long" | "ai.cut_off") =>
        {
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

/// Each part of `text` with what `work` gives for it. Parts start at `bytes`, and are halved for as
/// long as the model can't hold one.
pub fn in_parts<'t, T>(
    context: &Context,
    text: &'t str,
    mut bytes: usize,
    work: impl Fn(&str) -> Result<T, Fault>,
) -> Result<Vec<(&'t str, T)>, Fault> {
    check_length(text)?;
    let (mut rest, mut parts) = (text, Vec::new());
    while !rest.trim().is_empty() {
        context.checkpoint()?;
        let part = first_part(rest, bytes);
        match at_once(part, &work)? {
            Some(result) => {
                parts.push((part, result));
                rest = &rest[part.len()..];
            }
            None => bytes = part.len() / 2,
        }
    }
    Ok(parts)
}

/// For a `task` that wants one answer about all of `text`.
pub fn as_whole<T>(
    context: &Context,
    text: &str,
    task: &str,
    work: impl Fn(&str) -> Result<T, Fault>,
) -> Result<T, Fault> {
    at_once(text, &work)?.map_or_else(|| from_notes(context, text, task, &work), Ok)
}

/// Has the model take notes on each part of `text`, and does `work` on the notes.
pub fn from_notes<T>(
    context: &Context,
    text: &str,
    task: &str,
    work: impl Fn(&str) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let instructions = format!(
        "The text is one part of a long document, on which this will be done later: {task}\n\
         Note briefly what this part says that matters for that, in the text's own language, with \
         its names and numbers. Add no fact. {ONLY_MATERIAL} Answer with the notes alone."
    );
    context.note("ai.from_notes", msg!("ai.from_notes"));
    let mut text = text.to_owned();
    loop {
        let parts = in_parts(context, &text, MAX_PART_BYTES.min(text.len() * 2 / 3), |part| {
            ask(context, &instructions, part, None, |notes| Ok(notes.to_owned()))
        })?;
        let notes = Vec::from_iter(parts.into_iter().map(|(_, notes)| notes)).join("\n\n");
        check_shorter(&notes, &text)?;
        match at_once(&notes, &work)? {
            Some(result) => return Ok(result),
            None => text = notes,
        }
    }
}

/// Without this, condensing a text again and again might never end.
pub fn check_shorter(condensed: &str, text: &str) -> Result<(), Fault> {
    if 10 * condensed.len() <= 9 * text.len() {
        return Ok(());
    }
    Err(fault!("ai.too_long.for_model"))
}

/// At most `bytes` of `text`, up to the end of a paragraph, or else a line, a sentence or a word.
fn first_part(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let head = &text[..text.floor_char_boundary(bytes)];
    let after = |mark: &str| head.rfind(mark).map(|place| place + mark.len());
    let sentence = head.split_sentence_bound_indices().last().map(|(start, _)| start);
    let ends = [after("\n\n"), after("\r\n\r\n"), after("\n"), sentence, after(" ")];
    &head[..ends.into_iter().flatten().find(|&end| end > head.len() / 2).unwrap_or(head.len())]
}
