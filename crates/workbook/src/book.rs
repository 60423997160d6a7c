//! Opens a workbook, loads its sheets as they are needed, and saves it.

use std::collections::{BTreeMap, HashSet};
use std::io::{Seek, Write};

use tenon_messages::msg;

use crate::address::{CellSet, Position};
use crate::cells::Expected;
use crate::error::{Error, Result, damaged};
use crate::formula::{Scope, same_name};
use crate::package::Package;
use crate::report::EditReport;
use crate::sheet::{Sheet, Stored, rewrite_formulas_in};
use crate::strings::{self, SharedStrings};
use crate::styles::{self, Styles};
use crate::value::Epoch;
use crate::xml::Element;

pub const SPREADSHEET_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/// The zip comment that marks a workbook as written entirely by [`Workbook::create`]. A spreadsheet
/// program drops it on saving, and so does any edit here.
const GENERATED: &str = "Tables written by Tenon";

#[derive(Clone)]
pub struct Workbook {
    pub(crate) package: Package,
    pub(crate) part: String,
    pub(crate) root: Element,
    original_root: Element,
    pub(crate) sheets: Vec<Tab>,
    pub(crate) strings: SharedStrings,
    pub(crate) styles: Styles,
    pub(crate) epoch: Epoch,
    pub(crate) report: EditReport,
    pub(crate) expected: Vec<Expected>,
    /// Whether rows, columns or sheets were removed, whose text must not linger in the file.
    pub(crate) has_removed_text: bool,
    pub(crate) is_generated: bool,
}

/// A sheet's entry in the workbook.
#[derive(Clone, Default)]
pub struct Tab {
    pub name: String,
    pub part: String,
    pub is_visible: bool,
    /// False for a sheet that is only a chart.
    pub has_cells: bool,
    pub content: Option<Sheet>,
    /// Whether it is known to have no formula, so that it need not be loaded to look for one.
    pub is_plain: bool,
    pub has_filtered_table: bool,
    /// The cells whose values changed since formulas were last evaluated.
    pub changed: CellSet,
    /// Links to set or to remove on saving.
    pub links: BTreeMap<Position, Option<String>>,
}

/// Where a formula is. A formula in a rule has no cell, and one in a name or a chart has no sheet.
#[derive(Clone, Copy, Default)]
pub struct FormulaLocation {
    pub sheet: Option<usize>,
    pub cell: Option<Position>,
}

impl Tab {
    pub fn is_edited(&self) -> bool {
        self.content.as_ref().is_some_and(Sheet::is_edited)
    }
}

