//! Counts in words.

use tenon_engine::{Count, CountUnit, StepRecord};
use tenon_workflow::Label;

/// Such as "3 files".
pub(super) fn in_words(Count { number, unit }: Count) -> Label {
    let (en, zh) = match unit {
        CountUnit::Files => ("file", "个文件"),
        CountUnit::Rows => ("row", "行"),
        CountUnit::Pictures => ("picture", "张图片"),
        CountUnit::Pages => ("page", "页"),
        CountUnit::Items => ("item", "项"),
    };
    Label::new(plural(number, en), format!("{number} {zh}"))
}

pub(super) fn plural(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as "120 rows → 8 rows". Nothing for a step that has neither count.
pub(super) fn in_and_out(record: &StepRecord) -> Option<Label> {
    let counts: Vec<Label> = record.taken.into_iter().chain(record.given).map(in_words).collect();
    (!counts.is_empty()).then(|| Label::join(counts, " → "))
}
