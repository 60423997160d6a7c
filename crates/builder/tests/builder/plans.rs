//! Any plan that the stages can accept compiles to a canvas that validates and reads back equal.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value as Json, json};
use tenon_builder::*;
use tenon_workflow::{Argument, Canvas, Catalog, Field, Form, Shape, enrich};

const CASES: u32 = 400;

/// A tree whose slots have their picks, and whose blocks have what selection gives them.
#[derive(Debug, Clone)]
enum Draft {
    Slot(Pick),
    ForEach(Option<Argument>, Vec<Draft>),
    If(String, Vec<Draft>, Vec<Draft>),
}

fn text() -> BoxedStrategy<Json> {
    prop_oneof![
        select(&["a.png", "数据.csv", "{{ x }}", "\"\\\n"][..]).prop_map(Json::from),
        "\\PC{1,8}".prop_map(Json::from)
    ]
    .boxed()
}

fn value(shape: &Shape) -> BoxedStrategy<Json> {
    match shape {
        Shape::Integer => (1..100).prop_map(Json::from).boxed(),
        Shape::Number => (1.0..99.0).prop_map(Json::from).boxed(),
        Shape::Boolean => any::<bool>().prop_map(Json::from).boxed(),
        Shape::Date => Just(json!("2024-02-29")).boxed(),
        Shape::Choice { options } => select(options.clone()).prop_map(|it| json!(it.value)).boxed(),
        Shape::List { item } => {
            prop::collection::vec(value(item), 1..3).prop_map(Json::from).boxed()
        }
        Shape::Record { fields } => {
            let entry = |field: &Field| (Just(field.name.clone()), value(&field.shape));
            fields.iter().map(entry).collect::<Vec<_>>().prop_map(Json::from_iter).boxed()
        }
        _ => text(),
    }
}

/// Mostly fitting, often missing, and sometimes wrong.
fn argument(shape: &Shape) -> impl Strategy<Value = Option<Argument>> + use<> {
    let expression =
        select(&["image.width / 2", "item", "index + 1", "a1.path", "table.row_count"][..]);
    let template = select(&["{{ item.stem }}.png", "{{ image.width }}", "plain", "{{"][..]);
    prop_oneof![
        40 => Just(None),
        20 => value(shape).prop_map(|value| Some(Argument::Constant(value))),
        1 => text().prop_map(|value| Some(Argument::Constant(value))),
        1 => expression.prop_map(|it| Some(Argument::Expression { expression: it.into() })),
        1 => template.prop_map(|it| Some(Argument::Template { template: it.into() })),
    ]
}

fn pick(form: Form) -> impl Strategy<Value = Draft> {
    let named = |field: &Field| (Just(field.name.clone()), argument(&field.shape));
    form.inputs.iter().map(named).collect::<Vec<_>>().prop_map(move |arguments| {
        let arguments = arguments.into_iter().filter_map(|(name, it)| Some((name, it?))).collect();
        Draft::Slot(Pick { slot: String::new(), node: form.id.clone(), arguments })
    })
}

fn drafts(forms: Vec<Form>) -> impl Strategy<Value = Vec<Draft>> {
    let tree = select(forms).prop_flat_map(pick).prop_recursive(3, 8, 2, |inner| {
        let body = |least| prop::collection::vec(inner.clone(), least..3);
        let condition =
            select(&["image.width > 10", "table.row_count == 0", "true", "item.name == 'x'"][..]);
        prop_oneof![
            (argument(&Shape::Text), body(1)).prop_map(|(over, body)| Draft::ForEach(over, body)),
            (condition, body(1), body(0)).prop_map(|(it, then, other)| Draft::If(
                it.into(),
                then,
                other
            )),
        ]
    });
    prop::collection::vec(tree, 1..4)
}

/// The skeleton's blocks, with the rest put into `selection` under the ids that it will give them.
fn split(drafts: Vec<Draft>, selection: &mut Selection) -> Vec<SkeletonBlock> {
    let block = |draft| match draft {
        Draft::Slot(pick) => {
            let id = format!("a{}", selection.steps.len() + 1);
            selection.steps.push(Pick { slot: id.clone(), ..pick });
            SkeletonBlock::Slot { id }
        }
        Draft::ForEach(over, body) => {
            selection.loops.insert(format!("each{}", selection.loops.len() + 1), over);
            SkeletonBlock::ForEach {
                id: String::new(),
                words: "each".into(),
                body: split(body, selection),
            }
        }
        Draft::If(condition, then, otherwise) => {
            selection.conditions.insert(format!("if{}", selection.conditions.len() + 1), condition);
            let (then, otherwise) = (split(then, selection), split(otherwise, selection));
            SkeletonBlock::If {
                id: String::new(),
                words: "if".into(),
                then,
                else_if: vec![],
                otherwise,
            }
        }
    };
    drafts.into_iter().map(block).collect()
}

#[test]
fn an_accepted_plan_compiles_to_a_canvas_that_reads_back_equal() {
    let catalog = tenon_nodes::registry();
    let (accepted, nested) = (Cell::new(0), Cell::new(0));
    let config = Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&drafts(catalog.forms().to_vec()), |drafts| {
        let mut selection = Selection::default();
        let blocks = split(drafts, &mut selection);
        let action = |pick: &Pick| Action {
            id: pick.slot.clone(),
            verb: "v".into(),
            name: "n".into(),
            words: "词".into(),
        };
        let actions = selection.steps.iter().map(action).collect();
        let requirement = Requirement { title: "T".into(), actions, ..Requirement::default() };
        let skeleton = Skeleton::new(blocks, &requirement).unwrap();
        if selection.check(&requirement, &skeleton, &catalog).is_err() {
            return Ok(());
        }
        accepted.set(accepted.get() + 1);
        nested.set(nested.get() + u32::from(skeleton.walk().iter().any(|(depth, _)| *depth > 1)));

        let compile = || {
            let workflow = enrich(&selection.plan(&requirement, &skeleton), &catalog).unwrap();
            Canvas { workflow, history: Some(json!(selection)) }
        };
        let text = compile().write(&catalog);
        prop_assert_eq!(&compile().write(&catalog), &text);
        prop_assert_eq!(Canvas::read(text.as_bytes(), &catalog), Ok(compile()));
        let plan = selection.plan(&requirement, &skeleton);
        prop_assert_eq!(
            tenon_notation::read(&tenon_notation::write(&plan, &catalog), &catalog),
            Ok(plan)
        );
        // Its history is none of the builder's, so the stages are read off its steps.
        if accepted.get() % 4 == 0 {
            let reopened = Session::of(&compile(), &catalog).unwrap().workflow(&catalog).unwrap();
            prop_assert_eq!(reopened, compile().workflow);
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(accepted.get() > CASES / 5 && nested.get() > CASES / 40, "{accepted:?} {nested:?}");
}
