//! Tells the user what an edit did.

use tenon_engine::Context;
use tenon_workbook::{CellChange, Report, Tally};
use tenon_workflow::Label;

pub fn report(context: &Context, report: &Report) {
    let note = |code, (en, zh): (&str, &str), tally: &Tally<String>| {
        if tally.count == 0 {
            return;
        }
        let (mut en, mut zh) = (
            format!("{en}: {}", tally.first.join(", ")),
            format!("{zh}：{}", tally.first.join("，")),
        );
        if let more @ 1.. = tally.count - tally.first.len() {
            en += &format!(" and {more} more");
            zh += &format!("，另有 {more} 处");
        }
        context.note(code, Label::new(en, zh));
    };
    note("workbook.rows_removed", ("Removed rows", "删除的行"), &report.removed_rows);
    note("workbook.columns_removed", ("Removed columns", "删除的列"), &report.removed_columns);
    note("workbook.sorted", ("Reordered the rows of", "调整了行顺序的区域"), &report.sorted);
    note("workbook.unmerged", ("Split merged cells", "拆开的合并单元格"), &report.unmerged);
    note("workbook.changed", ("Changed cells", "改动的单元格"), &described(&report.changed));
    note(
        "workbook.recalculated",
        ("Results of formulas", "公式的新结果"),
        &described(&report.recalculated),
    );
    let frozen = (
        "Formulas that became values, since the cells that they used are gone",
        "这些公式引用的单元格已不在，已改为数值",
    );
    note("workbook.frozen", frozen, &report.frozen);
    let unevaluated = (
        "Formulas that have no result until a spreadsheet program opens the file",
        "这些公式要用表格软件打开文件后才有结果",
    );
    note("workbook.unevaluated", unevaluated, &report.unevaluated);
}

fn described(changes: &Tally<CellChange>) -> Tally<String> {
    let describe = |CellChange { cell, before, after }: &CellChange| match before.is_empty() {
        true => format!("{cell} → {}", short(after)),
        false => format!("{cell} {} → {}", short(before), short(after)),
    };
    Tally { count: changes.count, first: changes.first.iter().map(describe).collect() }
}

fn short(text: &str) -> String {
    const SHOWN: usize = 40;
    let start = text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c });
    let short: String = start.chain(text.chars().nth(SHOWN).map(|_| '…')).collect();
    if short.is_empty() { "\"\"".to_owned() } else { short }
}

pub fn added_sheet(context: &Context, name: &str) {
    let message =
        Label::new(format!("Added the sheet \"{name}\""), format!("新增了工作表“{name}”"));
    context.note("workbook.sheet_added", message);
}

pub fn used_sheet(context: &Context, name: &str) {
    let message = Label::new(format!("Used the sheet \"{name}\""), format!("使用了工作表“{name}”"));
    context.note("workbook.sheet_chosen", message);
}
