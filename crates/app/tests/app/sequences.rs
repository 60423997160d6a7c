//! Random sequences of all that can happen to a conversation. No value that the user set is lost
//! unannounced, the difference shown is the real one, and a step can be taken back.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try more and other sequences.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};
use tenon_app::{App, ConversationView, Source};
use tenon_builder::{Move, Notice, Output, Stage, TranscriptEntry, difference};
use tenon_engine::Registry;
use tenon_scripted::Answer;
use tenon_store::{ConversationId, DefinitionId};
use tenon_tests::chores;
use tenon_workflow::{Canvas, Param, StepKind, Workflow};

use crate::fixture::{Fixture, edit_by_hand, ending, play, say};
use crate::forgetful::{self, Setting};

static CATALOG: LazyLock<Registry> = LazyLock::new(tenon_nodes::registry);

#[derive(Debug, Clone, Copy)]
enum Operation {
    Confirm(Ending),
    AcceptAll,
    Adjust(Stage, Setting, Ending),
    Say(Setting, Ending),
    CardEdit(Setting),
    /// A card edit, which is undone and redone.
    Hesitate(Setting),
    HandEdit(Setting),
    /// Of the version with this number, counted round.
    Restore(u32),
    GoBack(Stage),
    Undo,
    Redo,
    Restart,
}

/// What becomes of a turn's first model call.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Ending {
    Answered,
    Declined,
    Failed,
    Cancelled,
    Killed,
}

fn operation() -> impl Strategy<Value = Operation> {
    use Ending::{Answered, Cancelled, Declined, Failed, Killed};
    let (setting, stage) = (|| select(Setting::ALL.to_vec()), || select(Stage::ALL.to_vec()));
    let ending = || prop_oneof![Just(Answered), select(vec![Failed, Cancelled, Killed])];
    prop_oneof![
        3 => ending().prop_map(Operation::Confirm),
        4 => Just(Operation::AcceptAll),
        5 => (stage(), setting(), ending()).prop_map(|(a, b, c)| Operation::Adjust(a, b, c)),
        1 => setting().prop_map(|it| Operation::Adjust(Stage::Requirement, it, Declined)),
        2 => (setting(), ending()).prop_map(|(a, b)| Operation::Say(a, b)),
        4 => setting().prop_map(Operation::CardEdit),
        1 => setting().prop_map(Operation::Hesitate),
        2 => setting().prop_map(Operation::HandEdit),
        2 => (0..8_u32).prop_map(Operation::Restore),
        1 => stage().prop_map(Operation::GoBack),
        2 => Just(Operation::Undo),
        1 => Just(Operation::Redo),
        1 => Just(Operation::Restart),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        max_shrink_iters: 30,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_is_lost_unannounced(operations in prop::collection::vec(operation(), 1..30)) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let mut user = User::at_the_last_gate().await;
            for operation in operations {
                Box::pin(user.perform(operation)).await;
            }
        });
    }
}

/// By [`Setting`]. Null is a value that isn't set.
type Values = [Json; 3];

struct User {
    fixture: Fixture,
    app: App,
    id: ConversationId,
    view: ConversationView,
    /// The values that they have set, and have not been told the end of.
    expected: [Option<Json>; 3],
    /// Those that they have asked for in words, which may yet reach the card.
    asked: Vec<Json>,
    /// The newest version that the conversation has had.
    known: Option<Workflow>,
    values_made: u32,
}

impl User {
    async fn at_the_last_gate() -> Self {
        let (fixture, app, id) = Fixture::ready([]).await;
        fixture.server.respond_with(forgetful::answer);
        fixture.env.photo("trip/a.png", 12, 8);
        play(&app, id, say(chores::SHRINK), false).await;
        play(&app, id, Move::Confirm { stage: Stage::Requirement }, false).await;
        let view = play(&app, id, Move::Confirm { stage: Stage::Skeleton }, false).await;
        let expected = on_card(&view).unwrap().map(Some);
        Self { fixture, app, id, view, expected, asked: Vec::new(), known: None, values_made: 0 }
    }

