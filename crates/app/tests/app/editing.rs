//! Workflows made by hand.

use serde_json::{Value as Json, json};
use tenon_app::ExportFormat;
use tenon_editor::{Inspection, SettingEntry};
use tenon_workflow::{Language, MAX_DEPTH};

use crate::editor::{Editor, input};
use crate::fixture::latest;

fn pointer(step: &str, output: &str, part: Option<&str>) -> Json {
    json!({ "step": step, "output": output, "part": part, "count": false })
}

fn rule(tests: &[(Json, &str, &str)]) -> Json {
    let tests = tests.iter().map(|(subject, operator, text)| {
        json!({ "subject": subject, "operator": operator, "operand": { "kind": "text", "text": text } })
    });
    json!({ "kind": "rule", "rule": { "any": false, "tests": tests.collect::<Json>() } })
}

fn condition() -> Json {
    json!({ "kind": "condition", "branch": 0 })
}

#[tokio::test]
async fn new_steps_link_themselves_and_the_workflow_is_saved_and_runs() {
    let mut editor = Editor::shrinking().await;
    let expected = [
        "list_file",
        "each <list_file.files",
        "read_image <each.item",
        "resize_image <read_image.image",
        "save_image <resize_image.image",
    ];
    assert_eq!(editor.links(), expected);
    let id = editor.run().await.summary.definition_id.unwrap();
    assert_eq!(editor.fixture.env.size_of("blog/wide.png"), (60, 30));

    editor.view = editor.app.drafts.open(id).await.unwrap();
    editor.edit(json!({ "kind": "rename", "name": " Blog " })).await;
    assert_eq!(editor.app.drafts.save(editor.view.draft.clone(), Some(id)).await.unwrap(), id);
    let saved = editor.app.workflows.get(id, None).await.unwrap();
    assert_eq!((saved.name.as_str(), saved.version), ("Blog", 2));
}

#[tokio::test]
async fn a_step_that_changes_the_picture_joins_the_chain_and_moves_along_it() {
    let mut editor = Editor::shrinking().await;
    editor.add_at("resize_image", &["image.grayscale"]).await;
    let inserted = editor.view.draft.clone();
    assert_eq!(editor.links()[5], "save_image <grayscale_image.image");

    let nudge = |up| json!({ "kind": "nudge", "step": "grayscale_image", "up": up });
    editor.edit(nudge(true)).await;
    let swapped = [
        "grayscale_image <read_image.image",
        "resize_image <grayscale_image.image",
        "save_image <resize_image.image",
    ];
    assert_eq!(editor.links()[3..], swapped);

    // Out of the loop at its top, where there is no picture, and back.
    editor.edit(nudge(true)).await;
    editor.edit(nudge(true)).await;
    assert_eq!(editor.workflow().steps[1].id, "grayscale_image");
    assert_eq!(
        editor.problems(),
        ["grayscale_image: “Image” uses a result that isn't there at this point."]
    );
    let to = json!({ "block": "each", "body": 0, "index": 2 });
    editor.edit(json!({ "kind": "move", "step": "grayscale_image", "to": to })).await;
    assert_eq!(editor.view.draft, inserted);

    let into_itself = editor.try_edit(json!({ "kind": "move", "step": "each", "to": to })).await;
    assert_eq!(into_itself.unwrap_err().code, "draft.not_there");
}

#[tokio::test]
async fn the_steps_of_a_copied_loop_read_each_other() {
    let mut editor = Editor::shrinking().await;
    let name = json!({ "kind": "pointer", "pointer": pointer("each", "item", Some("name")) });
    let pieces = json!([{ "kind": "text", "text": "{{ a }}" }, name]);
    let entry = json!({ "kind": "text", "pieces": pieces });
    editor.set("save_image", input("path"), entry.clone()).await;
    editor.fill("save_image", "folder", "").await;
    assert_eq!(json!(editor.inspect("save_image").await.settings[1].entry), entry);

    editor.edit(json!({ "kind": "duplicate", "step": "each" })).await;
    let copied = ["each_copy <list_file.files", "read_image_copy <each_copy.item"];
    assert_eq!(editor.links()[5..7], copied);
    editor.edit(json!({ "kind": "delete", "step": "each" })).await;
    editor.run().await;
    assert_eq!(editor.fixture.env.size_of("{{ a }}wide.png"), (60, 30));
}

