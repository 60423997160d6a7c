//! Finds the paths in a sentence. They may hold spaces, and Chinese puts none around them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{addresses, quoted, regex, stands_alone};

/// A name with an extension, or anything with a slash.
static PATH_LIKE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?:[A-Za-z]:\\)?[\w~@./\\<>{}-]*(?:(?:\w ?[(（][0-9]+[)）]|[\w)>}])\.[A-Za-z][A-Za-z0-9]{1,7}|[/\\][\w/\\-]*)",
    )
});
/// How a full path begins, on any system.
static ROOT: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:[/~]|[A-Za-z]:[/\\]|\\\\\w)"));
static NAMED_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?i)\b(?:folder|directory),? (?:called|named) ["“']?([\w-]+)|\b(?:into|to|in) (?:the|an?|a new|my) ([\w-]+) (?:folder|directory)"#,
        r#"|[\s“"]([\w-]+)[\s”"]+(?:这个)?(?:文件夹|目录)|(?:[放存移挪制贝出压][到进入至在]|新建一?个?)\s*([\w-]+?)(?:文件夹|目录)"#,
    ))
});
/// A bare word at the end of a clause, which is a folder if nothing else says where results go.
static LAST_RESORT: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?i)\b(?:into|to|in|under) (?:(?:the|a|a new) folder )?["“']?([\w-]+)["”']?(?:[,.;!?]|$| (?:with|w/|under|using|as|and|keeping|instead|please|too)(?: |$)| \()"#,
        r"|\b(?:into|to|in|under|as) ([a-z0-9]+(?:_[a-z0-9]+)+)\b|叫做?\s*([\w-]+_[\w-]+)",
        r#"|[放存移挪制贝出压][到进入至在]\s*[“"]?([\w-]+?)[”"]?\s*(?:里面?|下面?|中|去)?(?:[，。；,.\s]|$)"#,
    ))
});
const NO_FOLDERS: &str = "account me you us it them this that there here place order one two half size text same new separate another \
    original capitals caps lowercase uppercase grey gray grayscale greyscale pixels px parts pages files subfolders \
    folders total english chinese excel word markdown square left right width height end front reverse each full \
    too also first last between z json yaml xml html csv pdf png jpg jpeg webp 一起 一个 前面 后面 最后 最前 原 同一个 新 里 下 去 来";
/// Words after which a path is where something goes.
static POINTER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?i)(?:\b(?:as|to|into|(?:belongs?|goes|go) in)(?: (?:the|my|a|an|new|folder|file))*|->|[→为到成至叫进入])[\s:："'“「`]*$"#,
    )
});
/// The first words of a new name with spaces: "to Birth Certificate.pdf", "as trip/ferry times.pdf".
static FIRST_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"\b(?:as|to|into|called|named|call it) ((?:[A-Z][a-z][\w-]* ){1,3}|[\w-]+/[\w-]+ )$")
});
/// Chinese words that come right before a path: the plainest first.
static LEAD_INS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"^.*(?:[存转改做换写并拼整总理记列合][为到成进入]|[放移挪制贝出名取载压][为到至进入]|叫做?|读取|打开|生成|输出|导出|另存|保存|比如|例如|给我|一[份个张][^.]*的|一[份个张]|[把将])",
        r"^(?:.*[从给像和与跟的到]|[存用])",
    ]
    .map(regex)
});
static SHORTHAND: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^(and/or|upper/lower|lower/upper|yes/no|on/off|b/w|n/a|w/o?|[ymd]+([/.][ymd]+)+|(day|month|year)(/(day|month|year))+)$",
    )
});
/// Chinese words that come right after a folder.
static LEAD_OUT: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?:这个)?(?:文件夹|目录|里|下面|底下)\w*$"));

pub(super) struct Mention {
    pub place: Range<usize>,
    pub is_pointed_to: bool,
    /// It is a path only if the request has no other for its results.
    pub is_doubtful: bool,
}

