//! Formulas as cards show them.

use serde_json::json;
use tenon_workflow::{Label, Names, Param, Workflow};

use crate::catalog::*;

/// `each1` goes over files, and `each2` over rows.
fn workflow() -> Workflow {
    let body = json!([node("a1", "image.compress", json!({}))]);
    let rows = json!({ "expression": "[{'Price': 1}]" });
    let check = json!([node("a2", "file.exists", json!({ "path": "a.txt" }))]);
    enriched(json!([each("each1", json!("trip"), body), each("each2", rows, check)]))
}

fn expression(source: &str) -> Param {
    Param::Expression(source.into())
}

#[test]
fn common_conditions_read_as_words() {
    let (workflow, catalog) = (workflow(), catalog());
    let names = Names::new(&workflow, &catalog);
    for (source, en, zh) in [
        (
            "each1.item.extension not in ['jpg', 'png']",
            "this file's extension is none of “jpg”, “png”",
            "当前文件的扩展名不是“jpg”、“png”中的任何一个",
        ),
        (
            "each1.item.name.lower().startswith('img')",
            "this file's name in lower case starts with “img”",
            "当前文件的名称的小写开头是“img”",
        ),
        (
            "each2.item['Price'] * 2 >= 10",
            "this item's Price times 2 is at least 10",
            "当前项的Price乘以 2 不小于 10",
        ),
        (
            "each1.item.stem | length > 8",
            "the length of this file's name without extension is more than 8",
            "当前文件的名称（不含扩展名）的长度大于 8",
        ),
        (
            "not a2.exists and (each2.index < 1 or not each2.index == 5)",
            "exists is no and (passes so far is less than 1 or not (passes so far is 5))",
            "exists中为“否”，且（已完成的次数小于 1，或不满足（已完成的次数等于 5））",
        ),
    ] {
        assert_eq!(names.condition(&expression(source)), Label::new(en, zh));
    }
}

#[test]
fn common_values_read_as_words() {
    let (workflow, catalog) = (workflow(), catalog());
    let names = Names::new(&workflow, &catalog);
    let path = "{{ each1.item.extension or 'other' }}/{{ (each1.index + 1) * 10 }}.png";
    assert_eq!(
        names.value(&Param::Template(path.into())),
        Label::new(
            "[this file's extension, or else “other”]/[(passes so far plus 1) times 10].png",
            "【当前文件的扩展名，没有则用“other”】/【（已完成的次数加 1）乘以 10】.png"
        )
    );
    let price = names.value(&expression("(each2.item.Price / 3) | round(2)"));
    assert_eq!(price.en, "[(this item's Price divided by 3) to 2 decimal places]");
}

#[test]
fn no_formula_shows_the_id_of_a_step() {
    let (workflow, catalog) = (workflow(), catalog());
    let names = Names::new(&workflow, &catalog);
    assert_eq!(
        names.value(&expression("each1.item.stem[:4]")).en,
        "[this file's name without extension][:4]"
    );
    for param in [
        expression("each1"),
        expression("each1['item'].name[1:] ~ a1[each2.item]"),
        expression("each1.item.name.split('_')[1]"),
        expression("{'a': a1.image, 'b': gone1}"),
        expression("each1.item +"),
        expression("'open ~ each1.item"),
        expression(&["each1.index"; 200].join(" + ")),
        Param::Template("{% for x in each1.item %}{{ x }}{{ a2 . exists }}{% endfor %}".into()),
        Param::Template("{{ each1.item".into()),
    ] {
        for Label { en, zh } in [names.value(&param), names.condition(&param)] {
            let has_id = |id: &str| en.contains(id) || zh.contains(id);
            assert!(!["each1", "each2", "a1", "a2", "gone1"].into_iter().any(has_id), "{en} {zh}");
        }
    }
}
