use serde_json::json;
use tenon_notation::read_prefix;
use tenon_workflow::Type;

use crate::{FORMS, plan, refusal, step};

#[test]
fn a_name_links_steps_and_a_comment_gives_their_words() {
    let text =
        "t = table.read('a.csv')\n# the first five\nt = table.top(t, 5)\ntable.save(t, 'b.csv')";
    let top = step(text, "t_2");
    assert_eq!(top["arguments"], json!({ "table": { "expression": "t.table" }, "count": 5 }));
    assert_eq!(top["words"], "the first five");
    assert_eq!(
        step(text, "save_table")["arguments"]["table"],
        json!({ "expression": "t_2.table" })
    );
}

#[test]
fn a_destination_without_an_extension_is_a_folder() {
    let given = |call: &str| step(call, "copy_file")["arguments"].clone();
    assert_eq!(
        given("file.copy('a.txt', 'backup')"),
        json!({ "file": "a.txt", "folder": "backup" })
    );
    assert_eq!(given("file.copy('a.txt', 'b.txt')"), json!({ "file": "a.txt", "path": "b.txt" }));
    assert_eq!(given("file.copy('a.txt', path='LICENSE')")["path"], "LICENSE");
}

#[test]
fn a_lambda_becomes_conditions_where_they_can_say_it() {
    let given = |test: &str| {
        let text = format!("kept = table.filter('a.csv', lambda r: {test})");
        let mut arguments = step(&text, "kept")["arguments"].clone();
        arguments.as_object_mut().unwrap().shift_remove("table");
        arguments
    };
    let condition =
        |operator, value| json!({ "column": "n", "operator": operator, "value": value });
    assert_eq!(
        given("1 < r['n'] <= 5"),
        json!({ "conditions": [condition("greater_than", 1), condition("at_most", 5)] })
    );
    assert_eq!(
        given("r.n in [1, 2]"),
        json!({ "conditions": [condition("equals", 1), condition("equals", 2)], "must_match": "any" })
    );
    assert_eq!(
        given("r.n not in (1, 2)"),
        json!({ "conditions": [condition("not_equals", 1), condition("not_equals", 2)] })
    );
    assert_eq!(
        given("not r['n']"),
        json!({ "conditions": [{ "column": "n", "operator": "is_empty" }] })
    );
}

#[test]
fn totals_and_other_records_have_short_forms() {
    let text = "g = table.group('a.csv', 'city', [sum('n', 'all'), count('rows')])\n\
                r = table.rename(g, {'name': 'who'})";
    assert_eq!(
        step(text, "g")["arguments"]["aggregates"],
        json!([{ "function": "sum", "column": "n", "name": "all" }, { "function": "count", "name": "rows" }])
    );
    assert_eq!(
        step(text, "r")["arguments"]["columns"],
        json!([{ "column": "name", "name": "who" }])
    );
}

#[test]
fn a_node_s_own_formula_is_handed_what_it_takes_from_other_steps() {
    let text = "rate = input('Rate', type='number')\n\
                t = table.compute('a.csv', 'net', lambda row: row['n'] * rate)\n\
                scaled = list.map([1, 2], lambda x: x * rate)";
    let formula = json!({ "template": "row[\"n\"] * {{ start.rate | tojson }}" });
    assert_eq!(step(text, "t")["arguments"]["expression"], formula);
    assert_eq!(step(text, "scaled")["arguments"]["formula"], "item * other[0]");
}

#[test]
fn text_stays_text_in_a_template() {
    let text = "for f in file.list('in'):\n    w = file.write('{{ 1 + 1 }} ' + f.name, 'a.txt')";
    let template = "{{ \"{{ 1 + 1 }} \" }}{{ each1.item.name }}";
    assert_eq!(step(text, "w")["arguments"]["text"], json!({ "template": template }));
}

#[test]
fn a_branch_hands_on_only_what_is_read_later() {
    let text = "img = image.read('a.png')\nif img.width > 9:\n    spare = 1\n    \
                img = image.flip(img)\nimage.save(img)";
    assert_eq!(
        step(text, "if1")["results"],
        json!([{ "img": { "expression": "img_2.image" } }, { "img": { "expression": "img.image" } }])
    );
}

#[test]
fn a_loop_gathers_what_is_appended_and_counts_its_passes() {
    let text = "rows = []\nn = 1\nfor f in file.list('in'):\n    rows.append([n, f.size])\n    n += 1\n\
                t = table.from_rows(rows)";
    let row = json!({ "expression": "[1 + each1.index, facts_file.size]" });
    assert_eq!(step(text, "each1")["collect"], json!({ "rows": row }));
    assert_eq!(step(text, "t")["arguments"]["items"], json!({ "expression": "each1.rows" }));
}

#[test]
fn the_name_of_a_path_needs_no_step() {
    let text = "for f in file.list('in'):\n    file.write(f.name, f'{f.stem}.txt')";
    assert!(!json!(plan(text)).to_string().contains("file.facts"));
}

#[test]
fn continue_puts_the_rest_of_the_pass_under_a_condition() {
    let text =
        "for f in file.list('in'):\n    if f.stem == 'a':\n        continue\n    file.trash(f)";
    let branch = &step(text, "if1")["branches"][0];
    assert_eq!(branch["condition"], "not each1.item.stem == \"a\"");
    assert_eq!(branch["steps"][0]["node"], "file.trash");
}

