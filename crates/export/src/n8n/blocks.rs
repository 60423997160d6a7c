//! Control blocks as n8n's Switch and Loop Over Items nodes.

use serde_json::json;
use tenon_messages::msg;
use tenon_workflow::{Block, Branch, Param, Params, Step, StepKind};

use super::Builder;

impl<'w> Builder<'w> {
    pub(super) fn step(&mut self, step: &'w Step) {
        let id = step.id.as_str();
        match &step.kind {
            StepKind::Node { node, params } => self.node(id, node, params),
            StepKind::If { branches, otherwise } => self.choose(id, branches, otherwise),
            StepKind::ForEach { items, batch, body, .. } => self.for_each(id, items, *batch, body),
            StepKind::While { state, condition, max_passes, body, next } => {
                self.repeat(id, state, condition, *max_passes, body, next);
            }
            StepKind::Parallel { lanes } => {
                lanes.iter().for_each(|lane| self.steps(lane, &Params::new()));
                return self.notes.add("lanes_in_turn", Some(id), msg!("export.lanes_in_turn"));
            }
            StepKind::Try { .. } => unreachable!("a try is never native"),
        }
        self.finish(id);
    }

    fn choose(&mut self, id: &str, branches: &'w [Branch], otherwise: &'w Block) {
        let test = |(place, branch): (usize, &Branch)| {
            format!("holds({}) ? {place} : ", self.value(&branch.condition))
        };
        let tests: String = branches.iter().enumerate().map(test).collect();
        self.give(&format!("{id}: decide"), &format!("{{ branch: {tests}{} }}", branches.len()));
        let switch = format!("{id}: branch");
        self.graph.switch(&switch, branches.len() + 1, "$json.branch");

        // Each branch starts further right than the last one ended, so nested ones never overlap.
        let (row, mut ends) = (self.graph.row, Vec::new());
        for (place, block) in branches.iter().map(|it| &it.block).chain([otherwise]).enumerate() {
            self.graph.resume(&switch, place);
            self.graph.row = row + place;
            self.steps(&block.steps, &block.results);
            self.give(&format!("{id}: results {}", place + 1), &self.record(&block.results));
            ends.append(&mut self.graph.tails);
        }
        (self.graph.tails, self.graph.row) = (ends, row);
        self.graph.add(&format!("{id}: done"), "noOp", 1.0, json!({}));
    }

    /// In n8n a node that gets no items doesn't run, so an empty list goes around the loop as one
    /// marked item. And a loop remembers that it has ended, so it is reset on each way in.
    fn for_each(&mut self, id: &'w str, items: &Param, batch: Option<u32>, body: &'w Block) {
        let (guard, each) = (format!("{id}: any items"), format!("{id}: loop"));
        let passes = format!("return passesOver({}, {});", self.value(items), json!(batch));
        self.code(&format!("{id}: items"), &passes);
        self.graph.switch(&guard, 2, "$json.empty ? 1 : 0");
        let reset = format!("={{{{ $prevNode.name === '{guard}' }}}}");
        let parameters = json!({ "batchSize": 1, "options": { "reset": reset } });
        self.graph.add(&each, "splitInBatches", 3.0, parameters);

        self.graph.resume(&each, 1);
        self.graph.row += 1;
        self.graph.add(&format!("{id}: pass"), "noOp", 1.0, json!({}));
        self.finish(id);
        self.steps(&body.steps, &body.results);
        let results = format!("{{ results: {} }}", self.record(&body.results));
        self.give(&format!("{id}: results"), &results);
        self.graph.lead_to(&each);
        self.graph.row -= 1;

        self.graph.tails = vec![(each, 0), (guard, 1)];
        let passes = "$input.all().flatMap(({ json }) => json.results ?? [])";
        self.give(&format!("{id}: done"), &format!("gather({}, {passes})", names(&body.results)));
    }

    fn repeat(
        &mut self,
        id: &'w str,
        state: &Params,
        condition: &Param,
        max_passes: u32,
        body: &'w Block,
        next: &Params,
    ) {
        let (pass, switch) = (format!("{id}: pass"), format!("{id}: again"));
        let first = format!("{{ seen: {{ ...{}, index: 0 }}, results: [] }}", self.record(state));
        self.give(&format!("{id}: state"), &first);
        self.graph.add(&pass, "noOp", 1.0, json!({}));
        let now = super::script::newest(&pass) + ".json";
        self.scope.insert(id, format!("{now}.seen"));
        let again = format!("goesOn({}, {now}.seen.index, {max_passes})", self.value(condition));
        self.give(&format!("{id}: check"), &format!("{{ again: {again} }}"));
        self.graph.switch(&switch, 2, "$json.again ? 1 : 0");

        self.graph.resume(&switch, 1);
        self.graph.row += 1;
        self.steps(&body.steps, &body.results);
        let after =
            format!("afterPass({now}, {}, {})", self.record(next), self.record(&body.results));
        self.give(&format!("{id}: next"), &after);
        self.graph.lead_to(&pass);
        self.graph.row -= 1;

        self.graph.resume(&switch, 0);
        self.give(&format!("{id}: done"), &format!("afterLoop({now}, {})", names(&body.results)));
    }
}

fn names(results: &Params) -> String {
    json!(results.keys().collect::<Vec<_>>()).to_string()
}
