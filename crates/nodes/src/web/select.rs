use indexmap::IndexMap;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fields};
use url::Url;

use super::call;
use super::page::{self, HTML_HELP};

fields! {
    pub struct Select {
        html: String => ("Page", "网页内容").help(HTML_HELP),
        selector: String => ("CSS selector", "CSS 选择器"),
        attribute: Option<String> => ("Attribute", "属性")
            .help(("Such as src. Without one, the text.", "例如 src。不填，就提取文字。")),
    }

    pub struct Selected {
        items: Vec<String> => ("Matches", "匹配项"),
        first: String => ("First match", "第一项")
            .help(("Empty if there is none.", "没有找到就留空。")),
    }

    pub struct Links {
        html: String => ("Page", "网页内容").help(HTML_HELP),
        base: Option<String> => ("The page's address", "网页的网址")
            .help(("Completes relative links.", "用来把不完整的链接补成完整的网址。")),
        within: Option<String> => ("Only within", "限定范围")
            .help(("A CSS selector.", "填一个 CSS 选择器。")),
    }

    pub struct Link {
        url: String => ("Address", "网址"),
        text: String => ("Text", "文字"),
    }

    pub struct Found {
        urls: Vec<String> => ("Addresses", "网址"),
        links: Vec<Link> => ("Links", "链接"),
    }
}

impl Node for Select {
    type Output = Selected;

    fn about() -> About {
        About::new("html.select", "Pick parts of a web page", "提取网页元素")
            .description(
                "Gives the text, or an attribute, of each element that a CSS selector matches.",
                "按 CSS 选择器取出各元素的文字或属性。",
            )
            .keywords(
                "scrape, css, selector, element, tag, heading, attribute, xpath, div",
                "抓取, 爬取, 选择器, 元素, 标签, 网页标题, 爬虫, 采集",
            )
            .example(
                ("get the h2 headings of the page", "取出网页里的 h2 标题"),
                json!({ "html": "<h2>Soups</h2><p>Hot</p><h2>Pies</h2>", "selector": "h2" }),
                json!({ "items": ["Soups", "Pies"] }),
            )
            .example(
                ("list the src of every img", "列出每个 img 的 src"),
                json!({ "html": "<img src=\"pie.jpg\">", "selector": "img", "attribute": "src" }),
                json!({ "items": ["pie.jpg"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Selected, Fault> {
        let (selector, mut items) = (page::selector(&self.selector)?, Vec::new());
        let attribute = self.attribute.map(|name| name.trim().to_ascii_lowercase());
        let page = page::parse(&self.html, context)?;
        for element in page.html.select(&selector) {
            context.checkpoint()?;
            items.extend(match &attribute {
                Some(name) => element.attr(name).map(str::to_owned),
                None => Some(page.text(element)),
            });
        }
        page.note(context);
        Ok(Selected { first: items.first().cloned().unwrap_or_default(), items })
    }
}

impl Node for Links {
    type Output = Found;

    fn about() -> About {
        const PAGE: &str = "<nav><a href=\"/soups\">Soups</a></nav><a href=\"pies\">Pies</a>";
        About::new("html.links", "List a web page's links", "列出网页链接")
            .description(
                "Gives each address that a page links to, once, with the link's text.",
                "列出网页里的链接地址及其文字，重复的只列一次。",
            )
            .keywords(
                "links, hyperlinks, urls, href, crawl, anchors",
                "链接, 超链接, 网址, 提取链接, 外链",
            )
            .example(
                (
                    "collect the links of the page from https://example.com/menu/",
                    "收集 https://example.com/menu/ 这个网页里的链接",
                ),
                json!({ "html": PAGE, "base": "https://example.com/menu/" }),
                json!({ "urls": ["https://example.com/soups", "https://example.com/menu/pies"] }),
            )
            .example(
                ("only the links inside nav", "只要 nav 里面的链接"),
                json!({ "html": PAGE, "within": "nav" }),
                json!({ "links": [{ "url": "/soups", "text": "Soups" }] }),
            )
    }

    fn run(self, context: &Context) -> Result<Found, Fault> {
        let page = page::parse(&self.html, context)?;
        let html = &page.html;
        let given = self.base.as_deref().map(call::url).transpose()?;
        let own = html.select(&page::selector("base[href]")?).find_map(|base| base.attr("href"));
        let own = own.and_then(|href| Url::options().base_url(given.as_ref()).parse(href).ok());
        let base = own.or(given);
        let anchors = page::selector("a[href], area[href]")?;
        let mut links = IndexMap::<String, String>::new();
        for part in html.select(&page::selector(self.within.as_deref().unwrap_or("html"))?) {
            for anchor in part.descendent_elements().filter(|element| anchors.matches(element)) {
                context.checkpoint()?;
                let href = anchor.attr("href").unwrap_or_default().trim();
                let url = match Url::options().base_url(base.as_ref()).parse(href) {
                    _ if href.is_empty() || href.starts_with('#') => continue,
                    Ok(url) if url.scheme() == "javascript" => continue,
                    Ok(url) => url.into(),
                    Err(_) => href.to_owned(),
                };
                // A picture often links to the same place as the caption after it.
                let text = links.entry(url).or_default();
                if text.is_empty() {
                    *text = page.text(anchor);
                }
            }
        }
        let urls = links.keys().cloned().collect();
        Ok(Found { urls, links: links.into_iter().map(|(url, text)| Link { url, text }).collect() })
    }
}
