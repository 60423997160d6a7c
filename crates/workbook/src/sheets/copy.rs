//! Copies a sheet, with its tables, charts, pictures and comments.

use std::collections::HashMap;

use tenon_messages::msg;

use super::retargeted;
use crate::book::{Workbook, is_chart};
use crate::calc::AFTER_CALCULATION;
use crate::error::{Error, Result};
use crate::formula::{self, Kind, Token, same_name};
use crate::package::{Package, relationships_of, relative};
use crate::sheet::{Stored, rewrite_formulas_in};
use crate::strings;
use crate::styles::Styles;
use crate::xml::Element;

impl Workbook {
    /// Adds a copy of a sheet as the last one, under the nearest free name.
    pub fn copy_sheet(&mut self, sheet: usize, name: &str) -> Result<usize> {
        let mut source = self.clone();
        source.refuse_slicers(sheet)?;
        source.detach(sheet, &|_| false)?;
        self.add_copy(source, sheet, name)
    }

    /// As [`Workbook::copy_sheet`], for a sheet of another workbook.
    pub fn import_sheet(&mut self, from: &Self, sheet: usize, name: &str) -> Result<usize> {
        if from.epoch != self.epoch {
            return Err(Error::Layout(msg!("workbook.date_systems_differ")));
        }
        let mut source = from.extract(sheet)?;
        self.report.frozen = source.report.frozen.clone();
        // Its defined names are copied too, scoped to the new sheet.
        source.root.items_mut("definedNames").for_each(|name| name.set("localSheetId", 0));
        self.import_styles(&mut source)?;
        self.add_copy(source, 0, name)
    }

    /// Converts the only sheet of `source` to this workbook's styles, with inline strings.
    fn import_styles(&mut self, source: &mut Self) -> Result<()> {
        let (from, texts) = (source.styles.clone(), std::mem::take(&mut source.strings));
        let mut known = HashMap::new();
        let mut import = |styles: &mut Styles, style: u32| {
            *known.entry(style).or_insert_with(|| styles.import(&from, style))
        };
        for part in source.package.related(&source.sheets[0].part, "table")? {
            source.package.edit(&part, |root| import_rule_styles(root, &mut self.styles, &from))?;
        }
        let content = source.load(0)?;
        import_rule_styles(&mut content.frame, &mut self.styles, &from);
        for column in content.frame.items_mut("cols") {
            column
                .number("style")
                .into_iter()
                .for_each(|style| column.set("style", import(&mut self.styles, style)));
        }
        let prefix = content.frame.prefix().to_owned();
        for row in &mut content.rows {
            let mut tag = Element::parse(&format!("<row{}/>", row.attributes))?;
            if let Some(style) = tag.number("s") {
                tag.set("s", import(&mut self.styles, style));
                row.attributes =
                    tag.to_string().trim_start_matches("<row").trim_end_matches("/>").to_owned();
            }
            row.source = None;
            for cell in &mut row.cells {
                (cell.style, cell.metadata) = (import(&mut self.styles, cell.style), None);
                if let Stored::Shared(index) = cell.value {
                    let styled =
                        texts.xml(index).filter(|_| texts.prefix() == prefix).map(str::to_owned);
                    cell.value = Stored::Inline(
                        styled.unwrap_or_else(|| strings::item(&texts.get(index), &prefix)).into(),
                    );
                }
            }
        }
        Ok(())
    }

