use std::io::Write;
use std::path::PathBuf;

use mime_guess::Mime;
use percent_encoding::percent_decode_str;
use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, HttpResponse, Node, SourceFile, TargetFile, TargetFolder, Value,
    fields,
};
use tenon_workflow::{Effect, Outside};

use super::call::{self, AUTH_NAME_HELP, Auth, OTHER_HOSTS_HELP, SECRET_HELP, URL_HELP};
use crate::destination::Destination;
use crate::file::Placed;
use crate::file::names::{unlike_a_device, without_forbidden};
use crate::help;

const MAX_MEGABYTES: usize = 20_000;

fields! {
    pub struct Download {
        url: String => ("Address", "网址").reaches(Outside::Url).help(URL_HELP),
        path: Option<TargetFile> => ("Save as", "保存为"),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help(("Under the name that the server gives.", "使用服务器给出的文件名。")),
        if_exists: Option<Clash> => ("If it exists", "如果已存在")
            .help((
                "A name that you gave is replaced. With the server's name, both are kept.",
                "不选时：文件名是你指定的就替换，是服务器给的就两个都保留。",
            )),
        headers: Option<Value> => ("Headers", "请求头").help(help::PAIRS),
        secret: Option<String> => ("Secret", "密钥名称").reaches(Outside::Secret).help(SECRET_HELP),
        auth: Auth => ("Send the secret as", "认证方式").default("bearer"),
        auth_name: Option<String> => ("User or header", "用户名或请求头名称").help(AUTH_NAME_HELP),
        other_hosts: Option<Vec<String>> => ("Other hosts", "其他主机").reaches(Outside::Hosts).help(OTHER_HOSTS_HELP),
    }
}

impl Node for Download {
    type Output = Placed;

    fn about() -> About {
        About::new("http.download", "Download a file", "下载文件")
            .description(
                "Saves a file of up to 20 GB from the web, whole or not at all.",
                "从网上下载不超过 20 GB 的文件，中断时不留残缺文件。",
            )
            .keywords(
                "download, save, fetch, url, link, web",
                "下载, 保存, 链接, 网址, 存到本地, 下到",
            )
            .effects(&[Effect::Network, Effect::WritesFiles])
            .example(
                (
                    "download https://example.com/map.pdf into walks",
                    "把 https://example.com/map.pdf 下载到 walks 文件夹",
                ),
                json!({ "url": "https://example.com/map.pdf", "folder": "walks" }),
                json!({ "path": "walks/map.pdf" }),
            )
            .example(
                (
                    "save https://example.com/tides as today.json",
                    "把 https://example.com/tides 存成 today.json",
                ),
                json!({ "url": "https://example.com/tides", "path": "today.json" }),
                json!({ "path": "today.json" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let mut request = call::get(&self.url, None, self.headers.as_ref())?;
        request.credential = self.auth.credential(self.secret, self.auth_name)?;
        let destination = Destination::new(context.files, self.path, self.folder)?;
        let mut response = call::accepted(context.http(&request)?, context)?;
        // A server must not get to choose which of the user's files is replaced.
        let (path, usual) = match destination {
            Destination::File(path) => (path, Clash::Replace),
            Destination::Folder(folder) => (folder.join(name(&response)), Clash::KeepBoth),
            Destination::Unspecified => (name(&response), Clash::KeepBoth),
        };
        let path = context.files.write(&path, self.if_exists.unwrap_or(usual), |out| {
            response.stream(context, MAX_MEGABYTES, &mut |piece| {
                out.write_all(piece).map_err(|error| Fault::io(&path, &error))
            })
        })?;
        Ok(Placed { path: SourceFile(path) })
    }
}

fn name(response: &HttpResponse) -> PathBuf {
    let announced = response.headers.get("content-disposition").and_then(|it| announced(it));
    let in_url = response.url.as_ref().and_then(|url| url.path_segments()?.next_back());
    let mut names = announced.into_iter().chain(in_url.map(unescaped));
    names.find_map(|name| harmless(&name)).unwrap_or_else(|| "download".to_owned()).into()
}

/// The file name in a Content-Disposition header, whose parameters are those of a media type.
fn announced(header: &str) -> Option<String> {
    let header: Mime = format!("disposition/{header}").parse().ok()?;
    let extended = header.get_param("filename*").and_then(|it| it.as_str().splitn(3, '\'').nth(2));
    extended.or(header.get_param("filename").map(|name| name.as_str())).map(unescaped)
}

fn unescaped(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The last part of `name`, as the name of one visible file on any system.
pub fn harmless(name: &str) -> Option<String> {
    const MAX_BYTES: usize = 200;
    let last = name.rsplit(['/', '\\']).next()?.trim_matches(['.', ' ', '~']);
    let name = without_forbidden(last);
    // The end is kept, for its extension.
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_BYTES))..];
    let name = name.trim_start_matches('.');
    (!name.is_empty()).then(|| unlike_a_device(name))
}
