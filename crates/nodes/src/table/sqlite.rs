use std::ops::Range;
use std::path::Path;

use rusqlite::{Connection, MAIN_DB};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SourceFile, Table, Value, fault, fields};
use tenon_workflow::Effect;

use super::{Rows, sql};
use crate::content;
use crate::help;

const MAGIC: &[u8] = b"SQLite format 3\0";
/// The bytes of the header that are 2 with a write-ahead log, and 1 without.
const JOURNAL_MODE: Range<usize> = 18..20;

fields! {
    pub struct Sqlite {
        path: SourceFile => ("Database file", "数据库文件")
            .help(("Up to 500 MB.", "最大 500 MB。")),
        sql: String => ("Query", "查询语句").help(("One SELECT.", "一条 SELECT 语句。")),
        parameters: Option<Vec<Value>> => ("Parameters", "参数").help(help::SQL_PARAMETERS),
    }
}

impl Node for Sqlite {
    type Output = Rows;

    fn about() -> About {
        About::new("sqlite.query", "Query an SQLite database", "查询 SQLite 数据库")
            .description(
                "Reads a table out of an SQLite file with a query. The file is never changed.",
                "用查询语句从 SQLite 文件中读出表格，不会改动文件。",
            )
            .keywords(
                "database, db, sql, select, sqlite3",
                "数据库, 查询, 语句, 读库",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("in birds.db, run SELECT name FROM birds", "在 birds.db 里执行 SELECT name FROM birds"),
                json!({ "path": "birds.db", "sql": "SELECT name FROM birds" }),
                json!({ "table": { "first_rows": [["wren"], ["jay"]] } }),
            )
            .example(
                ("ask birds.db for SELECT seen FROM birds WHERE name = ? with jay", "用参数 jay 在 birds.db 里查询 SELECT seen FROM birds WHERE name = ?"),
                json!({ "path": "birds.db", "sql": "SELECT seen FROM birds WHERE name = ?", "parameters": ["jay"] }),
                json!({ "table": { "first_rows": [[5]] } }),
            )
    }

    fn run(self, context: &Context) -> Result<Rows, Fault> {
        let mut bytes = content::read(context.files, &self.path)?;
        if !bytes.starts_with(MAGIC) || bytes.len() < JOURNAL_MODE.end {
            return Err(fault!("sqlite.unreadable", path = self.path.display()));
        }
        let mut log = self.path.as_os_str().to_owned();
        log.push("-wal");
        if context.files.find(Path::new(&log))?.is_some_and(|log| log.bytes > 0) {
            return Err(fault!("sqlite.in_use", path = self.path.display()));
        }
        // A copy in memory can have no log.
        bytes[JOURNAL_MODE].fill(1);
        let mut database = Connection::open_in_memory().map_err(sql::failed)?;
        database
            .deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true)
            .map_err(sql::failed)?;
        drop(bytes);
        let found =
            sql::select(database, &self.sql, &self.parameters.unwrap_or_default(), context)?;
        Ok(Rows { table: Table { source: Some(self.path.0), ..found } })
    }
}