    fn add_copy(&mut self, mut source: Self, sheet: usize, name: &str) -> Result<usize> {
        let (taken, scope) = (self.tables()?, source.scope()?);
        let copy = self.add_tab(name)?;
        let (old, new) = (&scope.sheets[sheet], self.sheets[copy].name.clone());
        let mut names: Vec<(String, String)> = Vec::new();
        for table in scope.tables.iter().filter(|table| table.sheet == sheet) {
            let numbered = (2..).map(|number| format!("{}_{number}", table.name));
            let is_free = |name: &String| {
                !taken
                    .iter()
                    .map(|it| &it.name)
                    .chain(names.iter().map(|it| &it.1))
                    .any(|it| same_name(it, name))
            };
            let free = [table.name.clone()].into_iter().chain(numbered).find(is_free);
            names.push((table.name.clone(), free.unwrap_or_default()));
        }
        let renamed =
            |name: &str| names.iter().find(|it| same_name(&it.0, name)).map(|it| it.1.clone());
        let mut change = |text: &str| {
            let rename = |token: &Token| match token.kind {
                Kind::Structured { table, specifier } => Some(renamed(table)? + specifier),
                Kind::Name(table) => renamed(table),
                _ => None,
            };
            retargeted(&formula::rewrite(text, rename), old, &new)
        };

        let mut content = source.load(sheet)?.clone();
        content.rewrite_all(|text, _| change(text));
        rewrite_formulas_in(&mut content.frame, &mut change);
        content.frame.items_mut("sheetViews").for_each(|view| view.unset("tabSelected"));
        content.frame.child_mut("sheetPr").into_iter().for_each(|it| it.unset("codeName"));
        content.frame.unset("xr:uid");
        let part = self.sheets[copy].part.clone();
        self.package.stream(&part, |out| Ok(content.write(out)?))?;

        let mut id = 0;
        for table in &taken {
            id = self.package.tree(&table.part)?.number("id").unwrap_or(0u64).max(id);
        }
        let mut copied = HashMap::new();
        copy_related(
            &mut source.package,
            &source.sheets[sheet].part,
            &mut self.package,
            &part,
            &mut copied,
        )?;
        for part in copied.values().filter(|part| is_chart(part)) {
            self.package.edit(part, |root| rewrite_formulas_in(root, &mut change))?;
        }
        for part in self.package.related(&part, "table")? {
            self.package.edit(&part, |root| {
                let name = root.get("displayName").and_then(renamed).unwrap_or_default();
                id += 1;
                root.set("id", id);
                root.set("name", &name);
                root.set("displayName", name);
                rewrite_formulas_in(root, &mut change);
            })?;
        }
        for name in
            source.root.items("definedNames").filter(|it| it.number("localSheetId") == Some(sheet))
        {
            let mut name = name.clone().with("localSheetId", copy);
            name.set_text(&change(&name.text()));
            name.set_prefix(self.root.prefix());
            let later = [&["calcPr"][..], &AFTER_CALCULATION].concat();
            self.root.ensure("definedNames", &later).push(name);
        }
        Ok(copy)
    }
}

fn import_rule_styles(root: &mut Element, styles: &mut Styles, from: &Styles) {
    const KEYS: [&str; 7] = [
        "dxfId",
        "dataDxfId",
        "headerRowDxfId",
        "totalsRowDxfId",
        "tableBorderDxfId",
        "headerRowBorderDxfId",
        "totalsRowBorderDxfId",
    ];
    root.walk(&mut |element| {
        for key in KEYS {
            if let Some(index) = element.number(key) {
                element.set(key, styles.import_item(from, "dxfs", index));
            }
        }
    });
}

/// Gives the part `new` a copy of every part that `old` refers to.
fn copy_related(
    from: &mut Package,
    old: &str,
    to: &mut Package,
    new: &str,
    copied: &mut HashMap<String, String>,
) -> Result<()> {
    const MAX_PARTS: usize = 2000;
    let mut waiting = vec![(old.to_owned(), new.to_owned())];
    while let Some((old, new)) = waiting.pop() {
        if !from.has(&relationships_of(&old)) {
            continue;
        }
        let mut list = from.tree(&relationships_of(&old))?;
        for related in from.relationships(&old)? {
            if !from.has(&related.part) {
                continue;
            }
            if !copied.contains_key(&related.part) {
                if copied.len() == MAX_PARTS {
                    return Err(Error::TooLarge(msg!(
                        "workbook.too_many_drawings",
                        limit = MAX_PARTS
                    )));
                }
                let (name, bytes) = (to.free_name(&related.part), from.bytes(&related.part)?);
                to.stream(&name, |out| Ok(out.write_all(&bytes)?))?;
                if let Some(content_type) = from.content_type(&related.part)? {
                    to.declare(&name, &content_type)?;
                }
                waiting.push((related.part.clone(), name.clone()));
                copied.insert(related.part.clone(), name);
            }
            let entries = list.children_mut().filter(|it| it.get("Id") == Some(&related.id));
            entries.for_each(|it| it.set("Target", relative(&new, &copied[&related.part])));
        }
        to.put(&relationships_of(&new), &list)?;
    }
    Ok(())
}
