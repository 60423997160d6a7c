use std::sync::LazyLock;

use feed_rs::model::{Entry, Text};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use regex::bytes::{Captures, Regex};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fault, fields};
use tenon_messages::{Label, msg};
use tenon_workflow::{Effect, Outside};

use super::call;
use crate::help;
use crate::html::Page;

fields! {
    pub struct ReadFeed {
        url: String => ("Address", "网址").reaches(Outside::Url),
        limit: Option<u32> => ("At most", "最多条数").min(1),
    }

    pub struct Post {
        title: String => ("Title", "标题"),
        url: String => ("Address", "网址"),
        date: Option<DateTime> => ("Date", "日期").help(help::LOCAL_TIME),
        author: String => ("Author", "作者"),
        summary: String => ("Summary", "摘要").help(("As plain text.", "不带格式的纯文本。")),
        id: String => ("Id", "标识"),
        attachment: String => ("Attached file's address", "附件网址")
            .help(("Such as a podcast's episode. Empty if there is none.", "例如播客的音频。没有就留空。")),
    }

    pub struct Feed {
        items: Vec<Post> => ("Posts", "文章"),
        title: String => ("Feed title", "订阅源标题"),
    }
}

impl Node for ReadFeed {
    type Output = Feed;

    fn about() -> About {
        About::new("feed.read", "Read a news feed", "读取订阅源")
            .description(
                "Gives the posts of an RSS, Atom or JSON feed, the newest first.",
                "读取 RSS、Atom 或 JSON 订阅源里的文章，最新的在前。",
            )
            .keywords(
                "rss, atom, news, blog, posts, headlines, subscribe, podcast, latest articles",
                "订阅, 新闻, 博客, 文章, 资讯, 播客",
            )
            .effects(&[Effect::Network])
            .example(
                (
                    "read the feed https://example.com/feed.xml",
                    "读取订阅源 https://example.com/feed.xml",
                ),
                json!({ "url": "https://example.com/feed.xml" }),
                json!({ "items": [{ "title": "Seed swap" }, { "title": "First frost" }] }),
            )
            .example(
                (
                    "the latest 1 post from https://example.com/feed.xml",
                    "https://example.com/feed.xml 最新的 1 篇文章",
                ),
                json!({ "url": "https://example.com/feed.xml", "limit": 1 }),
                json!({ "items": [{ "title": "Seed swap" }] }),
            )
    }

    fn run(self, context: &Context) -> Result<Feed, Fault> {
        let mut response =
            call::accepted(context.http(&call::get(&self.url, None, None)?)?, context)?;
        let parser = feed_rs::parser::Builder::new().base_uri(response.url.as_ref()).build();
        let bytes = modernized(response.read(context)?);
        let unreadable = |error: Label| fault!("feed.unreadable", shown = response.shown, error);
        let feed = parser.parse(&*bytes).map_err(|error| unreadable(Label::of_error(&error)))?;
        if feed.entries.is_empty() && POST.is_match(&bytes) {
            return Err(unreadable(msg!("feed.unknown_posts")));
        }
        let mut entries = feed.entries;
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.published.or(entry.updated)));
        entries.truncate(self.limit.map_or(usize::MAX, |limit| limit as usize));
        let items = entries
            .into_iter()
            .map(|entry| context.checkpoint().and_then(|()| post(entry, context)));
        Ok(Feed { items: items.collect::<Result<_, _>>()?, title: words(feed.title, context)? })
    }
}

static POST: LazyLock<Regex> = LazyLock::new(|| pattern(r"</(\w+:)?(item|entry)>"));

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("the pattern is valid")
}

/// The parser passes over all of a feed whose namespace or version it doesn't know. Their
/// elements are those of today's formats, but for a few names in Atom 0.3.
fn modernized(bytes: Vec<u8>) -> Vec<u8> {
    static ROOT: LazyLock<Regex> = LazyLock::new(|| pattern(r"<(rss|feed|rdf:RDF)\b([^>]*)>"));
    static DIALECT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"\s(xmlns|version)\s*=\s*("[^"]*"|'[^']*')"#));
    static OLD_ATOM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(</?)(issued|modified)>|type=["'](text/plain|application/xhtml\+xml)["']"#)
    });
    let root = ROOT.captures(&bytes).filter(|_| !bytes.trim_ascii_start().starts_with(b"{"));
    let Some(root) = root else { return bytes };
    let (before, after) = (&bytes[..root.get_match().start()], &bytes[root.get_match().end()..]);
    let is_old_atom = &root[1] == b"feed" && root[2].windows(8).any(|it| it == b"atom/ns#");
    let renamed = |found: &Captures| match found.get(2).or(found.get(3)).map(|it| it.as_bytes()) {
        Some(b"issued") => [&found[1], b"published>"].concat(),
        Some(b"modified") => [&found[1], b"updated>"].concat(),
        Some(b"text/plain") => b"type='text'".to_vec(),
        _ => b"type='xhtml'".to_vec(),
    };
    let after = if is_old_atom { OLD_ATOM.replace_all(after, renamed) } else { after.into() };
    let attributes = DIALECT.replace_all(&root[2], &b""[..]);
    [before, b"<", &root[1], b" version='2.0'", &attributes, b">", &after].concat()
}

fn post(entry: Entry, context: &Context) -> Result<Post, Fault> {
    let link =
        entry.links.iter().find(|link| link.rel.as_deref().is_none_or(|it| it == "alternate"));
    let moment = entry.published.or(entry.updated).map(|date| date.timestamp());
    let moment = moment.and_then(|second| Timestamp::from_second(second).ok());
    let authors: Vec<_> = entry.authors.into_iter().filter_map(|it| it.name.or(it.email)).collect();
    let content = entry.content.and_then(|content| {
        Some(Text { content: content.body?, content_type: content.content_type, src: None })
    });
    let enclosure = entry.links.iter().find(|link| link.rel.as_deref() == Some("enclosure"));
    let mut media = entry.media.iter().flat_map(|media| &media.content);
    let attachment = enclosure
        .map(|link| link.href.clone())
        .or_else(|| media.find_map(|it| Some(it.url.as_ref()?.to_string())));
    // In RSS, a post's id is its address unless it has a link.
    let own = ["http://", "https://"].iter().any(|scheme| entry.id.starts_with(scheme));
    Ok(Post {
        attachment: attachment.unwrap_or_default(),
        title: words(entry.title, context)?,
        url: link
            .map(|link| link.href.clone())
            .or_else(|| own.then(|| entry.id.clone()))
            .unwrap_or_default(),
        date: moment.map(|moment| TimeZone::system().to_datetime(moment)),
        author: authors.join(", "),
        summary: words(entry.summary.or(content), context)?,
        id: entry.id,
    })
}

fn words(text: Option<Text>, context: &Context) -> Result<String, Fault> {
    Ok(match text {
        Some(text) if text.content_type.as_str().contains("html") => {
            let page = Page::parse(&text.content, context)?;
            page.text(page.html.root_element())
        }
        Some(text) => text.content.trim().to_owned(),
        None => String::new(),
    })
}
