//! Lists, numbers and dates.

use serde_json::{Value as Json, json};

use crate::test_env::{TestEnv, refusal, run};

#[test]
fn a_range_counts_either_way_within_a_limit() {
    assert_eq!(
        run("list.range", json!({ "from": 5, "to": 0, "step": -2 }))["items"],
        json!([5, 3, 1])
    );
    assert_eq!(run("list.range", json!({ "to": 0, "step": 2 }))["items"], json!([]));
    assert_eq!(refusal("list.range", json!({ "to": 1e15 })), "list.too_long");
    assert_eq!(refusal("list.range", json!({ "to": 3, "step": 0 })), "list.bad_step");
}

#[test]
fn formulas_see_the_item_its_index_and_one_other_value() {
    let mapped = run(
        "list.map",
        json!({ "items": ["a", "{{ 1 }}"], "formula": "item ~ index ~ other", "other": "!" }),
    );
    assert_eq!(mapped["items"], json!(["a0!", "{{ 1 }}1!"]));
    assert_eq!(
        refusal("list.filter", json!({ "items": [], "condition": "age > 1" })),
        "list.unknown_name"
    );
    let fault =
        TestEnv::new().run("list.map", json!({ "items": [{ "a": 1 }, {}], "formula": "item.a" }));
    assert!(fault.unwrap_err().message.starts_with("item 2: "));
}

#[test]
fn sorting_reads_numbers_and_dates() {
    let sorted = |items: Json, order| {
        run("list.sort", json!({ "items": items, "order": order }))["items"].clone()
    };
    assert_eq!(
        sorted(json!(["", "1,200", -5, "30.5", "n/a"]), "descending"),
        json!(["1,200", "30.5", -5, "n/a", ""])
    );
    assert_eq!(
        sorted(json!(["13/01/2024", "02/03/2023"]), "ascending"),
        json!(["02/03/2023", "13/01/2024"])
    );
    assert_eq!(
        refusal("list.sort", json!({ "items": ["01/02/2024", "02/01/2024"] })),
        "list.ambiguous"
    );
    assert_eq!(
        refusal("list.sort", json!({ "items": [{ "age": 1 }], "key": "aeg" })),
        "data.not_found"
    );
}

#[test]
fn sameness_ignores_key_order_but_not_leading_zeros() {
    let items = json!([1, "1", "01", { "a": 1, "b": 2 }, { "b": 2, "a": 1 }]);
    assert_eq!(
        run("list.unique", json!({ "items": items }))["items"],
        json!([1, "01", { "a": 1, "b": 2 }])
    );
    let items = json!([{ "id": 1 }, { "name": "a" }, { "name": "b" }]);
    assert_eq!(run("list.unique", json!({ "items": items, "key": "id" }))["count"], 3);
}

#[test]
fn an_empty_list_passes_through_every_step() {
    for node in ["list.sort", "list.unique", "list.slice", "list.flatten"] {
        assert_eq!(run(node, json!({ "items": [] })), json!({ "items": [], "count": 0 }));
    }
    assert_eq!(run("text.join", json!({ "items": [] }))["text"], "");
    assert_eq!(run("text.join", json!({ "items": ["a\n", "b", "", "c"] }))["text"], "a\nb\n\nc");
    assert_eq!(
        run("list.summarize", json!({ "items": [] })),
        json!({ "sum": 0, "count": 0, "mean": null, "min": null, "max": null })
    );
}

#[test]
fn sums_are_exact_and_skip_only_gaps() {
    assert_eq!(run("list.summarize", json!({ "items": vec![0.1; 1000] }))["sum"], 100);
    let summary = run("list.summarize", json!({ "items": [100.1, "N/A", null, -100] }));
    assert_eq!((&summary["sum"], &summary["count"]), (&json!(0.1), &json!(2)));
    assert_eq!(run("list.summarize", json!({ "items": ["12%", 0.5] }))["sum"], 0.62);
    assert_eq!(refusal("list.summarize", json!({ "items": [1, "two"] })), "number.invalid");
}

