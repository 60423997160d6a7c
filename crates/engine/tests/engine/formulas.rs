use serde_json::json;
use tenon_engine::Inputs;
use tenon_workflow::{Code, Field, Label, Shape};

use crate::test_env::*;

#[test]
fn a_path_has_the_attributes_that_the_validator_promises() {
    let written = json!([store("s", "a b/Photo.v2.JPG", "")]);
    let parts = "[s.value.name, s.value.stem, s.value.extension, s.value.folder, s.value ~ '']";
    let expected = json!(["Photo.v2.JPG", "Photo.v2", "jpg", "a b", "a b/Photo.v2.JPG"]);
    assert_eq!(TestEnv::new().value(written, parts), expected);
}

#[test]
fn text_that_looks_like_a_formula_stays_text() {
    let env = TestEnv::new();
    let given = node("a", "echo", json!({ "value": "{{ 1 + 1 }} <b>" }));
    env.run(json!([
        given,
        store("s", "out", "{{ a.value }} {{ 6 / 2 }} {{ 0.5 + 1 }} {{ 'A'.lower() }}\n")
    ]));
    assert_eq!(env.text("out"), "{{ 1 + 1 }} <b> 3 1.5 a\n");
}

#[test]
fn text_in_a_path_cannot_lead_out_of_the_folder_but_a_path_can() {
    let env = TestEnv::new();
    let inside = env.folder.path().join("absolute").display().to_string();
    for text in ["../up", "..", "a/../../up", &inside] {
        let cell = node("a", "echo", json!({ "value": text }));
        let report =
            env.run(json!([cell, store("s", "out/in/{{ a.value }}.txt", "{{ a.value }}")]));
        assert!(report.failure.unwrap().fault.message.contains("would lead out"), "{text}");
    }
    assert!(env.names().is_empty());

    let beside = store("t", "{{ s.value.folder }}/{{ 'b..c' }}", "{{ '../text' }}");
    env.run(json!([node("s", "store", json!({ "text": "", "path": inside })), beside]));
    assert_eq!(env.text("b..c"), "../text");
}

#[test]
fn urlencode_keeps_a_value_inside_its_part_of_an_address() {
    let env = TestEnv::new();
    let given = node("a", "echo", json!({ "value": "茶 a/b?c=d&e#f+5%-_.~" }));
    let address = "{{ a.value | urlencode }}/{{ (6 / 2) | urlencode }}";
    env.run(json!([given, store("s", "out", address)]));
    assert_eq!(env.text("out"), "%E8%8C%B6%20a%2Fb%3Fc%3Dd%26e%23f%2B5%25-_.~/3");
}

#[test]
fn a_slice_reads_its_variable() {
    let slices = "[a.value[:4], a.value[-2:], a.value[::5], {'k': a.value[5:7]}['k']]";
    assert_eq!(
        TestEnv::new().value(json!([echo("a", "'2024-03-05'")]), slices),
        json!(["2024", "05", "20", "03"])
    );
}

#[test]
fn a_missing_name_or_an_endless_formula_fails_its_step() {
    let record = echo("a", "{'name': 1}");
    let endless = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    for path in ["{{ a.value.nmae }}.txt", "{{ a.value.nmae | urlencode }}.txt", endless] {
        let env = TestEnv::new();
        assert_eq!(code(&env.run(json!([record, store("s", path, "")]))), "run.formula");
        assert!(env.names().is_empty());
    }
}

#[test]
fn inputs_are_checked_all_at_once_before_the_run() {
    let field = |name| Field::new(name, Label::verbatim(name), Shape::Integer);
    let fields = [field("width"), field("height"), field("x").optional(true)];
    let given = json!({ "widht": "1", "height": "tall", "x": "" });
    let problems = Inputs::check(&fields, given.as_object().unwrap()).unwrap_err().0;
    let codes: Vec<_> = problems.iter().map(|problem| problem.code).collect();
    assert_eq!(codes, [Code::UnknownInput, Code::MissingInput, Code::BadValue]);
    assert_eq!(problems[0].hint, "Did you mean \"width\"?");
}

