//! `tenon models`, and getting a model at the first start.

use indicatif::DecimalBytes;
use serde_json::json;
use tenon_app::{AppError, EndpointChoice, ModelChoice, app_error};
use tenon_local::ModelInfo;
use tenon_messages::msg;

use crate::Cli;
use crate::args::Models;
use crate::outcome::Outcome;

const API_VARIABLES: [&str; 4] = [
    "  export TENON_BASE_URL=https://api.deepseek.com/v1",
    "  export TENON_API_KEY=…",
    "  tenon models offered",
    "  export TENON_MODEL=…",
];

impl Cli {
    pub async fn models(&self, command: Models) -> Result<Outcome, AppError> {
        match command {
            Models::List => {
                let models = self.app.models.list().await?;
                Ok(Outcome::done(json!(models), models.iter().map(|model| self.line(model))))
            }
            Models::Pull { name } => {
                self.interruptible(self.app.models.pull(name.clone())).await?;
                let json = json!({ "name": name, "installed": true });
                let said = self.terminal.text(msg!("cli.is_installed"));
                Ok(Outcome::done(json, [format!("{name} {said}")]))
            }
            Models::Offered => {
                let names =
                    self.app.endpoints.model_names(self.first_endpoint().await?.service(), None);
                let names = names.await?;
                Ok(Outcome::done(json!(names), names))
            }
            Models::Test => {
                let endpoint = self.first_endpoint().await?;
                let name = endpoint.model.clone();
                self.terminal.show_status(&self.terminal.text(msg!("cli.asking_model")));
                let tested = self.app.endpoints.test(endpoint, None).await;
                self.terminal.clear_status();
                let said = self.terminal.text(msg!("cli.answered"));
                tested.map(|()| Outcome::done(json!({ "name": name }), [format!("{name} {said}")]))
            }
            Models::Samples { choice } => self.samples(choice).await,
        }
    }

    pub async fn first_endpoint(&self) -> Result<EndpointChoice, AppError> {
        self.app
            .models
            .endpoints_in_use()
            .await?
            .into_iter()
            .next()
            .ok_or_else(|| app_error!("model.no_endpoint"))
    }

    /// Offers to download a model, if that would solve `problem`.
    pub async fn get_model(&self, problem: AppError, yes: bool) -> Result<(), AppError> {
        let mut models = self.app.models.list().await?;
        let chosen = match (problem.code.as_str(), self.app.status().await?.model) {
            ("model.not_chosen", _) if yes => models.iter().position(|model| model.recommended),
            ("model.not_chosen", _) if self.prefers_this_computer().await => {
                self.choose(&models).await
            }
            ("library.not_downloaded", status) if !status.ready => {
                let name = status.name.unwrap_or_default();
                match models.iter().position(|model| model.name.eq_ignore_ascii_case(&name)) {
                    Some(place) if yes || self.consents(&models[place]).await => Some(place),
                    _ => None,
                }
            }
            _ => None,
        };
        let Some(place) = chosen else { return Err(problem) };
        let mut name = models.remove(place).name;
        let mut is_substitute = false;
        while let Err(error) = self.interruptible(self.app.models.pull(name.clone())).await {
            if yes || models.is_empty() || error.code == "library.cancelled" {
                return Err(error);
            }
            self.terminal.say(self.terminal.describe(&error));
            name = models.remove(self.choose(&models).await.ok_or(error)?).name;
            is_substitute = true;
        }
        if is_substitute {
            self.app.models.force(ModelChoice::Embedded { name });
        }
        Ok(())
    }

    async fn prefers_this_computer(&self) -> bool {
        let terminal = &self.terminal;
        terminal.say(terminal.text(msg!("cli.where_to_run")).lines());
        let place = self.ask_number(2).await;
        if place == Some(1) {
            terminal.say([terminal.text(msg!("cli.set_provider_address"))]);
            terminal.say(API_VARIABLES);
        }
        place == Some(0)
    }

    async fn choose(&self, models: &[ModelInfo]) -> Option<usize> {
        self.terminal.say([self.terminal.text(msg!("cli.ask_which_model"))]);
        self.terminal
            .say((1..).zip(models).map(|(n, model)| format!("  {n}. {}", self.line(model))));
        self.ask_number(models.len()).await
    }

    /// Asks for one of `count` numbered options, and returns its index.
    async fn ask_number(&self, count: usize) -> Option<usize> {
        let question = self.terminal.text(msg!("cli.ask_for_number"));
        loop {
            let answer = self.terminal.ask(&question).await?;
            match if answer.is_empty() { Ok(1) } else { answer.parse() } {
                Ok(number) if (1..=count).contains(&number) => return Some(number - 1),
                _ => {}
            }
        }
    }

    async fn consents(&self, model: &ModelInfo) -> bool {
        let (title, size) = (&model.title, DecimalBytes(model.download_bytes));
        let question = self.terminal.text(msg!("cli.ask_to_download", title, size));
        self.terminal.ask_default_yes(&question).await
    }

    fn line(&self, model: &ModelInfo) -> String {
        let size = DecimalBytes(model.download_bytes);
        let state = if model.installed {
            self.terminal.text(msg!("cli.installed"))
        } else {
            self.terminal.text(msg!("cli.size_to_download", size))
        };
        let note = match model {
            ModelInfo { recommended: true, .. } => self.terminal.text(msg!("cli.recommended")),
            ModelInfo { unmeasured: true, .. } => self.terminal.text(msg!("cli.unmeasured")),
            _ => String::new(),
        };
        format!("{:<14}{:<14}{state}{note}", model.name, model.title)
    }
}