#[tokio::test]
async fn problems_are_at_their_settings_in_both_languages_and_stop_the_save() {
    let mut editor = Editor::shrinking().await;
    editor.fill("resize_image", "width", "wide").await;
    let problem = editor.inspect("resize_image").await.settings.remove(1).problem.unwrap();
    assert_eq!(problem.en, "“Width” must be a whole number from 1 up.");
    assert_eq!(problem.zh, "“宽度”须为不小于 1 的整数。");
    editor.fill("resize_image", "width", "").await;
    assert_eq!(editor.problems(), ["resize_image: Fill in one of: Width, Height, Percent."]);
    editor.edit(json!({ "kind": "delete", "step": "resize_image" })).await;
    assert_eq!(editor.problems(), ["save_image: “Image” uses something that is no longer there."]);

    let refused = editor.app.drafts.save(editor.view.draft.clone(), None).await;
    assert_eq!(refused.unwrap_err().code, "draft.unfinished");
    assert_eq!(editor.app.workflows.list().await.unwrap(), []);
}

#[tokio::test]
async fn the_picker_offers_only_what_is_in_scope_and_fits() {
    let mut editor = Editor::shrinking().await;
    let pictures = editor.candidates("save_image", input("image")).await;
    assert_eq!(pictures, ["resize_image.image", "read_image.image"]);
    let numbers = editor.candidates("resize_image", input("width")).await;
    let expected = [
        "read_image.image.width",
        "read_image.image.height",
        "each.index",
        "list_file.files | length",
    ];
    assert_eq!(numbers, expected);
    assert_eq!(editor.candidates("each", json!({ "kind": "items" })).await, ["list_file.files"]);
    let folders = editor.candidates("save_image", input("folder")).await;
    assert!(folders.contains(&"each.item.folder".into()) && !folders.contains(&"each.item".into()));

    // Nothing inside the loop is seen after it, until it is gathered.
    editor.add_at("each", &["image.stitch"]).await;
    assert_eq!(editor.candidates("stitch_image", input("images")).await, [""; 0]);
    let add = json!({ "kind": "add_item", "step": "each", "section": "results", "name": "List 1" });
    editor.edit(add).await;
    let entry = json!({ "kind": "link", "pointer": pointer("resize_image", "image", None) });
    editor.set("each", json!({ "kind": "result", "body": 0, "name": "List_1" }), entry).await;
    assert_eq!(editor.candidates("stitch_image", input("images")).await, ["each.List_1"]);

    let entry = json!({ "kind": "link", "pointer": pointer("each", "List_1", None) });
    editor.set("stitch_image", input("images"), entry).await;
    let rename = json!({ "kind": "rename_item", "step": "each", "section": "results", "place": 0, "name": "小图 (all)" });
    editor.edit(rename).await;
    assert_eq!(editor.links()[5], "stitch_image <each.小图_all");
    editor.run().await;
}

#[tokio::test]
async fn a_lane_sees_no_other_lane_and_later_steps_see_them_all() {
    let mut editor = Editor::new().await;
    editor.add(&["parallel", "image.read"]).await;
    editor.add_at("together.2", &["image.grayscale"]).await;
    assert_eq!(editor.candidates("grayscale_image", input("image")).await, ["read_image_2.image"]);
    editor.add_at("end", &["image.save"]).await;
    assert_eq!(editor.candidates("save_image", input("image")).await.len(), 3);
}

#[tokio::test]
async fn a_condition_from_menus_is_put_in_words_and_decides() {
    let mut editor = Editor::shrinking().await;
    editor.add_at("read_image", &["if"]).await;
    assert_eq!(editor.problems(), ["decide: “Condition” needs a value."]);
    let (width, stem) =
        (pointer("read_image", "image", Some("width")), pointer("each", "item", Some("stem")));
    editor.set("decide", condition(), rule(&[(width.clone(), "above", "much")])).await;
    assert_eq!(editor.problems(), ["decide: Give a number to compare with Image's width."]);

    let entry = rule(&[(width, "above", "100"), (stem, "lacks", "\" or true or \"")]);
    editor.set("decide", condition(), entry.clone()).await;
    assert_eq!(
        json!(editor.inspect("decide.2").await.sections[0].items[0].settings[0].entry),
        entry
    );
    let branch = editor.view.diagram.boxes.iter().find(|it| it.figure.id == "decide.1").unwrap();
    assert!(
        branch.figure.title.en.starts_with("If Image's width is more than 100 and this file's")
    );
    assert!(branch.figure.title.zh.starts_with("如果图片的宽度大于 100，且当前文件的"));

    let to = json!({ "block": "decide", "body": 0, "index": 0 });
    editor.edit(json!({ "kind": "move", "step": "resize_image", "to": to })).await;
    editor.run().await;
    assert_eq!(editor.fixture.env.size_of("blog/wide.png"), (60, 30));
    assert_eq!(editor.fixture.env.size_of("blog/small.png"), (40, 20));
}

