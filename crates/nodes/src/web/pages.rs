use std::collections::HashSet;

use serde_json::{Value as Json, json};
use tenon_engine::{
    About, Address, Context, Fault, HttpResponse, Node, Value, excerpt, fault, fields,
};
use tenon_messages::msg;
use tenon_workflow::{Effect, Outside};
use url::Url;

use super::call::{self, AUTH_NAME_HELP, Auth, OTHER_HOSTS_HELP, SECRET_HELP};
use super::paging::{self, Counting, Pointer, next_link, parameter_in, with_parameter};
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
                "Holds its address, or a cursor for page_parameter. With neither, a Link header or an address in a field such as next is followed.",
                "这个字段里是下一页的网址，或者要传给“页码参数”的游标。两项都不填，就按 Link 响应头或 next 等字段里的网址翻页。",
            )),
        page_parameter: Option<String> => ("Page parameter", "页码参数")
            .help((
                "Counts up from its value in the address, or from the first page, until the pages end.",
                "从网址里的值（没有就从第一页）开始逐页加一，直到没有更多内容。",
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
        // Where the address has no page number, the value 1 shows how the API counts.
        let (mut is_probe, mut counting) = (false, Counting::PagesFromOne);
        while !gathered.complete && Some(gathered.pages) != self.max_pages {
            if gathered.pages == self.max_pages.unwrap_or(USUAL_MAX_PAGES) {
                return Err(fault!("http.too_many_pages", usual_max_pages = USUAL_MAX_PAGES));
            }
            let Address::Url(asked) = request.address.clone() else {
                unreachable!("it is given as a URL")
            };
            let mut response = context.http(&request)?;
            if self.counter().is_some()
                && gathered.pages > 0
                && matches!(response.status, 400 | 404 | 416)
            {
                let (count, status) = (gathered.pages, response.status);
                context.note("http.end_by_status", msg!("http.end_by_status", status, count));
                return Ok(Gathered { complete: true, ..gathered });
            }
            response = call::accepted(response, context)?;
            let page = read(&mut response, &mut bytes, context)?;
            let items = self.items(&page)?;
            if let (true, Some(name)) = (std::mem::take(&mut is_probe), self.counter()) {
                counting = Counting::of(items, &previous);
                if counting != Counting::PagesFromZero {
                    let value = if counting == Counting::Items { previous.len() } else { 2 };
                    request.follow(with_parameter(&asked, name, &value.to_string()));
                    continue;
                }
            }
            // Past the end, some servers give the last page again.
            if self.counter().is_some() && (items.is_empty() || *items == previous) {
                gathered.complete = true;
                break;
            }
            gathered.items.extend(items.iter().map(plain::from_json));
            gathered.pages += 1;
            previous.clone_from(items);

            let next = match self.counter() {
                Some(name) => {
                    let number = parameter_in(&asked, name).and_then(|it| it.parse::<usize>().ok());
                    is_probe = number.is_none();
                    let step = if counting == Counting::Items { items.len() } else { 1 };
                    Some(with_parameter(
                        &asked,
                        name,
                        &number.unwrap_or(0).saturating_add(step).to_string(),
                    ))
                }
                None => self.next(&page, &asked, &response, gathered.pages == 1)?,
            };
            visited.insert(asked);
            match next.filter(|next| !visited.contains(next)) {
                Some(next) => request.follow(next),
                None => gathered.complete = true,
            }
        }
        Ok(gathered)
    }
}

/// `bytes` counts what all pages hold.
fn read(response: &mut HttpResponse, bytes: &mut usize, context: &Context) -> Result<Json, Fault> {
    let text = call::text(response, None, context)?;
    *bytes += text.len();
    if *bytes > MAX_MEGABYTES * 1_000_000 {
        return Err(fault!("http.too_large.pages", limit = MAX_MEGABYTES));
    }
    plain::parse(&text).map_err(|error| fault!("http.not_json", shown = response.shown, error))
}

impl Pages {
    /// The parameter to count up, unless the pages themselves give its values.
    fn counter(&self) -> Option<&str> {
        self.page_parameter.as_deref().filter(|_| self.next_field.is_none())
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

    /// The address that `page`, which was `asked` for, gives for the page after it.
    fn next(
        &self,
        page: &Json,
        asked: &Url,
        response: &HttpResponse,
        is_first: bool,
    ) -> Result<Option<Url>, Fault> {
        let here = response.url.as_ref().unwrap_or(asked);
        let Some(field) = &self.next_field else {
            let link = response.headers.get("link").and_then(|links| next_link(links));
            return match link.map(Pointer::Address).or_else(|| paging::pointer(page)) {
                Some(Pointer::Address(address)) => Ok(here.join(address).ok()),
                Some(Pointer::More) if is_first => {
                    Err(fault!("http.more_pages", shown = response.shown))
                }
                _ => Ok(None),
            };
        };
        let mark = match at(page, field) {
            Some(Json::String(text)) if !text.is_empty() => text.clone(),
            Some(Json::Number(number)) => number.to_string(),
            // A misspelt field must not pass for the end, unless nothing in the page points on.
            None if is_first && paging::pointer(page).is_some() => {
                return Err(no_field("next_field", page));
            }
            _ => return Ok(None),
        };
        Ok(match &self.page_parameter {
            Some(name) => Some(with_parameter(asked, name, &mark)),
            None => here.join(&mark).ok(),
        })
    }
}

/// A key that has a dot in it, such as `@odata.nextLink`, goes before a path.
fn at<'p>(page: &'p Json, path: &str) -> Option<&'p Json> {
    page.get(path).or_else(|| path.split('.').try_fold(page, |inner, key| inner.get(key)))
}

fn no_field(input: &str, page: &Json) -> Fault {
    let names: Vec<_> = page.as_object().into_iter().flatten().map(|(key, _)| &**key).collect();
    fault!("http.no_field", input, names = excerpt(&names.join(", ")))
}
