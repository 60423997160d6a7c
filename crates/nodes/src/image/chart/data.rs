//! The labels and numbers that a chart shows.

use tenon_engine::{Fault, Table, fault};

use super::page::COLORS;
use super::{Create, Kind};
use crate::table::columns;
use crate::table::spelling::{self, Number, Parsed, cite, is_gap};

const MAX_BARS: usize = 200;
const MAX_POINTS: usize = 20_000;
/// Far below where the arithmetic of an axis overflows.
const MAX_MAGNITUDE: f64 = 1e100;

pub struct Data {
    pub x_name: String,
    pub labels: Vec<String>,
    /// Where each row lies along the x axis: its number in a scatter chart, and else its place.
    pub xs: Vec<Option<f64>>,
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    pub values: Vec<Option<f64>>,
}

impl Data {
    pub fn of(chart: &Create) -> Result<Self, Fault> {
        let Create { table, kind, .. } = chart;
        check_rows(table.row_count(), *kind)?;
        let x = chart.x_column.as_ref().map_or(Ok(0), |column| columns::find(table, column))?;
        let is_numeric =
            |place| matches!(spelling::Kind::of(table, place), spelling::Kind::Numbers(_));
        let places = match chart.y_columns.as_deref() {
            None | Some([]) => {
                (0..table.columns.len()).filter(|&y| y != x && is_numeric(y)).collect()
            }
            Some(named) => columns::find_all(table, named)?,
        };
        let most = if *kind == Kind::Pie { 1 } else { COLORS.len() };
        if places.len() > most {
            return Err(fault!("chart.too_many_columns", count = places.len(), most));
        }
        let series = |place: usize| {
            Ok(Series { name: table.columns[place].clone(), values: numbers(table, place)? })
        };
        let series: Vec<_> = places.into_iter().map(series).collect::<Result<_, Fault>>()?;
        let xs = match kind {
            Kind::Scatter if !series.is_empty() => numbers(table, x)?,
            _ => (0..table.row_count()).map(|row| Some(row as f64)).collect(),
        };
        if series.iter().all(|series| points(&xs, series).next().is_none()) {
            return Err(fault!("chart.no_numbers"));
        }
        let labels = table.rows.iter().map(|row| row[x].text().into_owned()).collect();
        let data = Self { x_name: table.columns[x].clone(), labels, xs, series };
        if *kind == Kind::Pie && (data.values().any(|y| y < 0.0) || data.values().all(|y| y == 0.0))
        {
            return Err(fault!("chart.no_shares", name = data.series[0].name));
        }
        Ok(data)
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| points(&self.xs, series)).map(|(_, y)| y)
    }
}

pub fn points(xs: &[Option<f64>], series: &Series) -> impl Iterator<Item = (f64, f64)> {
    xs.iter().zip(&series.values).filter_map(|(x, y)| x.zip(*y))
}

fn check_rows(rows: usize, kind: Kind) -> Result<(), Fault> {
    let most = match kind {
        Kind::Pie => COLORS.len(),
        Kind::Bar => MAX_BARS,
        Kind::Line | Kind::Scatter => MAX_POINTS,
    };
    if rows <= most {
        return Ok(());
    }
    Err(fault!("chart.too_many_rows", rows, most))
}

/// A column's numbers, with `None` for each gap.
fn numbers(table: &Table, place: usize) -> Result<Vec<Option<f64>>, Fault> {
    let values: Vec<_> = Parsed::<Number>::of(table, place).decide(|cells| {
        let value = |cell: &Option<Number>| cell.map(|number| number.value);
        cells.iter().map(|cell| value(cell).filter(|n| n.abs() < MAX_MAGNITUDE)).collect()
    })?;
    let mut cells = table.rows.iter().map(|row| &row[place]).zip(&values);
    let Some(row) = cells.position(|(cell, value)| value.is_none() && !is_gap(cell)) else {
        return Ok(values);
    };
    Err(fault!("chart.not_a_number", cell = cite(table, row, place)))
}
