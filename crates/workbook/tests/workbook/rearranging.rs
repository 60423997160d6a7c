use rust_xlsxwriter::{ConditionalFormatFormula, Format, Note, Table, TableColumn};
use tenon_workbook::{Error, Result};

use crate::files::*;

fn rows(bytes: &[u8], width: u32, order: &[usize]) -> Result<Vec<u8>> {
    let sources: Vec<_> = order.iter().copied().map(Some).collect();
    let outcome = try_edit(bytes, |book| {
        let mut block = block(book, 0, width);
        book.arrange_rows(&mut block, &sources)
    });
    Ok(outcome?.0)
}

const ORDERS: [&str; 5] =
    ["item|qty|double", "nails|1|=B2*2", "bolts|2|=B3*2", "glue|4|=B4*2", "Total|=SUM(B2:B4)"];

#[test]
fn a_removed_row_takes_along_its_text_comment_and_link() {
    let before = workbook_with(&[("S", &ORDERS)], |sheet| {
        sheet
            .insert_note(1, 0, &Note::new("gone"))
            .unwrap()
            .insert_note(3, 0, &Note::new("kept"))
            .unwrap();
        sheet.write_url_with_text(1, 0, "https://example.org/nails", "nails").unwrap();
        let rule =
            ConditionalFormatFormula::new().set_rule("=$B2>1").set_format(Format::new().set_bold());
        sheet.add_conditional_format(1, 0, 3, 2, &rule).unwrap();
    });
    let after = rows(&before, 3, &[1, 2]).unwrap();
    assert_eq!(values(&after, "S")[1..], ["bolts|2|4", "glue|4|8", "Total|6"]);
    assert!(parts(&after).values().all(|xml| !xml.contains("nails") && !xml.contains("gone")));
    assert_has(&after, "xl/comments1.xml", "ref=\"A3\"");
    assert_has(&after, FIRST, "sqref=\"A2:C3\"");
    assert_has(&after, FIRST, "$B2&gt;1");
}

#[test]
fn sorted_rows_take_their_formulas_along() {
    let after = rows(&workbook(&[("S", &ORDERS)]), 3, &[2, 0, 1]).unwrap();
    assert_eq!(values(&after, "S")[1..], ["glue|4|8", "nails|1|2", "bolts|2|4", "Total|7"]);
    assert_eq!(formula(&after, "S", "C2"), "B2*2");
}

#[test]
fn a_balance_runs_on_after_sorting_and_removing() {
    let before = workbook(&[("S", &["in|balance", "1|=A2", "2|=B2+A3", "4|=B3+A4"])]);
    assert_eq!(values(&rows(&before, 2, &[2, 1, 0]).unwrap(), "S")[1..], ["4|4", "2|6", "1|7"]);
    assert_eq!(values(&rows(&before, 2, &[0, 2]).unwrap(), "S")[1..], ["1|1", "4|5"]);
}

#[test]
fn without_rows_the_total_is_zero() {
    let after = rows(&workbook(&[("S", &ORDERS)]), 3, &[]).unwrap();
    assert_eq!(values(&after, "S")[1..], ["", "Total|0"]);
}

#[test]
fn a_row_that_another_sheet_uses_is_not_removed() {
    let before = workbook(&[("S", &ORDERS), ("T", &["=S!B3"])]);
    assert!(
        matches!(rows(&before, 3, &[0, 2]), Err(Error::BrokenReference(cell)) if cell == "T!A1")
    );
}

#[test]
fn columns_move_under_the_title() {
    let lines = ["Stock", "item|qty|price|sum", "a|2|3|=B3*C3", "Total|||=SUM(D3:D3)"];
    let arranged = |sources: &[Option<usize>]| {
        edit(&workbook(&[("S", &lines), ("T", &["=S!D4"])]), |book| {
            let mut block = block(book, 1, 4);
            book.arrange_columns(&mut block, sources)
        })
    };
    let after = arranged(&[Some(2), Some(1), Some(3)]);
    assert_eq!(values(&after, "S"), ["Stock", "price|qty|sum", "3|2|6", "Total||6"]);
    assert_eq!([formula(&after, "S", "C3"), formula(&after, "T", "A1")], ["B3*A3", "S!C4"]);
    let after = arranged(&[Some(0), Some(3)]);
    assert_eq!(values(&after, "S"), ["Stock", "item|sum", "a|6", "Total|6"]);
    assert_eq!(formula(&after, "S", "B3"), "");
}

#[test]
fn an_excel_table_follows_its_columns() {
    let before = workbook_with(&[("S", &["", "a|1|x"]), ("T", &["=SUM(Table1[qty])"])], |sheet| {
        let columns = ["item", "qty", "note"].map(|name| TableColumn::new().set_header(name));
        sheet.add_table(0, 0, 1, 2, &Table::new().set_columns(&columns)).unwrap();
    });
    let after = edit(&before, |book| {
        let mut block = block(book, 0, 3);
        book.arrange_columns(&mut block, &[Some(1), Some(2), None])?;
        book.put(0, &[(at("A1"), content("count")), (at("C1"), content("new"))])
    });
    let columns = r#"<tableColumn id="2" name="count"/><tableColumn id="3" name="note"/><tableColumn id="4" name="new"/>"#;
    assert_has(&after, "xl/tables/table1.xml", columns);
    assert_has(&after, "xl/tables/table1.xml", "<autoFilter ref=\"A1:C2\"");
    assert_eq!(formula(&after, "T", "A1"), "SUM(Table1[count])");
    assert_eq!(values(&after, "T"), ["1"]);
}

#[test]
fn merged_cells_shrink_or_are_split_without_loss() {
    let before = workbook_with(&[("S", &["town|qty", "|1", "|2", "|3", "Lima|4"])], |sheet| {
        sheet.merge_range(1, 0, 3, 0, "Oslo", &Format::new()).unwrap();
    });
    let after = rows(&before, 2, &[1, 2, 3]).unwrap();
    assert_eq!(values(&after, "S")[1..], ["Oslo|2", "|3", "Lima|4"]);
    assert_has(&after, FIRST, "<mergeCell ref=\"A2:A3\"");
    let after = rows(&before, 2, &[2, 3, 1, 0]).unwrap();
    assert_eq!(values(&after, "S")[1..], ["Oslo|3", "Lima|4", "Oslo|2", "Oslo|1"]);
}

#[test]
fn a_rate_beside_the_table_is_not_sorted_away() {
    let before = workbook(&[("S", &["net|tax||rate", "10|=A2*$D$2||0.2", "20|=A3*$D$2"])]);
    assert!(
        matches!(rows(&before, 4, &[1, 0]), Err(Error::BrokenReference(cell)) if cell == "S!B2")
    );
    let before = workbook(&[("S", &["n|share", "1|=A2/SUM($A$2:$A$3)", "3|=A3/SUM($A$2:$A$3)"])]);
    assert_eq!(values(&rows(&before, 2, &[1, 0]).unwrap(), "S")[1..], ["3|0.75", "1|0.25"]);
}
