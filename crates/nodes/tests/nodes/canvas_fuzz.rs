//! Damages the templates and their canvases at random, and reads them with the real catalog.
//! `FUZZ_SEEDS=FIRST..END` runs other seeds.

use std::fs;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::{Value as Json, json};
use tenon_engine::Registry;
use tenon_workflow::{Canvas, Diagram, PlanFile, enrich};

const QUICK: Range<u64> = 0..1500;

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// The templates, and a plan with the blocks and settings that they lack.
fn plans() -> Vec<Json> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../templates")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let trim = |id, text| json!({ "id": id, "kind": "node", "node": "text.trim", "arguments": { "text": { "template": text } } });
    let blocks = json!({
        "name": "Blocks",
        "trigger": { "kind": "schedule", "cron": "0 9 * * 1", "time_zone": "Asia/Shanghai" },
        "steps": [
            { "id": "w", "kind": "while", "state": { "n": 0 }, "condition": "w.n < 3", "max_passes": 9,
              "next": { "n": { "expression": "w.n + 1" } }, "body": [trim("a", "{{ index }}")],
              "policy": { "retries": 1, "retry_delay_seconds": 0.5, "timeout_seconds": 9 } },
            { "id": "p", "kind": "parallel", "lanes": [[trim("b", "{{ w.passes }}")], [trim("c", "茶")]] },
            { "id": "t", "kind": "try", "body": [trim("d", "{{ b.text[1:] }}")], "catch": [trim("e", "{{ error.code }}")] },
            { "id": "i", "kind": "if", "branches": [{ "condition": "t.result", "steps": [trim("f", "x")] }], "otherwise": [trim("g", "y")] },
            { "id": "l", "kind": "for_each", "over": "trip", "batch": 2, "body": [{ "id": "h", "kind": "node", "node": "image.stitch" }] },
        ],
    });
    let templates =
        paths.iter().map(|path| serde_json::from_slice(&fs::read(path).unwrap()).unwrap());
    templates.chain(vec![blocks; 6]).collect()
}

/// The pointer of every value inside `json`.
fn places(json: &Json, here: String, all: &mut Vec<String>) {
    match json {
        Json::Array(items) => {
            items.iter().enumerate().for_each(|(key, it)| places(it, format!("{here}/{key}"), all));
        }
        Json::Object(entries) => entries.iter().for_each(|(key, it)| {
            places(it, format!("{here}/{}", key.replace('~', "~0").replace('/', "~1")), all);
        }),
        _ => {}
    }
    all.push(here);
}

fn odd_text(dice: &mut Dice) -> String {
    const PIECES: &str = "{{ ¦ }}¦{% ¦ %}¦if ¦endif¦for a in ¦[¦]¦(¦)¦:¦.¦'¦|¦-¦not ¦ ~ ¦1¦**¦茶¦\0¦/¦..¦\
        start¦end¦item¦index¦image¦table¦error¦result¦block-start¦branch¦loop¦1e999¦* ¦";
    let pieces: Vec<_> = PIECES.split('¦').collect();
    let text: String = (0..=dice.below(5)).map(|_| *dice.pick(&pieces)).collect();
    text.repeat(*dice.pick(&[1, 1, 1, 1, 2, 130, 390, 3000]))
}

