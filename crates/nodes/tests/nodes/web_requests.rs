use serde_json::{Value as Json, json};
use tenon_engine::Fault;
use tenon_tests::site::{Site, ok, reply};

use crate::test_env::{TestEnv, gbk};
use crate::world::World;

const KEY: &str = "k3y/of+the\"gate";

fn env(sites: &[&Site]) -> TestEnv {
    TestEnv::new().within(World::of(sites).with_secret("key", KEY))
}

fn call(node: &str, site: &Site, mut arguments: Json) -> Result<Json, Fault> {
    arguments["url"] = site.url("/a").into();
    env(&[site]).run(node, arguments)
}

fn lines(site: &Site) -> Vec<String> {
    site.heard().into_iter().map(|heard| heard.line).collect()
}

#[test]
fn text_stays_text_in_a_query_a_header_and_a_body() {
    let site = Site::replying([ok(json!({}))]);
    let odd = json!({ "q": "a&b=c #茶", "n": [1, 2], "none": null });
    let escaped = "q=a%26b%3Dc+%23%E8%8C%B6&n=1&n=2";
    call("http.request", &site, json!({ "query": odd, "body": odd, "body_format": "form" }))
        .unwrap();
    call("http.request", &site, json!({ "method": "put", "body": odd })).unwrap();
    let broken = call("http.request", &site, json!({ "headers": { "x-note": "a\r\nx-more: b" } }));
    assert_eq!(broken.unwrap_err().code, "http.bad_header");

    assert_eq!(lines(&site), [format!("POST /a?{escaped}"), "PUT /a".to_owned()]);
    let heard = site.heard();
    assert_eq!((&*heard[0].body, &heard[1].body), (escaped, &odd.to_string()));
    assert_eq!(heard[1].headers["content-type"], "application/json");
}

