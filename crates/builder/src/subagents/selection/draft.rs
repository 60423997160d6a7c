//! A selection as a capable model reads and writes it: a plan's tree, less all that code knows.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use tenon_agent::parse;
use tenon_workflow::{Catalog, Plan, PlanKind, Policy};

use crate::stages::MAX_PASSES;
use crate::subagents::Brief;
use crate::{Output, Requirement, Selection, Skeleton};

pub struct Drafting<'a> {
    brief: &'a Brief,
    requirement: &'a Requirement,
    skeleton: &'a Skeleton,
    catalog: &'a dyn Catalog,
    /// The last result, as a plan with its [`Notes`].
    previous: Json,
}

/// What a step has in a draft and not in a plan.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Notes {
    also: Vec<String>,
    task: Option<String>,
}

impl<'a> Drafting<'a> {
    pub fn new(
        brief: &'a Brief,
        requirement: &'a Requirement,
        skeleton: &'a Skeleton,
        catalog: &'a dyn Catalog,
    ) -> Self {
        let mut previous = Json::Null;
        if let Some(Output::Selection(selection)) = &brief.previous {
            previous = json!(selection.as_written(requirement, skeleton));
            each_step(&mut previous, &mut |step| {
                if let Some(details) = selection.details.get(id_of(step)) {
                    (step["also"], step["task"]) = (json!(details.also), json!(details.task));
                }
            });
        }
        Self { brief, requirement, skeleton, catalog, previous }
    }

    /// The last result, without what is empty or carried over by code.
    pub fn previous(&self) -> Json {
        let idle = [json!(null), json!(false), json!([]), json!({}), json!(Policy::default())];
        let mut shown = self.previous.clone();
        each_step(&mut shown, &mut |step| {
            let Some(step) = step.as_object_mut() else { return };
            step.retain(|key, value| {
                let is_known = ["words", "added"].contains(&key.as_str());
                !(is_known || idle.contains(value) || (key == "kind" && *value == "node"))
            });
        });
        if let Some(plan) = shown.as_object_mut() {
            plan.retain(|key, value| {
                key == "steps" || (key == "inputs" && value["properties"] != json!({}))
            });
        }
        shown
    }

    pub fn read(&self, answer: &Json) -> Result<Selection, String> {
        if !answer["steps"].is_array() {
            return Err("it needs `steps`, a `question` or `declined`".to_owned());
        }
        let earlier = self.earlier_steps();
        let mut plan = json!({ "name": self.requirement.title, "steps": answer["steps"] });
        for key in ["inputs", "outputs"] {
            if let Some(value) = answer.get(key).or(self.previous.get(key)) {
                plan[key] = value.clone();
            }
        }
        let (mut notes, mut faults) = (IndexMap::new(), Vec::new());
        each_step(&mut plan, &mut |step| {
            let id = step.as_str().unwrap_or(id_of(step)).to_owned();
            match self.complete(step, &id, earlier.get(&id)) {
                Ok(noted) => drop(notes.insert(id, noted)),
                Err(fault) => faults.push(format!("{id}: {fault}.")),
            }
        });
        if !faults.is_empty() {
            return Err(faults.join("\n"));
        }
        let mut plan: Plan = parse(&plan.to_string())?;
        self.tie_to_words(&mut plan);
        let mut selection = Selection::of(&plan, self.requirement, self.skeleton);
        for (id, Notes { also, task }) in notes {
            if task.is_some() || !also.is_empty() {
                let details = selection.details.entry(id).or_default();
                (details.also, details.task) = (also, task);
            }
        }
        selection.check(self.requirement, self.skeleton, self.catalog)?;
        Ok(selection)
    }

    fn earlier_steps(&self) -> IndexMap<String, Json> {
        let mut steps = IndexMap::new();
        each_step(&mut self.previous.clone(), &mut |step| {
            steps.insert(id_of(step).to_owned(), step.clone());
        });
        steps
    }