#[test]
fn arithmetic_is_as_on_paper() {
    for (arguments, number) in [
        (json!({ "number": 100.1, "operation": "subtract", "by": 100 }), json!(0.1)),
        (json!({ "number": 1.005, "decimals": 2 }), json!(1.01)),
        (json!({ "number": -2.5, "decimals": 0 }), json!(-3)),
        (json!({ "number": 1.1, "operation": "round_up", "decimals": 2 }), json!(1.1)),
        (json!({ "number": 0.3, "operation": "remainder", "by": 0.1 }), json!(0)),
        (json!({ "number": { "expression": "(1 + 2) * 1.1" } }), json!(3.3)),
    ] {
        assert_eq!(run("number.calculate", arguments)["number"], number);
    }
    assert_eq!(
        refusal("number.calculate", json!({ "number": 1, "operation": "divide", "by": 0 })),
        "number.undefined"
    );
    assert_eq!(
        refusal("number.calculate", json!({ "number": 1, "operation": "add" })),
        "number.incomplete"
    );
    for (number, text) in [(-0.001, "0.00"), (999.995, "1,000.00"), (-1234.5, "-1,234.50")] {
        assert_eq!(
            run("number.format", json!({ "number": number, "decimals": 2, "thousands": true }))["text"],
            text
        );
    }
}

#[test]
fn dates_are_read_or_refused_but_not_guessed() {
    assert_eq!(
        run("date.parse", json!({ "text": "March 5th, 2024 2:30 pm" }))["date"],
        "2024-03-05 14:30:00"
    );
    assert_eq!(run("date.parse", json!({ "text": "12/31/2024" }))["date"], "2024-12-31");
    assert_eq!(refusal("date.parse", json!({ "text": "01/02/2024" })), "date.ambiguous");
    assert_eq!(refusal("date.parse", json!({ "text": "2023-02-29" })), "date.invalid");
    assert_eq!(refusal("date.now", json!({ "time_zone": "Nowhere" })), "date.unknown_zone");
}

#[test]
fn dates_are_written_in_everyday_formats() {
    let format = |format| json!({ "date": "2024-03-05 09:07", "format": format });
    for (pattern, text) in [
        ("YYYY年M月D日", "2024年3月5日"),
        ("yyyy-mm-dd", "2024-03-05"),
        ("[Day] D, HH:mm", "Day 5, 09:07"),
        ("%d %b", "05 Mar"),
        ("yyyy-mm-dd hh:mm", "2024-03-05 09:07"),
        ("YYYYMMDDTHHmmssZ", "20240305T090700Z"),
        ("time mm:ss", "time 07:00"),
        ("M月D日H时m分s秒", "3月5日9时7分0秒"),
    ] {
        assert_eq!(run("date.format", format(pattern))["text"], text);
    }
    assert_eq!(refusal("date.format", format("%")), "date.bad_format");
}

#[test]
fn adding_and_subtracting_agree_at_month_ends() {
    assert_eq!(
        run("date.add", json!({ "date": "2024-02-29", "amount": -1, "unit": "years" }))["date"],
        "2023-02-28"
    );
    assert_eq!(
        refusal("date.add", json!({ "date": "2024-01-01", "amount": 1e12 })),
        "date.out_of_range"
    );
    for (date, to, months) in [
        ("2024-01-31", "2024-02-29", 1),
        ("2024-01-31", "2024-02-28", 0),
        ("2024-03-15", "2023-12-15", -3),
    ] {
        assert_eq!(
            run("date.difference", json!({ "date": date, "to": to, "unit": "months" }))["number"],
            months
        );
    }
}

#[test]
fn the_present_is_the_clock_s() {
    let before = jiff::Timestamp::now().as_second();
    let now = run("date.now", json!({ "time_zone": "UTC" }));
    let shown: jiff::civil::DateTime = now["date"].as_str().unwrap().parse().unwrap();
    let seconds = shown.duration_since(jiff::civil::date(1970, 1, 1).at(0, 0, 0, 0)).as_secs();
    assert!((before..=jiff::Timestamp::now().as_second()).contains(&seconds));
    assert_eq!(now["today"], shown.date().to_string());
}

#[test]
fn a_time_zone_that_is_left_out_is_noted() {
    let notes =
        |text| crate::test_env::TestEnv::new().notes_of(&[("date.parse", json!({ "text": text }))]);
    assert_eq!(
        notes("2024-03-05T23:30-08:00"),
        ["Took the time as it is written, without its time zone."]
    );
    assert!(notes("2024-03-05 23:30").is_empty());
}
