use serde_json::json;
use tenon_llm::{Message, Request, ToolCall, ToolChoice, ToolSpec};
use tenon_local::dialog::Dialog;
use tenon_local::template::{PromptRole, PromptTurn};

use crate::grammar::accepts;

fn tool(name: &str) -> ToolSpec {
    let step = |kind, first: &str, second: &str| json!({ "properties": { "kind": { "const": kind }, first: {}, second: {} } });
    let parameters = json!({
        "properties": { "title": { "type": "string" }, "steps": { "items": { "$ref": "#/$defs/Step" } } },
        "$defs": { "Step": { "anyOf": [step("left", "x", "y"), step("right", "y", "x")] } },
    });
    ToolSpec { name: name.into(), description: "Plans.".into(), parameters }
}

const LOOSE: &str = r#"{ "steps": [{ "x": 1, "y": 2, "kind": "right" }], "title": "图" }"#;
const WRITTEN: &str = r#"{"title":"图","steps":[{"kind":"right","y":2,"x":1}]}"#;

fn request(tools: &[&str], tool_choice: ToolChoice) -> Request {
    let call = ToolCall { id: "1".into(), name: "plan".into(), arguments: LOOSE.into() };
    let messages = vec![
        Message::system("Be brief."),
        Message::user("Go."),
        Message::Assistant { text: String::new(), calls: vec![call.clone()], echo: None },
        Message::result_of(&call, "done"),
        Message::assistant("It is \"done\"."),
        Message::user("Again."),
    ];
    let tools = tools.iter().map(|name| tool(name)).collect();
    Request { messages, fixed_messages: 5, tools, tool_choice, ..Request::default() }
}

#[tokio::test]
async fn a_lone_required_tool_needs_no_wrapper_or_description() {
    let request = request(&["plan"], ToolChoice::Required);
    let dialog = Dialog::new(&request);
    let (turns, fixed) = dialog.turns();
    assert_eq!((turns[0].text.as_str(), turns[2].text.as_str(), fixed), ("Be brief.", WRITTEN, 5));
    assert!(accepts(&dialog.grammar().unwrap().unwrap(), WRITTEN).await);
    let call = &dialog.reply(WRITTEN).calls[0];
    assert_eq!((call.name.as_str(), call.arguments.as_str()), ("plan", WRITTEN));
    assert_ne!(call.id, dialog.reply(WRITTEN).calls[0].id);
}

#[tokio::test]
async fn earlier_turns_are_written_as_the_grammar_would_and_read_back() {
    let request = request(&["plan_all", "plan"], ToolChoice::Auto);
    let dialog = Dialog::new(&request);
    let (turns, _) = dialog.turns();
    let (call, answer) = (&turns[2].text, &turns[4].text);
    assert!(turns[0].text.starts_with("Be brief.\n\nTools:\n- plan_all(title, steps): Plans.\n"));
    assert_eq!(*call, format!(r#"{{"tool":"plan","arguments":{WRITTEN}}}"#));
    assert_eq!(turns[3], PromptTurn::new(PromptRole::User, "Result of plan: done"));

    let grammar = dialog.grammar().unwrap().unwrap();
    assert!(accepts(&grammar, call).await && accepts(&grammar, answer).await);
    assert!(!accepts(&grammar, r#"{"tool":"other","arguments":{}}"#).await);
    let read = &dialog.reply(call).calls[0];
    assert_eq!((read.name.as_str(), read.arguments.as_str()), ("plan", WRITTEN));
    assert_eq!(dialog.reply(answer).to_message(), request.messages[4]);

    let required = Request { tool_choice: ToolChoice::Required, ..request.clone() };
    assert!(!accepts(&Dialog::new(&required).grammar().unwrap().unwrap(), answer).await);
    assert_eq!(Dialog::new(&required).turns(), dialog.turns());
}

#[tokio::test]
async fn an_answer_beside_tools_follows_the_schema() {
    let schema = Some(json!({ "properties": { "ok": { "type": "boolean" } } }));
    let request = Request { schema, ..request(&["plan"], ToolChoice::Auto) };
    let dialog = Dialog::new(&request);
    let (grammar, output) = (dialog.grammar().unwrap().unwrap(), r#"{"answer":{"ok":true}}"#);
    assert!(accepts(&grammar, output).await && !accepts(&grammar, r#"{"answer":"ok"}"#).await);
    assert_eq!(dialog.reply(output).text, r#"{"ok":true}"#);
}

#[test]
fn tools_get_a_system_turn_if_there_is_none() {
    let mut request = request(&["plan"], ToolChoice::Auto);
    request.messages.remove(0);
    request.fixed_messages = 2;
    let (turns, fixed) = Dialog::new(&request).turns();
    assert_eq!((turns[0].role, turns[1].text.as_str(), fixed), (PromptRole::System, "Go.", 3));
}

#[test]
fn what_is_streamed_only_grows_and_holds_no_wrapper() {
    let request = request(&["plan"], ToolChoice::Auto);
    let dialog = Dialog::new(&request);
    let text = "a \"b\"}\n\u{1}中\\";
    let answer = json!({ "answer": text }).to_string();
    let call = format!(r#"{{"tool":"plan","arguments":{WRITTEN}}}"#);
    for (output, expected) in [(answer, text), (call, WRITTEN)] {
        let mut shown = String::new();
        for end in (0..=output.len()).filter(|end| output.is_char_boundary(*end)) {
            let visible = dialog.visible(&output[..end]);
            assert!(visible.starts_with(&shown), "{visible:?} after {shown:?}");
            shown = visible;
        }
        assert_eq!(shown, expected);
    }
}
