//! Tells the user what an edit did.

use tenon_engine::Context;
use tenon_messages::msg;
use tenon_workbook::{CellChange, EditReport, Tally};
use tenon_workflow::Label;

pub fn report(context: &Context, report: &EditReport) {
    let note = |code, what: Label, tally: &Tally<String>| {
        if tally.count == 0 {
            return;
        }
        let places = Label::new(tally.first.join(", "), tally.first.join("，"));
        let message = match tally.count - tally.first.len() {
            0 => msg!("workbook.places", what, places),
            more => msg!("workbook.places_and_more", what, places, more),
        };
        context.note(code, message);
    };
    note("workbook.rows_removed", msg!("workbook.rows_removed"), &report.removed_rows);
    note("workbook.columns_removed", msg!("workbook.columns_removed"), &report.removed_columns);
    note("workbook.sorted", msg!("workbook.sorted"), &report.sorted);
    note("workbook.unmerged", msg!("workbook.unmerged"), &report.unmerged);
    note("workbook.changed", msg!("workbook.changed"), &described(&report.changed));
    note("workbook.recalculated", msg!("workbook.recalculated"), &described(&report.recalculated));
    let frozen = msg!("workbook.frozen");
    note("workbook.frozen", frozen, &report.frozen);
    let unevaluated = msg!("workbook.unevaluated");
    note("workbook.unevaluated", unevaluated, &report.unevaluated);
}

fn described(changes: &Tally<CellChange>) -> Tally<String> {
    let describe = |CellChange { cell, before, after, .. }: &CellChange| match before.is_empty() {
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
    context.note("workbook.sheet_added", msg!("workbook.sheet_added", name));
}

pub fn used_sheet(context: &Context, name: &str) {
    context.note("workbook.sheet_chosen", msg!("workbook.sheet_chosen", name));
}
