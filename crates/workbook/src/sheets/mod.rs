//! Whole sheets: adds them, and gives them names.

mod copy;
mod extract;
mod new;

pub use self::new::NewSheet;
use tenon_messages::msg;

use crate::book::{Tab, Workbook};
use crate::error::{Error, Result};
use crate::formula::{self, Token, same_name, sheet_prefix};

/// Excel's limit, in UTF-16 units.
const MAX_NAME_LENGTH: usize = 31;

/// The nearest name that Excel allows, and that isn't `taken` in any letter case.
pub fn legal_sheet_name(wanted: &str, taken: &[String]) -> String {
    let legal = wanted.replace(|c: char| c.is_control() || "[]:*?/\\".contains(c), "_");
    let numbered = |number: usize| {
        let suffix = if number == 1 { String::new() } else { format!(" ({number})") };
        let mut length = suffix.len();
        let fits = |character: &char| {
            length += character.len_utf16();
            length <= MAX_NAME_LENGTH
        };
        let stem: String = legal.chars().take_while(fits).collect();
        let stem = stem.trim_matches(['\'', ' ']);
        format!("{}{suffix}", if stem.is_empty() { "Sheet" } else { stem })
    };
    // Excel keeps History for itself.
    let is_free =
        |name: &String| !same_name(name, "History") && !taken.iter().any(|it| same_name(it, name));
    (1..).map(numbered).find(is_free).expect("numbers don't run out")
}

/// `text` with its references to the sheet `old` pointing to the sheet `new`.
fn retargeted(text: &str, old: &str, new: &str) -> String {
    let change = |token: &Token| {
        let body = &text[token.span.start + token.prefix.len()..token.span.end];
        token.is_on(old, false).then(|| format!("{}{body}", sheet_prefix(new)))
    };
    formula::rewrite(text, change).into_owned()
}

impl Workbook {
    /// Lists a new last sheet, under the nearest free name. Its part is still to be written.
    fn add_tab(&mut self, name: &str) -> Result<usize> {
        let name = legal_sheet_name(name, &self.sheet_names());
        let (part, id) = self.add_part("xl/worksheets/sheet1.xml", "worksheet")?;
        let key = self.root.relationship_key();
        let list = self.root.ensure("sheets", &[]);
        let number =
            list.children().filter_map(|it| it.number::<u32>("sheetId")).max().unwrap_or(0);
        list.push(
            list.make("sheet")
                .with("name", &name)
                .with("sheetId", u64::from(number) + 1)
                .with(&key, id),
        );
        self.sheets.push(Tab { name, part, is_visible: true, has_cells: true, ..Tab::default() });
        Ok(self.sheets.len() - 1)
    }

    pub fn rename_sheet(&mut self, sheet: usize, name: &str) -> Result<()> {
        let mut others = self.sheet_names();
        let old = others.remove(sheet);
        let new = legal_sheet_name(name, &others);
        self.rewrite_formulas(&|text, _| retargeted(text, &old, &new))?;
        self.root.items_mut("sheets").skip(sheet).take(1).for_each(|entry| entry.set("name", &new));
        self.sheets[sheet].name = new;
        Ok(())
    }

    /// Makes `sheet` the one that the workbook opens on, unless it is hidden.
    pub fn activate(&mut self, sheet: usize) -> Result<()> {
        let view = self.root.items("bookViews").next();
        let old = view.and_then(|view| view.number::<usize>("activeTab")).unwrap_or(0);
        let has_cells = self.sheets.get(old).is_some_and(|tab| tab.has_cells);
        if old == sheet || view.is_none() || !has_cells || !self.sheets[sheet].is_visible {
            return Ok(());
        }
        self.root.items_mut("bookViews").for_each(|view| view.set("activeTab", sheet));
        // With two sheets selected, Excel would make each edit in both.
        self.load(old)?.frame.items_mut("sheetViews").for_each(|view| view.unset("tabSelected"));
        self.load(sheet)?.frame.items_mut("sheetViews").for_each(|view| view.set("tabSelected", 1));
        Ok(())
    }

    /// Refuses a sheet with slicers, which depend on parts of the whole workbook and so can't be
    /// copied or extracted.
    fn refuse_slicers(&mut self, sheet: usize) -> Result<()> {
        let related = self.package.relationships(&self.sheets[sheet].part)?;
        match related.iter().any(|it| matches!(&*it.kind, "slicer" | "timeline")) {
            true => {
                Err(Error::Layout(msg!("workbook.sheet_slicers", name = self.sheets[sheet].name)))
            }
            false => Ok(()),
        }
    }
}
