//! The labels and numbers that a chart shows.

use tenon_engine::{Fault, Table};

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
            let message = format!(
                "there are {} columns of values, and this chart shows {most}",
                places.len()
            );
            return Err(Fault::new("chart.too_many_columns", message, "Name the values to show."));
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
            let hint = "Name a column of numbers as the values. To chart how often each label occurs, group and count the rows first.";
            return Err(Fault::new("chart.no_numbers", "the table has no numbers to show", hint));
        }
        let labels = table.rows.iter().map(|row| row[x].text().into_owned()).collect();
        let data = Self { x_name: table.columns[x].clone(), labels, xs, series };
        if *kind == Kind::Pie && (data.values().any(|y| y < 0.0) || data.values().all(|y| y == 0.0))
        {
            let message =
                format!("\"{}\" has a negative number, or only zeros", data.series[0].name);
            return Err(Fault::new(
                "chart.no_shares",
                message,
                "Use a bar chart instead of a pie.",
            ));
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
    let message = format!("the table has {rows} rows, and this kind of chart shows up to {most}");
    Err(Fault::new("chart.too_many_rows", message, "Group the rows, or keep the top ones, first."))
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
    let message = format!("{} is no number to chart", cite(table, row, place));
    Err(Fault::new("chart.not_a_number", message, "Filter that row out, or name another column."))
}
