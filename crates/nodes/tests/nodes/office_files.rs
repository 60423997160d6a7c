use std::sync::LazyLock;

use serde_json::json;
use tenon_tests::site::{Site, reply};

use crate::archives::zipped;
use crate::pdfs::texts;
use crate::test_env::TestEnv;
use crate::world::World;

pub fn samples(env: TestEnv) -> TestEnv {
    static AGENDA: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let env = TestEnv::new();
        let text = "# 议程\n\nOpening at nine";
        env.run("word.from_markdown", json!({ "text": text, "path": "a.docx" })).unwrap();
        env.bytes("a.docx")
    });
    env.with("agenda.docx", &*AGENDA)
}

fn convert(env: &TestEnv, file: &str) -> String {
    let steps =
        [("pdf.from_office", json!({ "file": file })), ("pdf.save", json!({ "folder": "out" }))];
    let path = env.chain(&steps).unwrap()["path"].take();
    let pages = texts(env, path.as_str().unwrap());
    pages[0].as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_word_file_becomes_a_pdf_of_its_name() {
    let env = samples(TestEnv::new());
    assert_eq!(convert(&env, "agenda.docx"), "议程 Opening at nine");
    assert!(env.path("out/agenda.pdf").exists());
}

#[test]
fn a_picture_that_a_document_links_to_is_not_fetched() {
    let site = Site::web(|_| reply(404, &[], ""));
    let namespaces = "xmlns:o='urn:oasis:names:tc:opendocument:xmlns:office:1.0' \
        xmlns:t='urn:oasis:names:tc:opendocument:xmlns:text:1.0' \
        xmlns:d='urn:oasis:names:tc:opendocument:xmlns:drawing:1.0' \
        xmlns:x='http://www.w3.org/1999/xlink'";
    let content = format!(
        "<o:document-content {namespaces}><o:body><o:text><t:p>Hello\
         <d:frame t:anchor-type='as-char'><d:image x:href='{}'/></d:frame>\
         </t:p></o:text></o:body></o:document-content>",
        site.url("/logo.png")
    );
    let kind = "application/vnd.oasis.opendocument.text";
    let manifest = format!(
        "<m:manifest xmlns:m='urn:oasis:names:tc:opendocument:xmlns:manifest:1.0'>\
         <m:file-entry m:full-path='/' m:media-type='{kind}'/>\
         <m:file-entry m:full-path='content.xml' m:media-type='text/xml'/></m:manifest>"
    );
    let parts =
        [("mimetype", kind), ("content.xml", &content), ("META-INF/manifest.xml", &manifest)];
    let env = TestEnv::new().with("a.odt", zipped(&parts)).within(World::of(&[&site]));
    assert!(convert(&env, "a.odt").contains("Hello"));
    assert_eq!(site.heard().len(), 0);
}

#[test]
fn what_is_no_office_file_is_refused() {
    let env = TestEnv::new().with("a.docx", "plain words").with("b.txt", "plain words");
    let env = env.with("c.xlsx", zipped(&[("readme.txt", "hello")]));
    for file in ["a.docx", "b.txt", "c.xlsx"] {
        let refused = env.run("pdf.from_office", json!({ "file": file })).unwrap_err();
        assert_eq!(refused.code, "office.unreadable", "{file}");
    }
}
