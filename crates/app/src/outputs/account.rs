//! What a run came to, in plain sentences. The window, the terminal and the builder's card show these.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value as Json;
use tenon_engine::{ITEM_FAILED, LoopRecord, RunReport, StepFailure, StepNote, StepRecord};
use tenon_messages::msg;
use tenon_workflow::output::{FAILURES, ITEM};
use tenon_workflow::{
    Catalog, Effect, Form, Label, MAX_DEPTH, Names, NodeRole, Param, Reference, Shape, Step,
    StepKind, Type, Workflow,
};
use ts_rs::TS;

use super::counts::{in_words, plural};
use super::titles::Titles;
use super::totals::Totals;

/// The output in which a node that gives a list also gives its length.
const COUNT: &str = "count";
const HANDLED_BEFORE: &str = "list.handled_before";

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
pub struct Account {
    /// In the order of the steps.
    pub lines: Vec<AccountLine>,
    /// The report's notes, without those that the lines say too.
    pub notes: Vec<StepNote>,
    /// The outputs that say more than the lines and the changes do.
    pub outputs: Vec<AccountOutput>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct AccountLine {
    /// Such as "3 of 4 files read. 1 failed."
    pub text: Label,
    pub is_warning: bool,
    /// The first of the items that failed.
    pub failures: Vec<StepFailure>,
    pub more_failures: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct AccountOutput {
    pub name: String,
    pub title: Label,
}

struct AccountWriter<'a> {
    names: Names<'a>,
    catalog: &'a dyn Catalog,
    report: &'a RunReport,
    is_preview: bool,
}

impl Account {
    pub(crate) fn of_run(workflow: &Workflow, report: &RunReport, catalog: &dyn Catalog) -> Self {
        Self::with_totals(workflow, report, catalog, false)
    }

    pub(crate) fn of_preview(
        workflow: &Workflow,
        report: &RunReport,
        catalog: &dyn Catalog,
    ) -> Self {
        Self::with_totals(workflow, report, catalog, true)
    }

    /// Without totals, since the card has the counts of each step.
    pub(super) fn of_trial(workflow: &Workflow, report: &RunReport, catalog: &dyn Catalog) -> Self {
        Self::new(workflow, report, catalog, true)
    }

    fn with_totals(
        workflow: &Workflow,
        report: &RunReport,
        catalog: &dyn Catalog,
        is_preview: bool,
    ) -> Self {
        let mut account = Self::new(workflow, report, catalog, is_preview);
        let Totals { read, changed } =
            Totals::new(report, &Names::new(workflow, catalog), catalog, is_preview);
        account.lines.splice(..0, read.map(AccountLine::plain));
        account.lines.extend(changed.into_iter().map(AccountLine::plain));
        account
    }

    fn new(
        workflow: &Workflow,
        report: &RunReport,
        catalog: &dyn Catalog,
        is_preview: bool,
    ) -> Self {
        let workflow = workflow.enabled(catalog);
        let names = Names::new(&workflow, catalog);
        let (this, mut lines) = (AccountWriter { names, catalog, report, is_preview }, Vec::new());
        this.describe(&workflow.steps, false, None, &mut lines);

        let is_said =
            |note: &&StepNote| note.code == ITEM_FAILED && this.of_loop(&note.step).is_some();
        let notes = report.notes.iter().filter(|note| !is_said(note)).cloned().collect();
        let titles = Titles::new(&workflow, catalog);
        let telling = report.outputs.iter().filter(|(name, value)| {
            !this.is_blank_or_changed(value)
                && !workflow.outputs.get(*name).is_some_and(|param| this.only_confirms(param, 0))
        });
        let output = |(name, _): (&String, _)| AccountOutput {
            name: name.clone(),
            title: titles.field(None, name).title,
        };
        Self { lines, notes, outputs: telling.map(output).collect() }
    }
}

impl AccountLine {
    fn plain(text: Label) -> Self {
        Self { text, is_warning: false, failures: Vec::new(), more_failures: 0 }
    }
}

impl<'a> AccountWriter<'a> {
    /// `counted` is a step whose messages the line of its loop has counted.
    fn describe(
        &self,
        steps: &[Step],
        is_in_loop: bool,
        counted: Option<&Step>,
        lines: &mut Vec<AccountLine>,
    ) {
        for step in steps {
            let (of_loop, mut sender) = (self.of_loop(&step.id), None);
            if let Some(record) = of_loop {
                // Otherwise a failure in an inner loop is the outer one's too.
                let keeps_going = matches!(step.kind, StepKind::ForEach { keep_going: true, .. });
                if record.total > 0 && (!is_in_loop || (keeps_going && record.failed > 0)) {
                    lines.push(self.items(step, record));
                    sender = self.sender_in(step);
                }
            } else if let Some(record) = self.report.steps.iter().find(|it| it.step == step.id) {
                lines.extend(self.nothing_left(step, record));
                lines.extend(self.messages(step, record).filter(|_| counted != Some(step)));
            }
            for body in step.bodies() {
                self.describe(body, is_in_loop || of_loop.is_some(), sender, lines);
            }
        }
    }