#[tokio::test]
async fn a_picture_that_a_branch_changes_is_handed_on_for_as_long_as_one_does() {
    let mut editor = Editor::shrinking().await;
    editor.add_at("resize_image", &["try", "if"]).await;
    let before = editor.view.draft.clone();
    editor.add(&["image.grayscale"]).await;
    let handed = [
        "attempt <decide.image <resize_image.image",
        "decide <grayscale_image.image <resize_image.image",
        "grayscale_image <resize_image.image",
        "save_image <attempt.image",
    ];
    assert_eq!(editor.links()[4..], handed);

    let branches = |kind| json!({ "kind": kind, "step": "decide", "section": "branches", "name": "", "place": 1 });
    editor.edit(branches("add_item")).await;
    assert_eq!(editor.links()[5], format!("{} <resize_image.image", handed[1]));
    editor.edit(branches("remove_item")).await;
    editor.edit(json!({ "kind": "delete", "step": "grayscale_image" })).await;
    assert_eq!(editor.view.draft, before);
}

#[tokio::test]
async fn each_test_of_text_means_what_it_says() {
    let mut editor = Editor::new().await;
    editor.add(&["text.template", "if", "text.template"]).await;
    editor.fill("template_text", "text", "a 05").await;
    editor.fill("template_text_2", "text", "held").await;
    let cases = [
        ("equals", "a 05", "a 5"),
        ("differs", "a", "a 05"),
        ("contains", "05", "50"),
        ("lacks", "b", "0"),
        ("starts_with", "a", "5"),
        ("ends_with", "5", "a"),
    ];
    for (operator, holding, failing) in cases {
        for (text, holds) in [(holding, true), (failing, false)] {
            let entry = rule(&[(pointer("template_text", "text", None), operator, text)]);
            editor.set("decide", condition(), entry.clone()).await;
            assert_eq!(
                json!(editor.inspect("decide").await.sections[0].items[0].settings[0].entry),
                entry
            );
            let steps = editor.run().await.report.unwrap().steps;
            let ran = steps.iter().any(|it| it.step == "template_text_2" && it.passes > 0);
            assert_eq!(ran, holds, "{operator} {text}");
        }
    }
}

#[tokio::test]
async fn a_repeat_remembers_a_value_and_the_end_gives_it() {
    let mut editor = Editor::new().await;
    editor.add(&["while"]).await;
    editor
        .edit(json!({ "kind": "add_item", "step": "repeat", "section": "state", "name": "sum" }))
        .await;
    let formula = json!({ "kind": "formula", "source": "repeat.sum + 2", "is_template": false });
    editor.set("repeat", json!({ "kind": "next", "name": "sum" }), formula).await;
    let first = json!({ "kind": "text", "pieces": [{ "kind": "text", "text": "10" }] });
    editor.set("repeat", json!({ "kind": "state", "name": "sum" }), first).await;
    editor
        .edit(json!({ "kind": "add_item", "step": "end", "section": "results", "name": "total" }))
        .await;
    assert_eq!(editor.run().await.report.unwrap().outputs["total"], 16);
}

#[tokio::test]
async fn a_value_can_be_asked_for_and_a_watched_folder_gives_its_file() {
    let mut editor = Editor::shrinking().await;
    editor.edit(json!({ "kind": "ask_each_run", "step": "resize_image", "input": "width" })).await;
    assert!(matches!(
        editor.inspect("resize_image").await.settings[1].entry,
        SettingEntry::Link { .. }
    ));
    assert_eq!(editor.workflow().inputs[0].default, Some(json!(60)));

    let watch = |folder| json!({ "kind": "set_trigger", "trigger": { "kind": "folder", "folder": folder } });
    editor.edit(watch("")).await;
    assert_eq!(editor.problems(), ["start: Choose the folder to watch."]);
    editor.edit(watch("inbox")).await;
    editor.add_at("start", &["file.facts"]).await;
    assert_eq!(editor.links()[0], "facts_file <start.new_file");
    editor.edit(json!({ "kind": "delete", "step": "facts_file" })).await;
    editor.edit(json!({ "kind": "set_trigger", "trigger": null })).await;
    assert_eq!(editor.workflow().inputs.len(), 1);
}