/// Changes one value, often to one that the `donor` has under the same key.
fn mutate(json: &mut Json, donor: &Json, dice: &mut Dice) {
    let (mut own, mut given) = (Vec::new(), Vec::new());
    places(json, String::new(), &mut own);
    places(donor, String::new(), &mut given);
    let place = dice.pick(&own);
    let alike: Vec<_> =
        given.iter().filter(|it| it.rsplit('/').next() == place.rsplit('/').next()).collect();
    let donated = if alike.is_empty() { dice.pick(&given) } else { *dice.pick(&alike) };
    let (key, donated) =
        (donated.rsplit('/').next().unwrap(), donor.pointer(donated).unwrap().clone());
    let numbers = json!([0, -1, 1, 0.5, -0.0, 1e300, 1e-300, u32::MAX, u64::MAX, i64::MIN]);
    let empty = json!([null, true, "", [], {}, [[]], [null]]);
    match (dice.below(8), json.pointer_mut(place).unwrap()) {
        (0..3, value) => *value = donated,
        (3, value) => *value = dice.pick(empty.as_array().unwrap()).clone(),
        (4, Json::Array(items)) => items.insert(dice.below(items.len() + 1), donated),
        (5, Json::Array(items)) if !items.is_empty() => items.push(dice.pick(items).clone()),
        (_, Json::Array(items)) if !items.is_empty() => {
            drop(items.swap_remove(dice.below(items.len())))
        }
        (4, Json::Object(entries)) => drop(entries.insert(key.to_owned(), donated)),
        (kind, Json::Object(entries)) if !entries.is_empty() => {
            let key = entries.keys().nth(dice.below(entries.len())).unwrap().clone();
            let value = entries.shift_remove(&key).unwrap();
            entries.extend((kind == 5).then(|| (odd_text(dice), value)));
        }
        (4 | 5, Json::String(text)) => {
            text.insert_str(text.floor_char_boundary(dice.below(text.len() + 1)), &odd_text(dice));
        }
        (_, Json::String(text)) => *text = odd_text(dice),
        (_, value) => *value = dice.pick(numbers.as_array().unwrap()).clone(),
    }
}

fn damaged(originals: &[Json], dice: &mut Dice) -> Vec<u8> {
    let mut json = dice.pick(originals).clone();
    for _ in 0..*dice.pick(&[1, 1, 1, 2, 4]) {
        let donor = dice.pick(originals);
        mutate(&mut json, donor, dice);
    }
    let mut bytes = json.to_string().into_bytes();
    let place = dice.below(bytes.len());
    match dice.below(20) {
        0 => bytes[place] = dice.below(256) as u8,
        1 => bytes.truncate(place),
        2 => drop(bytes.remove(place)),
        _ => {}
    }
    bytes
}

fn compile(bytes: &[u8], registry: &Registry) -> Option<Canvas> {
    let workflow = enrich(&PlanFile::read(bytes).ok()?.plan, registry).ok()?;
    Some(Canvas { workflow, history: None })
}

fn assert_round_trip(canvas: &Canvas, registry: &Registry) {
    let text = canvas.write(registry);
    let again = Canvas::read(text.as_bytes(), registry).unwrap_or_else(|why| panic!("{why}"));
    assert!(again == *canvas, "it reads back as another workflow");
    assert!(again.write(registry) == text, "it is written differently the second time");
    Diagram::lay_out(&canvas.workflow.figures(registry));
}

#[test]
fn a_damaged_plan_or_canvas_is_refused_or_reads_back_the_same() {
    let seeds = std::env::var("FUZZ_SEEDS").map_or(QUICK, |range| {
        let (first, end) = range.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    let (registry, plans) = (tenon_nodes::registry(), plans());
    let canvas = |plan: &Json| {
        let plan = PlanFile::read(plan.to_string().as_bytes()).unwrap().plan;
        let canvas = Canvas { workflow: enrich(&plan, &registry).unwrap(), history: None };
        serde_json::from_str(&canvas.write(&registry)).unwrap()
    };
    let canvases: Vec<Json> = plans.iter().map(canvas).collect();
    let (mut accepted, mut failed) = (0, Vec::new());
    for seed in seeds.clone() {
        let is_plan = seed % 2 == 0;
        let bytes = damaged(if is_plan { &plans } else { &canvases }, &mut Dice(seed));
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let read = match is_plan {
                true => compile(&bytes, &registry),
                false => Canvas::read(&bytes, &registry).ok(),
            };
            read.inspect(|canvas| assert_round_trip(canvas, &registry)).is_some()
        }));
        match outcome {
            Ok(is_accepted) => accepted += usize::from(is_accepted),
            Err(_) => {
                println!("seed {seed}: {:.3000}", String::from_utf8_lossy(&bytes));
                failed.push(seed);
            }
        }
    }
    assert!(failed.is_empty(), "{failed:?}");
    // Both sides of the reader are reached.
    let count = seeds.count();
    assert!((count / 10..count * 9 / 10).contains(&accepted), "{accepted} of {count}");
}
