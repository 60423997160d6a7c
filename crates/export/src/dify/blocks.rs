//! Control blocks as Dify's IF/ELSE, Variable Aggregator and Iteration nodes, and as forks.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};
use tenon_messages::msg;
use tenon_workflow::output::{FAILURES, INDEX, ITEM};
use tenon_workflow::{Block, Branch, Param, Policy, Step, StepKind, Type};

use super::values::{Value, common, is_plain, term};
use super::{Builder, Refusal};
use crate::term::Term;

impl Builder<'_> {
    pub(super) fn step(&mut self, step: &Step) -> Result<(), Refusal> {
        let id = step.id.as_str();
        let why = match &step.kind {
            StepKind::Node { node, params } => return self.node(id, node, params, &step.policy),
            _ if step.policy != Policy::default() => msg!("dify.block_policy"),
            StepKind::If { branches, otherwise } => return self.choose(id, branches, otherwise),
            StepKind::ForEach { keep_going: true, .. } if self.reads.is_read(id, FAILURES) => {
                msg!("dify.no_failures_list")
            }
            StepKind::ForEach { items, batch, keep_going, body } => {
                return self.for_each(id, items, *batch, *keep_going, body);
            }
            StepKind::Parallel { lanes } => {
                self.fork(lanes);
                return Ok(());
            }
            StepKind::While { .. } => msg!("dify.while_loop"),
            StepKind::Try { .. } => msg!("dify.try_block"),
        };
        // The steps inside are still visited, so that their problems are listed too.
        step.bodies().into_iter().for_each(|body| self.steps(body));
        Err(why)
    }

    fn choose(&mut self, id: &str, branches: &[Branch], otherwise: &Block) -> Result<(), Refusal> {
        let names: Vec<_> = (1..=branches.len()).map(|number| format!("case{number}")).collect();
        let mut chosen = Value::of(Type::Text, &[], |_| json!("false").to_string());
        for (branch, name) in branches.iter().zip(&names).rev() {
            let parts = [self.value(&term(&branch.condition)?), chosen];
            chosen = Value::of(Type::Text, &parts, |it| {
                format!("\"{name}\" if {} else {}", it[0], it[1])
            });
        }
        let chosen = self.store(&format!("{id}: decide"), chosen).selector;
        let case = |name: &String| {
            let test = json!({ "id": name, "variable_selector": chosen, "varType": "string", "comparison_operator": "is", "value": name });
            json!({ "id": name, "case_id": name, "logical_operator": "and", "conditions": [test] })
        };
        let cases: Json = names.iter().map(case).collect();
        let switch = self.graph.add(id, "if-else", json!({ "cases": cases }));

        let handles = names.into_iter().chain(["false".to_owned()]);
        let blocks = branches.iter().map(|branch| &branch.block).chain([otherwise]);
        let (row, mut ends) = (self.graph.row, Vec::new());
        let mut results: IndexMap<&String, Vec<Value>> = IndexMap::new();
        for (place, (handle, block)) in handles.zip(blocks).enumerate() {
            (self.graph.tails, self.graph.row) = (vec![(switch.clone(), handle)], row + place);
            self.steps(&block.steps);
            for (name, param) in &block.results {
                if self.reads.is_read(id, name) {
                    results.entry(name).or_default().push(self.result(id, name, param)?);
                }
            }
            ends.append(&mut self.graph.tails);
        }
        (self.graph.tails, self.graph.row) = (ends, row);
        for (name, values) in results {
            let given = values.iter().map(|it| &it.selector).filter(|it| !it.is_empty());
            let data = json!({ "output_type": "any", "variables": given.collect::<Vec<_>>() });
            let node = self.graph.add(&format!("{id}: {name}"), "variable-aggregator", data);
            self.set(id, name, Value::variable(&[&node, "output"], common(&values)));
        }
        Ok(())
    }

    /// The aggregator takes the first variable that exists, so each branch makes one of its own,
    /// unless it gives nothing.
    fn result(&mut self, id: &str, name: &str, param: &Param) -> Result<Value, Refusal> {
        let mut value = self.value(&term(param)?);
        if *param == Param::Constant(Json::Null) {
            return Ok(value);
        }
        let last = self.graph.tails.first().map(|(node, _)| node);
        if value.selector.first() != last {
            value.selector.clear();
        }
        Ok(self.store(&format!("{id}: {name}"), value))
    }

    fn for_each(
        &mut self,
        id: &str,
        items: &Param,
        batch: Option<u32>,
        keep_going: bool,
        body: &Block,
    ) -> Result<(), Refusal> {
        let mut items = self.value(&term(items)?);
        if let Some(size) = batch {
            let parts = [items.clone(), self.value(&Term::constant(size))];
            items = Value::call(Type::list_of(items.ty), "in_batches", &parts);
        }
        let item = if let Type::List(item) = &items.ty { (**item).clone() } else { Type::Json };
        let is_packed = items.selector.is_empty() && !is_plain(&item);
        if is_packed {
            items = Value::call(Type::list_of(Type::Text), "pack_each", &[items]);
        }
        let items = self.store(&format!("{id}: items"), items);
        if self.graph.container.is_some() {
            self.notes.add("nested_loop", Some(id), msg!("export.nested_loop"));
        }
        if keep_going {
            self.notes.add("all_passes_fail", Some(id), msg!("export.all_passes_fail"));
        }
        let data = json!({
            "iterator_selector": items.selector,
            "error_handle_mode": if keep_going { "remove-abnormal-output" } else { "terminated" },
            "is_parallel": false,
            "flatten_output": false,
        });
        let opened = self.graph.open_iteration(id, data);
        let node = opened.id.clone();
        let item = Value::variable(&[&node, "item"], item);
        self.set(id, ITEM, if is_packed { item.unpacked() } else { item });
        self.set(id, INDEX, Value::variable(&[&node, "index"], Type::Number));
        self.steps(&body.steps);

        // An iteration has one output, so several results travel as a record.
        let read = body.results.iter().filter(|(name, _)| self.reads.is_read(id, name));
        let read = read.map(|(name, param)| Ok((name.clone(), term(param)?)));
        let read = read.collect::<Result<Vec<_>, Refusal>>();
        let given = match read.as_deref().unwrap_or_default() {
            [] => Value::variable(&[&node, "index"], Type::Number),
            [(_, only)] => self.value(only),
            several => self.value(&Term::Record(several.to_vec())),
        };
        let given = self.store(&format!("{id}: results"), given);
        self.graph.close_iteration(opened, json!(given.selector));

        let (read, passes) = (read?, Value::variable(&[&node, "output"], Type::list_of(given.ty)));
        let types: Vec<_> = read.iter().map(|(_, term)| self.value(term).ty).collect();
        for ((name, _), ty) in read.iter().zip(types) {
            let parts = [passes.clone(), self.value(&Term::constant(name.as_str()))];
            let each = Value::call(Type::list_of(ty), "each_of", &parts);
            self.set(id, name, if read.len() == 1 { passes.clone() } else { each });
        }
        Ok(())
    }

    fn fork(&mut self, lanes: &[Vec<Step>]) {
        let (before, row, mut ends) = (self.graph.tails.clone(), self.graph.row, Vec::new());
        for (place, lane) in lanes.iter().enumerate() {
            (self.graph.tails, self.graph.row) = (before.clone(), row + place);
            self.steps(lane);
            ends.extend(self.graph.tails.drain(..).filter(|tail| !before.contains(tail)));
        }
        (self.graph.tails, self.graph.row) = (if ends.is_empty() { before } else { ends }, row);
    }
}
