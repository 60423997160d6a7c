//! A table as a chart: plotters lays it out as SVG, which is then drawn as a picture.

mod axes;
mod data;
mod page;
mod pie;

use resvg::tiny_skia::Transform;
use serde_json::json;
use tenon_engine::{About, Column, Context, Fault, Image, Node, Table, choices, fault, fields};

use self::data::Data;
use super::{Picture, canvas, resample, svg};

/// Pixels for each unit of the page.
const SCALE: f32 = 1.6;

fields! {
    pub struct Create {
        table: Table => ("Table", "表格")
            .help((
                "Each row is one bar, point or slice, in the table's order.",
                "每一行画成一根柱子、一个点或一块扇形，顺序与表格相同。",
            )),
        kind: Kind => ("Kind", "图表类型").default("bar")
            .help((
                "Up to 12 rows for a pie, 200 for bars, and 20,000 for the others.",
                "饼图最多 12 行，柱状图最多 200 行，其他最多 20,000 行。",
            )),
        x_column: Option<Column> => ("Labels or x axis", "标签列（横轴）")
            .help(("The first column if not given.", "不填，就用第一列。")),
        y_columns: Option<Vec<Column>> => ("Values", "数值列")
            .help((
                "Up to 12, or one for a pie. All other columns of numbers if not given.",
                "最多 12 列，饼图只能有一列。不填，就用其余所有的数字列。",
            )),
        title: Option<String> => ("Title", "标题"),
    }
}

choices! {
    pub enum Kind {
        Bar = ("bar", "Bars", "柱状图"),
        Line = ("line", "Line", "折线图"),
        Pie = ("pie", "Pie", "饼图"),
        Scatter = ("scatter", "Scatter", "散点图"),
    }
}

impl Node for Create {
    type Output = Picture;

    fn about() -> About {
        About::new("chart.create", "Draw a chart", "生成图表")
            .description(
                "Draws a table's numbers as a picture of a bar, line, pie or scatter chart.",
                "把表格里的数字画成柱状图、折线图、饼图或散点图。",
            )
            .keywords(
                "graph, plot, diagram, visualize, trend, share, column chart, pie, bar, \
                 histogram, scatter",
                "画图, 统计图, 条形图, 曲线, 趋势, 占比, 可视化, 饼图, 折线图, 柱形图, 散点图, \
                 走势",
            )
            .example(
                ("a bar chart of pages for each title", "按 title 画出 pages 的柱状图"),
                json!({ "table": "books.csv", "kind": "bar", "x_column": "title", "y_columns": ["pages"] }),
                json!({ "image": { "width": 1600, "height": 1000 } }),
            )
            .example(
                ("plot pages over lent as a line, headed \"Reading\"", "画 pages 随 lent 变化的折线图，标题“Reading”"),
                json!({ "table": "books.csv", "kind": "line", "x_column": "lent", "y_columns": ["pages"], "title": "Reading" }),
                json!({ "image": { "width": 1600, "height": 1000 } }),
            )
            .example(
                ("show the table as a pie", "把表格画成饼图"),
                json!({ "table": "books.csv", "kind": "pie" }),
                json!({ "image": { "width": 1600, "height": 1000 } }),
            )
    }

    fn run(mut self, context: &Context) -> Result<Picture, Fault> {
        self.table = crate::table::totals::left_out(&self.table, context)?;
        let data = Data::of(&self)?;
        let drawing = page::draw(self.title.as_deref(), &|area| match self.kind {
            Kind::Pie => pie::draw(area, &data),
            kind => axes::draw(area, &data, kind),
        });
        let drawing = drawing.map_err(|error| fault!("chart.cannot_draw", error))?;
        context.checkpoint()?;
        let size = resample::times(page::SIZE, SCALE.into());
        let pixels =
            svg::render(&svg::parse(&drawing)?, Transform::from_scale(SCALE, SCALE), size)?;
        let pixels = canvas::finish(canvas::flattened(pixels, canvas::WHITE), true);
        Ok(Picture { image: Image::new(pixels) })
    }
}
