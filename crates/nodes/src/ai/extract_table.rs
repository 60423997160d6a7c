//! A row of facts for each document, unless there is reason to doubt it.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::path::Path;

use indexmap::IndexSet;
use serde_json::json;
use tenon_engine::{About, Cell, Context, Fault, Node, Row, SourceFile, Table, excerpt, fields};
use tenon_messages::msg;
use tenon_workflow::{Effect, Label, Language};

use super::{evidence, extract, names};
use crate::document::any_text::{self, FileText};
use crate::table::format::grid;

fields! {
    pub struct ExtractTable {
        files: Vec<SourceFile> => ("Documents", "文件")
            .help(("PDFs, scans, photos, Word or text files.", "PDF、扫描件、照片、Word 或文本文件。")),
        fields: Vec<String> => ("Fields", "字段"),
        optional: Option<Vec<String>> => ("Fields that may be missing", "可以没有的字段"),
    }

    pub struct Register {
        table: Table => ("Table", "表格")
            .help(("A row for each document whose values all stand in it.", "每份文件一行，只收录各项都能在原文里找到的。")),
        needs_a_look: Table => ("Needs a look", "待核对")
            .help(("The other documents, each with the reason.", "其余的文件，以及各自的原因。")),
    }
}

impl Node for ExtractTable {
    type Output = Register;

    fn about() -> About {
        About::new("ai.extract_table", "Make a table from documents", "把单据整理成表格")
            .description(
                "Has the language model find the same facts in each of many documents, such as invoices. Doubtful ones go to a list of their own.",
                "让语言模型从一批发票等单据里提取同样几项信息，每份一行。没有把握的另列一张待核对清单。",
            )
            .keywords("invoice register, receipts, bills, needs a look", "发票, 票据, 单据, 台账, 待核对")
            .effects(&[Effect::ReadsFiles, Effect::AsksModel])
            .example(
                ("list the place and day of each notice", "把每份通知的 place 和 day 列成表"),
                json!({ "files": ["choir.txt"], "fields": ["place", "day"] }),
                json!({ "table": { "first_rows": [["the old chapel", "Friday", "choir.txt"]] } }),
            )
            .example(
                ("make a register of day and fee", "按 day 和 fee 整理成台账"),
                json!({ "files": ["choir.txt"], "fields": ["day", "fee"] }),
                json!({ "table": { "row_count": 0 }, "needs_a_look": { "row_count": 1 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Register, Fault> {
        let fields = names("fields", &self.fields, 1)?;
        let optional = names("optional", self.optional.as_deref().unwrap_or_default(), 0)?;
        let language = Language::of(&self.fields.concat());
        let mut reader = Reader { fields: &fields, optional, seen: HashMap::new(), context };
        let (mut sure, mut unsure, mut unsure_names) = (Vec::new(), Vec::new(), Vec::new());
        for file in &self.files {
            context.checkpoint()?;
            let name = file.display().to_string();
            let Examined { values, doubts } = reader.examine(file)?;
            let values = values.iter().map(|it| it.as_deref().map_or(Cell::Empty, Cell::from));
            if doubts.is_empty() {
                sure.push(values.chain([name.as_str().into()]).collect());
            } else {
                let reasons = Vec::from_iter(doubts.iter().map(|it| it.get(language))).join("; ");
                unsure.push([&*name, &reasons].map(Cell::from).into_iter().chain(values).collect());
                unsure_names.push(name);
            }
        }
        if !unsure.is_empty() {
            let (count, names) = (unsure.len(), excerpt(&unsure_names.join(", ")));
            context.note("ai.needs_a_look", msg!("ai.needs_a_look", count, names));
        }
        let (file, reason) = (Label::new("file", "文件"), Label::new("reason", "原因"));
        let (file, reason, fields) =
            (file.get(language), reason.get(language), fields.iter().copied());
        let names = [Label::new("Register", "台账"), Label::new("Needs a look", "待核对")];
        let [sure_name, unsure_name] = names.each_ref().map(|name| name.get(language));
        Ok(Register {
            table: table(sure_name, fields.clone().chain([file]), sure),
            needs_a_look: table(unsure_name, [file, reason].into_iter().chain(fields), unsure),
        })
    }
}

struct Reader<'r> {
    fields: &'r IndexSet<&'r str>,
    optional: IndexSet<&'r str>,
    /// The first file with each text, by the text's hash.
    seen: HashMap<u64, String>,
    context: &'r Context<'r>,
}

struct Examined {
    values: Vec<Option<String>>,
    doubts: Vec<Label>,
}

impl Reader<'_> {
    fn examine(&mut self, file: &Path) -> Result<Examined, Fault> {
        let unread =
            |doubt| Ok(Examined { values: vec![None; self.fields.len()], doubts: vec![doubt] });
        let read = match any_text::read(file, self.context) {
            Ok(read) if read.text.trim().is_empty() => {
                return unread(msg!("ai.no_legible_text"));
            }
            Ok(read) => read,
            Err(fault) if is_about_the_file(&fault) => {
                return unread(msg!("ai.file_unread", cause = fault.message()));
            }
            Err(fault) => return Err(fault),
        };
        let hash = self.seen.hasher().hash_one(&read.text);
        if let Some(first) = self.seen.get(&hash) {
            return unread(msg!("ai.is_copy", first));
        }
        self.seen.insert(hash, file.display().to_string());
        let values = match extract::find(self.context, &read.text, self.fields, None) {
            Err(fault) if fault.code.starts_with("ai.") => {
                return unread(fault.message());
            }
            values => values?,
        };
        let doubt =
            |(name, value): (&&str, &Option<String>)| self.doubt(name, value.as_deref(), &read);
        Ok(Examined { doubts: self.fields.iter().zip(&values).filter_map(doubt).collect(), values })
    }

    fn doubt(&self, name: &str, value: Option<&str>, read: &FileText) -> Option<Label> {
        let overlap = |one, other| evidence::is_in(one, other) || evidence::is_in(other, one);
        let doubt = match value {
            None if self.optional.contains(name) => return None,
            None => msg!("ai.not_found"),
            Some(value) if !evidence::is_in(&read.text, value) => msg!("ai.value_not_in_document"),
            Some(value) if read.doubtful.iter().any(|word| overlap(word, value)) => {
                msg!("ai.maybe_misread")
            }
            Some(_) => return None,
        };
        Some(msg!("ai.doubt_about_field", name, doubt))
    }
}

/// A missing program, a refused grant or a stopped run would be the same for every file.
fn is_about_the_file(fault: &Fault) -> bool {
    ["file.", "pdf.", "image.", "word.", "utility.failed"]
        .iter()
        .any(|start| fault.code.starts_with(start))
}

/// `name` is that of the file or the sheet that it is saved as, unless the step is given one.
fn table<'n>(name: &str, columns: impl Iterator<Item = &'n str>, rows: Vec<Row>) -> Table {
    let columns = grid::names(columns.map(str::to_owned).collect()).into();
    let source = Some(format!("{name}.xlsx").into());
    let mut table = Table { columns, rows: rows.into(), source, ..Table::default() };
    table.notation.untyped = true;
    table
}