#[test]
fn a_secret_is_sent_and_never_shown_even_if_the_server_repeats_it() {
    let site = Site::web(|heard| {
        let said = heard.headers.get("x-key").or(heard.headers.get("authorization")).unwrap();
        reply(401, &[("x-said", said)], json!({ "said": said }).to_string())
    });
    for (auth, name, shown) in [
        ("bearer", "", "Bearer [secret]"),
        ("basic", "jo", "Basic [secret]"),
        ("header", "X-Key", "[secret]"),
    ] {
        let mut arguments = json!({ "secret": "key", "auth": auth, "auth_name": name });
        let fault = call("http.request", &site, arguments.clone()).unwrap_err();
        assert!(fault.message.ends_with(&format!("401: {}", json!({ "said": shown }))), "{fault}");
        arguments["on_error"] = "continue".into();
        let answer = call("http.request", &site, arguments).unwrap();
        assert_eq!([&answer["data"]["said"], &answer["headers"]["x-said"]], [shown, shown]);
    }
    let heard = site.heard();
    assert_eq!(heard[0].headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(heard[2].headers["authorization"], "Basic am86azN5L29mK3RoZSJnYXRl");
    assert_eq!(heard[4].headers["x-key"], KEY);
}

#[test]
fn credentials_follow_no_redirect_or_next_page_to_another_server() {
    for node in ["http.request", "http.pages"] {
        let other = Site::replying([ok(json!([2]))]);
        let away = match node {
            "http.request" => reply(302, &[("location", &other.url("/c"))], ""),
            _ => reply(200, &[("link", &format!("<{}>; rel=next", other.url("/c")))], "[1]"),
        };
        let site = Site::replying([reply(307, &[("location", "/b")], ""), away]);
        let arguments = json!({
            "url": site.url("/a"), "secret": "key", "auth": "header", "auth_name": "x-key",
            "headers": { "x-token": "t", "Accept": "text/plain" },
        });
        env(&[&site, &other]).run(node, arguments).unwrap();
        assert_eq!(site.heard()[1].headers["x-key"], KEY);
        let mut names: Vec<_> = other.heard().remove(0).headers.into_keys().collect();
        names.sort();
        assert_eq!(names, ["accept", "host", "user-agent"]);
    }
}

#[test]
fn only_a_granted_server_is_reached() {
    let other = Site::replying([ok(json!({}))]);
    let site = Site::replying([reply(302, &[("location", &other.url("/"))], "")]);
    assert_eq!(call("http.request", &site, json!({})).unwrap_err().code, "grant.redirect");
    assert!(other.heard().is_empty());
    let circle = Site::replying([reply(302, &[("location", "/a")], "")]);
    assert_eq!(call("http.request", &circle, json!({})).unwrap_err().code, "http.redirect_loop");
}

#[test]
fn a_busy_server_is_tried_again_but_a_post_only_when_asked() {
    for (arguments, pause, tries) in [
        (json!({}), "0", 3),
        (json!({}), "Sun, 06 Nov 1994 08:49:37 GMT", 3),
        (json!({}), "3600", 1),
        (json!({ "method": "post" }), "0", 1),
        (json!({ "method": "post", "retries": 1 }), "0", 2),
    ] {
        let site = Site::replying([reply(503, &[("retry-after", pause)], "")]);
        assert_eq!(call("http.request", &site, arguments).unwrap_err().code, "http.status");
        assert_eq!(site.heard().len(), tries, "{pause}");
    }
    let flaky = Site::replying([Vec::new(), ok(json!(7))]);
    assert_eq!(call("http.request", &flaky, json!({})).unwrap()["data"], 7);
}

#[test]
fn an_answer_keeps_its_characters_and_its_long_ids_and_has_a_limit() {
    let kind = [("content-type", "application/json; charset=GB2312")];
    let site = Site::replying([reply(200, &kind, gbk(r#"{"名":1234567890123456789012345}"#))]);
    let answer = call("http.request", &site, json!({})).unwrap();
    assert_eq!(answer["data"], json!({ "名": "1234567890123456789012345" }));
    for huge in
        [reply(200, &[("content-length", "50000001")], ""), reply(200, &[], vec![b' '; 50_000_001])]
    {
        let refused = call("http.request", &Site::replying([huge]), json!({}));
        assert_eq!(refused.unwrap_err().code, "http.too_large");
    }
}

#[test]
fn pages_go_by_an_address_a_cursor_or_a_number() {
    let last = || ok(json!({ "rows": [2] }));
    for (first, arguments, asked) in [
        (
            json!({ "rows": [1], "to": { "next": "b?x=1" } }),
            json!({ "next_field": "to.next" }),
            &["GET /b?x=1"][..],
        ),
        (
            json!({ "rows": [1], "c": "a&b" }),
            json!({ "next_field": "c", "page_parameter": "at" }),
            &["GET /a?at=a%26b"],
        ),
        (
            json!([1]),
            json!({ "page_parameter": "p", "query": { "p": 0 } }),
            &["GET /a?p=1", "GET /a?p=2"],
        ),
    ] {
        let site = Site::replying([ok(first), last()]);
        let gathered = call("http.pages", &site, arguments).unwrap();
        assert_eq!(gathered, json!({ "items": [1, 2], "pages": 2, "complete": true }));
        assert_eq!(lines(&site)[1..], *asked);
    }
}

#[test]
fn pages_are_never_cut_short_in_silence() {
    let endless = Site::web(|heard| ok(json!([heard.line])));
    let refused = call("http.pages", &endless, json!({ "page_parameter": "p" }));
    assert_eq!((&*refused.unwrap_err().code, endless.heard().len()), ("http.too_many_pages", 100));
    let site = Site::replying([ok(json!({ "rows": [1], "tags": [], "next": "/b" }))]);
    for arguments in [json!({}), json!({ "items_field": "rows", "next_field": "nxt" })] {
        let fault = call("http.pages", &site, arguments).unwrap_err();
        assert_eq!(fault.hint, "The page has: rows, tags, next.");
    }
}

#[test]
fn a_downloads_name_stays_in_its_folder_and_replaces_nothing() {
    for (path, disposition, name) in [
        ("/..%2F..%2Fa.txt", "inline", "a.txt"),
        ("/x", "attachment; filename=\"../../b.txt\"", "b.txt"),
        ("/x", "attachment; filename=x.txt; filename*=UTF-8''..%5C%E8%8C%B6.txt", "茶.txt"),
        ("/", "attachment; filename=\"..\"", "download"),
        ("/NUL.txt", "inline", "_NUL.txt"),
        ("/mine.txt", "inline", "mine (2).txt"),
    ] {
        let site = Site::replying([reply(200, &[("content-disposition", disposition)], "new")]);
        let env = env(&[&site]).with("in/mine.txt", "old");
        env.run("http.download", json!({ "url": site.url(path), "folder": "in" })).unwrap();
        assert_eq!([env.text(&format!("in/{name}")), env.text("in/mine.txt")], ["new", "old"]);
    }
}

#[test]
fn a_download_that_fails_leaves_the_old_file() {
    let broken = reply(200, &[("content-length", "99")], "half");
    for (answer, code) in [(broken, "http.no_answer"), (reply(404, &[], "gone"), "http.status")] {
        let site = Site::replying([answer]);
        let env = env(&[&site]).with("in/a.txt", "old");
        let failed = env.run("http.download", json!({ "url": site.url("/"), "path": "in/a.txt" }));
        assert_eq!((&*failed.unwrap_err().code, &*env.text("in/a.txt")), (code, "old"));
        assert_eq!(env.path("in").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_next_page_in_the_body_is_followed_or_asked_about() {
    for first in [
        json!({ "rows": [1], "next": "/b" }),
        json!({ "rows": [1], "_links": { "next": { "href": "?p=2" } } }),
    ] {
        let site = Site::replying([ok(first), ok(json!({ "rows": [2], "next": null }))]);
        assert_eq!(
            call("http.pages", &site, json!({})).unwrap(),
            json!({ "items": [1, 2], "pages": 2, "complete": true })
        );
    }
    for more in
        [json!({ "next_cursor": "x7" }), json!({ "has_more": true }), json!({ "totalPages": 3 })]
    {
        let site = Site::replying([ok(json!({ "rows": [1], "meta": more }))]);
        assert_eq!(call("http.pages", &site, json!({})).unwrap_err().code, "http.more_pages");
    }
}

#[test]
fn counted_pages_are_whole_however_the_api_counts_and_ends() {
    for (first, step, end) in [(1, 2, 400), (1, 2, 404), (0, 2, 200), (0, 2, 404), (0, 1, 200)] {
        let site = Site::web(move |heard| {
            let number =
                heard.line.split_once("p=").map_or(first, |(_, it)| it.parse::<usize>().unwrap());
            let items: Vec<_> = (1..=5).skip((number - first) * step).take(2).collect();
            reply(if items.is_empty() { end } else { 200 }, &[], json!(items).to_string())
        });
        let gathered = call("http.pages", &site, json!({ "page_parameter": "p" })).unwrap();
        assert_eq!(
            gathered,
            json!({ "items": [1, 2, 3, 4, 5], "pages": 3, "complete": true }),
            "{first} {step} {end}"
        );
    }
}

#[test]
fn an_answer_that_was_compressed_unasked_is_unpacked_within_the_limit() {
    use std::io::Read;

    use flate2::Compression;
    use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

    fn all(mut packed: impl Read) -> Vec<u8> {
        let mut bytes = Vec::new();
        packed.read_to_end(&mut bytes).unwrap();
        bytes
    }
    let serving = |encoding, body: &[u8]| {
        Site::replying([reply(200, &[("content-encoding", encoding)], body)])
    };
    let (text, level) = ("[\"茶\"]".as_bytes(), Compression::fast());
    let gzip = all(GzEncoder::new(text, level));
    for (encoding, body) in [
        ("gzip", gzip.clone()),
        ("deflate", all(ZlibEncoder::new(text, level))),
        ("deflate", all(DeflateEncoder::new(text, level))),
    ] {
        assert_eq!(
            call("http.request", &serving(encoding, &body), json!({})).unwrap()["data"],
            json!(["茶"])
        );
    }
    let huge = all(GzEncoder::new(&vec![b' '; 1_000_000][..], level)).repeat(51);
    for (encoding, body, code) in [
        ("gzip", &huge[..], "http.too_large"),
        ("gzip", &gzip[..gzip.len() - 9], "http.bad_encoding"),
        ("br", text, "http.bad_encoding"),
    ] {
        assert_eq!(
            call("http.request", &serving(encoding, body), json!({})).unwrap_err().code,
            code
        );
    }
    let site = serving("gzip", &gzip);
    let env = env(&[&site]);
    env.run("http.download", json!({ "url": site.url("/a.json.gz"), "folder": "in" })).unwrap();
    assert_eq!(env.bytes("in/a.json.gz"), gzip);
}
