//! What the builder knows of the files that a request names. It is data, never instructions.

use serde::Serialize;

/// The folder that a conversation's relative paths lie in. Looking changes nothing.
pub trait Workspace: Send + Sync {
    /// The names of the files and folders directly in it. They stay on this computer: code uses
    /// them to find, in a request, names with spaces and names amid Chinese text.
    fn names(&self) -> Vec<String>;

    fn look(&self, path: &str) -> Sighting;
}

/// For a folder, what is said of content is said of the first file of its commonest kind.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Sighting {
    pub exists: bool,
    pub is_folder: bool,
    /// For a path that doesn't exist, the one that it is most likely a slip for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<String>,
    /// The family of nodes that reads it, such as `image`: by extension, so also for a file that
    /// doesn't exist yet. For a folder, that of most of its files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    /// Those of a folder's files, the commonest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extensions: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_subfolders: bool,
    /// A table's, as it is read when no sheet is named.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<ColumnSample>,
    /// A workbook's, if it has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sheets: Vec<SheetSample>,
    /// A JSON file's, such as `owner.name` and `pets[0].age`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
    /// A Word template's, without their braces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub placeholders: Vec<String>,
    /// A text file's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub first_lines: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct SheetSample {
    pub name: String,
    pub columns: Vec<ColumnSample>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ColumnSample {
    pub name: String,
    pub kind: ColumnKind,
    /// Different, short values from the first rows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnKind {
    Number,
    Date,
    Text,
}

impl Sighting {
    /// With about `budget` cell values in all. Text gets more of them: a request may name any.
    pub(crate) fn abridged(mut self, budget: usize) -> Self {
        const OF_NUMBERS_AND_DATES: usize = 2;
        if self.sheets.iter().any(|sheet| sheet.columns == self.columns) {
            self.columns.clear();
        }
        let of_sheets = self.sheets.iter_mut().flat_map(|sheet| &mut sheet.columns);
        let columns: Vec<_> = self.columns.iter_mut().chain(of_sheets).collect();
        let share = budget.div_ceil(columns.len().max(1));
        for column in columns {
            let is_text = column.kind == ColumnKind::Text;
            column.values.truncate(if is_text { share } else { share.min(OF_NUMBERS_AND_DATES) });
        }
        self
    }
}
