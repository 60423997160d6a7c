//! Removes and reorders the rows of a table, and keeps its totals true.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use tenon_messages::msg;

use crate::address::{Area, Letters, Position};
use crate::block::TableRegion;
use crate::book::Workbook;
use crate::error::{Error, Result};
use crate::formula;
use crate::rearrange::Movement;
use crate::sheet::{Formula, Stored};
use crate::value::Content;

impl Workbook {
    /// Rearranges the table's rows. Each new row is an existing one, by index, or else empty.
    pub fn arrange_rows(
        &mut self,
        block: &mut TableRegion,
        sources: &[Option<usize>],
    ) -> Result<()> {
        let (sheet, count) = (block.sheet, block.rows.len());
        self.add_rows(block, sources.iter().filter(|source| source.is_none()).count())?;
        let mut added = count..;
        let order = sources.iter().filter_map(|source| source.or_else(|| added.next()));
        let mut order: Vec<u32> = order.map(|place| block.rows[place]).collect();
        // One empty row is kept, since ranges over the data would break without any.
        let emptied = block.rows.first().copied().filter(|_| order.is_empty());
        let kept: HashSet<u32> = order.iter().copied().chain(emptied).collect();
        let mut removed: Vec<u32> =
            block.rows.iter().copied().filter(|row| !kept.contains(row)).collect();
        if !removed.is_empty() {
            removed.extend(emptied_subtotals(block, &kept));
            removed.sort_unstable();
            for row in &removed {
                let cited = self.cite(sheet, row + 1);
                self.report.removed_rows.add(|| cited);
            }
            let movement = Movement::Delete { rows: removed, first: block.header.end };
            self.apply(sheet, &movement, block.body())?;
            for rows in [&mut block.rows, &mut block.totals, &mut order] {
                *rows = rows
                    .iter()
                    .filter_map(|&row| Some(movement.position(Position::new(row, 0))?.row))
                    .collect();
            }
            self.has_removed_text = true;
        }
        if let Some(row) = emptied {
            self.set_value(sheet, Area::new((row, row), block.span()), &Content::default())?;
            self.has_removed_text = true;
        }
        let moves = order.into_iter().zip(block.rows.iter().copied());
        self.sort(block, moves.filter(|(from, to)| from != to).collect())
    }

    fn sort(&mut self, block: &TableRegion, moves: BTreeMap<u32, u32>) -> Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        let (sheet, body) = (block.sheet, block.body());
        let group = |row: u32| block.totals.partition_point(|&total| total < row);
        if moves.iter().any(|(&from, &to)| group(from) != group(to)) {
            let name = &self.sheets[sheet].name;
            return Err(Error::Layout(msg!("workbook.crosses_subtotals", name)));
        }
        self.refuse_scattering(sheet, &moves)?;
        // A column whose formulas read the previous row, such as a running balance, isn't
        // reordered.
        let content = self.load(sheet)?;
        let reads_other_row = |at: Position, text: &str| {
            let ends = formula::local_references(text).flat_map(|it| {
                it.rows
                    .into_iter()
                    .flat_map(move |ends| ends.map(|end| (it.is_range, ends[0].index, end)))
            });
            ends.filter(|(.., end)| {
                !end.is_absolute && block.rows.binary_search(&end.index).is_ok()
            })
            .any(|(is_range, top, end)| end.index != at.row || (is_range && top != at.row))
        };
        let running = content
            .formulas()
            .filter(|(at, it)| moves.contains_key(&at.row) && reads_other_row(*at, &it.text));
        let running: BTreeSet<u32> = running.map(|(at, _)| at.column).collect();
        let places = moves
            .keys()
            .flat_map(|&row| running.iter().map(move |&column| Position::new(row, column)));
        let staying: Vec<_> = places.map(|at| (at, content.cell_mut(at).clone())).collect();
        self.apply(sheet, &Movement::Sort(moves), body)?;
        for (at, mut cell) in staying {
            if let Some(formula) = &mut cell.formula {
                formula.unshare();
                formula.is_stale = true;
            }
            *self.load(sheet)?.cell_mut(at) = cell;
            self.sheets[sheet].changed.insert(at);
        }
        let cited = self.cite(sheet, body);
        self.report.sorted.add(|| cited);
        Ok(())
    }

    /// Refuses a sort that would move cells which formulas refer to with `$`, such as a rate or a
    /// list beside the table.
    fn refuse_scattering(&mut self, sheet: usize, moves: &BTreeMap<u32, u32>) -> Result<()> {
        let mut seen = HashSet::new();
        let mut is_scattered = |reference: formula::Reference| {
            let (top, bottom) = reference.area().rows();
            reference.rows.is_some_and(|ends| ends.iter().all(|end| end.is_absolute))
                && seen.insert((top, bottom))
                && moves.range(top..=bottom).any(|(_, to)| !(top..=bottom).contains(to))
        };
        let mut moved = self.load(sheet)?.formulas().filter(|(at, _)| moves.contains_key(&at.row));
        let found =
            moved.find(|(_, it)| formula::local_references(&it.text).any(&mut is_scattered));
        let found = found.map(|(at, _)| at);
        drop(moved);
        found.map_or(Ok(()), |at| Err(Error::BrokenReference(self.cite(sheet, at))))
    }

    /// The cells of the total row that were typed, and are the sums of their columns.
    fn typed_sums(&mut self, block: &TableRegion) -> Result<Vec<Position>> {
        let content = self.load(block.sheet)?;
        let &[total] = &block.totals[..] else { return Ok(Vec::new()) };
        let is_sum = |at: &Position| {
            let number = |row| match content.cell(Position::new(row, at.column))?.value {
                Stored::Number(number) => Some(number),
                _ => None,
            };
            let is_equal = |typed: f64| {
                (typed - block.rows.iter().filter_map(|&row| number(row)).sum::<f64>()).abs()
                    < 0.005
            };
            content.formula(*at).is_none()
                && !block.rows.is_empty()
                && total >= block.end()
                && number(total).is_some_and(is_equal)
        };
        Ok(block
            .columns
            .iter()
            .map(|&column| Position::new(total, column))
            .filter(is_sum)
            .collect())
    }

    /// Turns totals that were typed into formulas, so that they follow the data.
    pub fn sum_by_formula(&mut self, block: &TableRegion) -> Result<()> {
        for at in self.typed_sums(block)? {
            let (body, column) = (block.body(), Letters(at.column));
            let text = format!("SUM({column}{}:{column}{})", body.first.row + 1, body.last.row + 1);
            self.change(block.sheet, at, Stored::Empty, Some(Formula::new(text)))?;
        }
        Ok(())
    }
}

/// The subtotals of groups that keep none of their rows. They go with those rows.
fn emptied_subtotals(block: &TableRegion, kept: &HashSet<u32>) -> Vec<u32> {
    let mut start = 0;
    let is_emptied = |&total: &u32| {
        let end = block.rows.partition_point(|&row| row < total);
        let group = &block.rows[std::mem::replace(&mut start, end)..end];
        !group.is_empty() && !group.iter().any(|row| kept.contains(row))
    };
    let mut totals: Vec<u32> = block.totals.iter().copied().filter(is_emptied).collect();
    // The last is the grand total.
    totals.retain(|total| Some(total) != block.totals.last());
    totals
}
