//! Adds, removes and reorders the columns of a table.

use tenon_messages::msg;

use crate::address::{Area, Letters, MAX_COLUMNS, Position};
use crate::block::TableRegion;
use crate::book::Workbook;
use crate::error::{Error, Result};
use crate::rearrange::Movement;
use crate::sheet::Stored;
use crate::value::Content;

impl Workbook {
    /// Rearranges the table's columns. Each new column is an existing one, by index, or else empty.
    /// Titles above the table and notes under it stay where they are.
    pub fn arrange_columns(
        &mut self,
        block: &mut TableRegion,
        sources: &[Option<usize>],
    ) -> Result<()> {
        let (sheet, (left, right)) = (block.sheet, block.span());
        let columns: Vec<u32> = block
            .columns
            .iter()
            .copied()
            .chain(right + 1..MAX_COLUMNS)
            .take(sources.len())
            .collect();
        let Some(&new_right) = columns.last().filter(|_| columns.len() == sources.len()) else {
            return Err(Error::TooLarge(msg!("workbook.too_many_columns", limit = MAX_COLUMNS)));
        };
        let bottom = block.totals.last().copied().unwrap_or(0).max(block.body().last.row);
        let rows = (block.header.start, bottom);
        // Cells to the right of the table are shifted if they are in the way.
        self.load(sheet)?;
        let added = Area::new(rows, (right + 1, new_right));
        let is_in_the_way = new_right > right
            && self.loaded(sheet).cells().any(|(at, it)| {
                added.contains(at) && (it.formula.is_some() || it.value != Stored::Empty)
            });
        let shifted = |column: u32| match is_in_the_way && column > right {
            true => Some(column + new_right - right).filter(|&column| column < MAX_COLUMNS),
            false => Some(column),
        };
        let mut destinations: Vec<Option<u32>> = (0..MAX_COLUMNS).map(shifted).collect();
        block.columns.iter().for_each(|&column| destinations[column as usize] = None);
        for (source, &column) in sources.iter().zip(&columns) {
            source
                .iter()
                .for_each(|&place| destinations[block.columns[place] as usize] = Some(column));
        }
        if (0..).zip(&destinations).any(|(column, new)| *new != Some(column)) {
            if !is_in_the_way {
                (right + 1..=new_right).for_each(|column| destinations[column as usize] = None);
            }
            let removed: Vec<u32> = block
                .columns
                .iter()
                .copied()
                .filter(|&it| destinations[it as usize].is_none())
                .collect();
            let labels = self.total_labels(block, &removed)?;
            for &column in &removed {
                let cited = self.cite(sheet, Letters(column));
                self.report.removed_columns.add(|| cited);
                self.has_removed_text = true;
            }
            self.apply(sheet, &Movement::Columns { rows, destinations }, block.body())?;
            for (row, label) in labels {
                let cell = self.load(sheet)?.cell_mut(Position::new(row, left));
                if cell.formula.is_none() && cell.value == Stored::Empty {
                    cell.value = label;
                }
            }
        }
        let old: Vec<u32> =
            sources.iter().zip(&columns).filter(|it| it.0.is_some()).map(|it| *it.1).collect();
        for (_, &column) in sources.iter().zip(&columns).filter(|it| it.0.is_none()) {
            let neighbour = old.iter().rfind(|&&it| it < column).or(old.first());
            neighbour.map_or(Ok(()), |&from| self.copy_look(sheet, rows, from, column))?;
        }
        if let Some((&last, row)) = old.last().zip(block.header.clone().last()) {
            self.widen_tables(sheet, Position::new(row, last), new_right)?;
        }
        block.columns = columns;
        Ok(())
    }

    /// The labels, such as `Total`, that are in the `removed` columns, each with its row.
    fn total_labels(&mut self, block: &TableRegion, removed: &[u32]) -> Result<Vec<(u32, Stored)>> {
        let content = self.load(block.sheet)?;
        let label = |&row: &u32| {
            let mut cells =
                removed.iter().filter_map(|&column| content.cell(Position::new(row, column)));
            Some((
                row,
                cells
                    .find(|it| matches!(it.value, Stored::Shared(_) | Stored::Inline(_)))?
                    .value
                    .clone(),
            ))
        };
        Ok(block.totals.iter().filter_map(label).collect())
    }

    /// Gives a new column the fonts, fills and borders of another.
    fn copy_look(&mut self, sheet: usize, rows: (u32, u32), from: u32, to: u32) -> Result<()> {
        for row in rows.0..=rows.1 {
            let style = self.load(sheet)?.style(Position::new(row, from));
            let style = self.styles.without_number_format(style);
            let (content, at) = (self.load(sheet)?, Position::new(row, to));
            if content.style(at) != style {
                content.cell_mut(at).style = style;
            }
        }
        Ok(())
    }

    /// Widens a column if some of `contents` would not fit.
    pub fn fit_column(
        &mut self,
        sheet: usize,
        column: u32,
        contents: impl Iterator<Item = Content>,
    ) -> Result<()> {
        self.load(sheet)?.fit_column(column, contents.map(|it| it.width()).max().unwrap_or(0));
        Ok(())
    }
}
