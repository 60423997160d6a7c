//! Headers, merged cells and sheets, in each kind of workbook.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Workbook};
use serde_json::{Value as Json, json};
use tenon_engine::Fault;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::table_samples::{lines, links};
use crate::test_env::TestEnv;

fn read(name: &str, content: impl AsRef<[u8]>, header_row: Option<u32>) -> Result<String, Fault> {
    let env = TestEnv::new().with(name, content);
    let read = ("table.read", json!({ "path": name, "header_row": header_row }));
    env.chain(&[read, ("table.save", json!({ "path": "out.csv", "delimiter": "semicolon" }))])?;
    Ok(lines(&env, "out.csv").join(" "))
}

/// Each workbook has a title merged across the first row, and one bed merged over two plants.
const BEDS: &str = "bed;plant;pots 北;fern;2 北;moss;3.5";

fn xlsx() -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.merge_range(0, 0, 0, 2, "Garden", &Format::new()).unwrap();
    sheet.write_row(2, 0, ["bed", "plant", "pots"]).unwrap();
    // Its last row has nothing else, and is no entry.
    sheet.merge_range(3, 0, 5, 0, "北", &Format::new()).unwrap();
    sheet.write_column(3, 1, ["fern", "moss"]).unwrap().write_column(3, 2, [2.0, 3.5]).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn ods() -> Vec<u8> {
    let text = |text: &str, span: &str| {
        format!(
            r#"<table:table-cell office:value-type="string" {span}><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let number = |value: f64| {
        format!(r#"<table:table-cell office:value-type="float" office:value="{value}"/>"#)
    };
    let covered = "<table:covered-table-cell/>";
    let rows = [
        text("Garden", r#"table:number-columns-spanned="3""#) + covered + covered,
        "<table:table-cell/>".to_owned(),
        text("bed", "") + &text("plant", "") + &text("pots", ""),
        text("北", r#"table:number-rows-spanned="2""#) + &text("fern", "") + &number(2.0),
        covered.to_owned() + &text("moss", "") + &number(3.5),
    ];
    ods_of(&rows)
}

fn ods_of(rows: &[String]) -> Vec<u8> {
    let rows: String =
        rows.iter().map(|cells| format!("<table:table-row>{cells}</table:table-row>")).collect();
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="A &amp; B">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    zipped(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

fn zipped(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn sum_of_a(book: Vec<u8>) -> Fault {
    let sum = json!({ "table": "a.ods", "aggregates": [{ "function": "sum", "column": "A" }] });
    TestEnv::new().with("a.ods", book).run("table.group", sum).unwrap_err()
}

#[test]
fn an_ods_formula_with_an_error_or_no_result_stops_a_sum() {
    let number = r#"<table:table-cell office:value-type="float" office:value="5"/>"#.to_owned();
    let formula = r#"table:table-cell table:formula="of:=1/0""#;
    let error = format!(
        r#"<{formula} office:value-type="string" office:string-value=""><text:p>#DIV/0!</text:p></table:table-cell>"#
    );
    let fault = sum_of_a(ods_of(&[number.clone(), number.clone(), error]));
    assert!(fault.message.starts_with("\"#DIV/0!\""), "{fault}");
    let fault = sum_of_a(ods_of(&[number.clone(), number, format!("<{formula}/>")]));
    assert_eq!(fault.code, "table.no_result");
}

/// The records of BIFF12.
#[test]
fn an_xlsb_cell_keeps_its_format_and_its_link() {
    let record = |kind: u16, data: Vec<u8>| {
        [vec![kind as u8 | 0x80, (kind >> 7) as u8, data.len() as u8], data].concat()
    };
    let text =
        |text: &str| words([text.chars().count() as u16, 0].into_iter().chain(text.encode_utf16()));
    let book = [
        record(156, [words([0, 0, 1, 0]), text("r"), text("A")].concat()),
        record(144, Vec::new()),
        record(132, Vec::new()),
    ];
    let format = |id: u16, code: &str| record(44, [words([id]), text(code)].concat());
    let style = |format: u16| record(47, words([0, format, 0, 0, 0, 0, 0, 0]));
    let styles = [
        [record(615, words([2, 0])), format(164, "€0.00"), format(165, "£0")].concat(),
        [record(617, words([3, 0])), style(0), style(164), style(165)].concat(),
    ];
    let row = |row: u16| {
        let cell = [words([0, 0, row, 0]), 5f64.to_le_bytes().into()].concat();
        [record(0, words([row, 0, 0, 0, 0, 0, 0, 0, 0])), record(5, cell)].concat()
    };
    let start = [record(148, words([0, 0, 2, 0, 0, 0, 0, 0])), record(145, Vec::new())].concat();
    let link = [words([1, 0, 1, 0, 0, 0, 0, 0]), text("l"), text("top"), text(""), text("")];
    let end = [record(146, Vec::new()), record(494, link.concat()), record(130, Vec::new())];
    let sheet = [start, row(0), row(1), row(2), end.concat()];
    let book = zipped(&[
        ("xl/workbook.bin", &book.concat()),
        ("xl/_rels/workbook.bin.rels", br#"<Relationship Id="r" Target="worksheets/1.bin"/>"#),
        ("xl/styles.bin", &styles.concat()),
        ("xl/worksheets/1.bin", &sheet.concat()),
        ("xl/worksheets/_rels/1.bin.rels", br#"<Relationship Id="l" Target="https://a.test/"/>"#),
    ]);
    let env = TestEnv::new().with("a.xlsb", &book);
    env.run("table.save", json!({ "table": "a.xlsb", "path": "b.xlsx" })).unwrap();
    assert!(links(&env, "b.xlsx").contains("https://a.test/"));
    let fault = sum_of_a(book);
    assert!(fault.message.contains("\"€5.00\", and \"£5\""), "{fault}");
}

#[test]
fn an_ods_sheet_gives_its_times_and_currencies() {
    let cell = |attributes: &str, text: &str| {
        format!(
            "<table:table-cell office:value-type={attributes}><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let row = |time: &str, price: &str| {
        cell(&format!(r#""time" office:time-value="{time}""#), "")
            + &cell(r#""currency" office:value="1200.5""#, price)
    };
    let header = cell("\"string\"", "at") + &cell("\"string\"", "price");
    let book = ods_of(&[header, row("PT08H30M00S", "$1,200.50"), row("P1DT2H", "1.200,50 €")]);
    assert_eq!(read("a.ods", &book, None).unwrap(), "at;price 08:30:00;1200.5 26:00:00;1200.5");
    let sum = json!({ "table": "a.ods", "aggregates": [{ "function": "sum", "column": "price" }] });
    let fault = TestEnv::new().with("a.ods", book).run("table.group", sum).unwrap_err();
    assert!(fault.message.contains("\"$1,200.50\", and \"1,200.50 €\""), "{fault}");
}

fn words(words: impl IntoIterator<Item = u16>) -> Vec<u8> {
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}

/// The records of BIFF8.
fn xls() -> Vec<u8> {
    let record = |kind: u16, data: Vec<u8>| [words([kind, data.len() as u16]), data].concat();
    let begin = |part: u16| record(0x809, words([0x600, part, 0, 0, 0, 0, 0, 0]));
    let end = || record(0xA, Vec::new());
    let text = |row: u16, column: u16, text: &str| {
        let length = text.encode_utf16().count() as u16;
        record(
            0x204,
            [words([row, column, 0, length]), vec![1], words(text.encode_utf16())].concat(),
        )
    };
    let number = |row: u16, value: f64| {
        record(0x203, [words([row, 2, 0]), value.to_le_bytes().into()].concat())
    };
    let globals = |sheet_start: u16| {
        let sheet = [words([sheet_start, 0, 0]), vec![1, 0, b'A']].concat();
        // Every cell has the one style, whose format is the file's own number 164.
        let format =
            record(0x41E, [words([164, 5]), vec![1], words("€0.00".encode_utf16())].concat());
        let style = record(0xE0, words([0, 164, 0, 0, 0, 0, 0, 0, 0, 0]));
        [begin(5), record(0x42, words([1200])), format, style, record(0x85, sheet), end()].concat()
    };
    let records = [
        globals(globals(0).len() as u16),
        begin(0x10),
        text(0, 0, "Garden"),
        [text(2, 0, "bed"), text(2, 1, "plant"), text(2, 2, "pots")].concat(),
        [text(3, 0, "北"), text(3, 1, "fern"), number(3, 2.0)].concat(),
        [text(4, 1, "moss"), number(4, 3.5)].concat(),
        record(0xE5, words([2, 0, 0, 0, 2, 3, 4, 0, 0])),
        end(),
    ];
    compound_file(records.concat())
}

/// A header, a sector of the allocation table, one of the directory, and eight of the stream.
fn compound_file(mut stream: Vec<u8>) -> Vec<u8> {
    const FREE: u32 = u32::MAX;
    const END: u32 = FREE - 1;
    const TABLE: u32 = FREE - 2;
    let longs =
        |longs: &[u32]| longs.iter().flat_map(|long| long.to_le_bytes()).collect::<Vec<_>>();
    let padded = |mut bytes: Vec<u8>, length: usize, with: u8| {
        bytes.resize(length, with);
        bytes
    };
    let entry = |name: &str, kind: u16, child: u32, start: u32, size: u32| {
        let name_and_kind = [
            padded(words(name.encode_utf16()), 64, 0),
            words([name.len() as u16 * 2 + 2, 0x100 | kind]),
        ];
        [name_and_kind.concat(), longs(&[FREE, FREE, child]), vec![0; 36], longs(&[start, size, 0])]
            .concat()
    };
    let header = [
        padded(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1".into(), 24, 0),
        words([0x3E, 3, 0xFFFE, 9, 6, 0, 0, 0]),
        longs(&[0, 1, 1, 0, 4096, END, 0, END, 0, 0]),
    ];
    let directory = [entry("Root Entry", 5, 1, END, 0), entry("Workbook", 2, FREE, 2, 4096)];
    stream.resize(4096, 0);
    [
        padded(header.concat(), 512, 0xFF),
        padded(longs(&[TABLE, END, 3, 4, 5, 6, 7, 8, 9, END]), 512, 0xFF),
        padded(directory.concat(), 512, 0),
        stream,
    ]
    .concat()
}

#[test]
fn merged_cells_fill_their_range_and_a_merged_title_is_no_header() {
    for (name, bytes) in [("a.xlsx", xlsx()), ("a.ods", ods()), ("a.xls", xls())] {
        assert_eq!(read(name, &bytes, None).unwrap(), BEDS, "{name}");
        assert_eq!(read(name, &bytes, Some(3)).unwrap(), BEDS, "{name}");
        assert_eq!(read(name, &bytes, Some(4)).unwrap(), "北;fern;2 北;moss;3.5", "{name}");
        assert_eq!(read(name, &bytes, Some(2)).unwrap_err().code, "table.no_header", "{name}");
    }
}

#[test]
fn an_xls_cell_keeps_its_format() {
    let as_text = json!({ "table": "a.xls", "column": "pots", "kind": "text" });
    let outputs = TestEnv::new().with("a.xls", xls()).run("table.format", as_text).unwrap();
    assert_eq!(outputs["table"]["first_rows"][1][2], "€3.50");
}

#[test]
fn xls_and_ods_cells_read_as_they_are_shown_and_keep_their_links() {
    let samples: [&[u8]; 2] =
        [include_bytes!("../samples/staff.xls"), include_bytes!("../samples/staff.ods")];
    for (name, bytes) in ["a.xls", "a.ods"].into_iter().zip(samples) {
        let env = TestEnv::new().with(name, bytes);
        let as_text = json!({ "table": name, "column": "from", "kind": "text" });
        let shown = env.run("table.format", as_text).unwrap();
        assert_eq!(shown["table"]["first_rows"][0][2], "5 March 2024", "{name}");
        env.run("table.save", json!({ "table": name, "path": "b.xlsx" })).unwrap();
        let links = links(&env, "b.xlsx");
        assert!(links.contains("\"https://example.com/alder"), "{name}: {links}");
        assert!(links.contains("\"papers/合同.pdf"), "{name}: {links}");
    }
}

#[test]
fn the_header_row_of_a_csv_counts_empty_lines_and_may_be_none() {
    for end in ["\n", "\r\n", "\r"] {
        let text = "x,y\n\na,b\n1,2\n".replace('\n', end);
        assert_eq!(read("a.csv", &text, Some(3)).unwrap(), "a;b 1;2");
        assert_eq!(read("a.csv", &text, Some(0)).unwrap(), "column_1;column_2 x;y a;b 1;2");
        for row in [2, u32::MAX] {
            assert_eq!(read("a.csv", &text, Some(row)).unwrap_err().code, "table.no_header");
        }
    }
}

#[test]
fn sheet_names_are_made_legal_and_unique() {
    let env = TestEnv::new().with("a.csv", "a,b\n01,2\n");
    let (long, cut) = ("长".repeat(40), |length| "长".repeat(length));
    let names = ["a/b", "A:B", "", "'x'", "History", &long, &long];
    let tables: Json = names.iter().map(|_| "a.csv").collect();
    env.run("table.save_sheets", json!({ "tables": tables, "names": names, "path": "b.xlsx" }))
        .unwrap();
    let expected =
        json!(["a_b", "A_B (2)", "Sheet", "x", "History (2)", cut(31), cut(27) + " (2)"]);
    assert_eq!(env.run("table.sheets", json!({ "path": "b.xlsx" })).unwrap()["names"], expected);
    let sheet = env.run("table.read", json!({ "path": "b.xlsx", "sheet": "x" })).unwrap();
    assert_eq!(sheet["table"]["first_rows"], json!([["01", 2]]));
}
