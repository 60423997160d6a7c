use serde::de::IgnoredAny;
use serde_json::json;
use tenon_engine::{About, Context, Fault, HttpMethod, Node, Value, choices, fields};
use tenon_workflow::{Effect, Outside};
use url::form_urlencoded::Serializer;

use super::call::{self, AUTH_NAME_HELP, Auth, OTHER_HOSTS_HELP, RETRIES, SECRET_HELP, URL_HELP};
use crate::help;
use crate::plain;

choices! {
    pub enum Method {
        Get = ("get", "GET", "GET"),
        Post = ("post", "POST", "POST"),
        Put = ("put", "PUT", "PUT"),
        Patch = ("patch", "PATCH", "PATCH"),
        Delete = ("delete", "DELETE", "DELETE"),
        Head = ("head", "HEAD", "HEAD"),
    }

    pub enum BodyFormat {
        Json = ("json", "JSON", "JSON"),
        Text = ("text", "Text", "文本"),
        Form = ("form", "Form", "表单"),
    }

    pub enum OnError {
        Fail = ("fail", "Fail the step", "步骤失败"),
        Continue = ("continue", "Go on", "继续"),
    }
}

fields! {
    pub struct Request {
        url: String => ("Address", "网址").reaches(Outside::Url).help(URL_HELP),
        method: Option<Method> => ("Method", "方法").reaches(Outside::Method)
            .help(("GET, or POST if there is a body.", "不选时用 GET；有请求体时用 POST。")),
        query: Option<Value> => ("Query", "查询参数").help(help::ESCAPED_PAIRS),
        headers: Option<Value> => ("Headers", "请求头").help(help::PAIRS),
        body: Option<Value> => ("Body", "请求体").reaches(Outside::Body),
        body_format: Option<BodyFormat> => ("Send the body as", "请求体格式")
            .help((
                "JSON, unless the body is plain text.",
                "不选时用 JSON；请求体是纯文字时按文本发送。",
            )),
        secret: Option<String> => ("Secret", "密钥名称").reaches(Outside::Secret).help(SECRET_HELP),
        auth: Auth => ("Send the secret as", "认证方式").default("bearer"),
        auth_name: Option<String> => ("User or header", "用户名或请求头名称").help(AUTH_NAME_HELP),
        other_hosts: Option<Vec<String>> => ("Other hosts", "其他主机").reaches(Outside::Hosts).help(OTHER_HOSTS_HELP),
        on_error: OnError => ("On an error status", "状态码出错时").default("fail")
            .help((
                "With continue, a status such as 404 shows in ok and status.",
                "选“继续”时，遇到 404 等状态码不会中断，可以在结果里查看是否成功和状态码。",
            )),
        retries: Option<u32> => ("Retries", "重试次数").max(10)
            .help((
                "While the server is busy or out of reach. 2, but 0 for POST and PATCH.",
                "服务器繁忙或连不上时重试。不填是 2 次，POST 和 PATCH 则不重试。",
            )),
        encoding: Option<String> => ("Encoding", "编码")
            .help((
                "Such as gbk, if the server names the wrong one.",
                "例如 gbk。服务器标错编码、出现乱码时才需要填。",
            )),
    }

    pub struct Answer {
        text: String => ("Text", "文本"),
        data: Value => ("Data", "数据")
            .help((
                "The text read as JSON, or nothing if it isn't.",
                "把文本按 JSON 读出的数据；不是 JSON 就留空。",
            )),
        status: u32 => ("Status", "状态码"),
        ok: bool => ("Succeeded", "是否成功"),
        headers: Value => ("Headers", "响应头")
            .help(("By their names in lower case.", "名称一律为小写。")),
    }
}

impl Node for Request {
    type Output = Answer;