/// The paths in `text`, in order. `names` are those that exist in the working folder.
pub(super) fn named_in(text: &str, names: &[String]) -> Vec<Mention> {
    let is_path = |quote: &str| {
        let is_name = extension(quote).is_some_and(is_known)
            && !quote.starts_with('.')
            && !quote.contains(['@', ':']);
        is_name
            || ROOT.is_match(quote) && quote.len() > 2
            || names.iter().any(|name| name == quote.split(['/', '\\']).next().unwrap_or(quote))
    };
    let in_quotes = quoted(text).filter(|quote| is_path(quote.as_str())).map(|quote| quote.range());
    let path_like: Vec<_> =
        PATH_LIKE.find_iter(text).filter_map(|found| settle(text, found.range(), names)).collect();
    let with_spaces = path_like.iter().filter_map(|span| {
        let (name, first) =
            (&text[span.clone()], FIRST_WORDS.captures(&text[..span.start])?.get(1)?);
        let is_new = extension(name).is_some() && names.iter().all(|it| it != name);
        (is_new && first.as_str().split_whitespace().all(is_a_name))
            .then(|| first.start()..span.end)
    });
    let existing = names.iter().flat_map(|name| {
        let spans = text.match_indices(name.as_str()).map(|(at, _)| at..at + name.len());
        spans.filter(|span| span.len() > 1 && stands_alone(text, span.clone()))
    });
    let mut existing: Vec<_> = existing.collect();
    existing.sort_by_key(|span| std::cmp::Reverse(span.len()));
    let folders = |pattern: &'static Regex| {
        let named =
            pattern.captures_iter(text).filter_map(|parts| parts.iter().skip(1).flatten().next());
        named.filter(move |it| is_a_name(it.as_str())).map(|it| it.range())
    };
    let sure = in_quotes
        .chain(with_spaces)
        .chain(path_like.clone())
        .chain(existing)
        .chain(folders(&NAMED_FOLDER));
    let doubtful = folders(&LAST_RESORT)
        .filter(|span| !text[span.clone()].starts_with(|c: char| c.is_ascii_digit()));

    let mut taken: Vec<Range<usize>> = addresses(text).collect();
    taken.extend(
        quoted(text)
            .filter(|quote| quote.as_str().contains(' ') && !is_path(quote.as_str()))
            .map(|it| it.range()),
    );
    let mut found = Vec::new();
    for (place, is_doubtful) in sure.map(|it| (it, false)).chain(doubtful.map(|it| (it, true))) {
        if taken.iter().all(|other| place.end <= other.start || other.end <= place.start) {
            taken.push(place.clone());
            found.push(Mention {
                is_pointed_to: is_doubtful
                    || (POINTER.is_match(&text[..place.start])
                        && !["next to ", "identical to "]
                            .iter()
                            .any(|it| text[..place.start].ends_with(it))),
                place,
                is_doubtful,
            });
        }
    }
    found.sort_by_key(|mention| mention.place.start);
    found
}

fn is_a_name(word: &str) -> bool {
    !NO_FOLDERS.split_whitespace().any(|it| word.eq_ignore_ascii_case(it)) && !word.contains('的')
}

/// Where a path-like run of characters really begins and ends. `None` if it is no path.
fn settle(text: &str, span: Range<usize>, names: &[String]) -> Option<Range<usize>> {
    let arrow = text[span.clone()].rfind("->").map_or(0, |at| at + 2);
    let span = span.start + arrow..span.end;
    let found = &text[span.clone()];
    let has_slash = found.contains(['/', '\\']);
    let is_fraction_or_date = !found.chars().any(char::is_alphabetic) || SHORTHAND.is_match(found);
    // `server.port` is a key, and `e.g` no name at all.
    let is_no_file = !has_slash
        && !extension(found).is_some_and(is_known)
        && !names.iter().any(|it| found.ends_with(it.as_str()) || is_beside(found, it));
    if is_fraction_or_date || is_no_file || found.contains('@') {
        return None;
    }
    let first_part = found.find(['/', '\\']).unwrap_or(found.len());
    let head = &text[..span.start + first_part];
    let lead_in =
        LEAD_INS.iter().find_map(|it| it.find(&found[..first_part])).map_or(0, |words| words.len());
    // A new name often begins with that of a file that is there: 存成品_新.png beside 成品.png.
    let stems = names
        .iter()
        .filter_map(|name| Some(name.rsplit_once('.')?.0))
        .filter(|stem| !stem.is_ascii());
    let lead_in = stems
        .filter_map(|stem| {
            found[..first_part].rfind(stem).filter(|at| lead_in > *at && lead_in <= at + stem.len())
        })
        .min()
        .unwrap_or(lead_in);
    let is_set_off = text[..span.start].ends_with(char::is_whitespace);
    // An existing name may reach further back, over a space, or less far, into Chinese words.
    let known = (names.iter().filter(|name| head.ends_with(name.as_str())))
        .map(|name| head.len() - name.len())
        .filter(|&start| stands_alone(text, start..span.end))
        .filter(|&start| start <= span.start + lead_in || (lead_in == 0 && !is_set_off))
        .min();
    let is_spaced_chinese =
        is_set_off && text[..span.start].trim_end().ends_with(|c: char| !c.is_ascii());
    let start = known.unwrap_or(span.start + if is_spaced_chinese { 0 } else { lead_in });
    let last_part = found.rfind(['/', '\\']).map_or(span.end, |at| span.start + at + 1);
    let tail = LEAD_OUT
        .find(&text[last_part..span.end])
        .filter(|it| it.start() > 0 || found.ends_with(['里', '下']));
    let end = tail.map_or(span.end, |it| last_part + it.start());
    (start < end && (has_slash || !text[start..end].starts_with('.') || known.is_some()))
        .then_some(start..end)
}

/// `backup.sha256` for `backup.iso`.
fn is_beside(found: &str, name: &str) -> bool {
    let stem = |path: &'_ str| path.split_once('.').map(|it| it.0.to_owned());
    stem(name).is_some() && stem(name) == stem(found) && !name.ends_with(".json")
}

fn is_known(extension: &str) -> bool {
    mime_guess::from_ext(extension).first().is_some()
        && !["com", "org", "net", "name", "theme", "url", "list"].contains(&extension)
}

pub fn extension(path: &str) -> Option<&str> {
    let (_, end) = path.rsplit_once('.')?;
    let is_extension = (2..=8).contains(&end.len())
        && end.starts_with(|c: char| c.is_ascii_alphabetic())
        && end.chars().all(|c| c.is_ascii_alphanumeric());
    is_extension.then_some(end)
}
