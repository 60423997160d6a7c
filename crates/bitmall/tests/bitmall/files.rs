use tenon_bitmall::EXTENSION;
use tenon_teams::{Team, TeamRegistry};

const GOOD: &str = r#"format = 1
title = "Desk"
lead = "boss"
[roles.boss]
card = "Leads."
persona = "Lead."
tools = ["clerk"]
[roles.clerk]
card = "Looks up."
persona = "Look up."
tools = ["queryOrder"]
"#;

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    for (old, new, cause) in [
        ("format = 1", "format = 2\nnovel = 1", "newer release"),
        ("title =", "titel =", "line 2: unknown field `titel`"),
        ("\"Leads.\"", "Leads.", "line 5"),
        ("persona = \"Lead.\"", "steps = 0", "line 6"),
        ("persona = \"Lead.\"", "", "boss has no persona"),
        ("lead = \"boss\"", "lead = \"chief\"", "`lead` must name"),
        (
            "queryOrder",
            "queryOrders",
            "clerk has the tool \"queryOrders\", which is none of: compareProducts",
        ),
        ("queryOrder", "boss", "under itself"),
        (
            "tools = [\"clerk\"]",
            "examples = [{ message = '', answer = '', calls = [{ tool = 'x', arguments = {}, result = '' }] }]",
            "an example of boss calls x",
        ),
        ("roles.clerk", "roles.readUrl", "readUrl is taken"),
        ("roles.clerk", "roles.\"a b\"", "may hold only"),
        ("lead = \"boss\"", "lead = \"clerk\"\nkind = \"routing\"", "must be roles"),
    ] {
        let reason = Team::parse("desk", &GOOD.replace(old, new), &EXTENSION).unwrap_err();
        assert!(reason.contains(cause), "{reason}");
    }
    let writing = format!("general = \"clerk\"\n{}", GOOD.replace("queryOrder", "applyRefund"));
    assert!(Team::parse("desk", &writing, &EXTENSION).unwrap_err().contains("may only read"));
}

#[test]
fn a_users_files_join_the_built_in_teams_and_a_bad_one_spoils_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let from_notepad = format!("\u{FEFF}{}", GOOD.replace('\n', "\r\n"));
    std::fs::write(folder.path().join("Desk.TOML"), from_notepad).unwrap();
    std::fs::write(folder.path().join("broken.toml"), b"\xFF").unwrap();
    let registry = TeamRegistry::load(folder.path(), &EXTENSION);

    let names: Vec<_> = registry.all().flatten().map(|team| team.name.as_str()).collect();
    assert_eq!(names, ["bitmall", "research", "review", "desk"]);
    assert_eq!(registry.get("broken").unwrap_err().code(), "team.bad_file");
    assert_eq!(registry.get("other").unwrap_err().code(), "team.unknown");
}

#[test]
fn a_file_with_examples_and_a_glossary_loads() {
    let keys = r#"examples = [{ says = "Hi", tool = "none", arguments = { order = "1" } }]
        glossary = { order = ["订单"] }"#;
    assert_eq!(
        Team::parse("desk", &format!("{keys}\n{GOOD}"), &EXTENSION),
        Ok(Team::parse("desk", GOOD, &EXTENSION).unwrap())
    );
}
