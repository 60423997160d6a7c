//! Reads loops. The passes of a for-each may run at the same time, so they can add to a name from
//! outside, and not hand each other values. A while does that, through its state.

use indexmap::IndexSet;
use tenon_messages::msg;
use tenon_workflow::{Argument, Arguments, NodeRole, PlanKind, PlanStep, Reference, Type, output};

use super::arguments::{Given, plan_arguments};
use super::settings::{MAX_PASSES, Settings};
use super::types::item_of;
use super::{Binding, Lowered, Names, PRINTED, Reader, argument, condition, free_key};
use crate::syntax::{Args, Expr, Kind, Statement};

/// What a for-each goes over.
struct Items {
    over: Option<Argument>,
    only: Arguments,
    item: Type,
}

/// What the names of a `for` stand for.
enum Pattern {
    Item,
    /// The number of the first pass.
    Numbered(Expr),
    /// Lists, and the place of the one that the loop goes over.
    Zipped(Vec<Expr>, usize),
}

/// The names from outside a loop that its body changes.
#[derive(Default)]
struct Changes {
    added_to: IndexSet<String>,
    assigned: IndexSet<String>,
}

impl Reader<'_> {
    pub(super) fn for_each(
        &mut self,
        names: &[String],
        over: &Expr,
        body: &[Statement],
        settings: &Settings,
    ) -> Lowered<()> {
        let (Items { over, mut only, item }, pattern) = self.iteration(over)?;
        only.extend(settings.only.clone());
        let step = self.new_block("each", settings)?;
        let (id, index) = (&step.id, Expr::output(&step.id, output::INDEX));
        let item = if settings.batch.is_some() { Type::list_of(item) } else { item };
        self.types.insert(Reference::new(id, output::ITEM), item);
        self.types.insert(Reference::new(id, output::INDEX), Type::Number);

        let (mut inner, changes) = (self.names.clone(), self.changes(body));
        // An image or a table from outside is what every pass starts from.
        for name in changes.assigned.iter().filter(|name| !self.type_of_name(name).is_handle()) {
            inner.insert(name.clone(), Binding::Unusable(msg!("notation.carried_between_passes")));
        }
        let mut counters = Vec::new();
        for name in &changes.added_to {
            let binding = match (self.names[name].clone(), stride(name, body)) {
                (Binding::Value(first), Some(stride)) => {
                    counters.push((name, stride.clone()));
                    let is_one = stride == Expr::constant(1);
                    let passed =
                        if is_one { index.clone() } else { index.clone().binary("*", stride) };
                    Binding::Value(self.plus(self.settle(first)?, passed))
                }
                _ => Binding::Gathering(self.nothing_like(name)),
            };
            inner.insert(name.clone(), binding);
        }
        let values =
            self.loop_values(names.len(), pattern, Expr::output(id, output::ITEM), index)?;
        inner.extend(names.iter().cloned().zip(values.into_iter().map(Binding::Value)));

        let (body, mut ending) = self.inside(inner, body, true)?;
        for (name, stride) in counters {
            ending.insert(name.clone(), Binding::Gathering(stride));
        }
        let mut collect = settings.collect.clone();
        self.gather(id, &changes.added_to, &ending, &mut collect)?;
        self.names.extend(
            changes
                .assigned
                .into_iter()
                .map(|name| (name, Binding::Unusable(msg!("notation.set_inside_loop")))),
        );
        if settings.keep_going {
            self.types.insert(Reference::new(id, output::FAILURES), Type::list_of(Type::Json));
            self.bind(output::FAILURES, Binding::Value(Expr::output(id, output::FAILURES)))?;
        }
        let (batch, keep_going) = (settings.batch, settings.keep_going);
        let kind = PlanKind::ForEach { over, only, batch, keep_going, body, collect };
        self.steps.push(PlanStep { kind, ..step });
        Ok(())
    }

    pub(super) fn repeat(
        &mut self,
        test: &Expr,
        body: &[Statement],
        settings: &Settings,
    ) -> Lowered<()> {
        let step = self.new_block("while", settings)?;
        let Changes { added_to, mut assigned } = self.changes(body);
        // A list that the condition doesn't look at is gathered, and need not be copied at each pass.
        let is_gathered = |name: &String| {
            let is_list = matches!(self.nothing_like(name), Expr::List(_));
            let is_outer = matches!(self.names[name], Binding::Gathering(_));
            is_outer || (is_list && !test.any(&|part| *part == Expr::name(name)))
        };
        let (gathered, kept): (IndexSet<_>, IndexSet<_>) =
            added_to.into_iter().partition(is_gathered);
        assigned.extend(kept);

        let (mut state, mut keys) = (settings.state.clone(), Vec::new());
        for name in assigned {
            let (first, key) = (self.value(&Expr::name(&name))?, free_key(&name, &state));
            self.types.insert(Reference::new(&step.id, &key), self.type_of(&first));
            state.insert(key.clone(), argument(&first));
            self.bind(&name, Binding::Value(Expr::output(&step.id, &key)))?;
            keys.push((name, key));
        }
        let steps_before = self.steps.len();
        let test = self.value(test)?;
        if self.steps.len() > steps_before {
            return Err(msg!("notation.node_in_while_condition"));
        }
        let mut inner = self.names.clone();
        inner.extend(
            gathered.iter().map(|it| (it.clone(), Binding::Gathering(self.nothing_like(it)))),
        );
        let (body, ending) = self.inside(inner, body, true)?;

        let (mut next, mut collect) = (settings.next.clone(), settings.collect.clone());
        for (name, key) in keys {
            let Binding::Value(last) = ending[&name].clone() else {
                return Err(msg!("notation.no_value_after_pass", name));
            };
            next.insert(key, argument(&self.settle(last)?));
        }
        self.gather(&step.id, &gathered, &ending, &mut collect)?;
        let (condition, max_passes) = (condition(&test), settings.max_passes.unwrap_or(MAX_PASSES));
        let kind = PlanKind::While { state, condition, max_passes, body, next, collect };
        self.steps.push(PlanStep { kind, ..step });
        Ok(())
    }

    fn iteration(&mut self, over: &Expr) -> Lowered<(Items, Pattern)> {
        let (name, args) = match over {
            Expr::Call(callee, args) if let Expr::Name(name) = &**callee => (name.as_str(), args),
            _ => ("", &Args::default()),
        };
        match (name, &args.positional[..]) {
            ("enumerate", [items, rest @ ..]) => {
                let first = rest.first().or(args.named.first().map(|(_, start)| start));
                let first = self.value(first.unwrap_or(&Expr::constant(0)))?;
                Ok((self.items(items)?, Pattern::Numbered(first)))
            }
            ("zip", [_, _, ..]) => {
                let lists = self.lower_arguments(args)?.positional;
                // Only the loop's own item has a known type, which matters most for these.
                let is_typed = |list: &Expr| {
                    let item = item_of(self.type_of(list));
                    item.is_handle() || item == Type::Path
                };
                let place = lists.iter().position(is_typed).unwrap_or_default();
                Ok((self.listed(lists[place].clone())?, Pattern::Zipped(lists, place)))
            }
            _ => Ok((self.items(over)?, Pattern::Item)),
        }
    }

    /// A loop over the listing of a folder is a loop over that folder, which a trigger can narrow.
    fn items(&mut self, over: &Expr) -> Lowered<Items> {
        let lister = match over {
            Expr::Call(callee, args) => self.node_of(callee, args).zip(Some(args)),
            _ => None,
        };
        let Some((form, args)) = lister.filter(|(form, _)| form.role == Some(NodeRole::Lister))
        else {
            let list = self.value(over)?;
            return self.listed(list);
        };
        let given = self.arguments(form, None, args)?;
        let is_folder =
            |(name, _): &(String, Expr)| form.subject().is_some_and(|it| it.name == *name);
        let (folder, only): (Given, Given) = given.iter().cloned().partition(is_folder);
        let folder = folder.first().map(|(_, folder)| folder);
        let is_plain = |folder: &Expr| match folder {
            Expr::Constant(_) | Expr::Format(_) => true,
            _ => folder.as_output().is_some() && self.type_of(folder) == Type::Path,
        };
        if folder.is_some_and(is_plain) {
            let (over, only) = (folder.map(argument), plan_arguments(&only));
            return Ok(Items { over, only, item: Type::Path });
        }
        let listing = self.push_node(form, given, None, &Settings::default())?;
        self.listed(self.settle(listing)?)
    }

    fn listed(&mut self, list: Expr) -> Lowered<Items> {
        let list = self.as_data(list)?;
        let list = self.as_records(list)?;
        let item = match self.type_of(&list) {
            Type::Text | Type::Path => Type::Path,
            other => item_of(other),
        };
        let over = (list != Expr::NULL).then(|| argument(&list));
        Ok(Items { over, only: Arguments::new(), item })
    }

    fn loop_values(
        &self,
        count: usize,
        pattern: Pattern,
        item: Expr,
        index: Expr,
    ) -> Lowered<Vec<Expr>> {
        let values = match pattern {
            Pattern::Item if count == 1 => vec![item],
            Pattern::Item => {
                (0..count).map(|place| item.clone().at(Expr::constant(place))).collect()
            }
            Pattern::Numbered(first) => vec![self.plus(first, index), item],
            Pattern::Zipped(lists, own) => {
                let value = |(place, list): (usize, Expr)| {
                    if place == own { item.clone() } else { list.at(index.clone()) }
                };
                lists.into_iter().enumerate().map(value).collect()
            }
        };
        if values.len() != count {
            return Err(msg!("notation.loop_names", count = values.len()));
        }
        Ok(values)
    }

    fn changes(&self, body: &[Statement]) -> Changes {
        let mut changes = Changes::default();
        for statement in Statement::all_in(body) {
            match &statement.kind {
                Kind::Add(name, _) => changes.added_to.insert(name.clone()),
                Kind::Assign(name, _) => changes.assigned.insert(name.clone()),
                Kind::Run(Expr::Call(callee, _)) if **callee == Expr::name("print") => {
                    changes.added_to.insert(PRINTED.to_owned())
                }
                _ => false,
            };
        }
        let is_outer = |name: &String| {
            self.names.get(name).is_some_and(|it| !matches!(it, Binding::Unusable(_)))
        };
        changes.added_to.retain(|name| is_outer(name) && !changes.assigned.contains(name));
        changes.assigned.retain(is_outer);
        changes
    }

    fn type_of_name(&self, name: &str) -> Type {
        match self.names.get(name) {
            Some(Binding::Value(value) | Binding::Gathering(value)) => {
                self.settle(value.clone()).map_or(Type::Json, |value| self.type_of(&value))
            }
            _ => Type::Json,
        }
    }

    /// What adds nothing to the value of `name`.
    fn nothing_like(&self, name: &str) -> Expr {
        match self.type_of_name(name) {
            Type::List(_) => Expr::List(Vec::new()),
            Type::Text => Expr::constant(""),
            _ => Expr::constant(0),
        }
    }

    /// Has the loop collect what each pass adds to `names`, and adds all of that to them.
    fn gather(
        &mut self,
        id: &str,
        names: &IndexSet<String>,
        ending: &Names,
        collect: &mut Arguments,
    ) -> Lowered<()> {
        for name in names {
            let Binding::Gathering(added) = &ending[name] else {
                return Err(msg!("notation.cannot_gather", name));
            };
            let key = free_key(name, collect);
            let passes = Expr::output(id, &key);
            let (each, all) = match (added, self.nothing_like(name)) {
                (Expr::List(only), _) if only.len() == 1 => (&only[0], passes),
                (_, none @ Expr::List(_)) => {
                    let named = vec![("start".to_owned(), none)];
                    (added, passes.filter_with("sum", Args { positional: Vec::new(), named }))
                }
                (_, none) if none.as_text().is_some() => (added, passes.filter("join")),
                _ => {
                    self.optional.insert(Reference::new(id, &key));
                    (added, passes.filter("sum"))
                }
            };
            self.types.insert(Reference::new(id, &key), Type::list_of(self.type_of(each)));
            collect.insert(key, argument(each));
            let sum = match self.names[name].clone() {
                Binding::Gathering(before) => Binding::Gathering(self.plus(before, all)),
                _ => {
                    let before = self.value(&Expr::name(name))?;
                    Binding::Value(self.plus(before, all))
                }
            };
            self.bind(name, sum)?;
        }
        Ok(())
    }
}

/// The number that every pass adds to `name`, if that is all that happens to it. Such a counter
/// follows from the pass's index, so it can be read in the loop.
fn stride(name: &str, body: &[Statement]) -> Option<Expr> {
    let addition = |statement: &Statement| match &statement.kind {
        Kind::Add(to, value) if to == name => Some(value.clone()),
        _ => None,
    };
    let all = Statement::all_in(body);
    let is_simple = all.iter().filter_map(|it| addition(it)).count() == 1
        && !all.iter().any(|it| matches!(it.kind, Kind::Continue));
    let stride = body.iter().find_map(addition).filter(|_| is_simple)?;
    stride.as_json()?.is_number().then_some(stride)
}
