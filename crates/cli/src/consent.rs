//! Whether an endpoint may see samples of the user's files: `tenon models samples`, and the
//! question before the first build.

use std::io::{self, IsTerminal};

use serde_json::json;
use tenon_app::{AppError, SampleConsent};

use crate::Cli;
use crate::outcome::Outcome;
use crate::terminal::is_yes;

pub const MEANING: [&str; 4] = [
    "An endpoint sees your messages, and the names and structure of the files that they name.",
    "If you allow samples, it also sees a few rows or lines of the files that a step reads,",
    "and your earlier workflows as examples. Keys and password-like columns are withheld.",
    "Samples help the model to get dates, numbers and categories right.",
];
const MEANING_ZH: [&str; 4] = [
    "模型服务会看到你的消息，以及消息里提到的文件的名称和结构。",
    "如果允许发送样本，它还会看到步骤所读文件的少量几行，以及作为示例的你以前的工作流。",
    "密钥和像是密码的列不会发送。",
    "样本能帮助模型弄清日期、数字和分类的写法。",
];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Choice {
    Allow,
    /// Names and structure only, which is the default
    Deny,
}

impl Cli {
    /// A choice is for the default model's endpoint, or the first that an agent uses.
    pub async fn samples(&self, choice: Option<Choice>) -> Result<Outcome, AppError> {
        let service = self.first_endpoint().await?.service();
        self.terminal.say(self.terminal.pick(MEANING, MEANING_ZH));
        if let Some(choice) = choice {
            self.app.set_sample_consent(service.clone(), choice == Choice::Allow).await?;
        }
        let consent = self.app.sample_consent(service).await?;
        Ok(Outcome::done(json!(consent), [self.verdict(&consent)]))
    }

    /// Asks once for each endpoint, and only a person at a terminal: a program's lines of input
    /// are meant for the gates.
    pub async fn ask_about_samples(&self) -> Result<(), AppError> {
        if !io::stdin().is_terminal() {
            return Ok(());
        }
        // The build reports settings that can't be used.
        for endpoint in self.app.endpoints_in_use().await.unwrap_or_default() {
            let consent = self.app.sample_consent(endpoint.service()).await;
            let Ok(SampleConsent { address, allowed: None, .. }) = consent else { continue };
            self.terminal.say(self.terminal.pick(MEANING, MEANING_ZH));
            let question = self.terminal.pick(
                format!("Send samples to {address}? Change it with `tenon models samples`. [y/N]"),
                format!("要把样本发给 {address} 吗？以后可用 `tenon models samples` 更改。[y/N]"),
            );
            let Some(answer) = self.terminal.ask(&question).await else {
                return Err(AppError::new(
                    "build.cancelled",
                    "it was stopped",
                    "Nothing was sent.",
                ));
            };
            self.app.set_sample_consent(endpoint.service(), is_yes(&answer)).await?;
        }
        Ok(())
    }

    fn verdict(
        &self,
        SampleConsent { address, allowed, from_environment }: &SampleConsent,
    ) -> String {
        let verdict = match allowed {
            Some(true) => self.terminal.pick("may see samples", "可以看到样本"),
            _ => self.terminal.pick("sees names and structure only", "只能看到名称和结构"),
        };
        let source = if *from_environment { " (TENON_SAMPLES)" } else { "" };
        format!("{address} {verdict}{source}")
    }
}
