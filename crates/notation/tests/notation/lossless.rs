use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tenon_notation::{read, write};
use tenon_workflow::{Argument, Plan, PlanFile, PlanKind, PlanStep};

use crate::{FORMS, plan};

fn assert_lossless(plan: &Plan) {
    let text = write(plan, &*FORMS);
    assert_eq!(read(&text, &*FORMS).as_ref(), Ok(plan), "{text}");
}

#[test]
fn every_template_and_reference_plan_reads_back_unchanged() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders =
        ["templates", "tests/requests/reference"].map(|it| root.join(it).read_dir().unwrap());
    let files =
        folders.into_iter().flatten().filter_map(|it| std::fs::read(it.unwrap().path()).ok());
    let plans: Vec<_> = files.filter_map(|bytes| PlanFile::read(&bytes).ok()).collect();
    assert!(plans.len() > 60);
    plans.iter().for_each(|file| assert_lossless(&file.plan));
}

#[test]
fn a_plan_is_written_as_a_person_would_write_it() {
    let text = r#"rows = []
for item in file.list("in", kind="table"):
    # big ones
    t = table.filter(item, lambda row: row["n"] > 5 or "x" in row["note"])
    g = table.group(t, "city", [sum("n", name="all")])
    saved = table.save(g, f"out/{item.stem}.csv")
    rows.append(saved)
zipped = zip.create(rows, "all.zip")
"#;
    assert_eq!(write(&plan(text), &*FORMS), text);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_reads_back_unchanged(words in ".{0,8}", text in "[{}%#\"'\\\\\n a|.0中]{0,12}|.*", number in any::<f64>()) {
        let arguments = [
            ("text", Argument::Template { template: text.clone() }),
            ("path", Argument::constant(text.as_str())),
            ("if_exists", Argument::Expression { expression: text.clone() }),
            ("other", Argument::constant(number)),
        ];
        let arguments = arguments.into_iter().map(|(name, it)| (name.to_owned(), it)).collect();
        let step = PlanStep::new("a", &words, PlanKind::Node { node: "file.write".into(), arguments });
        assert_lossless(&Plan { name: text, steps: vec![step], ..Plan::default() });
    }
}
