/// Truncates `text` to this many characters, with an ellipsis.
pub fn clip(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Splits English or Chinese text into sentences and lines. A dot in a number or an address doesn't
/// end one.
pub fn sentences(text: &str) -> Vec<&str> {
    let ends = text.char_indices().filter_map(|(at, character)| {
        let end = at + character.len_utf8();
        let is_end = match character {
            '.' | '!' | '?' | ';' => text[end..].starts_with(|c: char| c == ' ' || !c.is_ascii()),
            other => "。！？；\n".contains(other),
        };
        is_end.then_some(end)
    });
    let mut start = 0;
    let pieces = ends.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]);
    pieces.map(str::trim).filter(|piece| piece.contains(char::is_alphanumeric)).collect()
}