    async fn perform(&mut self, operation: Operation) {
        let session = &self.view.session;
        let forward = match (session.pending(), session.latest()) {
            (None, Some(stage)) => Move::Confirm { stage },
            _ => Move::Resume,
        };
        match operation {
            Operation::Confirm(ending) => _ = self.turn(forward, false, ending).await,
            Operation::AcceptAll => _ = self.turn(forward, true, Ending::Answered).await,
            Operation::Adjust(stage, setting, ending) => {
                self.correct(Some(stage), setting, ending).await;
            }
            Operation::Say(setting, ending) => self.correct(None, setting, ending).await,
            Operation::CardEdit(setting) => _ = self.edit_card(setting).await,
            Operation::Hesitate(setting) => {
                self.look().await;
                let before = outputs(&self.view);
                if self.edit_card(setting).await {
                    let after = outputs(&self.view);
                    self.turn(Move::Undo, false, Ending::Answered).await;
                    assert_eq!(outputs(&self.view), before);
                    self.turn(Move::Redo, false, Ending::Answered).await;
                    assert_eq!(outputs(&self.view), after);
                }
            }
            Operation::HandEdit(setting) => {
                let Some((id, _)) = self.definition().await else { return };
                let value = self.new_value(setting);
                edit_by_hand(&self.app, id, setting.step(), setting.input(), value).await;
            }
            Operation::Restore(number) => {
                let Some((id, latest)) = self.definition().await else { return };
                self.app.workflows.restore_version(id, number % latest + 1).await.unwrap();
            }
            Operation::GoBack(stage) => {
                self.turn(Move::GoBack { stage }, false, Ending::Answered).await;
            }
            Operation::Undo => _ = self.turn(Move::Undo, false, Ending::Answered).await,
            Operation::Redo => _ = self.turn(Move::Redo, false, Ending::Answered).await,
            Operation::Restart => {
                self.look().await;
                self.app = self.fixture.open().await;
                assert_eq!(self.app.conversations.get(self.id).await.unwrap(), self.view);
            }
        }
    }

    async fn correct(&mut self, stage: Option<Stage>, setting: Setting, ending: Ending) {
        let value = self.new_value(setting);
        self.asked.push(value.clone());
        let text = format!("make the {} {}", setting.input(), plain(&value));
        if ending != Ending::Answered {
            self.look().await;
        }
        let before = self.view.clone();
        let played = match stage {
            Some(stage) => Move::Adjust { stage, text },
            None => Move::Say { text },
        };
        let is_taken = self.turn(played, false, ending).await;
        if ending != Ending::Answered {
            assert_eq!(outputs(&self.view), outputs(&before), "a failed correction changed a card");
            assert_eq!(self.view.definition, before.definition);
        } else if let Some(values) = on_card(&self.view).filter(|_| is_taken) {
            assert_eq!(values[setting as usize], value, "the correction was not made");
        }
    }

    async fn edit_card(&mut self, setting: Setting) -> bool {
        let value = self.new_value(setting);
        self.asked.push(value.clone());
        let (step, input) = (setting.step().to_owned(), setting.input().to_owned());
        let played = Move::SetValue { step, input, value: value.clone() };
        let is_taken = self.turn(played, false, Ending::Answered).await;
        if is_taken {
            assert_eq!(on_card(&self.view).unwrap()[setting as usize], value);
        }
        is_taken
    }

    /// Says whether the move was taken. It is played without a look at any newer version.
    async fn turn(&mut self, played: Move, accept_all: bool, end: Ending) -> bool {
        self.expect_newer_version().await;
        let Self { app, fixture: Fixture { server, .. }, id, .. } = &*self;
        match end {
            Ending::Answered => {}
            Ending::Declined => {
                server.respond_with(|_| Answer::text("decline: No node does that."))
            }
            Ending::Failed => server.respond_with(|_| chores::outage()),
            Ending::Cancelled | Ending::Killed => server.respond_with(|_| Answer::hang()),
        }
        let calls = server.received().len();
        let interruption = async {
            if matches!(end, Ending::Cancelled | Ending::Killed) {
                server.wait_for_requests(calls + 1).await;
            }
            match end {
                Ending::Killed => return,
                Ending::Cancelled => app.conversations.cancel_turn(*id).await.unwrap(),
                _ => {}
            }
            std::future::pending().await
        };
        let outcome = tokio::select! {
            outcome = Box::pin(app.conversations.turn(*id, played, accept_all)) => Some(outcome),
            () = interruption => None,
        };
        server.respond_with(forgetful::answer);
        match &outcome {
            Some(Ok(outcome)) if end == Ending::Answered => {
                assert_eq!(ending(outcome), "done", "{:?}", outcome.end);
            }
            Some(_) => {}
            None => self.app = self.fixture.open().await,
        }
        self.known = self.saved().await;
        self.look().await;
        !matches!(outcome, Some(Err(_)))
    }

    /// What was changed elsewhere is the user's latest word on it.
    async fn expect_newer_version(&mut self) {
        let latest = self.saved().await;
        if let (Some(known), Some(latest)) = (&self.known, &latest) {
            let changes = values_of(known).into_iter().zip(values_of(latest));
            for (expected, (old, new)) in self.expected.iter_mut().zip(changes) {
                if old != new {
                    *expected = Some(new);
                }
            }
        }
        self.known = latest;
    }

