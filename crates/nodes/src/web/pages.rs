use std::collections::HashSet;

use serde_json::{Value as Json, json};
use tenon_engine::{About, Address, Context, Fault, Node, Value, excerpt, fields};
use tenon_workflow::{Effect, Outside};
use url::Url;

use super::call::{self, AUTH_NAME_HELP, Auth, OTHER_HOSTS_HELP, SECRET_HELP};
use crate::help;
use crate::plain;

const MAX_MEGABYTES: usize = 200;

fields! {
    pub struct Pages {
        url: String => ("Address", "网址").reaches(Outside::Url)
            .help((
                "Of the first page. In a template, escape a value like {{ item | urlencode }}.",
                "第一页的网址。插入的内容如果含有空格、& 等符号，要先做网址编码。",
            )),
        items_field: Option<String> => ("Field with the items", "条目所在字段")
            .help((
                "Such as data.rows. Not needed if a page has only one list.",
                "例如 data.rows。每页只有一个列表时不用填。",
            )),
        next_field: Option<String> => ("Field with the next page", "下一页所在字段")
            .help((
                "Holds its address, or a cursor for page_parameter. With neither, Link headers are followed.",
                "这个字段里是下一页的网址，或者要传给“页码参数”的游标。两项都不填，就按 Link 响应头翻页。",
            )),
        page_parameter: Option<String> => ("Page parameter", "页码参数")
            .help((
                "Counts up from its value in the address, or from 1, until a page is empty.",
                "从网址里的值（没有就从 1）开始逐页加一，直到某一页为空。",
            )),
        max_pages: Option<u32> => ("Stop after this many pages", "最多读取页数").min(1).max(10_000)
            .help((
                "Without it, more than 100 pages fail the step.",
                "不填的话，超过 100 页这一步就会失败。",
            )),
        query: Option<Value> => ("Query", "查询参数").help(help::ESCAPED_PAIRS),
        headers: Option<Value> => ("Headers", "请求头").help(help::PAIRS),
        secret: Option<String> => ("Secret", "密钥名称").reaches(Outside::Secret).help(SECRET_HELP),
        auth: Auth => ("Send the secret as", "认证方式").default("bearer"),
        auth_name: Option<String> => ("User or header", "用户名或请求头名称").help(AUTH_NAME_HELP),
        other_hosts: Option<Vec<String>> => ("Other hosts", "其他主机").reaches(Outside::Hosts).help(OTHER_HOSTS_HELP),
    }

    pub struct Gathered {
        items: Vec<Value> => ("Items", "条目"),
        pages: u32 => ("Pages read", "已读页数"),
        complete: bool => ("Reached the end", "是否读完"),
    }
}

impl Node for Pages {
    type Output = Gathered;

    fn about() -> About {
        About::new("http.pages", "Get every page of an API", "获取接口的所有分页")
            .description(
                "Follows the pages of a JSON API and gathers their items, up to 200 MB.",
                "逐页读取 JSON 接口并汇总各页条目，总量不超过 200 MB。",
            )
            .keywords(
                "pagination, paginated, next page, all pages, cursor, api",
                "分页, 翻页, 下一页, 所有页, 接口, 游标",
            )
            .effects(&[Effect::Network])
            .example(
                ("get all pages of https://example.com/birds", "获取 https://example.com/birds 的所有分页"),
                json!({ "url": "https://example.com/birds" }),
                json!({ "items": ["wren", "robin", "swift"], "pages": 2 }),
            )
            .example(
                (
                    "page through https://example.com/trees by its parameter p, 2 pages at most",
                    "用参数 p 给 https://example.com/trees 翻页，最多 2 页",
                ),
                json!({ "url": "https://example.com/trees", "page_parameter": "p", "max_pages": 2 }),
                json!({ "items": ["oak", "elm"], "complete": false }),
            )
    }

