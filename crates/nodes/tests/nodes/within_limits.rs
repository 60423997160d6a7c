//! What comes near a limit, or only looks as if it did, still works.

use serde_json::{Value as Json, json};
use tenon_workflow::{Formula, MAX_DEPTH};

use crate::test_env::TestEnv;
use crate::world::World;

#[test]
fn the_deepest_blocks_in_the_deepest_calls_fit_on_a_threads_stack() {
    let formula = format!("{}'me'{}", "(".repeat(24), ")".repeat(24));
    let arguments = json!({ "workflow": { "expression": formula } });
    let call =
        json!({ "kind": "node", "id": "a", "node": "workflow.call", "arguments": arguments });
    let around = |inner: Json, level| json!({ "kind": "for_each", "id": format!("each{level}"), "over": [1], "body": [inner] });
    let steps = json!([(0..MAX_DEPTH).fold(call, around)]);
    let plans = [("me", json!({ "name": "me", "steps": steps }))].into();
    let env = TestEnv::new().within(World { plans, ..World::default() });
    assert_eq!(env.steps(steps, "a").unwrap_err().code, "run.too_deep");
}

#[test]
fn the_deepest_formula_fits_on_a_threads_stack_and_a_deeper_one_is_refused() {
    let template = |blocks: usize, elifs: usize, calls: usize| {
        let value = "not ".repeat(270) + &"dict(a=".repeat(calls) + "1" + &")".repeat(calls);
        let branches = "{% elif false %}".repeat(elifs);
        let inner = format!("{{% if false %}}{branches}{{% else %}}{{{{ {value} }}}}{{% endif %}}");
        "{% for a in [1] %}".repeat(blocks) + &inner + &"{% endfor %}".repeat(blocks)
    };
    let text = json!({ "template": template(95, 100, 24) });
    assert!(TestEnv::new().run("text.trim", json!({ "text": text })).unwrap()["text"].is_string());
    for (source, limit) in [
        (template(5000, 0, 0), "recursion limit"),
        (template(0, 50_000, 0), "100 `elif`"),
        (template(0, 0, 120), "24 brackets"),
    ] {
        assert!(Formula::Template(&source).paths().unwrap_err().en.contains(limit), "{limit}");
    }
}

#[test]
fn a_sloppy_page_is_not_taken_for_a_deep_one() {
    let script = format!("<script>{}</script><!--{0}-->", "'<div>',".repeat(3000));
    let drawing = format!("<svg>{}</svg>", "<path d='M0 0'/>".repeat(3000));
    let items = "<LI><p><img src=a><br><div><span>x</DIV>".repeat(3000);
    let html = format!("{script}{drawing}<ul>{items}</ul>");
    let text = TestEnv::new().run("html.to_text", json!({ "html": html })).unwrap();
    assert!(text["text"].as_str().unwrap().starts_with("\nx\n\nx"));
}

#[test]
fn one_yaml_anchor_can_serve_many_entries() {
    let text = format!("- &usual {{size: 1}}\n{}", "- *usual\n".repeat(500));
    let parsed = TestEnv::new().run("yaml.parse", json!({ "text": text })).unwrap();
    assert_eq!(parsed["data"][19], json!({ "size": 1 }));
}
