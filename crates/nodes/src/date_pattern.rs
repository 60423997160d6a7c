//! Date patterns such as `DD/MM/YYYY` or `yyyy年m月d日 hh:mm`, with other letters in [brackets]; or
//! strftime's.

pub struct Translated {
    pub strftime: String,
    /// Whether it has letters outside brackets that stand for nothing. They are kept as they are.
    pub has_strays: bool,
}

pub fn translate(pattern: &str) -> Translated {
    if pattern.contains('%') {
        return Translated { strftime: pattern.to_owned(), has_strays: false };
    }
    let (mut strftime, mut has_strays, mut follows_hour) = (String::new(), false, false);
    let mut rest = pattern;
    while let Some(first) = rest.chars().next() {
        if let Some((quoted, after)) = rest.strip_prefix('[').and_then(|it| it.split_once(']')) {
            strftime += quoted;
            rest = after;
            continue;
        }
        let before = &pattern[..pattern.len() - rest.len()];
        let after = rest.trim_start_matches(first);
        let run = &rest[..rest.len() - after.len()];
        rest = after;
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let is_in_word = before.ends_with(is_letter) || after.starts_with(is_letter);
        let is_in_clock = follows_hour || after.trim_start_matches(':').starts_with("ss");
        match specifier(run, is_in_clock)
            .filter(|_| !(is_in_word && matches!(run, "m" | "h" | "s")))
        {
            Some(specifier) => {
                strftime += specifier;
                follows_hour = specifier.ends_with('H');
            }
            None => {
                strftime += run;
                has_strays |= is_letter(first) && run != "T";
            }
        }
    }
    Translated { strftime, has_strays }
}

/// What strftime calls a run of one letter. As in a spreadsheet, its place tells what `mm` is.
fn specifier(run: &str, is_in_clock: bool) -> Option<&'static str> {
    Some(match &*run.to_ascii_lowercase() {
        "yyyy" => "%Y",
        "yy" => "%y",
        "m" if is_in_clock => "%-M",
        "mm" if is_in_clock => "%M",
        "m" => "%-m",
        "mm" => "%m",
        "mmm" => "%b",
        "mmmm" => "%B",
        "d" => "%-d",
        "dd" => "%d",
        "ddd" => "%a",
        "dddd" => "%A",
        "h" => "%-H",
        "hh" => "%H",
        "s" => "%-S",
        "ss" => "%S",
        _ => return None,
    })
}