    fn run(self, context: &Context) -> Result<Gathered, Fault> {
        const USUAL_MAX_PAGES: u32 = 100;
        let mut request = call::get(&self.url, self.query.as_ref(), self.headers.as_ref())?;
        request.credential = self.auth.credential(self.secret.clone(), self.auth_name.clone())?;
        let mut gathered = Gathered { items: Vec::new(), pages: 0, complete: false };
        let (mut visited, mut previous, mut bytes) = (HashSet::new(), Vec::new(), 0);
        while !gathered.complete && Some(gathered.pages) != self.max_pages {
            if gathered.pages == self.max_pages.unwrap_or(USUAL_MAX_PAGES) {
                let message = format!("there are more than {USUAL_MAX_PAGES} pages");
                return Err(Fault::new("http.too_many_pages", message, "Set \"max_pages\"."));
            }
            let mut response = call::accepted(context.http(&request)?, context)?;
            let text = call::text(&mut response, None, context)?;
            bytes += text.len();
            if bytes > MAX_MEGABYTES * 1_000_000 {
                let message = format!("the pages are over the limit of {MAX_MEGABYTES} MB");
                return Err(Fault::new("http.too_large", message, "Lower \"max_pages\"."));
            }
            let page: Json = serde_json::from_str(&text).map_err(|error| {
                let message = format!("{} didn't answer with JSON: {error}", response.shown);
                Fault::new("http.not_json", message, "Give the address of an API, not of a page.")
            })?;
            let items = self.items(&page)?;
            // Past the end, some servers give the last page again.
            if self.counts_pages() && (items.is_empty() || *items == previous) {
                gathered.complete = true;
                break;
            }
            gathered.items.extend(items.iter().map(plain::from_json));
            gathered.pages += 1;
            previous.clone_from(items);

            let Address::Url(asked) = &request.address else {
                unreachable!("it is given as a URL")
            };
            let here = response.url.as_ref().unwrap_or(asked);
            visited.insert(asked.clone());
            let next = match response.headers.get("link") {
                _ if self.next_field.is_some() || self.counts_pages() => {
                    self.next(&page, asked, here, gathered.pages == 1)?
                }
                links => links.and_then(|links| here.join(next_link(links)?).ok()),
            };
            match next.filter(|next| !visited.contains(next)) {
                Some(next) => request.follow(next),
                None => gathered.complete = true,
            }
        }
        Ok(gathered)
    }
}

impl Pages {
    fn counts_pages(&self) -> bool {
        self.page_parameter.is_some() && self.next_field.is_none()
    }

    fn items<'p>(&self, page: &'p Json) -> Result<&'p Vec<Json>, Fault> {
        static NONE: Vec<Json> = Vec::new();
        let found = match (&self.items_field, page) {
            (Some(path), _) => {
                at(page, path).and_then(|it| if it.is_null() { Some(&NONE) } else { it.as_array() })
            }
            (None, Json::Object(fields)) => {
                let mut lists = fields.values().filter_map(Json::as_array);
                lists.next().filter(|_| lists.next().is_none())
            }
            (None, page) => page.as_array(),
        };
        found.ok_or_else(|| no_field("items_field", page))
    }

    /// The page after `page`, which was `asked` for and found `here`.
    fn next(
        &self,
        page: &Json,
        asked: &Url,
        here: &Url,
        is_first: bool,
    ) -> Result<Option<Url>, Fault> {
        let mark = match self.next_field.as_ref().map(|path| at(page, path)) {
            None => None,
            Some(Some(Json::String(text))) if !text.is_empty() => Some(text.clone()),
            Some(Some(Json::Number(number))) => Some(number.to_string()),
            // A misspelt field must not pass for the end, unless nothing in the page points on.
            Some(None) if is_first && points_on(page) => return Err(no_field("next_field", page)),
            Some(_) => return Ok(None),
        };
        let Some(parameter) = &self.page_parameter else {
            return Ok(mark.and_then(|address| here.join(&address).ok()));
        };
        let (own, others): (Vec<_>, Vec<_>) =
            asked.query_pairs().partition(|(name, _)| name == parameter);
        let number: u64 = own.first().and_then(|(_, value)| value.parse().ok()).unwrap_or(1);
        let value = mark.unwrap_or_else(|| number.saturating_add(1).to_string());
        let mut next = asked.clone();
        next.query_pairs_mut().clear().extend_pairs(others).append_pair(parameter, &value);
        Ok(Some(next))
    }
}

/// A key that has a dot in it, such as `@odata.nextLink`, goes before a path.
fn at<'p>(page: &'p Json, path: &str) -> Option<&'p Json> {
    page.get(path).or_else(|| path.split('.').try_fold(page, |inner, key| inner.get(key)))
}

fn points_on(page: &Json) -> bool {
    page.as_object().into_iter().flatten().any(|(key, value)| {
        let is_mark = value.as_str().is_some_and(|text| !text.is_empty());
        (is_mark && key.to_lowercase().contains("next")) || points_on(value)
    })
}

fn no_field(input: &str, page: &Json) -> Fault {
    let names: Vec<_> = page.as_object().into_iter().flatten().map(|(key, _)| &**key).collect();
    let message = format!("\"{input}\" has to name the right one of a page's fields");
    let hint = format!("The page has: {}.", excerpt(&names.join(", ")));
    Fault::new("http.no_field", message, hint)
}

/// The target with the relation `next` in a Link header (RFC 8288).
fn next_link(header: &str) -> Option<&str> {
    let is_next = |parameter: &str| {
        parameter.split_once('=').is_some_and(|(name, value)| {
            let mut relations = value.split(['"', ' ', ',']);
            name.trim().eq_ignore_ascii_case("rel")
                && relations.any(|relation| relation.eq_ignore_ascii_case("next"))
        })
    };
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.split(';').any(is_next)).map(|(target, _)| target)
}
