//! What is attached to cells, and so moves with them: rules, merged cells, links, filters,
//! tables, comments, pictures and the sources of pivot tables.

use std::collections::HashMap;

use super::Movement;
use crate::address::{Area, Position};
use crate::book::Workbook;
use crate::error::Result;
use crate::formula::{self, same_name};
use crate::sheet::rewrite_formulas_in;
use crate::xml::Element;

/// The cells that an element applies to.
fn areas(element: &Element) -> Option<Vec<Area>> {
    let attribute = element.get("ref").or(element.get("sqref")).map(str::to_owned);
    let text = attribute.or_else(|| Some(element.child("sqref")?.text()))?;
    text.split_whitespace().map(Area::parse).collect()
}

/// Changes the cells that an element applies to, and says whether any is left.
pub fn edit_areas(element: &mut Element, change: impl FnMut(Area) -> Option<Area>) -> bool {
    let Some(old) = areas(element) else { return true };
    let new: Vec<Area> = old.iter().copied().filter_map(change).collect();
    if new != old {
        let text = new.iter().map(Area::to_string).collect::<Vec<_>>().join(" ");
        match ["ref", "sqref"].into_iter().find(|key| element.get(key).is_some()) {
            Some(key) => element.set(key, text),
            None => element.child_mut("sqref").into_iter().for_each(|it| it.set_text(&text)),
        }
    }
    new.len() == old.len() || !new.is_empty()
}

/// Moves all that is below `root` and applies to cells.
fn move_elements(root: &mut Element, movement: &Movement) {
    if let Movement::Columns { .. } = movement {
        root.retain(|child| child.name() != "sortState");
        root.children_mut()
            .filter(|it| it.name() == "autoFilter")
            .for_each(|it| move_filter(it, movement));
    }
    root.retain_deep(&mut |element| {
        let Some(old) = areas(element) else { return true };
        if matches!(element.name(), "selection" | "dimension") {
            return true;
        }
        // A rule's formula is written for its first cell.
        let from = old.first().map(|area| area.first);
        let to = match movement {
            Movement::Sort(_) => old.first().and_then(|&area| Some(movement.area(area)?.first)),
            _ => old.iter().find_map(|&area| movement.next_first(area)),
        };
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) {
            let rows = i64::from(to.row) - i64::from(from.row);
            let columns = i64::from(to.column) - i64::from(from.column);
            rewrite_formulas_in(element, &mut |text| formula::offset(text, rows, columns).into());
        }
        let is_merge = element.name() == "mergeCell";
        edit_areas(element, |area| movement.area(area).filter(|area| !is_merge || area.size() > 1))
    });
}

fn move_filter(filter: &mut Element, movement: &Movement) {
    let Some(old) = filter.get("ref").and_then(Area::parse) else { return };
    let moved = |item: &mut Element| {
        let column = old
            .first
            .column
            .checked_add(item.number("colId")?)
            .filter(|&it| it <= old.last.column)?;
        let new = movement.position(Position::new(old.first.row, column))?;
        item.set("colId", new.column.checked_sub(movement.area(old)?.first.column)?);
        Some(())
    };
    filter.retain(|item| moved(item).is_some());
}

/// Makes a table's list of columns fit the area `new`. `destination` gives an old column's place.
fn move_table_columns(
    root: &mut Element,
    old: Area,
    new: Area,
    destination: impl Fn(u32) -> Option<u32>,
) {
    let Some(list) = root.child_mut("tableColumns") else { return };
    let mut id = list.children().filter_map(|it| it.number::<u32>("id")).max().unwrap_or(0);
    let placed = (old.first.column..).zip(list.children().cloned());
    let mut placed: HashMap<_, _> =
        placed.filter_map(|(from, it)| Some((destination(from)?, it))).collect();
    let blank = list.make("tableColumn");
    list.set_children((new.first.column..=new.last.column).map(|column| {
        placed.remove(&column).unwrap_or_else(|| {
            id = id.saturating_add(1);
            blank.clone().with("id", id).with("name", format!("Column{id}"))
        })
    }));
}

fn number_in(element: &Element, child: &str) -> Option<u32> {
    element.child(child)?.text().trim().parse().ok()
}

fn add_to(element: &mut Element, child: &str, amount: i64) {
    let new = number_in(element, child).map(|old| (i64::from(old) + amount).max(0));
    if let Some((new, child)) = new.zip(element.child_mut(child)) {
        child.set_text(&new.to_string());
    }
}

fn cell_in(element: &Element, row: &str, column: &str) -> Option<Position> {
    let at = Position::new(number_in(element, row)?, number_in(element, column)?);
    Area::SHEET.contains(at).then_some(at)
}

/// Moves a picture or a chart, and says whether it stays. One that lies within a row belongs to it.
fn move_drawing(anchor: &mut Element, movement: &Movement) -> bool {
    let corner = |name| cell_in(anchor.child(name)?, "row", "col");
    let Some(from) = corner("from") else { return true };
    let is_in_row =
        anchor.child("pic").is_some() && corner("to").is_none_or(|to| to.row <= from.row + 1);
    let new = match movement {
        Movement::Delete { .. } if is_in_row && movement.position(from).is_none() => return false,
        Movement::Sort(_) | Movement::Columns { .. } if is_in_row => movement.position(from),
        Movement::Sort(_) | Movement::Columns { .. } => None,
        _ => movement.area(Area { first: from, last: Area::SHEET.last }).map(|area| area.first),
    };
    let new = new.unwrap_or(from);
    for corner in anchor.children_mut().filter(|it| matches!(it.name(), "from" | "to")) {
        add_to(corner, "row", i64::from(new.row) - i64::from(from.row));
        add_to(corner, "col", i64::from(new.column) - i64::from(from.column));
    }
    true
}

