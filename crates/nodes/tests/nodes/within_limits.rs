//! What comes near a limit, or only looks as if it did, still works.

use serde_json::{Value as Json, json};
use tenon_workflow::MAX_DEPTH;

use crate::desk::Desk;
use crate::world::World;

#[test]
fn the_deepest_blocks_in_the_deepest_calls_fit_on_a_threads_stack() {
    let formula = format!("{}'me'{}", "(".repeat(70), ")".repeat(70));
    let arguments = json!({ "workflow": { "expression": formula } });
    let call =
        json!({ "kind": "node", "id": "a", "node": "workflow.call", "arguments": arguments });
    let around = |inner: Json, level| json!({ "kind": "for_each", "id": format!("each{level}"), "over": [1], "body": [inner] });
    let steps = json!([(0..MAX_DEPTH).fold(call, around)]);
    let plans = [("me", json!({ "name": "me", "steps": steps }))].into();
    let desk = Desk::new().within(World { plans, ..World::default() });
    assert_eq!(desk.steps(steps, "a").unwrap_err().code, "run.too_deep");
}

#[test]
fn a_sloppy_page_is_not_taken_for_a_deep_one() {
    let script = format!("<script>{}</script><!--{0}-->", "'<div>',".repeat(3000));
    let drawing = format!("<svg>{}</svg>", "<path d='M0 0'/>".repeat(3000));
    let items = "<LI><p><img src=a><br><div><span>x</DIV>".repeat(3000);
    let html = format!("{script}{drawing}<ul>{items}</ul>");
    let text = Desk::new().run("html.to_text", json!({ "html": html })).unwrap();
    assert!(text["text"].as_str().unwrap().starts_with("\nx\n\nx"));
}

#[test]
fn one_yaml_anchor_can_serve_many_entries() {
    let text = format!("- &usual {{size: 1}}\n{}", "- *usual\n".repeat(500));
    let parsed = Desk::new().run("yaml.parse", json!({ "text": text })).unwrap();
    assert_eq!(parsed["data"][19], json!({ "size": 1 }));
}
