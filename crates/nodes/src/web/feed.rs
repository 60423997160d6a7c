use feed_rs::model::{Entry, Text};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use scraper::Html;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fields};
use tenon_workflow::{Effect, Outside};

use super::{call, page};
use crate::help;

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
        let feed = parser.parse(&*response.read(context)?).map_err(|error| {
            let message = format!("{} is no feed: {error}", response.shown);
            Fault::new("feed.unreadable", message, "Use the site's RSS or Atom link.")
        })?;
        let mut entries = feed.entries;
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.published.or(entry.updated)));
        entries.truncate(self.limit.map_or(usize::MAX, |limit| limit as usize));
        let items =
            entries.into_iter().map(|entry| context.checkpoint().and_then(|()| post(entry)));
        Ok(Feed { items: items.collect::<Result<_, _>>()?, title: words(feed.title)? })
    }
}

fn post(entry: Entry) -> Result<Post, Fault> {
    let link =
        entry.links.iter().find(|link| link.rel.as_deref().is_none_or(|it| it == "alternate"));
    let moment = entry.published.or(entry.updated).map(|date| date.timestamp());
    let moment = moment.and_then(|second| Timestamp::from_second(second).ok());
    let authors: Vec<_> = entry.authors.into_iter().filter_map(|it| it.name.or(it.email)).collect();
    let content = entry.content.and_then(|content| {
        Some(Text { content: content.body?, content_type: content.content_type, src: None })
    });
    Ok(Post {
        title: words(entry.title)?,
        url: link.map(|link| link.href.clone()).unwrap_or_default(),
        date: moment.map(|moment| TimeZone::system().to_datetime(moment)),
        author: authors.join(", "),
        summary: words(entry.summary.or(content))?,
        id: entry.id,
    })
}

fn words(text: Option<Text>) -> Result<String, Fault> {
    Ok(match text {
        Some(text) if text.content_type.as_str().contains("html") => {
            crate::html::check(&text.content)?;
            page::text(Html::parse_fragment(&text.content).root_element())
        }
        Some(text) => text.content.trim().to_owned(),
        None => String::new(),
    })
}
