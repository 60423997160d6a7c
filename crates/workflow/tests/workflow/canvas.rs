use serde_json::{Value as Json, json};
use tenon_workflow::*;

use crate::catalog::*;

fn sample() -> Canvas {
    let crop = json!([node("a1", "image.crop", json!({}))]);
    let body = json!([
        when("if1", "image.width > 9", crop, json!([])),
        node("a2", "image.save", json!({}))
    ]);
    let workflow = enriched(json!([each("each1", json!(null), body)]));
    Canvas { workflow, history: Some(json!({ "request": "裁剪" })) }
}

fn problem_after(edit: impl FnOnce(&mut Json)) -> Problem {
    let mut json: Json = serde_json::from_str(&sample().write(&catalog())).unwrap();
    edit(&mut json);
    Canvas::read(json.to_string().as_bytes(), &catalog()).unwrap_err().0.remove(0)
}

fn edge(source: &str, target: &str) -> Json {
    json!({ "sourceNodeID": source, "targetNodeID": target })
}

#[test]
fn a_canvas_reads_back_equal_and_writes_the_same_bytes() {
    let text = sample().write(&catalog());
    let read = Canvas::read(text.as_bytes(), &catalog()).unwrap();
    assert_eq!(read, sample());
    assert_eq!(read.write(&catalog()), text);
}

#[test]
fn edges_give_the_order_and_a_byte_order_mark_is_no_obstacle() {
    let mut json: Json = serde_json::from_str(&sample().write(&catalog())).unwrap();
    json["nodes"].as_array_mut().unwrap().reverse();
    let text = format!("\u{feff}{json}");
    assert_eq!(Canvas::read(text.as_bytes(), &catalog()).unwrap(), sample());
}

#[test]
fn a_graph_that_is_no_tree_is_refused_with_the_reason() {
    let push = |edge: Json| move |json: &mut Json| json["edges"].as_array_mut().unwrap().push(edge);
    for (problem, reason) in [
        (problem_after(push(edge("start", "end"))), "two edges leave"),
        (problem_after(push(edge("end", "start"))), "leaves the last"),
        (problem_after(push(edge("end", "a2"))), "not in the same block"),
        (problem_after(|json| json["edges"][2] = edge("each1", "list_file")), "cycle"),
        (problem_after(|json| json["edges"][0] = edge("start", "each1")), "no path from the start"),
        (problem_after(|json| drop(json["edges"].as_array_mut().unwrap().pop())), "no edge leaves"),
        (problem_after(|json| json["nodes"][2]["blocks"][2]["edges"] = json!([])), "only branches"),
    ] {
        assert_eq!(problem.code, Code::NotATree);
        assert!(problem.message.contains(reason), "{problem}");
    }
}

#[test]
fn a_damaged_file_gets_a_message_that_says_what_to_do() {
    let text = sample().write(&catalog());
    let deep = "[".repeat(100_000);
    for bytes in [&b""[..], &text.as_bytes()[..200], b"\x89PNG\r\n", b"{}", b"[1]", deep.as_bytes()]
    {
        let problem = Canvas::read(bytes, &catalog()).unwrap_err().0.remove(0);
        assert_eq!(problem.code, Code::NotACanvas, "{problem}");
        assert!(problem.hint.contains("xport"), "{problem}");
    }
    let misspelt = problem_after(|json| json["nodes"][1]["data"]["inputValues"] = json!({}));
    assert!(misspelt.message.contains("nodes[1].data.inputValues"), "{misspelt}");
    assert_eq!(
        problem_after(|json| json["version"] = json!(FORMAT_VERSION + 1)).code,
        Code::NewerFormat
    );
    let huge = vec![b' '; MAX_CANVAS_BYTES + 1];
    assert_eq!(Canvas::read(&huge, &catalog()).unwrap_err().0[0].code, Code::TooLarge);
}

#[test]
fn nesting_as_deep_as_json_allows_is_refused_and_does_not_exhaust_the_stack() {
    let marker = |id: &str| json!({ "id": id, "type": format!("block-{id}") });
    let around = |inner: Json, level: u32| {
        let id = inner["id"].as_str().unwrap();
        json!({
            "id": format!("loop{level}"),
            "type": "loop",
            "data": { "loopFor": { "type": "constant", "content": [] } },
            "blocks": [marker("start"), inner, marker("end")],
            "edges": [edge("start", id), edge(id, "end")],
        })
    };
    let mut loops = (0..60).fold(json!({ "id": "a", "type": "file.exists" }), around);
    loops["id"] = json!("each1");
    assert_eq!(problem_after(|json| json["nodes"][2] = loops).code, Code::TooLarge);

    let lists = (0..118)
        .fold(json!({ "type": "table" }), |items, _| json!({ "type": "array", "items": items }));
    let problem =
        problem_after(|json| json["nodes"][0]["data"]["outputs"]["properties"]["deep"] = lists);
    assert_eq!(problem.code, Code::BadValue);
}

#[test]
fn boxes_lie_inside_their_parents_and_do_not_overlap() {
    let Diagram { boxes, .. } = Diagram::lay_out(&sample().workflow.figures(&catalog()));
    assert_eq!(boxes.len(), 10);
    for (place, a) in boxes.iter().enumerate() {
        if let Some(parent) = &a.parent {
            let parent = boxes[..place].iter().find(|b| b.figure.id == *parent).unwrap();
            assert!(a.x + a.width < parent.width && a.y + a.height < parent.height);
        }
        for b in boxes[..place].iter().filter(|b| b.parent == a.parent) {
            assert!(b.x + b.width <= a.x || b.y + b.height <= a.y, "{a:?} overlaps {b:?}");
        }
    }
}

#[test]
fn a_formula_is_shown_without_the_steps_ids_and_with_its_text_whole() {
    let exists = |id| node(id, "file.exists", json!({ "path": "a" }));
    let condition = "(a.exists ~ data.exists) == 'a.exists'";
    let block = when("if1", condition, json!([exists("inner")]), json!([]));
    let figures = enriched(json!([exists("a"), exists("data"), block])).figures(&catalog());
    assert_eq!(figures[3].children[0].title.en, "If ([exists] ~ [exists]) == 'a.exists'");
}