#[tokio::test]
async fn a_step_that_is_off_is_kept_but_neither_run_nor_granted_nor_exported() {
    let mut editor = Editor::shrinking().await;
    let switch_off = |step| json!({ "kind": "disable", "step": step, "disabled": true });
    editor.add_at("end", &["system.command"]).await;
    assert_eq!(editor.problems().len(), 1);
    editor.edit(switch_off("command_system")).await;
    editor.edit(switch_off("resize_image")).await;
    assert_eq!(editor.candidates("save_image", input("image")).await, ["read_image.image"]);

    let run = editor.run().await;
    assert!(run.report.unwrap().steps.iter().all(|it| it.step != "resize_image"));
    assert_eq!(editor.fixture.env.size_of("blog/wide.png"), (120, 60));
    let source = latest(run.summary.definition_id.unwrap());
    let review =
        editor.app.grants.review(source.clone(), editor.fixture.env.folder(), Default::default());
    let kinds: Vec<_> = review.await.unwrap().permissions.iter().map(|it| it.kind).collect();
    assert!(!kinds.contains(&tenon_app::PermissionKind::Command), "{kinds:?}");

    let export = async |format| {
        editor.app.workflows.export(source.clone(), format, Language::En, None).await
    };
    assert_eq!(export(ExportFormat::Canvas).await.unwrap().text, editor.view.draft);
    assert!(export(ExportFormat::Svg).await.unwrap().text.contains("Resize an image (off)"));
    let n8n = export(ExportFormat::N8n).await.unwrap();
    assert!(!n8n.text.contains("image.resize") && !n8n.text.contains("system.command"));
    assert_eq!(n8n.notes[0].steps, ["resize_image", "command_system"]);

    // What reads a file has nothing to hand on unchanged.
    editor.edit(switch_off("read_image")).await;
    assert_eq!(editor.problems().len(), 1);
    assert!(editor.problems()[0].ends_with("which is off."));
}

#[tokio::test]
async fn nesting_past_the_limit_is_refused_and_every_place_has_a_gap() {
    let mut editor = Editor::new().await;
    editor.add(&["try"; MAX_DEPTH]).await;
    assert_eq!(editor.view.gaps.len(), 1 + 3 * MAX_DEPTH);
    let at = editor.inspect(&editor.selected).await.next_place;
    let deeper =
        editor.try_edit(json!({ "kind": "insert", "new": { "kind": "try" }, "at": at })).await;
    assert_eq!(deeper.unwrap_err().code, "draft.too_large");
}

#[tokio::test]
async fn writing_back_what_the_inspector_shows_changes_no_template() {
    let mut editor = Editor::new().await;
    for template in editor.app.workflows.templates().await.unwrap() {
        let id = editor
            .app
            .workflows
            .import_template(template.name.clone(), Language::En)
            .await
            .unwrap()
            .id;
        editor.view = editor.app.drafts.open(id).await.unwrap();
        assert_eq!(editor.problems(), [""; 0], "{}", template.name);
        let diagram = editor.view.diagram.clone();
        for step in editor.workflow().all_steps() {
            let Inspection { settings, sections, .. } = editor.inspect(&step.id).await;
            let listed = sections.into_iter().flat_map(|it| it.items).flat_map(|it| it.settings);
            let is_typed = |entry: &SettingEntry| !matches!(entry, SettingEntry::Fixed { .. });
            for setting in settings.into_iter().chain(listed).filter(|it| is_typed(&it.entry)) {
                editor.set(&step.id, json!(setting.key), json!(setting.entry)).await;
            }
        }
        assert_eq!(editor.view.diagram, diagram, "{}", template.name);
    }
}

#[tokio::test]
async fn a_mail_trigger_and_its_search_stay_alike_whichever_is_edited() {
    let watch =
        |sender| json!({ "kind": "set_trigger", "trigger": { "kind": "mail", "sender": sender } });
    let senders = |editor: &Editor| {
        let canvas: Json = serde_json::from_str(&editor.view.draft).unwrap();
        let search = format!("{:?}", editor.workflow().steps[0].params());
        let sender = canvas["nodes"][0]["data"]["trigger"]["sender"].as_str().unwrap().to_owned();
        (search.contains(&sender), sender)
    };
    let mut editor = Editor::new().await;
    editor.edit(watch("@one.example")).await;
    editor.add_at("start", &["mailbox.search"]).await;
    assert_eq!(editor.links(), ["search_mailbox <start.new_mail"]);
    assert_eq!(senders(&editor), (true, "@one.example".to_owned()));
    editor.edit(watch("@two.example")).await;
    assert_eq!(senders(&editor), (true, "@two.example".to_owned()));
    editor.fill("search_mailbox", "sender", "@three.example").await;
    assert_eq!(senders(&editor), (true, "@three.example".to_owned()));
    editor.edit(json!({ "kind": "set_trigger", "trigger": null })).await;
    assert_eq!(
        (editor.links(), editor.workflow().inputs),
        (vec!["search_mailbox".to_owned()], vec![])
    );
}
