//! Excel workbooks, edited in place. Whatever a step doesn't change stays as it is.

mod add_sheet;
mod append;
mod contents;
mod copy_sheet;
mod file;
mod header;
mod highlight;
mod matching;
mod notes;
mod save;
mod set_cell;
mod split;
mod update;

use tenon_engine::Registry;

pub use self::save::{NamedTable, save_tables, save_with_workbook};
use crate::help::Help;

const IN_PLACE: Help =
    ("An .xlsx or .xlsm file. It is changed in place.", "一个 .xlsx 或 .xlsm 文件，会直接修改它。");
const FITTING_SHEET: Help = (
    "Its name or number. The one that has these columns if not given.",
    "填名称或序号。不填，就用有这些列的那个工作表。",
);

pub fn register(registry: &mut Registry) {
    registry.add::<append::Append>();
    registry.add::<update::Update>();
    registry.add::<set_cell::SetCell>();
    registry.add::<add_sheet::AddSheet>();
    registry.add::<copy_sheet::CopySheet>();
    registry.add::<split::Split>();
    registry.add::<highlight::Highlight>();
}
