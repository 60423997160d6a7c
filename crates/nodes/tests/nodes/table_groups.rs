//! Nodes that group, combine, divide and query tables.

use std::fs;

use rusqlite::Connection;
use serde_json::{Value as Json, json};

use crate::table_samples::{lines, saved, through};
use crate::test_env::TestEnv;

fn of_v(functions: &[&str]) -> Json {
    functions.iter().map(|function| json!({ "function": function, "column": "v" })).collect()
}

#[test]
fn groups_are_worked_out_with_decimal_points_whatever_the_source_had() {
    let aggregates = of_v(&["sum", "count", "mean", "min", "max"]);
    let csv = "k;v\n东;1.000,10\nb;\n东;-0,2\nB ;n/a\n";
    let grouped = through(csv, "table.group", json!({ "by": "k", "aggregates": aggregates }));
    assert_eq!(
        grouped.unwrap(),
        ["k,v_sum,v_count,v_mean,v_min,v_max", "东,999.9,2,499.95,-0.2,1000.1", "b,0,1,,,"]
    );
    let texts = json!({ "aggregates": of_v(&["first", "join"]) });
    assert_eq!(through("k,v\na,\na,01\na,x\n", "table.group", texts).unwrap()[1], "01,\"01, x\"");
}

#[test]
fn a_sum_is_exact_or_refused() {
    let total = |rows: &str| {
        through(&format!("k,v\n{rows}"), "table.group", json!({ "aggregates": of_v(&["sum"]) }))
    };
    assert_eq!(total(&"a,90000000.01\na,-90000000\n".repeat(1000)).unwrap(), ["v", "10"]);
    assert_eq!(total("").unwrap(), ["v", "0"]);
    assert_eq!(
        total("a,1\na,about 2\n").unwrap_err().message,
        "\"about 2\" in row 2 of \"v\" is not a number"
    );
}

#[test]
fn each_kind_of_join_keeps_its_rows() {
    let env = TestEnv::new()
        .with("a.csv", "id,v\n042,a\n42,b\n,c\nx,d\n")
        .with("b.csv", "v,key\np,42\nq,42\nr,\ns,X\n");
    let join = |kind: &str, ignore_case: bool| {
        let arguments = json!({ "table": "a.csv", "other": "b.csv", "on": "id", "other_on": "key", "kind": kind, "ignore_case": ignore_case });
        saved(&env, &[("table.join", arguments)]).unwrap().join(" ")
    };
    assert_eq!(join("left", false), "id,v,v_2 042,a, 42,b,p 42,b,q ,c, x,d,");
    assert_eq!(join("inner", true), "id,v,v_2 42,b,p 42,b,q x,d,s");
    assert_eq!(join("outer", false), "id,v,v_2 042,a, 42,b,p 42,b,q ,c, x,d, ,,r X,,s");
    assert_eq!(join("anti", false), "id,v 042,a ,c x,d");
}

#[test]
fn a_join_works_on_the_table_before_it() {
    let env = TestEnv::new().with("a.csv", "id,v\n1,a\n").with("b.csv", "id,w\n1,b\n");
    let joined = saved(&env, &[("table.join", json!({ "other": "b.csv", "on": "id" }))]);
    assert_eq!(joined.unwrap(), ["id,v,w", "1,a,b"]);
}

#[test]
fn a_result_past_the_limit_is_refused() {
    let rows: String = (0..5000).map(|number| format!("{number},{number}\n")).collect();
    let fault =
        through(&format!("a,b\n{rows}"), "table.pivot", json!({ "by": "a", "across": "b" }));
    assert_eq!(fault.unwrap_err().code, "table.too_large");
}

#[test]
fn stacked_tables_are_each_read_in_their_own_notation() {
    let env = TestEnv::new()
        .with("in/1.csv", "k,v\n01,1.234\n")
        .with("in/2.csv", "V;more;K\n1.234;x;02\n0,5;y;03\n");
    let stack = ("table.stack", json!({ "tables": "in", "source_column": "file" }));
    env.chain(&[stack, ("table.save", json!({ "folder": "in" }))]).unwrap();
    let expected = ["k,v,more,file", "01,1.234,,1.csv", "02,1234,x,2.csv", "03,0.5,y,2.csv"];
    assert_eq!(lines(&env, "in/stacked.csv"), expected);
}

#[test]
fn parts_are_saved_under_safe_names_of_their_own() {
    let env = TestEnv::new()
        .with("a.csv", "k,v\n../up,1\na/b,2\na:b,3\n,4\nNUL,5\n一班,6\nv1.x,7\n一班,8\n");
    let save = json!({ "kind": "node", "id": "save", "node": "table.save", "arguments": { "folder": "out" } });
    let steps = json!([
        { "kind": "node", "id": "split", "node": "table.split", "arguments": { "table": "a.csv", "column": "k" } },
        { "kind": "for_each", "id": "each", "over": { "expression": "split.tables" }, "body": [save] },
    ]);
    env.steps(steps, "split").unwrap();
    let mut names: Vec<_> =
        fs::read_dir(env.path("out")).unwrap().map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(
        names,
        ["_NUL.csv", "_up.csv", "a_b (2).csv", "a_b.csv", "blank.csv", "v1.x.csv", "一班.csv"]
    );
    assert_eq!(lines(&env, "out/一班.csv"), ["k,v", "一班,6", "一班,8"]);
}