/// Moves the box of a comment, and says whether it stays.
fn move_comment_box(shape: &mut Element, movement: &Movement) -> bool {
    let data = shape.child_mut("ClientData").filter(|it| it.get("ObjectType") == Some("Note"));
    let Some(data) = data else { return true };
    let Some(old) = cell_in(data, "Row", "Column") else { return true };
    let Some(new) = movement.position(old) else { return false };
    add_to(data, "Row", i64::from(new.row) - i64::from(old.row));
    add_to(data, "Column", i64::from(new.column) - i64::from(old.column));
    true
}

impl Workbook {
    pub(super) fn move_attached(&mut self, sheet: usize, movement: &Movement) -> Result<()> {
        let frame = &mut self.load(sheet)?.frame;
        move_elements(frame, movement);
        if let Movement::Delete { .. } | Movement::Insert { .. } = movement {
            for page_break in frame.items_mut("rowBreaks") {
                let row = page_break.number::<u32>("id").filter(|&row| row <= Area::SHEET.last.row);
                let below = row
                    .and_then(|row| movement.area(Area::new((row, Area::SHEET.last.row), (0, 0))));
                below.into_iter().for_each(|below| page_break.set("id", below.first.row));
            }
        }
        for related in self.package.relationships(&self.sheets[sheet].part)? {
            let part = &related.part;
            match &*related.kind {
                _ if !self.package.has(part) => {}
                "table" => self.package.edit(part, |root| {
                    let Some(old) = root.get("ref").and_then(Area::parse) else { return };
                    let new = movement.area(old).unwrap_or(old);
                    if let Movement::Columns { .. } = movement {
                        let destination = |column| {
                            Some(movement.position(Position::new(old.first.row, column))?.column)
                        };
                        move_table_columns(root, old, new, destination);
                    }
                    root.set("ref", new);
                    move_elements(root, movement);
                })?,
                "comments" | "threadedComment" => self.package.edit(part, |root| {
                    let is_listed = root.child("commentList").is_some();
                    let list = if is_listed { root.ensure("commentList", &[]) } else { root };
                    list.retain(|it| {
                        edit_areas(it, |area| Some(movement.position(area.first)?.into()))
                    });
                })?,
                "drawing" => {
                    self.package.edit(part, |root| root.retain(|it| move_drawing(it, movement)))?
                }
                // Old programs write this part as HTML. Excel then places the boxes anew.
                "vmlDrawing" if self.package.tree(part).is_ok() => {
                    self.package
                        .edit(part, |root| root.retain(|it| move_comment_box(it, movement)))?;
                }
                "pivotTable" if !matches!(movement, Movement::Sort(_)) => {
                    self.package.edit(part, |root| {
                        edit_areas(root.ensure("location", &[]), |area| {
                            movement.area(area).or(Some(area))
                        });
                    })?
                }
                _ => {}
            }
        }
        if matches!(movement, Movement::Sort(_)) {
            return Ok(());
        }
        self.edit_pivot_sources(sheet, |area| movement.area(area).unwrap_or(area))
    }

    /// Changes the ranges that pivot tables read on `sheet`. Excel refreshes those on opening.
    pub(crate) fn edit_pivot_sources(
        &mut self,
        sheet: usize,
        change: impl Fn(Area) -> Area,
    ) -> Result<()> {
        let tables = self.tables()?;
        let name = &self.sheets[sheet].name;
        for part in self.package.related(&self.part, "pivotCacheDefinition")? {
            self.package.edit(&part, |root| {
                let source =
                    root.child_mut("cacheSource").and_then(|it| it.child_mut("worksheetSource"));
                let Some(source) = source else { return };
                let is_table = |name: &str| {
                    tables.iter().any(|it| it.sheet == sheet && same_name(&it.name, name))
                };
                if source.get("sheet").is_some_and(|it| same_name(it, name)) {
                    edit_areas(source, |area| Some(change(area)));
                } else if !source.get("name").is_some_and(is_table) {
                    return;
                }
                root.set("refreshOnLoad", 1);
            })?;
        }
        Ok(())
    }

    /// Takes new columns up to `right` into the tables and the filter that end at the cell `corner`
    /// of the header.
    pub(crate) fn widen_tables(
        &mut self,
        sheet: usize,
        corner: Position,
        right: u32,
    ) -> Result<()> {
        let widened =
            |area: Area| match area.first.row == corner.row && area.last.column == corner.column {
                true => Area::new(area.rows(), (area.first.column, right)),
                false => area,
            };
        let widen_filter = |root: &mut Element| {
            if let Some(filter) = root.child_mut("autoFilter") {
                edit_areas(filter, |area| Some(widened(area)));
            }
        };
        widen_filter(&mut self.load(sheet)?.frame);
        for table in self.tables()?.into_iter().filter(|table| table.sheet == sheet) {
            let new = widened(table.area);
            if new != table.area {
                self.package.edit(&table.part, |root| {
                    move_table_columns(root, table.area, new, Some);
                    root.set("ref", new);
                    widen_filter(root);
                })?;
            }
        }
        Ok(())
    }
}
