//! Takes a sheet out of its workbook, with nothing of the other sheets.

use std::collections::HashSet;

use crate::book::{Workbook, is_chart};
use crate::error::Result;
use crate::formula::{self, Kind, Scope};
use crate::sheet::rewrite_formulas_in;
use crate::xml::Element;

/// The parts of a workbook that hold, or point to, data of other sheets.
const FOREIGN_PARTS: [&str; 7] = [
    "pivotCacheDefinition",
    "externalLink",
    "slicerCache",
    "timelineCache",
    "connections",
    "powerPivotData",
    "customXml",
];

/// Whether a formula on `sheet` needs anything that is on another sheet.
fn is_foreign(text: &str, scope: &Scope, sheet: usize) -> bool {
    let plain = scope.resolve(text, sheet, crate::Position::new(0, 0));
    formula::tokens(&plain).any(|token| {
        token.is_external()
            || !token.is_on(&scope.sheets[sheet], true)
            || matches!(token.kind, Kind::Function(name) if name.eq_ignore_ascii_case("INDIRECT"))
    })
}

/// Gives a chart the values that it shows in place of the references that are `lost`.
fn detach_chart(root: &mut Element, is_lost: &impl Fn(&str) -> bool) {
    let has_lost = |it: &Element| it.child("f").is_some_and(|formula| is_lost(&formula.text()));
    root.walk(&mut |parent| {
        let is_series = parent.name() == "ser";
        parent.retain(|holder| {
            let Some(reference) = holder.children().find(|it| has_lost(it)).cloned() else {
                return true;
            };
            let cache = reference.children().find(|it| it.name().ends_with("Cache"));
            let literal = match (holder.name(), reference.name()) {
                ("tx", _) => {
                    cache.and_then(|it| it.child("pt")?.child("v")).filter(|_| is_series).cloned()
                }
                (_, kind @ ("numRef" | "strRef")) => {
                    let mut literal = cache.cloned().unwrap_or_else(|| reference.make("empty"));
                    literal.rename(&kind.replace("Ref", "Lit"));
                    Some(literal)
                }
                _ => None,
            };
            literal.map(|literal| holder.set_children([literal])).is_some()
        });
    });
}

impl Workbook {
    /// A workbook of that sheet alone. Formulas that use other sheets become their results.
    pub fn extract(&self, sheet: usize) -> Result<Self> {
        let mut copy = self.clone();
        copy.refuse_slicers(sheet)?;
        let scope = copy.scope()?;
        let is_lost = |text: &str| is_foreign(text, &scope, sheet);
        copy.detach(sheet, &is_lost)?;
        copy.root.retain_items("definedNames", |name| {
            let is_kept = name.number("localSheetId").is_none_or(|own: usize| own == sheet)
                && !is_lost(&name.text());
            if name.get("localSheetId").is_some() {
                name.set("localSheetId", 0);
            }
            is_kept
        });
        let (mut ids, mut index) = (HashSet::new(), 0..);
        copy.root.retain_items("sheets", |entry| {
            let is_kept = index.next() == Some(sheet);
            ids.extend(entry.relationship_id().filter(|_| !is_kept).map(str::to_owned));
            entry.unset("state");
            is_kept
        });
        let part = copy.part.clone();
        copy.package.unrelate(&part, &ids)?;
        copy.sheets = vec![copy.sheets.swap_remove(sheet)];
        ids.extend(copy.unrelate_kinds(&part, &FOREIGN_PARTS)?);
        copy.root.retain(|child| child.name() != "customWorkbookViews");
        copy.root.retain_deep(&mut |it| it.relationship_id().is_none_or(|id| !ids.contains(id)));
        for view in copy.root.items_mut("bookViews") {
            view.unset("activeTab");
            view.unset("firstSheet");
        }
        // These parts list the names of all sheets, and hold a thumbnail of one.
        copy.unrelate_kinds("", &["extended-properties", "thumbnail"])?;
        for part in copy.package.parts().iter().filter(|part| is_chart(part)) {
            copy.package.edit(part, |root| detach_chart(root, &is_lost))?;
        }
        copy.has_removed_text = true;
        Ok(copy)
    }

    /// Removes the formulas for which `is_lost` holds from a sheet's cells, rules and tables.
    pub(super) fn detach(&mut self, sheet: usize, is_lost: &impl Fn(&str) -> bool) -> Result<()> {
        let lost: Vec<_> =
            self.load(sheet)?.formulas().filter(|it| is_lost(&it.1.text)).map(|it| it.0).collect();
        if !lost.is_empty() {
            self.compute_missing_results()?;
            self.report = crate::EditReport::default();
        }
        lost.into_iter().try_for_each(|at| self.freeze(sheet, at))?;
        let uses_lost = |element: &mut Element| {
            let mut is_found = false;
            rewrite_formulas_in(element, &mut |text| {
                is_found |= is_lost(text);
                text.to_owned()
            });
            is_found
        };
        const RULES: [&str; 3] = ["conditionalFormatting", "dataValidation", "sparkline"];
        let frame = &mut self.load(sheet)?.frame;
        frame.retain(|child| child.name() != "customSheetViews");
        frame.retain_deep(&mut |it| !(RULES.contains(&it.name()) && uses_lost(it)));
        frame.walk(&mut |it| {
            it.retain(|group| {
                group.name() != "sparklineGroup" || group.child("sparklines").is_some()
            })
        });
        let part = self.sheets[sheet].part.clone();
        for table in self.package.related(&part, "table")? {
            self.package.edit(&table, |root| {
                root.items_mut("tableColumns")
                    .for_each(|column| column.retain(|it| !uses_lost(it)));
            })?;
        }
        // A pivot table's cells stay as values. Its cache is a copy of its source.
        self.unrelate_kinds(&part, &["pivotTable"]).map(drop)
    }
}
