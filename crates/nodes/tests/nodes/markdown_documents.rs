use serde_json::json;

use crate::archives::member;
use crate::pdf_keeping::outline;
use crate::pdfs::make;
use crate::test_env::{TestEnv, photo};

const REPORT: &str = "# 月报\n\nSales **rose** by [a third](https://example.com/?a=1&b=2) <w:p>.\n\n\
    3. pears\n4. 苹果\n   - green\n\n![Chart](in/a%20b.png)\n\n## Totals\n\n| Item | Sum |\n|---|--:|\n| 茶 | 12.50 |\n";

fn env() -> TestEnv {
    TestEnv::new().with_image("in/a b.png", photo(96, 48))
}

#[test]
fn a_pdf_has_all_the_words_the_picture_and_bookmarks() {
    let env = env();
    let pdf = make(&env, "pdf.from_markdown", json!({ "text": REPORT, "pictures": "." }));
    assert_eq!(outline(&pdf), "月报:1(Totals:1())");
    let page = pdf.page_iter().next().unwrap();
    assert_eq!(pdf.get_page_images(page).unwrap()[0].width, 96);
    assert_eq!(pdf.get_page_annotations(page).unwrap().len(), 1);
    let text = env.run("pdf.text", json!({ "pdf": "out.pdf" })).unwrap()["text"].take();
    let text: String = text.as_str().unwrap().split_whitespace().collect();
    assert_eq!(text, "月报Salesrosebyathird<w:p>.3.pears4.苹果•greenTotalsItemSum茶12.50");
    assert!(env.bytes("out.pdf").len() < 100_000, "a whole font is embedded");
}

#[test]
fn a_long_table_repeats_its_header_and_nothing_runs_off_the_page() {
    let rows: String = (1..=70)
        .map(|n| format!("| n{n}x | {} |\n", "long words 很长的文字 ".repeat(n % 9)))
        .collect();
    let text = format!("{}\n\n| Number | Note |\n|---|---|\n{rows}", "w".repeat(300));
    let env = TestEnv::new();
    make(&env, "pdf.from_markdown", json!({ "text": text }));
    let pdf = pdf_oxide::PdfDocument::from_bytes(env.bytes("out.pdf")).unwrap();
    let pages: Vec<_> =
        (0..pdf.page_count().unwrap()).map(|it| pdf.extract_text(it).unwrap()).collect();
    assert!(pages.len() > 1 && pages.iter().all(|page| page.contains("Number")));
    assert!((1..=70).all(|n| pages.iter().any(|page| page.contains(&format!("n{n}x")))));
    let page = crate::scans::drawn(&env, "out.pdf");
    assert!(page.enumerate_pixels().all(|(x, y, shade)| shade[0] == 255 || (x < 535 && y < 785)));
}

#[test]
fn a_word_document_has_real_headings_lists_tables_and_pictures() {
    let env = env();
    env.run("word.from_markdown", json!({ "text": REPORT, "path": "a.docx", "pictures": "." }))
        .unwrap();
    let text = env.run("word.text", json!({ "file": "a.docx" })).unwrap()["text"].take();
    assert_eq!(
        text,
        "月报\nSales rose by a third <w:p>.\npears\n苹果\ngreen\n\nTotals\nItem\tSum\n茶\t12.50"
    );
    for (part, expected) in [
        ("word/document.xml", "<w:pStyle w:val='Heading2'/>"),
        ("word/document.xml", "<wp:extent cx='914400' cy='457200'/>"),
        ("word/numbering.xml", "<w:start w:val='3'/><w:numFmt w:val='decimal'/>"),
        ("word/_rels/document.xml.rels", "https://example.com/?a=1&amp;b=2"),
    ] {
        assert!(member(env.bytes("a.docx"), part).contains(expected), "{expected}");
    }
}

#[test]
fn what_cannot_be_laid_out_is_named() {
    let wide = format!("{}|\n{}|\n", "|heading".repeat(60), "|-".repeat(60));
    for (text, code) in [
        ("![](gone.png)", "file.not_found"),
        ("שלום", "pdf.unknown_script"),
        ("```chart wheel\n| a | b |\n|-|-|\n| x | 1 |\n```", "chart.bad_block"),
        ("```chart bar\nx 1\n```", "chart.bad_block"),
        (&wide, "pdf.table_too_wide"),
    ] {
        let refused =
            TestEnv::new().run("pdf.from_markdown", json!({ "text": text, "pictures": "." }));
        assert_eq!(refused.unwrap_err().code, code);
    }
}