#[test]
fn text_that_spells_a_number_is_calculated_and_compared_as_one() {
    let cells = echo("a", "{'n': '12', 'word': 'soon', 'empty': ''}");
    let formulas = "[a.value.n * 2, a.value.n > 9, a.value.n > '9', a.value.n == 12, 5 < a.value.n < 20, \
        a.value.n in [11, 12], a.value.n + '0', a.value.word == 0, a.value.empty < 1, '-' * 2, [1] + [2]]";
    let expected = json!([24, true, true, true, true, true, "120", false, false, "--", [1, 2]]);
    assert_eq!(TestEnv::new().value(json!([cells]), formulas), expected);
    let report = TestEnv::new().run(json!([cells, echo("b", "a.value.word > 9")]));
    assert!(report.failure.unwrap().fault.message.contains("\"soon\" is not a number"));
}

#[test]
fn numbers_are_formatted_as_in_python() {
    let formulas = "['{:.2f}'.format(a.value), '{:03d}'.format(7), '{:,}'.format(1234567), \
        '{:,.1f}'.format('1234.56'), '42'.zfill(5)]";
    let expected = json!(["2.50", "007", "1,234,567", "1,234.6", "00042"]);
    assert_eq!(TestEnv::new().value(json!([echo("a", "2.5")]), formulas), expected);
}

#[test]
fn arithmetic_is_decimal_and_a_half_rounds_away_from_zero() {
    let given = echo("a", "[0.1, 0.2, 1.15, 2.675, 2.5, 100.1, 1, '1.005', 250]");
    for (formula, expected) in [
        ("x[0] + x[1] == 0.3", json!(true)),
        ("(x[0] + x[1]) ~ ' ' ~ (x[5] - 100) ~ ' ' ~ (x[0] * 3)", json!("0.3 0.1 0.3")),
        ("(x[2] * 100) | int", json!(115)),
        ("x[6] / 3 * 3", json!(1)),
        ("x[0] / 1e30 > 0", json!(true)),
        ("([x[0]] * 10 + [none]) | sum == 1", json!(true)),
        ("[x[3] | round(2), x[4] | round, (-x[4]) | round]", json!([2.68, 3, -3])),
        (
            "[x[7] | round(precision=2), x[8] | round(-2), x[0] | round(400)]",
            json!([1.01, 300, 0.1]),
        ),
        ("[x[4] | round(0, 'floor'), x[0] | round(method='ceil')]", json!([2, 1])),
        (
            "['{:.2f}'.format(x[3]), '{:.2f}'.format(x[7]), '{}'.format(x[0])]",
            json!(["2.68", "1.01", "0.1"]),
        ),
    ] {
        let found = TestEnv::new().value(json!([given]), &formula.replace("x[", "a.value["));
        assert_eq!(found, expected, "{formula}");
    }
}

#[test]
fn a_code_that_is_a_number_has_a_length_and_parts() {
    let formula = "[a.value | length, a.value[:3], a.value[-4:]]";
    assert_eq!(
        TestEnv::new().value(json!([echo("a", "13812345678")]), formula),
        json!([11, "138", "5678"])
    );
}

#[test]
fn every_function_that_the_validator_knows_exists() {
    for name in tenon_workflow::FORMULA_FUNCTIONS {
        let report = TestEnv::new().run(json!([echo("a", &format!("{name}()"))]));
        let message = report.failure.map(|failure| failure.fault.message).unwrap_or_default();
        assert!(name == "today" || message.contains("missing argument"), "{name}: {message}");
    }
}

#[test]
fn text_is_ordered_as_numbers_or_by_pinyin() {
    let formula = "[['41', '9', ''] | max, ['41', '9', ''] | min, ['张', '李', '安'] | sort, \
        [{'n': '9'}, {'n': '41'}] | sort(attribute='n', reverse=true) | first, [2, 10] | max]";
    let expected = json!(["41", "9", ["安", "李", "张"], { "n": "41" }, 10]);
    assert_eq!(TestEnv::new().value(json!([]), formula), expected);
}

#[test]
fn a_price_is_not_repeated_as_text() {
    let steps = json!([echo("price", "'$10'"), store("s", "out", "{{ price.value * 2 }}")]);
    let report = TestEnv::new().run(steps);
    assert!(
        report
            .failure
            .unwrap()
            .fault
            .message
            .contains("\"$10\" is not a number, so it can't be multiplied")
    );
}
