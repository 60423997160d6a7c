use rust_xlsxwriter::{Chart, ChartType, Format, Note};
use tenon_workbook::{Area, Error, Workbook};

use crate::files::*;

fn set(bytes: &[u8], address: &str, text: &str) -> Vec<u8> {
    edit(bytes, |book| book.set_value(0, at(address).into(), &content(text)))
}

#[test]
fn an_edit_leaves_all_other_parts_equal() {
    let before = workbook_with(&[("Data", &["a|1", "b|2"]), ("Other", &["=1+1"])], |sheet| {
        let mut chart = Chart::new(ChartType::Bar);
        chart.add_series().set_values("Data!$B$1:$B$2");
        sheet.insert_chart(4, 0, &chart).unwrap().insert_note(0, 0, &Note::new("hi")).unwrap();
    });
    let after = set(&before, "B2", "7");
    assert_eq!(values(&after, "Data"), ["a|1", "b|7"]);
    let (mut before, mut after) = (parts(&before), parts(&after));
    assert_ne!(before.remove(FIRST), after.remove(FIRST));
    assert_eq!(before, after);
}

#[test]
fn results_follow_through_chains_and_sheets() {
    let sheets: [(&str, &[&str]); 2] = [
        ("My data", &["=A2*2", "=A3+1", "5", "='Sums'!A1&\"!\"", "=INDIRECT(\"A3\")"]),
        ("Sums", &["=SUM('My data'!A1:A3)"]),
    ];
    let after = set(&workbook(&sheets), "A3", "10");
    assert_eq!(values(&after, "My data"), ["22", "11", "10", "43!", "10"]);
    assert_eq!(values(&after, "Sums"), ["43"]);
}

#[test]
fn a_result_that_cannot_be_computed_is_removed_with_all_that_uses_it() {
    let before = workbook_with(&[("S", &["1|2"])], |sheet| {
        for (column, text) in
            [(2, "=IFERROR(MYMACRO(A1),0)"), (3, "=IFERROR(C1+1,0)"), (4, "=MYMACRO(B1)")]
        {
            sheet
                .write_formula(0, column, rust_xlsxwriter::Formula::new(text).set_result("9"))
                .unwrap();
        }
    });
    let (after, report) =
        try_edit(&before, |book| book.set_value(0, at("A1").into(), &content("5"))).unwrap();
    assert_eq!(values(&after, "S"), ["5|2|||9"]);
    assert_eq!(report.unevaluated.first, ["S!C1", "S!D1"]);
    assert_has(&after, "xl/workbook.xml", "fullCalcOnLoad=\"1\"");
}

#[test]
fn subtotals_leave_out_subtotals_and_hidden_rows() {
    let rows = ["1", "2", "=SUBTOTAL(9,A1:A2)", "4", "8", "=SUBTOTAL(109,A1:A5)"];
    let before = workbook_with(&[("S", &rows)], |sheet| {
        sheet.set_row_hidden(4).unwrap();
    });
    assert_eq!(values(&set(&before, "A4", "40"), "S")[5], "43");
}

#[test]
fn text_stays_text() {
    for text in ["=1+1", " <a> & \"b\" ", "_x000D_", "line\nbreak", "汉字"] {
        let after = set(&workbook(&[("S", &["x"])]), "A1", text);
        assert_eq!(values(&after, "S"), [text]);
        assert_eq!(formula(&after, "S", "A1"), "");
    }
}

#[test]
fn a_formula_is_filled_and_evaluated() {
    let after = edit(&workbook(&[("S", &["2|3", "4|5"])]), |book| {
        book.set_formula(0, Area::parse("C1:C2").unwrap(), "=a1*$B$1")?;
        book.set_formula(0, at("D1").into(), "=SUM(A1:A2*B1:B2)")?;
        book.set_formula(0, at("D2").into(), "concat(A1,B1)")
    });
    assert_eq!(values(&after, "S"), ["2|3|6|26", "4|5|12|23"]);
    assert_eq!(formula(&after, "S", "C2"), "A2*$B$1");
    assert_eq!(formula(&after, "S", "D2"), "_xlfn.CONCAT(A1,B1)");
}

#[test]
fn bad_formulas_are_refused() {
    let before = workbook(&[("S", &["1"])]);
    let deep = format!("{}1{}", "(".repeat(3000), ")".repeat(3000));
    for text in
        ["=SUM(A1", "=1 2", "=", "=Gone!A1", "=price*2", "=B1+1", "=cmd|'/c'!A1", "=1)+(2", &deep]
    {
        let outcome = try_edit(&before, |book| book.set_formula(0, at("B1").into(), text));
        assert!(matches!(outcome, Err(Error::BadFormula { .. })), "{text}");
    }
}

#[test]
fn a_covered_cell_is_refused() {
    let before = workbook_with(&[("S", &[])], |sheet| {
        sheet.merge_range(0, 0, 0, 2, "Title", &Format::new()).unwrap();
    });
    let outcome = try_edit(&before, |book| book.set_value(0, at("B1").into(), &content("x")));
    assert!(matches!(outcome, Err(Error::Merged(_))));
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let whole = workbook(&[("S", &["1"])]);
    for length in (0..whole.len()).step_by(97) {
        assert!(Workbook::open(whole[..length].to_vec()).is_err());
    }
}