#[test]
fn a_table_becomes_a_report_with_its_chart_and_total_and_its_text_stays_text() {
    let env = TestEnv::new().with("a.csv", "item;cost\n![x](y.png);1.200,50\na|b *c*;0,25\n");
    let report = json!({ "table": "a.csv", "title": "Costs", "total": ["cost"], "chart": "bar" });
    let text = env.run("table.to_markdown", report).unwrap()["text"].take();
    assert!(
        text.as_str().unwrap().contains(" | 1200.5 |\n| a\\|b \\*c\\* | 0.25 |\n```"),
        "{text}"
    );
    let pdf = make(&env, "pdf.from_markdown", json!({ "text": text }));
    assert_eq!(pdf.get_page_images(pdf.page_iter().next().unwrap()).unwrap().len(), 1);
    env.run("word.from_markdown", json!({ "text": text, "path": "a.docx" })).unwrap();
    assert!(member(env.bytes("a.docx"), "word/document.xml").contains("<wp:extent"));
    assert_eq!(
        env.run("word.text", json!({ "file": "a.docx" })).unwrap()["text"],
        "Costs\n\nitem\tcost\n![x](y.png)\t1.200,50\na|b *c*\t0,25\nTotal\t1.200,75"
    );
}

#[test]
fn pictures_are_found_from_each_markdown_file() {
    let env = TestEnv::new().with_image("img/a.png", photo(8, 8));
    let env = [("one", 96), ("two", 192)].into_iter().fold(env, |env, (name, width)| {
        env.with(&format!("docs/{name}/{name}.md"), "![](img/a.png)")
            .with_image(&format!("docs/{name}/img/a.png"), photo(width, 48))
    });
    let body = json!([
        { "kind": "node", "id": "read", "node": "file.read" },
        { "kind": "node", "id": "save", "node": "word.from_markdown",
            "arguments": { "path": { "template": "out/{{ item.stem }}.docx" } } },
    ]);
    let only = json!({ "recursive": true, "pattern": "md" });
    let each =
        json!({ "kind": "for_each", "id": "each", "over": "docs", "only": only, "body": body });
    env.steps(json!([each]), "save").unwrap();
    for (name, width) in [("out/one.docx", "cx='914400'"), ("out/two.docx", "cx='1828800'")] {
        assert!(member(env.bytes(name), "word/document.xml").contains(width), "{name}");
    }

    let read = |name| ("file.read", json!({ "file": format!("docs/{name}/{name}.md") }));
    let save = || ("word.from_markdown", json!({ "path": "b.docx" }));
    env.chain(&[read("two"), save()]).unwrap();
    assert!(member(env.bytes("b.docx"), "word/document.xml").contains("cx='1828800'"));
    let refused = env.chain(&[read("one"), read("two"), save()]).unwrap_err();
    assert_eq!(refused.code, "markdown.which_picture");
}

#[test]
fn chinese_is_bold_beside_punctuation_and_front_matter_is_no_heading() {
    for (text, html) in [
        (
            "**注意：**请看**“甲”**和**50%**的",
            "<p><strong>注意：</strong>请看<strong>“甲”</strong>和<strong>50%</strong>的</p>",
        ),
        (
            "**金额：**12，**乙**。`：**丙`",
            "<p><strong>金额：</strong>12，<strong>乙</strong>。<code>：**丙</code></p>",
        ),
        ("---\ntitle: \"May\"\ntags:\n  - a\n---\nText", "<h1>May</h1><p>Text</p>"),
        ("---\r\ntitle: May\r\n---\r\n# June", "<h1>June</h1>"),
        ("---\nPlain words\n\n---\n", "<hr /><p>Plain words</p><hr />"),
    ] {
        let made =
            crate::test_env::run("text.markdown", json!({ "text": text, "whole_page": false }));
        assert_eq!(made["text"].as_str().unwrap().replace('\n', ""), html);
    }
}

#[test]
fn a_word_column_with_long_text_is_the_wider() {
    let env = TestEnv::new();
    let text = "| No | 备注 |\n|-|-|\n| 1 | 新店四号开业售罄 |";
    env.run("word.from_markdown", json!({ "text": text, "path": "a.docx" })).unwrap();
    let grid = "<w:gridCol w:w='2082'/><w:gridCol w:w='6943'/>";
    assert!(member(env.bytes("a.docx"), "word/document.xml").contains(grid));
}
