//! Words that ask for a folder to be watched.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tenon_workflow::{Trigger, WatchedFolder};

use super::{Sighted, pattern};

/// The kinds of the node that lists files, and what people call them.
const KINDS: [(&str, &str); 7] = [
    ("pdf", "pdf"),
    ("image", "image photo picture screenshot 图片 照片 图像 截图"),
    ("table", "spreadsheet table workbook excel 表格"),
    ("audio", "audio recording song 音频 录音"),
    ("video", "video movie 视频"),
    ("archive", "archive 压缩包"),
    ("document", "word"),
];
const EXTENSIONS: &str =
    "csv tsv xlsx xls png jpg jpeg gif webp heic txt md json xml zip docx mp3 mp4";
const ANY_FILE: &str = "file document scan download anything something 文件 文档 东西";
/// What arrives somewhere too, and is no file.
const NO_FILE: &str = "mail email e-mail message order request row 邮件 消息 订单 请求";

static ARRIVALS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let when = r"\b(?:when(?:ever)?|(?:each|every|any) time|as soon as|once)";
    let what = r"(?<what>(?:an?|any|another|new) (?:[a-z0-9.*_-]+ ){0,2}?[a-z0-9.*_-]+|anything|something)";
    let name = r#"(?<folder>"[^"]+"|“[^”]+”|[^\s,;，。]*[^\s,;:.!，。])"#;
    let folder = format!(
        "(?:(?:the|my|our|this) )?(?:folder (?:called|named) )?{name}(?: folder| directory)?"
    );
    let arrives = "(?:(?:land|arrive|appear)s?|(?:show|turn)s? up|comes?\
                   |(?:is|are|gets?) (?:added|dropped|saved|put|placed|created|copied|moved|downloaded))";
    let place = format!("(?: (?:into|inside|in|to) {folder})?");

    let dang = "(?:每当|每次|当|一旦|只要)";
    let mulu =
        r#" ?(?<folder>"[^"]+"|“[^”]+”|[^\s，。,当]+?)?? ?(?:文件夹|目录)?(?:[里中下内]面?)?"#;
    let shenme = r"了?(?:一[个张份])?(?<new>新的?)? ?(?<what>[^\s，。,]{1,8}?(?: ?文件)?) ?";
    let shi = "(?:的时候|时|之?后|(?<next>[，,就]))";
    [
        format!(r"{when} {what} {arrives}\b{place}"),
        format!("{when} (?:i|we|someone) (?:drop|put|save|add|download)s? {what}(?: (?:into|in|to) {folder})"),
        format!(r"{when} there(?: is|'s| are) (?<what>(?:a )?new [a-z0-9.]+(?: files?)?) in {folder}"),
        format!(r"\b(?:watch|monitor) {folder} for (?<what>(?:new )?[a-z0-9.]+(?: files)?)"),
        format!("{dang}{mulu}一?(?:有|出现|来|收到|新增|多){shenme}(?:进来|出现)?{shi}"),
        format!("{mulu}一?(?:有|出现|来)了?(?<new>新的?) ?(?<what>[^\\s，。,]{{1,8}}?(?: ?文件)?) ?(?:的时候|时|(?<next>就))"),
        format!("{dang}有?{shenme}被?(?:[放存落进加]入|[放存传]到|放进|保存到|添加到|下载到|出现在){mulu}{shi}"),
        format!("(?:监控|监视|监听){mulu}(?:的?(?<new>新的?) ?(?<what>[^\\s，。,]{{1,8}}?) ?)?(?<next>[，,])"),
    ]
    .iter()
    .map(|source| pattern(source))
    .collect()
});

pub(super) fn arrivals<'t>(
    text: &'t str,
    source_folder: Option<&'t str>,
) -> impl Iterator<Item = Sighted> {
    let found = ARRIVALS.iter().flat_map(move |arrival| arrival.captures_iter(text));
    found.filter_map(move |parts| {
        let mut span = parts.get(0)?.range();
        span.end = parts.name("next").map_or(span.end, |next| next.start());
        let named = parts.name("folder").filter(|name| !is_vague(name.as_str()));
        // A name with spaces is known only from the folder that exists.
        let whole_name = named.zip(source_folder).and_then(|(name, source)| {
            let mut places = text.match_indices(source).map(|(at, _)| at..at + source.len());
            places.find(|place| place.start <= name.start() && name.end() <= place.end)
        });
        span.end = whole_name.as_ref().map_or(span.end, |name| name.end.max(span.end));
        let folder = match (named, source_folder) {
            (_, Some(source)) if whole_name.is_some() => source,
            (Some(name), Some(source)) if is_same(name.as_str(), source) => source,
            (Some(name), _) => name.as_str().trim_matches(['"', '“', '”']),
            (None, source) => source.unwrap_or("."),
        };
        Some((span, Some(Trigger::Folder(watching(folder, &parts, named.is_some())?))))
    })
}

/// `None` unless what arrives is a file.
fn watching(folder: &str, parts: &Captures, names_folder: bool) -> Option<WatchedFolder> {
    let what = parts.name("what").map_or("file".to_owned(), |what| what.as_str().to_lowercase());
    let says = |word: &&str| match word.is_ascii() {
        true => (what.split(|c: char| !c.is_ascii_alphanumeric() && c != '-'))
            .any(|said| said == *word || said.strip_suffix('s') == Some(word)),
        false => what.contains(word),
    };
    let wildcard = what.split(' ').find(|word| word.contains('*'));
    let pattern = wildcard.or(EXTENSIONS.split(' ').find(says));
    let kind = KINDS.iter().find(|(_, words)| words.split(' ').any(|word| says(&word)));
    let kind = kind.filter(|_| pattern.is_none()).map(|(kind, _)| *kind);
    let is_file = kind.or(pattern).or(ANY_FILE.split(' ').find(says)).is_some();
    // "当金额有空值时" has the same shape, so in Chinese an unknown thing must at least be new.
    let may_be_file = names_folder
        && (parts[0].is_ascii() || parts.name("new").is_some())
        && !NO_FILE.split(' ').any(|word| says(&word));
    (is_file || may_be_file).then(|| WatchedFolder {
        folder: folder.to_owned(),
        file_kind: kind.map(str::to_owned),
        pattern: pattern.map(str::to_owned),
    })
}

fn is_vague(name: &str) -> bool {
    let vague = [
        "folder",
        "directory",
        "it",
        "there",
        "here",
        "这个",
        "该",
        "此",
        "每",
        "每次",
        "一旦",
        "只要",
    ];
    vague.contains(&name.to_lowercase().as_str())
}

/// Chinese has no spaces, so the name may have taken in the words before it.
fn is_same(name: &str, source: &str) -> bool {
    let (name, source) = (name.to_lowercase(), source.to_lowercase());
    let source = source.trim_end_matches(['/', '\\']);
    name == source || (!name.is_ascii() && name.ends_with(source))
}
