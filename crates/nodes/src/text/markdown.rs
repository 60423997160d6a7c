use pulldown_cmark::{Event, Tag, TagEnd, html};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fields};
use url::Url;

use super::Text;
use super::markdown_source::MarkdownSource;

fields! {
    pub struct Markdown {
        text: String => ("Markdown", "Markdown 文本"),
        whole_page: bool => ("Whole page", "完整网页").default(true)
            .help((
                "With a title and the charset, ready to be saved.",
                "带上标题和编码声明，保存后就能直接打开。",
            )),
        allow_html: bool => ("Let HTML through", "保留其中的 HTML").default(false)
            .help((
                "Otherwise tags show as text, and links can't run scripts.",
                "不勾选时，HTML 标签会显示成普通文字，链接也不能运行脚本。",
            )),
    }
}

impl Node for Markdown {
    type Output = Text;

    fn about() -> About {
        About::new("text.markdown", "Markdown to HTML", "Markdown 转 HTML")
            .description("Renders Markdown as HTML, with tables, footnotes and task lists.", "把 Markdown 渲染成 HTML，支持表格、脚注和任务列表。")
            .keywords("md, render, web page, html, publish", "网页, 渲染, 转网页, 排版")
            .example(
                ("render it as an HTML snippet", "渲染成 HTML 片段"),
                json!({ "text": "*Hi*", "whole_page": false }),
                json!({ "text": "<p><em>Hi</em></p>\n" }),
            )
            .example(
                ("publish the Markdown as HTML", "把 Markdown 发布为 HTML"),
                json!({ "text": "# Menu" }),
                json!({ "text": "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>Menu</title>\n</head>\n<body>\n<h1>Menu</h1>\n</body>\n</html>\n" }),
            )
    }

    fn run(self, context: &Context) -> Result<Text, Fault> {
        let source = MarkdownSource::new(&self.text, context);
        let mut body = String::new();
        html::push_html(
            &mut body,
            source.events().map(|event| if self.allow_html { event } else { inert(event) }),
        );
        if !self.whole_page {
            return Ok(Text { text: body });
        }
        let title = quick_xml::escape::escape(first_heading(source.events()));
        let head = format!("<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n</head>");
        Ok(Text {
            text: format!("<!DOCTYPE html>\n<html>\n{head}\n<body>\n{body}</body>\n</html>\n"),
        })
    }
}

fn inert(mut event: Event) -> Event {
    if let Event::Start(Tag::Link { dest_url, .. }) = &mut event
        && Url::parse(dest_url)
            .is_ok_and(|url| ["javascript", "vbscript", "data"].contains(&url.scheme()))
    {
        *dest_url = "".into();
    }
    match event {
        Event::Html(source) | Event::InlineHtml(source) => Event::Text(source),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        other => other,
    }
}

fn first_heading<'t>(events: impl Iterator<Item = Event<'t>>) -> String {
    events
        .skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })))
        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))))
        .filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(text.into_string()),
            _ => None,
        })
        .collect()
}
