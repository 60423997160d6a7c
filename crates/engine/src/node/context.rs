use std::future::Future;
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::{Map, Value as Json};
use tenon_workflow::Label;
use tokio::runtime::{Builder, Runtime};

use crate::effects::{EffectGate, ExternalAccess};
use crate::run::StepPlace;
use crate::{Fault, Files, Question, Values, Withheld, fault};

const LONGEST_PREVIEW_WAIT: Duration = Duration::from_secs(1);

/// Nodes are blocking functions. This runtime runs the futures that they wait for.
static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build());

type Call<'a> =
    dyn Fn(&tenon_workflow::Workflow, &Map<String, Json>) -> Result<Values, Fault> + Sync + 'a;

/// All that a node can reach.
pub struct Context<'a> {
    pub files: &'a Files,
    pub(crate) outside: &'a ExternalAccess,
    pub(crate) call: &'a Call<'a>,
    pub(crate) note: &'a (dyn Fn(&'static str, Label) + Sync + 'a),
    pub(crate) place: &'a (dyn Fn() -> StepPlace + Sync + 'a),
}

impl Context<'_> {
    /// Fails once the run is cancelled or the step's time is up. A node calls it now and then
    /// during long work.
    pub fn checkpoint(&self) -> Result<(), Fault> {
        self.files.gate.check()
    }

    /// A [`Context::checkpoint`] that can be kept, for a library's interrupt hook.
    pub fn stop_signal(&self) -> impl Fn() -> bool + Send + Sync + 'static {
        let gate = self.files.gate.clone();
        move || gate.check().is_err()
    }

    /// Tells the user how the step interpreted its input, such as that it left out a Total row.
    /// `code` is stable, like a fault's.
    pub fn note(&self, code: &'static str, message: Label) {
        (self.note)(code, message);
    }

    pub fn wait(&self, time: Duration) -> Result<(), Fault> {
        sleep(
            &self.files.gate,
            if self.files.is_preview() { time.min(LONGEST_PREVIEW_WAIT) } else { time },
        )
    }

    /// The answer of the configured model.
    pub fn ask(&self, question: Question) -> Result<String, Fault> {
        self.outside.grant.admit_model()?;
        self.perform(self.outside.host.ask(question))
    }

    pub fn notify(&self, title: &str, message: &str) -> Result<(), Fault> {
        self.perform(async {
            match self.outside.withholds(|| Withheld::Notification { text: message.to_owned() }) {
                true => Ok(()),
                false => self.outside.host.notify(title, message).await,
            }
        })
    }

    /// Runs another workflow in this run's folder, and returns its outputs.
    pub fn call(&self, reference: &str, inputs: &Map<String, Json>) -> Result<Values, Fault> {
        self.outside.grant.admit_workflow(reference)?;
        (self.call)(&self.perform(self.outside.host.workflow(reference))?, inputs)
    }

    /// Performs an effect once the gate allows it, unless the step is stopped first.
    pub(crate) fn perform<T>(
        &self,
        effect: impl Future<Output = Result<T, Fault>>,
    ) -> Result<T, Fault> {
        perform(&self.files.gate, effect)
    }
}

pub(crate) fn sleep(gate: &EffectGate, time: Duration) -> Result<(), Fault> {
    perform(gate, async {
        tokio::time::sleep(time).await;
        Ok(())
    })
}

fn perform<T>(
    gate: &EffectGate,
    effect: impl Future<Output = Result<T, Fault>>,
) -> Result<T, Fault> {
    gate.wait_until_allowed()?;
    let runtime = RUNTIME.as_ref().map_err(|error| fault!("run.no_resources", error))?;
    let time_up = async {
        match gate.deadline {
            Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
            None => std::future::pending().await,
        }
    };
    runtime.block_on(async {
        tokio::select! {
            outcome = effect => outcome,
            () = gate.cancel.cancelled() => Err(Fault::cancelled()),
            () = time_up => Err(Fault::timed_out()),
        }
    })
}