    fn items(&self, step: &Step, record: &LoopRecord) -> AccountLine {
        let &LoopRecord { total, done, done_before, failed, .. } = record;
        let item = self.names.shape(&Reference::new(&step.id, ITEM).into());
        let only_reads = Step::all_in(std::slice::from_ref(step))
            .into_iter()
            .filter_map(|step| self.form(step))
            .all(|form| form.effects.iter().all(|effect| *effect == Effect::ReadsFiles));
        let ((noun, zh_noun), (verb, zh_verb)) = match item {
            _ if self.sender_in(step).is_some() => (("message", "条消息"), ("sent", "发送")),
            Shape::File { .. } if only_reads => (("file", "个文件"), ("read", "读取")),
            Shape::File { .. } => (("file", "个文件"), ("done", "完成")),
            Shape::Folder { .. } => (("folder", "个文件夹"), ("done", "完成")),
            Shape::List { .. } => (("group", "批"), ("done", "完成")),
            _ => (("item", "项"), ("done", "完成")),
        };
        let (would, zh_tense) = if self.is_preview { ("would be ", "将") } else { ("", "已") };
        let mut en = format!("{done} of {} {would}{verb}.", plural(total, noun));
        let measure: String = zh_noun.chars().take(1).collect();
        let mut zh = format!("共 {total} {zh_noun}，{zh_tense}{zh_verb} {done} {measure}");
        if done_before > 0 {
            en += &format!(" That includes {done_before} from before the retry.");
            zh += &format!("（含重试之前的 {done_before} {measure}）");
        }
        if failed > 0 {
            en += &format!(" {failed} {}.", if self.is_preview { "would fail" } else { "failed" });
            zh += &format!("，{failed} {measure}失败");
        }
        let untried = total - done - failed;
        if untried > 0 {
            en += &format!(" It stopped with {untried} still to do.");
            zh += &format!("，还有 {untried} {measure}没有处理");
        }
        AccountLine {
            text: Label::new(en, zh + "。"),
            is_warning: done < total,
            failures: record.failures.clone(),
            more_failures: failed - record.failures.len(),
        }
    }

    /// For a step that was given something and gave nothing, or that found no files.
    fn nothing_left(&self, step: &Step, record: &StepRecord) -> Option<AccountLine> {
        record.given.filter(|given| given.number == 0)?;
        // That nothing is new is no cause for a warning, and the step's note says it.
        if self.report.notes.iter().any(|it| it.step == step.id && it.code == HANDLED_BEFORE) {
            return None;
        }
        let title = self.names.title(&step.id);
        let text = match (record.taken, self.form(step)?.role) {
            (_, Some(NodeRole::Lister)) => msg!("account.found_no_files", title),
            (_, Some(NodeRole::Reader)) => msg!("account.found_no_rows", title),
            (Some(taken), _) if taken.number > 0 && step.passage(self.catalog).is_some() => {
                let taken = in_words(taken);
                msg!("account.left_nothing", title, taken)
            }
            _ => return None,
        };
        Some(AccountLine { is_warning: true, ..AccountLine::plain(text) })
    }

    fn messages(&self, step: &Step, record: &StepRecord) -> Option<AccountLine> {
        let sent = (record.passes - record.failed_passes) as usize;
        let messages = Label::new(plural(sent, "message"), format!("{sent} 条消息"));
        let text = if self.is_preview {
            msg!("account.would_sent", messages)
        } else {
            msg!("account.sent", messages)
        };
        (self.sends(step) && sent > 0).then(|| AccountLine::plain(text))
    }

    /// The last step of a loop, if it sends the loop's one message: an item is done once that is sent.
    fn sender_in<'s>(&self, of_loop: &'s Step) -> Option<&'s Step> {
        let (last, earlier) = of_loop.bodies().pop()?.split_last()?;
        (self.sends(last) && !Step::all_in(earlier).into_iter().any(|it| self.sends(it)))
            .then_some(last)
    }

    fn sends(&self, step: &Step) -> bool {
        self.form(step).is_some_and(|form| form.effects.contains(&Effect::SendsMessages))
    }

    /// Whether it is a loop's failures or its number of items, or a step's word that it has sent or
    /// saved something. `depth` counts the blocks that have handed it on.
    fn only_confirms(&self, param: &Param, depth: usize) -> bool {
        let Param::Ref(Reference { step, output }) = param else { return false };
        let Some(step) = self.names.step(step) else { return false };
        let Some(form) = self.form(step) else {
            let mut results = step.blocks().into_iter().filter_map(|it| it.results.get(output));
            return (output == FAILURES && self.of_loop(&step.id).is_some())
                || (depth < MAX_DEPTH
                    && results.any(|result| self.only_confirms(result, depth + 1)));
        };
        if output == COUNT && self.is_looped_over(step) {
            return true;
        }
        let is_path = form.outputs.iter().any(|it| it.name == *output && it.ty() == Type::Path);
        form.effects.iter().any(|effect| match effect {
            Effect::SendsMessages | Effect::Notifies => true,
            Effect::WritesFiles | Effect::MovesFiles => is_path,
            _ => false,
        })
    }

    fn is_looped_over(&self, step: &Step) -> bool {
        let mut loops = self.report.loops.iter().filter_map(|it| self.names.step(&it.step));
        loops.any(|it| {
            matches!(&it.kind, StepKind::ForEach { items: Param::Ref(list), .. } if list.step == step.id)
        })
    }

    fn is_blank_or_changed(&self, value: &Json) -> bool {
        let changed: HashSet<&str> = self.report.changes.iter().map(|it| &*it.path).collect();
        let mut waiting = vec![value];
        while let Some(value) = waiting.pop() {
            match value {
                Json::Array(items) => waiting.extend(items),
                Json::String(text) if text.is_empty() || changed.contains(text.as_str()) => {}
                Json::Null => {}
                _ => return false,
            }
        }
        true
    }

    fn of_loop(&self, step: &str) -> Option<&'a LoopRecord> {
        self.report.loops.iter().find(|record| record.step == step)
    }

    fn form(&self, step: &Step) -> Option<&'a Form> {
        match &step.kind {
            StepKind::Node { node, .. } => self.catalog.form(node),
            _ => None,
        }
    }
}
