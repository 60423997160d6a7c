//! What the nodes that make web requests share: from their inputs to a request, and back.

use std::path::Path;

use encoding_rs::Encoding;
use mime_guess::Mime;
use serde_json::Value as Json;
use tenon_engine::{
    Context, Credential, Fault, HttpRequest, HttpResponse, Value, choices, excerpt, fault,
    web_address,
};
use tenon_messages::msg;
use tenon_workflow::Label;
use url::Url;

use crate::content;
use crate::help::Help;
use crate::plain;

/// For a request that is safe to repeat.
pub const RETRIES: u32 = 2;
pub const URL_HELP: Help = (
    "In a template, escape a value like {{ item | urlencode }}.",
    "插入网址的内容如果含有空格、& 等符号，要先做网址编码。",
);
pub const OTHER_HOSTS_HELP: Help = (
    "Hosts that the server may send the request on to. No other is followed.",
    "允许服务器把请求转到哪些主机。没列出的一律不跳转。",
);
pub const SECRET_HELP: Help = (
    "The name of a stored secret, never the key itself.",
    "填已保存的密钥的名称，不要填密钥本身。",
);
pub const AUTH_NAME_HELP: Help = (
    "The user for basic, or the header's name for header.",
    "用“用户名和密码”时填用户名，用“自定义请求头”时填请求头的名称。",
);

choices! {
    pub enum Auth {
        Bearer = ("bearer", "Bearer token", "Bearer 令牌"),
        Basic = ("basic", "User and password", "用户名和密码"),
        Header = ("header", "A header of its own", "自定义请求头"),
    }
}

impl Auth {
    pub fn credential(
        self,
        secret: Option<String>,
        name: Option<String>,
    ) -> Result<Option<Credential>, Fault> {
        let Some(secret) = secret else { return Ok(None) };
        match (self, name) {
            (Self::Bearer, _) => Ok(Some(Credential::Bearer { secret })),
            (Self::Basic, Some(user)) => Ok(Some(Credential::Basic { user, secret })),
            (Self::Header, Some(name)) => Ok(Some(Credential::Header { name, secret })),
            (_, None) => Err(Fault::new(
                "http.bad_auth",
                msg!("http.no_auth_name"),
                Label::new(AUTH_NAME_HELP.0, AUTH_NAME_HELP.1),
            )),
        }
    }
}

/// As in a browser, `https://` may be left out.
pub fn url(text: &str) -> Result<Url, Fault> {
    web_address(text).ok_or_else(|| fault!("http.bad_url.given", text = excerpt(text)))
}

pub fn get(
    address: &str,
    query: Option<&Value>,
    headers: Option<&Value>,
) -> Result<HttpRequest, Fault> {
    let mut url = url(address)?;
    for (name, value) in pairs("query", query)? {
        url.query_pairs_mut().append_pair(&name, &value);
    }
    Ok(HttpRequest {
        headers: pairs("headers", headers)?,
        retries: RETRIES,
        ..HttpRequest::get(url)
    })
}

/// A record's entries as text. A list repeats its name, and an entry with no value is left out.
pub fn pairs(field: &str, record: Option<&Value>) -> Result<Vec<(String, String)>, Fault> {
    let mut pairs = Vec::new();
    for (name, value) in plain::record(field, record)? {
        for value in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            match value {
                Json::Null => {}
                Json::String(text) => pairs.push((name.clone(), text.clone())),
                other => pairs.push((name.clone(), other.to_string())),
            }
        }
    }
    Ok(pairs)
}

/// Fails on an error status, with what the server says about it.
pub fn accepted(mut response: HttpResponse, context: &Context) -> Result<HttpResponse, Fault> {
    let hint = match response.status {
        _ if response.is_ok() => return Ok(response),
        401 | 403 => msg!("http.check_secret"),
        404 | 410 => msg!("http.check_address"),
        429 | 500.. => msg!("http.server_busy"),
        _ => msg!("http.check_request"),
    };
    let said = text(&mut response, None, context).unwrap_or_default();
    let mut message =
        msg!("http.answered_status", shown = response.shown, status = response.status);
    if !said.trim().is_empty() && !said.trim_start().starts_with('<') {
        message = Label::join([message, Label::verbatim(excerpt(&said))], ": ");
    }
    Err(Fault::new("http.status", message, hint))
}

/// The body in the `encoding` that the user names, or else in the one that the server names.
pub fn text(
    response: &mut HttpResponse,
    encoding: Option<&str>,
    context: &Context,
) -> Result<String, Fault> {
    let kind = response.headers.get("content-type").and_then(|kind| kind.parse::<Mime>().ok());
    let charset = kind.as_ref().and_then(|kind| kind.get_param("charset"));
    let charset = charset.and_then(|name| Encoding::for_label(name.as_str().as_bytes()));
    let bytes = response.read(context)?;
    let label = encoding.or(charset.map(Encoding::name));
    match content::decode(&bytes, label, Path::new(&response.shown)) {
        Ok(text) => Ok(text.into_owned()),
        Err(fault) => {
            let hint = msg!("http.or_download", hint = fault.hint());
            Err(fault.with_hint(hint))
        }
    }
}