    /// Makes `step` a plan's step. What the model left out of it is as it was `before`.
    fn complete(&self, step: &mut Json, id: &str, before: Option<&Json>) -> Result<Notes, String> {
        if step.is_string() {
            *step = before.ok_or("`previous` has no such step, so write it out")?.clone();
        }
        let step = step.as_object_mut().ok_or("a step is an object")?;
        let kind = step.entry("kind").or_insert("node".into()).clone();
        if kind == "while" {
            step.entry("max_passes").or_insert(MAX_PASSES.into());
        }
        let before = before.filter(|before| before["kind"] == kind).unwrap_or(&Json::Null);
        for key in ["policy", "results", "added", "words", "also", "task"] {
            if let Some(value) = before.get(key).filter(|_| !step.contains_key(key)) {
                step.insert(key.to_owned(), value.clone());
            }
        }
        let noted = ["also", "task"].map(|key| Some((key.to_owned(), step.shift_remove(key)?)));
        let noted: Map<_, _> = noted.into_iter().flatten().collect();
        let mut notes: Notes = parse(&Json::from(noted).to_string())?;

        let form = step.get("node").and_then(Json::as_str).and_then(|it| self.catalog.form(it));
        if form.is_none_or(|form| form.input(Selection::CODE).is_none()) {
            notes.task = None;
            return Ok(notes);
        }
        // A script stays while its task does and it hasn't failed. Otherwise the Coder writes one.
        let has_failed =
            self.brief.failure.as_ref().is_some_and(|it| it.step.as_deref() == Some(id));
        let stays = before["task"] == json!(notes.task) && !(has_failed && notes.task.is_some());
        let arguments = step.entry("arguments").or_insert(json!({}));
        let arguments = arguments.as_object_mut().ok_or("`arguments` is an object")?;
        let written = arguments.shift_remove(Selection::CODE);
        let kept = before["arguments"].get(Selection::CODE).filter(|_| stays);
        match kept.filter(|kept| notes.task.is_some() || written.is_none_or(|it| it == **kept)) {
            Some(code) => drop(arguments.insert(Selection::CODE.to_owned(), code.clone())),
            None if notes.task.is_none() => return Err("write no code: give it a `task`".into()),
            None => {}
        }
        Ok(notes)
    }

    /// A step has its action's or its block's words, or else some that the user really said.
    fn tie_to_words(&self, plan: &mut Plan) {
        let (blocks, earlier) = (self.skeleton.walk(), self.earlier_steps());
        plan.edit(|step| {
            let before = earlier.get(&step.id);
            let is_node = matches!(step.kind, PlanKind::Node { .. });
            let known = match is_node {
                true => self.requirement.owner(&step.id).map(|action| action.words.as_str()),
                false => blocks.iter().find(|it| it.1.id() == step.id).and_then(|it| it.1.words()),
            };
            let is_kept = before.is_some_and(|before| before["words"] == *step.words);
            match known {
                Some(words) => step.words = words.to_owned(),
                None if is_kept || self.brief.has_said(&step.words) => {}
                None => (step.words, step.added) = (String::new(), !is_node),
            }
        });
    }
}

fn id_of(step: &Json) -> &str {
    step["id"].as_str().unwrap_or_default()
}

/// Visits the steps of a plan's JSON in reading order, each before those inside it.
fn each_step(holder: &mut Json, visit: &mut dyn FnMut(&mut Json)) {
    let Some(holder) = holder.as_object_mut() else { return };
    for (key, value) in holder {
        let Some(items) = value.as_array_mut() else { continue };
        let steps: Vec<&mut Json> = match key.as_str() {
            "steps" | "body" | "otherwise" | "catch" => items.iter_mut().collect(),
            "lanes" => items.iter_mut().filter_map(Json::as_array_mut).flatten().collect(),
            "branches" => {
                items.iter_mut().for_each(|branch| each_step(branch, visit));
                continue;
            }
            _ => continue,
        };
        for step in steps {
            visit(step);
            each_step(step, visit);
        }
    }
}