    fn about() -> About {
        About::new("http.request", "Make a web request", "发送网络请求")
            .description(
                "Gets a web page or calls an API, and gives an answer of up to 50 MB.",
                "获取网页或调用接口，得到不超过 50 MB 的响应。",
            )
            .keywords(
                "fetch, get, post, api, url, website, page, rest, json, endpoint, curl, submit, \
                 webhook",
                "请求, 接口, 网页, 网址, 获取, 抓取, 访问, 提交, 调接口",
            )
            .effects(&[Effect::Network])
            .example(
                ("fetch https://example.com/tides", "获取 https://example.com/tides"),
                json!({ "url": "https://example.com/tides" }),
                json!({ "data": { "high": "06:40" }, "status": 200 }),
            )
            .example(
                (
                    "post \"watered\" to https://example.com/log with my secret garden_key",
                    "用密钥 garden_key 把“watered”提交到 https://example.com/log",
                ),
                json!({
                    "url": "https://example.com/log",
                    "method": "post",
                    "body": "watered",
                    "secret": "garden_key",
                }),
                json!({ "status": 201, "ok": true }),
            )
            .example(
                (
                    "see whether https://example.com/old still works, without failing",
                    "看看 https://example.com/old 还能不能打开，出错也继续",
                ),
                json!({ "url": "https://example.com/old", "on_error": "continue" }),
                json!({ "status": 404, "ok": false }),
            )
    }

    fn run(self, context: &Context) -> Result<Answer, Fault> {
        let mut request = call::get(&self.url, self.query.as_ref(), self.headers.as_ref())?;
        request.credential = self.auth.credential(self.secret, self.auth_name)?;
        let usual = if self.body.is_some() { Method::Post } else { Method::Get };
        request.method = match self.method.unwrap_or(usual) {
            Method::Get => HttpMethod::GET,
            Method::Post => HttpMethod::POST,
            Method::Put => HttpMethod::PUT,
            Method::Patch => HttpMethod::PATCH,
            Method::Delete => HttpMethod::DELETE,
            Method::Head => HttpMethod::HEAD,
        };
        let unasked = if request.method.is_idempotent() { RETRIES } else { 0 };
        request.retries = self.retries.unwrap_or(unasked);
        if let Some(body) = &self.body {
            let (kind, text) = encode(body, self.body_format)?;
            if !request.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
                request.headers.push(("content-type".to_owned(), kind.to_owned()));
            }
            request.body = Some(text.into_bytes());
        } else if matches!(self.method, Some(Method::Post | Method::Put | Method::Patch)) {
            // Many servers refuse these without a length.
            request.body = Some(Vec::new());
        }

        let mut response = context.http(&request)?;
        if self.on_error == OnError::Fail {
            response = call::accepted(response, context)?;
        }
        let text = call::text(&mut response, self.encoding.as_deref(), context)?;
        Ok(Answer {
            data: plain::from_json(&plain::parse(&text).unwrap_or_default()),
            text,
            status: response.status.into(),
            ok: response.is_ok(),
            headers: Value::from_json(&response.headers.into_iter().collect()),
        })
    }
}

/// The body's content type, and its text.
fn encode(body: &Value, format: Option<BodyFormat>) -> Result<(&'static str, String), Fault> {
    const JSON: &str = "application/json";
    const TEXT: &str = "text/plain; charset=utf-8";
    let is_json = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
    let json = plain::to_json(body);
    Ok(match (format, json.as_str()) {
        (Some(BodyFormat::Form), _) => {
            let pairs = call::pairs("body", Some(body))?;
            let form = Serializer::new(String::new()).extend_pairs(pairs).finish();
            ("application/x-www-form-urlencoded", form)
        }
        (None | Some(BodyFormat::Json), Some(text))
            if text.trim_start().starts_with(['{', '[']) && is_json(text) =>
        {
            (JSON, text.to_owned())
        }
        (None | Some(BodyFormat::Text), Some(text)) => (TEXT, text.to_owned()),
        (Some(BodyFormat::Text), None) => (TEXT, json.to_string()),
        (None | Some(BodyFormat::Json), _) => (JSON, json.to_string()),
    })
}