impl Workbook {
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        Self::read(Package::open(bytes)?)
    }

    /// A workbook without sheets.
    pub fn create() -> Result<Self> {
        let mut package = Package::empty()?;
        let part = "xl/workbook.xml";
        let root = format!(
            r#"<workbook xmlns="{}"><bookViews><workbookView/></bookViews><sheets/></workbook>"#,
            crate::xml::SPREADSHEET
        );
        package.put(part, &root)?;
        package.declare(part, &format!("{SPREADSHEET_TYPE}.sheet.main+xml"))?;
        package.relate("", "officeDocument", &[part])?;
        Ok(Self { is_generated: true, ..Self::read(package)? })
    }

    fn read(mut package: Package) -> Result<Self> {
        if package.has("content.xml") {
            return Err(Error::OtherFormat("OpenDocument"));
        }
        let part = package.related("", "officeDocument")?.pop();
        let part = part.ok_or_else(|| damaged(msg!("workbook.no_main_part")))?;
        if part.ends_with(".bin") {
            return Err(Error::OtherFormat("xlsb"));
        }
        let root = package.tree(&part)?;
        if root.child("sheets").is_none() {
            return Err(damaged(msg!("workbook.no_sheets")));
        }
        let relationships = package.relationships(&part)?;
        let tab = |entry: &Element| {
            let found = relationships.iter().find(|it| Some(&*it.id) == entry.relationship_id());
            Tab {
                name: strings::unescape_codes(entry.get("name").unwrap_or_default().into()).into(),
                part: found.map(|it| it.part.clone()).unwrap_or_default(),
                is_visible: entry.get("state").is_none_or(|state| state == "visible"),
                has_cells: found.is_some_and(|it| it.kind == "worksheet"),
                ..Tab::default()
            }
        };
        let sheets = root.items("sheets").map(tab).collect();
        let strings = match package.related(&part, "sharedStrings")?.pop() {
            Some(part) => SharedStrings::parse(package.text(&part)?)?,
            None => SharedStrings::default(),
        };
        let styles = match package.related(&part, "styles")?.pop() {
            Some(part) => package.tree(&part)?,
            None => Element::parse(styles::BLANK)?,
        };
        let is_1904 = root.child("workbookPr").is_some_and(|settings| settings.is_on("date1904"));
        Ok(Self {
            package,
            part,
            original_root: root.clone(),
            root,
            sheets,
            strings,
            styles: Styles::new(styles),
            epoch: if is_1904 { Epoch::Year1904 } else { Epoch::Year1900 },
            report: EditReport::default(),
            expected: Vec::new(),
            has_removed_text: false,
            is_generated: false,
        })
    }

    /// Whether it was written from tables, and no program has changed it since.
    pub fn is_untouched(&self) -> bool {
        self.package.comment() == GENERATED.as_bytes()
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.sheets.iter().map(|tab| tab.name.clone()).collect()
    }

    pub fn sheet_name(&self, sheet: usize) -> &str {
        &self.sheets[sheet].name
    }

    pub fn sheet_named(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|tab| same_name(&tab.name, name))
    }

    /// The sheets of cells that a person sees.
    pub fn visible_sheets(&self) -> Vec<usize> {
        let is_shown =
            |&sheet: &usize| self.sheets[sheet].is_visible && self.sheets[sheet].has_cells;
        (0..self.sheets.len()).filter(is_shown).collect()
    }

    pub(crate) fn cite(&self, sheet: usize, cells: impl std::fmt::Display) -> String {
        format!("{}!{cells}", self.sheets[sheet].name)
    }

    pub(crate) fn load(&mut self, sheet: usize) -> Result<&mut Sheet> {
        let tab = &mut self.sheets[sheet];
        if !tab.has_cells {
            return Err(Error::Layout(msg!("workbook.sheet_no_cells", name = tab.name)));
        }
        let content = match tab.content.take() {
            Some(content) => content,
            None => Sheet::parse(self.package.text(&tab.part)?, &tab.part)?,
        };
        Ok(tab.content.insert(content))
    }

    pub(crate) fn loaded(&self, sheet: usize) -> &Sheet {
        self.sheets[sheet].content.as_ref().expect("the sheet was loaded")
    }

    /// Loads every sheet that may have a formula, and gives all that are loaded.
    pub(crate) fn load_formulas(&mut self) -> Result<Vec<usize>> {
        for tab in &mut self.sheets {
            if tab.has_cells && tab.content.is_none() && !tab.is_plain {
                let xml = self.package.text(&tab.part)?;
                tab.is_plain = !Sheet::may_have_formulas(&xml);
                tab.content = (!tab.is_plain).then(|| Sheet::parse(xml, &tab.part)).transpose()?;
            }
        }
        Ok((0..self.sheets.len()).filter(|&sheet| self.sheets[sheet].content.is_some()).collect())
    }

    pub(crate) fn scope(&mut self) -> Result<Scope> {
        let name = |entry: &Element| {
            Some((entry.get("name")?.to_owned(), entry.number("localSheetId"), entry.text()))
        };
        let names = self.root.items("definedNames").filter_map(name).collect();
        Ok(Scope { sheets: self.sheet_names(), names, tables: self.tables()? })
    }

    /// Rewrites every formula: in cells, rules, names, tables and charts. Stored results stay.
    pub(crate) fn rewrite_formulas(
        &mut self,
        change: &dyn Fn(&str, FormulaLocation) -> String,
    ) -> Result<()> {
        for sheet in self.load_formulas()? {
            let site = FormulaLocation { sheet: Some(sheet), cell: None };
            let content = self.load(sheet)?;
            content
                .rewrite_all(|text, at| change(text, FormulaLocation { cell: Some(at), ..site }));
            rewrite_formulas_in(&mut content.frame, &mut |text| change(text, site));
        }
        for table in self.tables()? {
            let site = FormulaLocation { sheet: Some(table.sheet), cell: None };
            // A table column's formula refers to the first row, but must survive the removal of
            // that row.
            let mut change = |text: &str| match change(text, site) {
                new if new.contains(crate::formula::BROKEN) => text.to_owned(),
                new => new,
            };
            self.package.edit(&table.part, |root| rewrite_formulas_in(root, &mut change))?;
        }
        let mut change = |text: &str| change(text, FormulaLocation::default());
        for name in self.root.items_mut("definedNames") {
            name.set_text(&change(&name.text()));
        }
        for part in self.package.parts().iter().filter(|part| is_chart(part)) {
            self.package.edit(part, |root| rewrite_formulas_in(root, &mut change))?;
        }
        Ok(())
    }

    /// Brings the results of formulas up to date, and writes the workbook.
    pub fn save(mut self, out: impl Write + Seek) -> Result<EditReport> {
        self.rename_table_columns()?;
        self.recalculate_as_expected()?;
        self.write(out)
    }

    pub(crate) fn write(mut self, out: impl Write + Seek) -> Result<EditReport> {
        if self.has_removed_text {
            self.empty_unused_strings()?;
        }
        let mut contents = self.sheets.iter().filter_map(|tab| tab.content.as_ref());
        if self.has_removed_text || contents.any(|content| content.has_lost_formulas) {
            // Excel builds it again, but offers to repair one that is out of date.
            self.unrelate_kinds(&self.part.clone(), &["calcChain"])?;
        }
        for sheet in 0..self.sheets.len() {
            self.write_links(sheet)?;
            let tab = &mut self.sheets[sheet];
            if let Some(mut content) = tab.content.take().filter(Sheet::is_edited) {
                self.package.stream(&tab.part, |out| Ok(content.write(out)?))?;
            }
        }
        if self.styles.is_edited {
            let part = match self.package.related(&self.part, "styles")?.pop() {
                Some(part) => part,
                None => self.add_part("xl/styles.xml", "styles")?.0,
            };
            self.package.put(&part, &self.styles.root)?;
        }
        if self.root != self.original_root {
            self.package.put(&self.part, &self.root)?;
        }
        self.package.write(out, if self.is_generated { GENERATED } else { "" })?;
        Ok(self.report)
    }

    /// Registers a new part with a free name like `part`. Returns its name and its relationship id.
    pub(crate) fn add_part(&mut self, part: &str, kind: &str) -> Result<(String, String)> {
        let part = self.package.free_name(part);
        self.package.declare(&part, &format!("{SPREADSHEET_TYPE}.{kind}+xml"))?;
        let id = self.package.relate(&self.part, kind, &[&part])?.concat();
        Ok((part, id))
    }

    /// Removes the relationships of those kinds, and returns their ids.
    pub(crate) fn unrelate_kinds(&mut self, part: &str, kinds: &[&str]) -> Result<HashSet<String>> {
        let found = self.package.relationships(part)?.into_iter();
        let ids = found.filter(|it| kinds.contains(&&*it.kind)).map(|it| it.id).collect();
        self.package.unrelate(part, &ids)?;
        Ok(ids)
    }

    fn empty_unused_strings(&mut self) -> Result<()> {
        let Some(part) = self.package.related(&self.part, "sharedStrings")?.pop() else {
            return Ok(());
        };
        // Old macro sheets use the list too, and can't be read here.
        let relationships = self.package.relationships(&self.part)?;
        if relationships.iter().any(|it| it.kind.to_lowercase().ends_with("macrosheet")) {
            return Ok(());
        }
        let mut is_used = vec![false; self.strings.count()];
        for sheet in 0..self.sheets.len() {
            if !self.sheets[sheet].has_cells {
                continue;
            }
            for (_, cell) in self.load(sheet)?.cells() {
                if let Stored::Shared(index) = cell.value
                    && let Some(is_used) = is_used.get_mut(index as usize)
                {
                    *is_used = true;
                }
            }
        }
        match self.strings.without_unused(&is_used, self.strings.prefix()) {
            Some(xml) => self.package.stream(&part, |out| Ok(out.write_all(xml.as_bytes())?)),
            None => Ok(()),
        }
    }
}

pub fn is_chart(part: &str) -> bool {
    part.contains("/charts/chart") && part.ends_with(".xml")
}