    /// Opens the conversation, and checks all that it shows.
    async fn look(&mut self) {
        self.expect_newer_version().await;
        let view = self.app.conversations.get(self.id).await.unwrap();
        let told = notices(&view).split_off(notices(&self.view).len());
        self.check_values(&view, &told);
        self.check_difference(&view).await;
        self.view = view;
    }

    fn check_values(&mut self, view: &ConversationView, told: &[Notice]) {
        let shown = on_card(view);
        if told.iter().any(|it| matches!(it, Notice::Undone | Notice::Redone)) {
            self.expected = shown.map(|values| values.map(Some)).unwrap_or_default();
            return;
        }
        for (place, expected) in self.expected.iter_mut().enumerate() {
            let now = shown.as_ref().map(|values| &values[place]);
            let is_announced = |lost: &Json| {
                told.iter().any(|notice| match notice {
                    Notice::ValueChanged { value, .. }
                    | Notice::ValueReplaced { value, .. }
                    | Notice::ValueDropped { value, .. } => value.en == plain(lost),
                    _ => false,
                })
            };
            expected.take_if(|value| is_announced(value));
            match (now, &*expected) {
                (Some(now), Some(value)) if now != value && !self.asked.contains(now) => {
                    panic!("{value} became {now}, and the user was told only {told:?}")
                }
                (Some(now), _) if self.asked.contains(now) => {
                    self.asked.retain(|it| it != now);
                    *expected = Some(now.clone());
                }
                _ => {}
            }
        }
    }

    async fn check_difference(&self, view: &ConversationView) {
        let (Some(saved), Some(shown)) = (&self.known, on_card(view)) else { return };
        if view.session.is_finished() {
            let runs = view.definition.as_ref().map(|it| (it.id, it.version));
            assert_eq!(runs, self.definition().await, "Run would run an old version");
            assert_eq!(shown, values_of(saved));
            return;
        }
        let listed = view.session.stages()[2].difference.clone().unwrap_or_default();
        let workflow = view.session.workflow(&*CATALOG).unwrap();
        assert_eq!(listed, difference(saved, &workflow, &*CATALOG));

        let text = |label: &Option<tenon_workflow::Label>| label.as_ref().map(|it| it.en.clone());
        let listed = listed.iter().flat_map(|it| &it.settings);
        let mut listed: Vec<_> = listed.map(|it| (text(&it.before), text(&it.after))).collect();
        let text = |value: Json| (!value.is_null()).then(|| plain(&value));
        let real = values_of(saved).into_iter().zip(shown).filter(|(old, new)| old != new);
        let mut real: Vec<_> = real.map(|(old, new)| (text(old), text(new))).collect();
        listed.sort();
        real.sort();
        assert_eq!(listed, real);
    }

    async fn definition(&self) -> Option<(DefinitionId, u32)> {
        self.app.workflows.list().await.unwrap().first().map(|it| (it.id, it.version))
    }

    async fn saved(&self) -> Option<Workflow> {
        let (id, _) = self.definition().await?;
        let canvas =
            self.app.workflows.canvas(Source::Definition { id, version: None }).await.unwrap();
        Some(Canvas::read(canvas.as_bytes(), &*CATALOG).unwrap().workflow)
    }

    /// One that nothing has had yet.
    fn new_value(&mut self, setting: Setting) -> Json {
        self.values_made += 1;
        match setting {
            Setting::Folder => json!(format!("out{}", self.values_made)),
            Setting::Width | Setting::Height => json!(60 + self.values_made),
        }
    }
}

fn values_of(workflow: &Workflow) -> Values {
    Setting::ALL.map(|setting| {
        let step = workflow.all_steps().into_iter().find(|it| it.id == setting.step()).unwrap();
        let StepKind::Node { params, .. } = &step.kind else { panic!("{step:?}") };
        match params.get(setting.input()) {
            Some(Param::Constant(value)) => value.clone(),
            _ => Json::Null,
        }
    })
}

fn on_card(view: &ConversationView) -> Option<Values> {
    view.session.selection().map(|_| values_of(&view.session.workflow(&*CATALOG).unwrap()))
}

fn outputs(view: &ConversationView) -> Vec<Output> {
    view.session.stages().iter().map(|record| record.output.clone()).collect()
}

fn notices(view: &ConversationView) -> Vec<Notice> {
    let notice = |entry: &TranscriptEntry| match entry {
        TranscriptEntry::Notice { notice } => Some(notice.clone()),
        _ => None,
    };
    view.session.transcript().iter().filter_map(notice).collect()
}

/// As a card has it.
fn plain(value: &Json) -> String {
    match value {
        Json::Null => "not set".to_owned(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}
