use serde_json::json;
use tenon_tests::site::{Site, reply};

use crate::test_env::{TestEnv, gbk};
use crate::world::World;

#[test]
fn a_fetched_table_has_its_merged_cells_filled_and_its_text_kept() {
    let page = "<meta charset=gbk><table><tr><td><table>
        <tr><th colspan=3>借阅统计
        <tr><th rowspan=2>班级<th colspan=2>图书<tr><th>编号<th>册数
        <tr><td rowspan=2>三班<td>007<td>12<tr><td>0<b>1</b><td>9
        <tr><td>四班<td colspan=2>暂无<br>记录<script>x()</script></table></table>";
    let site = Site::replying([reply(200, &[("content-type", "text/html")], gbk(page))]);
    let steps = [("http.request", json!({ "url": site.url("/") })), ("html.table", json!({}))];
    let table = TestEnv::new().within(World::of(&[&site])).chain(&steps).unwrap()["table"].take();
    assert_eq!(table["columns"], json!(["班级", "图书 编号", "图书 册数"]));
    let rows = [["三班", "007", "12"], ["三班", "01", "9"], ["四班", "暂无 记录", "暂无 记录"]];
    assert_eq!(table["first_rows"], json!(rows));
}

#[test]
fn a_pages_numbers_sort_as_numbers() {
    let html = "<table><tr><td>n<tr><td>10<tr><td>9</table>";
    let steps = [("html.table", json!({ "html": html })), ("table.sort", json!({ "column": "n" }))];
    assert_eq!(
        TestEnv::new().chain(&steps).unwrap()["table"]["first_rows"],
        json!([["9"], ["10"]])
    );
}

#[test]
fn what_is_no_table_or_no_selector_is_named() {
    let vast =
        format!("<table><tr><td colspan=1000 rowspan=0>{}{}", "x".repeat(9999), "<tr>".repeat(99));
    for (arguments, code) in [
        (json!({ "html": "<p>none</p>" }), "html.no_table"),
        (json!({ "html": "https://example.com" }), "html.is_address"),
        (json!({ "html": "<p>", "selector": "p[" }), "html.bad_selector"),
        (json!({ "html": vast }), "html.too_large"),
    ] {
        assert_eq!(TestEnv::new().run("html.table", arguments).unwrap_err().code, code);
    }
}

#[test]
fn links_are_completed_and_listed_once() {
    let html = "<base href=/b/><a href=c><img></a><a href=c>C &amp; D</a><a href=#top>up</a>\
                <a href='javascript:go()'>go</a>";
    let found = TestEnv::new().run("html.links", json!({ "html": html, "base": "example.com/a" }));
    assert_eq!(
        found.unwrap()["links"],
        json!([{ "url": "https://example.com/b/c", "text": "C & D" }])
    );
}

#[test]
fn feeds_give_plain_posts_in_any_encoding() {
    let atom = r#"<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>早春</title>
        <link rel="edit" href="/edit"/><link href="/spring"/><updated>2024-03-15T12:00:00Z</updated>
        <content type="html">&lt;p&gt;花 &lt;b&gt;开&lt;/b&gt;&lt;/p&gt;</content></entry></feed>"#;
    let rss = r#"<?xml version="1.0" encoding="gbk"?><rss version="2.0"><channel><item>
        <title>早春</title><link>/spring</link><pubDate>Fri, 15 Mar 2024 12:00:00 GMT</pubDate>
        <description><![CDATA[<p>花 <b>开</b></p>]]></description></item></channel></rss>"#;
    let site = Site::replying([
        reply(200, &[], atom),
        reply(200, &[], gbk(rss)),
        reply(200, &[], "<html>"),
    ]);
    let env = TestEnv::new().within(World::of(&[&site]));
    let read = || env.run("feed.read", json!({ "url": site.url("/feed") }));
    for _ in [atom, rss] {
        let post = read().unwrap()["items"][0].take();
        assert_eq!(
            [&post["title"], &post["summary"], &post["url"]],
            ["早春", "花 开", &site.url("/spring")]
        );
        assert!(post["date"].as_str().unwrap().starts_with("2024-03-1"));
    }
    assert_eq!(read().unwrap_err().code, "feed.unreadable");
}

