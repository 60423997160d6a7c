//! Drives the commands that the window's editor uses.

use serde_json::{Value as Json, json};
use tenon_app::{App, AppError, RunView, Source};
use tenon_editor::{DraftView, Inspection, SettingKey};
use tenon_store::RunStatus;
use tenon_workflow::{Canvas, Param, Step, Workflow};

use crate::fixture::{Fixture, run};

/// Someone at the editor. A new step goes where the inspector of the selected one says.
pub struct Editor {
    pub fixture: Fixture,
    pub app: App,
    pub view: DraftView,
    pub selected: String,
}

impl Editor {
    pub async fn new() -> Self {
        let fixture = Fixture::new([]).await;
        let mut host = fixture.host();
        host.environment.default_folder = fixture.env.folder();
        let app = App::open(host).await.unwrap();
        let view = app.drafts.create("Chore".to_owned()).await.unwrap();
        Self { fixture, app, view, selected: "start".to_owned() }
    }

    /// Lists `trip`, and resizes each picture into `blog`.
    pub async fn shrinking() -> Self {
        let mut editor = Self::new().await;
        editor.fixture.env.photo("trip/wide.png", 120, 60);
        editor.fixture.env.photo("trip/small.png", 40, 20);
        editor.add(&["for_each", "image.resize", "image.save"]).await;
        editor.fill("list_file", "folder", "trip").await;
        editor.fill("resize_image", "width", "60").await;
        editor.fill("save_image", "folder", "blog").await;
        editor
    }

    pub async fn try_edit(&mut self, edit: Json) -> Result<(), AppError> {
        let edit = serde_json::from_value(edit).unwrap();
        self.view = self.app.drafts.edit(self.view.draft.clone(), edit).await?;
        self.selected = self.view.focus.clone().unwrap_or(self.selected.clone());
        Ok(())
    }

    pub async fn edit(&mut self, edit: Json) {
        self.try_edit(edit).await.unwrap();
    }

    pub async fn add(&mut self, steps: &[&str]) {
        for step in steps {
            let new = match step.contains('.') {
                true => json!({ "kind": "node", "node": step }),
                false => json!({ "kind": step }),
            };
            let at = self.inspect(&self.selected).await.next_place;
            self.edit(json!({ "kind": "insert", "new": new, "at": at })).await;
        }
    }

    pub async fn add_at(&mut self, selected: &str, steps: &[&str]) {
        selected.clone_into(&mut self.selected);
        self.add(steps).await;
    }

    pub async fn set(&mut self, step: &str, key: Json, entry: Json) {
        self.edit(json!({ "kind": "set", "step": step, "key": key, "entry": entry })).await;
    }

    pub async fn fill(&mut self, step: &str, name: &str, text: &str) {
        self.set(step, input(name), json!({ "kind": "fixed", "value": text })).await;
    }

    pub async fn inspect(&self, id: &str) -> Inspection {
        self.app.drafts.inspect(self.view.draft.clone(), id.to_owned()).await.unwrap()
    }

    pub async fn candidates(&self, step: &str, key: Json) -> Vec<String> {
        let key: SettingKey = serde_json::from_value(key).unwrap();
        let candidates =
            self.app.drafts.candidates(self.view.draft.clone(), step.to_owned(), key, None);
        candidates.await.unwrap().into_iter().map(|candidate| candidate.source).collect()
    }

    pub async fn save(&self) -> Source {
        let id = self.app.drafts.save(self.view.draft.clone(), None).await.unwrap();
        Source::Definition { id, version: None }
    }

    pub async fn run(&self) -> RunView {
        let run = run(&self.fixture, &self.app, self.save().await).await;
        assert_eq!(run.summary.status, Some(RunStatus::Succeeded), "{run:?}");
        run
    }

    pub fn workflow(&self) -> Workflow {
        Canvas::read_draft(self.view.draft.as_bytes()).unwrap().workflow
    }

    /// Each step with the outputs that it is linked to.
    pub fn links(&self) -> Vec<String> {
        let line = |step: &Step| {
            let links = step.params().into_iter().filter_map(|param| match param {
                Param::Ref(reference) => Some(format!(" <{reference}")),
                _ => None,
            });
            step.id.clone() + &links.collect::<String>()
        };
        self.workflow().all_steps().into_iter().map(line).collect()
    }

    pub fn problems(&self) -> Vec<String> {
        self.view
            .problems
            .iter()
            .map(|problem| format!("{}: {}", problem.step, problem.text.en))
            .collect()
    }
}

pub fn input(name: &str) -> Json {
    json!({ "kind": "input", "name": name })
}
