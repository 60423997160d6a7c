//! From a mailbox through a scanned invoice to a ledger row and a PDF report, and back.

use std::fs;
use std::process::Command;

use serde_json::{Value as Json, json};
use tenon_scripted::Answer;
use tenon_tests::TestEnv;
use tenon_tests::dovecot::email;

use crate::mail::connected;
use crate::triggers::{Server, arm, import, node};

const INVOICE: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='500' height='350'>\
    <rect width='500' height='350' fill='#f4f1ea'/><g font-size='22' transform='rotate(1)'>\
    <text x='40' y='60'>Harbour Paper Mill</text><text x='40' y='110'>Invoice number 2841</text>\
    <text x='40' y='160'>Total due 356.40</text></g></svg>";

async fn template(env: &TestEnv, name: &str, source: &str, target: &str) {
    let (source, target) = (format!("source={source}"), format!("target={target}"));
    let name = format!("template:{name}");
    env.tenon(&["run", &name, "--yes", "--input", &source, "--input", &target]).await.exits(0);
}

/// A PDF whose only page is a picture.
async fn scan() -> Vec<u8> {
    let env = TestEnv::default();
    env.write("pages/1.png", tenon_nodes::drawing_as_png(INVOICE).unwrap());
    template(&env, "photos-to-pdf", "pages", "scan.pdf").await;
    assert_eq!(text_layer(&env, "scan.pdf").trim(), "");
    fs::read(env.folder().join("scan.pdf")).unwrap()
}

fn text_layer(env: &TestEnv, pdf: &str) -> String {
    let output = Command::new("pdftotext").args([pdf, "-"]).current_dir(env.folder()).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

fn plan() -> Json {
    let of = |source: &str| json!({ "expression": source });
    let fields = ["supplier", "number", "total"];
    let steps = [
        node("find", "mailbox.search", json!({ "subject": "invoice" })),
        node(
            "save",
            "mailbox.save_attachments",
            json!({ "emails": of("find.emails"), "folder": "invoices" }),
        ),
        node("read", "ai.extract_table", json!({ "files": of("save.files"), "fields": fields })),
        node(
            "enter",
            "workbook.append",
            json!({ "table": of("read.table"), "path": "ledger.xlsx" }),
        ),
        node("ledger", "table.read", json!({ "path": "ledger.xlsx" })),
        node(
            "write",
            "table.to_markdown",
            json!({ "table": of("ledger.table"), "title": "Payables", "total": ["total"] }),
        ),
        node("lay_out", "pdf.from_markdown", json!({ "text": of("write.text") })),
        node("report", "pdf.save", json!({ "pdf": of("lay_out.pdf"), "path": "report.pdf" })),
    ];
    json!({ "trigger": { "kind": "mail" }, "steps": steps, "outputs": {} })
}

#[tokio::test]
async fn a_scanned_invoice_that_arrives_gets_a_ledger_row_and_a_report_and_all_is_undone() {
    let facts = json!({ "supplier": "Harbour Paper Mill", "number": "2841", "total": "356.40" });
    let (mut env, model) = crate::env([Answer::json(facts)]).await;
    let mailbox = connected(&mut env).await;
    env.write("old.csv", "supplier,number,total,file\nInk Works,17,100.25,ink.pdf\n");
    template(&env, "convert-table", "old.csv", "ledger.xlsx").await;
    let ledger = || fs::read(env.folder().join("ledger.xlsx")).unwrap();
    let (before, scan) = (ledger(), scan().await);
    arm(&env, &import(&env, plan()).await).await;

    let mut server = Server::start(&env);
    server.says("ready").await;
    let attached = [("2841.pdf", scan.clone())];
    mailbox.deliver(&email("pay@mill.example", "Your invoice", "See the scan.", &attached));
    server.says("Chore: done").await;
    server.stop("TERM").await;

    assert!(model.requests()[0].to_string().contains("Total due 356.40"));
    assert_eq!(fs::read(env.folder().join("invoices/2841.pdf")).unwrap(), scan);
    let report = text_layer(&env, "report.pdf");
    for part in ["Payables", "Ink Works", "Harbour Paper Mill", "456.65"] {
        assert!(report.contains(part), "{part} in {report}");
    }
    let run = env.tenon(&["runs", "--json"]).await.exits(0).text("/0/id");
    template(&env, "convert-table", "ledger.xlsx", "new.csv").await;
    let rows = env.read("new.csv");
    assert!(rows.lines().nth(2).unwrap().starts_with("Harbour Paper Mill,2841,356.4"), "{rows}");

    env.tenon(&["undo", &run]).await.exits(0);
    assert_eq!(ledger(), before);
    assert!(["invoices", "report.pdf"].iter().all(|made| !env.folder().join(made).exists()));
    assert_eq!(mailbox.flags(""), [""]);
}