#[test]
fn a_while_keeps_the_names_that_it_sets_as_its_state() {
    let repeat = step("n = 1\nwhile n < 9:\n    n *= 2\nprint(n)", "while1");
    assert_eq!(
        (&repeat["state"], &repeat["condition"]),
        (&json!({ "n": 1 }), &json!("while1.n < 9"))
    );
    assert_eq!(repeat["next"], json!({ "n": { "expression": "while1.n * 2" } }));
}

#[test]
fn a_variable_may_have_a_family_s_name() {
    let text = "text = file.read('a.txt')\nparts = text.split(text, ',')\nprint(text.split(','))";
    assert_eq!(step(text, "parts")["node"], "text.split");
    assert_eq!(json!(plan(text).outputs)["result"]["expression"], "text.text.split(\",\")");
}

#[test]
fn what_would_run_differently_from_python_is_refused() {
    let each = |body: &str, after: &str| {
        refusal(&format!("n = 0\nfor f in file.list('in'):\n    {body}\n{after}"))
    };
    assert!(each("n = n * 2", "").contains("line 3: `n` can't carry a value"));
    assert!(each("n = f.name", "print(n)").contains("line 4: `n` is set inside a loop"));
    assert!(each("break", "").contains("can't have `break`"));
    assert!(refusal("x = file.trash('a') if True else 0").contains("needs a line of its own"));
    assert!(refusal("import os").contains("can't have `import`"));
    assert!(refusal("image.crope('a.png')").contains("the nearest is image.crop"));
}

#[test]
fn an_unfinished_plan_tells_the_names_in_scope() {
    let text = "for f in file.list('in'):\n    img = image.read(f)\n";
    let names = |indent| {
        let variables = read_prefix(text, indent, &*FORMS).unwrap().variables;
        variables.into_iter().map(|it| (it.name, it.ty.unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(names(4), [("f".to_owned(), Type::Path), ("img".to_owned(), Type::Image)]);
    assert_eq!(names(0), []);
}

#[test]
fn a_column_is_added_up_and_compared_as_numbers() {
    for function in ["sum", "min", "max"] {
        let text = format!("t = table.read('a.csv')\nprint({function}(t['n']))");
        let items = json!({ "expression": "column_table.items" });
        assert_eq!(step(&text, "summarize_list")["arguments"], json!({ "items": items }));
        let result = json!({ "expression": format!("summarize_list.{function}") });
        assert_eq!(json!(plan(&text).outputs), json!({ "result": result }));
    }
}

#[test]
fn an_answer_is_parsed_only_where_data_or_a_table_is_needed() {
    let nodes = |line: &str| {
        let plan = json!(plan(&format!("page = http.request('https://example.com/a')\n{line}")));
        let steps = plan["steps"].as_array().unwrap().iter().skip(1);
        Vec::from_iter(steps.filter_map(|step| step["node"].as_str())).join(" ")
    };
    for (line, expected) in [
        ("print(page['a'])", "json.parse"),
        ("print(page.json()['a'])", "json.parse"),
        ("print(page.get('a'))", "json.parse"),
        ("http.request('https://example.com/b', body=page)", "http.request"),
        ("table.save(table.read(page), 'a.csv')", "table.parse table.save"),
        ("table.save(page.data['rows'], 'a.csv')", "table.from_rows table.save"),
        (
            "table.save(f'https://example.com/{page}', 'a.csv')",
            "http.request table.parse table.save",
        ),
        ("table.save(f'https://example.com/{page}.xlsx', 'a.csv')", "table.save"),
    ] {
        assert_eq!(nodes(line), expected, "{line}");
    }
}

#[test]
fn pythons_own_ways_mean_the_same_as_the_plain_ones() {
    let column = |formula| format!("t = table.compute(\"a.csv\", \"x\", lambda row: {formula})");
    for (python, plain) in [
        ("row['d'].date() + timedelta(days=row['n'])", "row['d'] + row['n']"),
        ("row['d'] - datetime.timedelta(weeks=2)", "row['d'] - 2 * 7"),
        ("(date.today() - date(2024, 3, 5)).days", "today() - '2024-03-05'"),
    ] {
        assert_eq!(plan(&column(python)), plan(&column(plain)), "{python}");
    }
    let total = |formula| plan(&format!("t = table.read(\"a.csv\")\nprint({formula})"));
    assert_eq!(total("t['n'].sum()"), total("sum(t['n'])"));
    assert_eq!(
        plan("file.move(\"a.txt\", folder=\"old/\", name=\"b.txt\")"),
        plan("file.move(\"a.txt\", \"old/b.txt\")")
    );
}

#[test]
fn a_method_that_text_lacks_is_refused_before_the_run() {
    assert!(
        refusal("words = file.read(\"a.txt\")\nprint(words.dedupe())")
            .contains("no method `dedupe`")
    );
}

#[test]
fn contains_means_in() {
    let with = |test: &str| plan(&format!("words = file.read(\"a.txt\")\nprint({test})"));
    assert_eq!(with("words.contains(\"due\")"), with("\"due\" in words"));
}