#[test]
fn selected_text_has_its_blocks_apart_and_nothing_hidden() {
    let html = "<div><nav>Home</nav><address>Elm St<b hidden>0001</b></address>open</div>";
    let found = TestEnv::new().run("html.select", json!({ "html": html, "selector": "div" }));
    assert_eq!(found.unwrap()["first"], "Home Elm St open");
}

#[test]
fn a_cell_holds_the_number_that_the_page_shows() {
    for (cell, shown) in [
        ("1350<sup>1</sup>", "1350"),
        ("95<sup><a href=#n>[2]</a></sup>", "95"),
        ("<span style='color:red; DISPLAY: none !important'>7</span>950", "950"),
        ("<span class='key'>007</span>950", "950"),
        ("<span class='key shown'>1</span>950", "1950"),
        ("<i style=visibility:hidden>0</i>12", "12"),
        ("<span class='sr-only'>7</span>950", "950"),
        ("10<sup>6</sup>", "10^6"),
        ("40 m<sup>2</sup>", "40 m²"),
        ("1<sup>st</sup>", "1st"),
        ("<del>20</del>15", "20 15"),
    ] {
        let html = format!(
            "<style>td .key {{ display: none }} td .key.shown {{ display: inline }}</style>\
             <table><tr><th>a<th hidden>b<tr style=display:none><td>1<td>1<tr><td>{cell}<td hidden>2</table>"
        );
        let found = TestEnv::new().run("html.table", json!({ "html": html })).unwrap();
        assert_eq!(found["table"]["first_rows"], json!([[shown]]), "{cell}");
    }
}

#[test]
fn a_pages_text_has_nothing_hidden_and_no_mark_joins_a_number() {
    let html = "<p>1350<sup>1</sup> <b style='display:none'>secret</b>people";
    let text = |format| {
        TestEnv::new().run("html.to_text", json!({ "html": html, "format": format })).unwrap()["text"]
            .take()
    };
    assert_eq!(text("plain"), "1350[1] people");
    let markdown = text("markdown").to_string();
    assert!(!markdown.contains("secret") && !markdown.contains("13501"), "{markdown}");
}

#[test]
fn older_feeds_give_their_posts_with_their_addresses() {
    const POST: &str = "https://example.com/1";
    let item = format!("<item><title>One</title><link>{POST}</link></item>");
    for feed in [
        format!(
            "<rss version='2.0'><channel><item><title>One</title><guid>{POST}</guid></item></channel></rss>"
        ),
        format!(
            "<rss version='0.94' xmlns='http://backend.userland.com/rss2'><channel>{item}</channel></rss>"
        ),
        format!(
            "<rdf:RDF xmlns:rdf='r' xmlns='http://my.netscape.com/rdf/simple/0.9/'><channel/>{item}</rdf:RDF>"
        ),
        format!(
            "<feed version='0.3' xmlns='http://purl.org/atom/ns#'><entry><title type='text/plain'>One</title>\
             <link rel='alternate' href='{POST}'/><issued>2004-03-15T12:00:00Z</issued></entry></feed>"
        ),
    ] {
        let site = Site::replying([reply(200, &[], &feed)]);
        let found = TestEnv::new()
            .within(World::of(&[&site]))
            .run("feed.read", json!({ "url": site.url("/") }));
        let post = found.unwrap()["items"][0].take();
        assert_eq!([&post["title"], &post["url"]], ["One", POST], "{feed}");
        assert_eq!(post["date"].is_string(), feed.contains("issued"));
    }
}

#[test]
fn a_podcast_gives_its_episode_and_unknown_posts_are_not_passed_over() {
    let podcast = "<rss version='2.0'><channel><item><enclosure url='https://example.com/1.mp3' type='audio/mpeg' length='1'/></item></channel></rss>";
    let odd = "<feed xmlns:o='other'><o:entry><o:title>One</o:title></o:entry></feed>";
    let site = Site::replying([reply(200, &[], podcast), reply(200, &[], odd)]);
    let read = || {
        TestEnv::new().within(World::of(&[&site])).run("feed.read", json!({ "url": site.url("/") }))
    };
    assert_eq!(read().unwrap()["items"][0]["attachment"], "https://example.com/1.mp3");
    assert_eq!(read().unwrap_err().code, "feed.unreadable");
}