#[test]
fn a_pivot_with_nothing_across_has_one_column_of_results() {
    let pivot = |arguments| through("k,v\na,1\nb,2\na,4\n", "table.pivot", arguments).unwrap();
    assert_eq!(pivot(json!({ "by": "k", "values": "v" })), ["k,v", "a,5", "b,2"]);
    assert_eq!(pivot(json!({ "by": "k" })), ["k,count", "a,2", "b,1"]);
}

#[test]
fn letters_name_the_column_to_compute_only_if_it_is_empty() {
    let compute = |name| {
        let arguments = json!({ "name": name, "expression": "v * 2" });
        through("v,double\n1,\n", "table.compute", arguments).unwrap()
    };
    assert_eq!(compute("B"), ["v,double", "1,2"]);
    assert_eq!(compute("A"), ["v,double,A", "1,,2"]);
}

#[test]
fn unpivot_undoes_pivot() {
    let env = TestEnv::new().with("a.csv", "k,name,value\na,x,1.5\na,y,2\nb,y,3\n");
    let pivot = ("table.pivot", json!({ "by": "k", "across": "name", "values": "value" }));
    assert_eq!(saved(&env, std::slice::from_ref(&pivot)).unwrap(), ["k,x,y", "a,1.5,2", "b,,3"]);
    assert_eq!(
        saved(&env, &[pivot, ("table.unpivot", json!({ "keep": "k" }))]).unwrap(),
        lines(&env, "a.csv")
    );
}

#[test]
fn a_query_sees_numbers_as_numbers_and_codes_as_text() {
    let sql = "SELECT 编号, \"a \"\"b\" * 3 AS x FROM t WHERE \"a \"\"b\" > ? ORDER BY x";
    let found = through(
        "编号,\"a \"\"b\"\n01,100\n02,19.9\n03,9\n",
        "table.query",
        json!({ "sql": sql, "parameters": ["10"] }),
    );
    assert_eq!(found.unwrap(), ["编号,x", "02,59.7", "01,300"]);
}

#[test]
fn a_query_can_only_read() {
    let env = TestEnv::new().with("a.csv", "a,b\n1,2\n");
    let copy = env.path("copy.db");
    for sql in [
        "DELETE FROM t RETURNING a",
        "SELECT 1; DROP TABLE t",
        "PRAGMA temp_store",
        "SELECT \"c\" FROM t",
        "",
        &format!("ATTACH '{}' AS other", copy.display()),
        &format!("VACUUM INTO '{}'", copy.display()),
    ] {
        let fault = saved(&env, &[("table.query", json!({ "sql": sql }))]).unwrap_err();
        assert_eq!(fault.code, "table.bad_query", "{sql}");
    }
    assert!(!copy.exists());
}

#[test]
fn an_endless_query_stops_when_its_time_is_up() {
    let sql =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
    let arguments = json!({ "table": "a.csv", "sql": sql });
    let step = json!({ "kind": "node", "id": "q", "node": "table.query", "arguments": arguments, "policy": { "timeout_seconds": 0.2 } });
    let fault = TestEnv::new().with("a.csv", "a,b\n1,2\n").steps(json!([step]), "q").unwrap_err();
    assert_eq!(fault.code, "run.timeout");
}

#[test]
fn a_database_is_read_whole_or_not_at_all() {
    let env = TestEnv::new().with("a.txt", "This is a note, and no database.");
    let database = Connection::open(env.path("a.db")).unwrap();
    let script = "PRAGMA journal_mode = WAL; CREATE TABLE p (id, name);
        INSERT INTO p VALUES (110101199003070011, 'O''Hara'), (2, 'Li')";
    database.execute_batch(script).unwrap();
    let query = |path: &str, name: &str| {
        let arguments =
            json!({ "path": path, "sql": "SELECT id FROM p WHERE name = ?", "parameters": [name] });
        env.run("sqlite.query", arguments).map(|mut found| found["table"]["first_rows"].take())
    };
    assert_eq!(query("a.db", "Li").unwrap_err().code, "sqlite.in_use");
    drop(database);
    assert_eq!(query("a.db", "O'Hara").unwrap(), json!([["110101199003070011"]]));
    assert_eq!(query("a.db", "' OR 1 --").unwrap(), json!([]));
    assert_eq!(query("a.txt", "Li").unwrap_err().code, "sqlite.unreadable");
}
