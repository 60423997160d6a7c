//! Nodes that choose file names, on a disk where `A.txt` is `a.txt`.

use rust_xlsxwriter::Workbook;
use serde_json::json;

use crate::archives::zipped;
use crate::test_env::TestEnv;

#[test]
#[ignore = "needs a disk that ignores letter case: make check-platforms"]
fn a_sheet_with_another_spelling_of_its_workbooks_name_does_not_replace_it() {
    let mut book = Workbook::new();
    book.add_worksheet().set_name("Sales").unwrap().write(0, 0, "a").unwrap();
    book.add_worksheet().set_name("Costs").unwrap().write(0, 0, "b").unwrap();
    let before = book.save_to_buffer().unwrap();
    let env = TestEnv::new().with("sales.xlsx", &before);
    env.run("workbook.split", json!({ "path": "sales.xlsx", "if_exists": "replace" })).unwrap();
    assert_eq!(env.bytes("sales.xlsx"), before);
    assert!(env.path("Sales (2).xlsx").exists());
}

#[test]
#[ignore = "needs a disk that ignores letter case: make check-platforms"]
fn members_of_an_archive_that_differ_only_in_spelling_are_both_kept() {
    let env = TestEnv::new().with("in.zip", zipped(&[("a.txt", "1"), ("A.txt", "2")]));
    env.run("zip.extract", json!({ "file": "in.zip", "if_exists": "replace" })).unwrap();
    assert_eq!([env.text("in/a.txt"), env.text("in/A (2).txt")], ["1", "2"]);
}
