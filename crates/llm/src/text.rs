//! Extracts a model's answer from the thinking, prose and code fences around it.

use std::mem::take;

const THINK: &str = "<think>";
const END_THINK: &str = "</think>";
const FENCE: &str = "```";

/// The JSON in an answer that wraps it in a code fence or in prose, or puts it after `<think>`.
///
/// Invalid or truncated JSON is returned whole, and not as a valid fragment, so that the parser's
/// error names the real problem. An answer with no JSON is returned trimmed.
pub fn json_in(text: &str) -> &str {
    let text = after_thinking(text.trim());
    let mut best = (false, 0, unfenced(text));
    let mut from = 0;
    while let Some(found) = text[from..].find(['{', '[']) {
        let (before, rest) = text.split_at(from + found);
        from += found + 1;
        if opens_json(rest) {
            let span = bracketed(rest);
            let fenced = without_language(before.trim_end()).ends_with(FENCE);
            // The longest wins, so that a footnote's `[1]` loses. In a tie the later one wins, as
            // it may be a correction.
            if (fenced, span.len()) >= (best.0, best.1) {
                best = (fenced, span.len(), span);
            }
            from = before.len() + span.len();
        }
    }
    best.2
}

/// Some chat templates write the opening tag themselves, so only the closing one is certain.
fn after_thinking(text: &str) -> &str {
    match text.split_once(END_THINK) {
        Some((before, after)) if !before.starts_with(['{', '[', '"', '`']) => after.trim_start(),
        None if text.starts_with(THINK) => "",
        _ => text,
    }
}

fn unfenced(text: &str) -> &str {
    let inside = text.strip_prefix(FENCE).and_then(|rest| rest.split_once('\n'));
    inside.map_or(text, |(_, code)| code.trim_end_matches('`').trim())
}

fn without_language(fence: &str) -> &str {
    fence.trim_end_matches(|c: char| c.is_ascii_alphanumeric())
}

/// Tells JSON, even badly quoted, from a `{placeholder}` or a `[remark]`.
fn opens_json(text: &str) -> bool {
    let inside = text[1..].trim_start();
    if text.starts_with('{') {
        let after_word = inside.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        inside.is_empty()
            || inside.starts_with(['"', '\'', '}', '/'])
            || after_word.starts_with(':')
    } else {
        inside.starts_with(|c: char| c.is_ascii_digit() || "{[]\"'-".contains(c))
            || ["true", "false", "null"].iter().any(|word| inside.starts_with(word))
    }
}

/// Up to the bracket that closes the first one, or else to the end of the fence or the text.
fn bracketed(text: &str) -> &str {
    let (mut depth, mut quoted, mut escaped) = (0_usize, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if quoted => escaped = true,
            b'"' => quoted = !quoted,
            _ if quoted => {}
            b'`' => return text[..at].trim_end(),
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return &text[..=at],
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    text
}

/// Drops a leading `<think>` block, and the space around it, from text that comes in pieces.
#[derive(Default)]
pub(crate) struct WithoutThinking {
    place: Place,
    /// Buffered text that may turn out to be a tag.
    held: String,
    pub has_thought: bool,
}

#[derive(Default, PartialEq)]
enum Place {
    #[default]
    Start,
    Thinking,
    Answer,
}

impl WithoutThinking {
    /// Takes the next piece, and returns the text that can be shown now.
    pub fn pass(&mut self, piece: &str) -> String {
        let text = take(&mut self.held) + piece;
        let mut rest = text.as_str();
        loop {
            match self.place {
                Place::Answer => return rest.into(),
                Place::Start => {
                    rest = rest.trim_start();
                    if THINK.starts_with(rest) {
                        break;
                    }
                    self.place =
                        if rest.starts_with(THINK) { Place::Thinking } else { Place::Answer };
                }
                Place::Thinking => {
                    self.has_thought = true;
                    let Some((_, after)) = rest.split_once(END_THINK) else {
                        let tail = rest.len().saturating_sub(END_THINK.len());
                        rest = &rest[rest.floor_char_boundary(tail)..];
                        break;
                    };
                    (self.place, rest) = (Place::Start, after);
                }
            }
        }
        self.held = rest.into();
        String::new()
    }

    /// Returns the buffered text, which turned out not to be a tag.
    pub fn finish(self) -> String {
        if self.place == Place::Start && self.held != THINK { self.held } else { String::new() }
    }
}
