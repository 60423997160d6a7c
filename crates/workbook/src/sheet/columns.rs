//! The widths and styles of a sheet's columns.

use super::Sheet;
use crate::address::MAX_COLUMNS;
use crate::xml::Element;

const USUAL_WIDTH: f64 = 8.43;
const MAX_WIDTH: f64 = 60.0;

/// The width of a column that shows that many digits with some room to spare.
pub fn width_for(digits: usize) -> f64 {
    (digits as f64 * 1.1 + 2.0).ceil().clamp(USUAL_WIDTH.ceil(), MAX_WIDTH)
}

fn span(item: &Element) -> Option<std::ops::Range<u32>> {
    Some(item.number::<u32>("min")?.checked_sub(1)?..item.number::<u32>("max")?.min(MAX_COLUMNS))
}

impl Sheet {
    pub(super) fn column(&self, column: u32) -> Option<&Element> {
        self.frame.items("cols").find(|item| span(item).is_some_and(|span| span.contains(&column)))
    }

    /// Widens the column if that many digits don't fit.
    pub fn fit_column(&mut self, column: u32, digits: usize) {
        let usual = self.frame.child("sheetFormatPr").and_then(|f| f.number("defaultColWidth"));
        let own = self.column(column).and_then(|item| item.number("width"));
        if own.or(usual).unwrap_or(USUAL_WIDTH) >= (digits as f64 + 0.5).min(MAX_WIDTH) {
            return;
        }
        let mut settings = self.column_settings();
        let item = settings[column as usize].get_or_insert_with(|| self.frame.make("col"));
        item.set("width", width_for(digits));
        item.set("customWidth", 1);
        self.set_column_settings(settings);
    }

    pub fn move_columns(&mut self, destination: impl Fn(u32) -> Option<u32>) {
        let mut moved = vec![None; MAX_COLUMNS as usize];
        for (column, item) in (0..).zip(self.column_settings()) {
            if let Some(slot) = destination(column).and_then(|new| moved.get_mut(new as usize)) {
                *slot = item;
            }
        }
        self.set_column_settings(moved);
    }

    /// One entry for each column of the sheet.
    fn column_settings(&self) -> Vec<Option<Element>> {
        let mut settings = vec![None; MAX_COLUMNS as usize];
        for item in self.frame.items("cols") {
            let bare = item.clone().with("min", 0).with("max", 0);
            for column in span(item).unwrap_or_default() {
                settings[column as usize].get_or_insert_with(|| bare.clone());
            }
        }
        settings
    }

    fn set_column_settings(&mut self, settings: Vec<Option<Element>>) {
        let (mut items, mut before) = (Vec::new(), 0);
        for run in settings.chunk_by(|a, b| a == b) {
            let placed =
                |item: Element| item.with("min", before + 1).with("max", before + run.len());
            items.extend(run[0].clone().map(placed));
            before += run.len();
        }
        match items.is_empty() {
            true => self.frame.retain(|child| child.name() != "cols"),
            false => self.frame.ensure("cols", &["sheetData"]).set_children(items),
        }
    }
}
