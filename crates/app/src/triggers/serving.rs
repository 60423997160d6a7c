//! One process at a time serves the triggers: the one that holds the lock. The system frees it when
//! that process ends, however it ends.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::time::Duration;

use futures::stream::FuturesUnordered;
use futures::{Stream, StreamExt};
use tenon_engine::Fault;
use tenon_store::{ArmedTrigger, DefinitionId};
use tokio::time::{MissedTickBehavior, interval};
use tokio_util::sync::CancellationToken;

use super::Triggers;
use super::task::TriggerTask;
use crate::error::AppError;
use crate::events::Event;

/// How soon an arming, a disarming or the end of another process is noticed.
const POLL: Duration = Duration::from_millis(500);

impl Triggers {
    /// Starts armed workflows until `stop`, and waits its turn if another process does so. It ends
    /// once its runs have, which cancelling them hastens.
    pub async fn serve(&self, stop: &CancellationToken) -> Result<(), AppError> {
        let Some(_lock) = stop.run_until_cancelled(self.take_lock()).await.transpose()? else {
            return Ok(());
        };
        self.events.emit(Event::Serving { here: true });
        // A definition's next task starts only once its last has ended, so its runs never overlap.
        let mut running: HashMap<DefinitionId, (String, CancellationToken)> = HashMap::new();
        let mut tasks = FuturesUnordered::new();
        let mut changes = std::pin::pin!(self.poll_armed());
        loop {
            let armed = tokio::select! {
                () = stop.cancelled() => break,
                Some(id) = tasks.next() => {
                    running.remove(&id);
                    continue;
                }
                Some(armed) = changes.next() => armed,
            };
            for (armed_at, stop_task) in running.values() {
                if armed.iter().all(|armed| armed.armed_at != *armed_at) {
                    stop_task.cancel();
                }
            }
            for armed in armed {
                let (id, stop_task) = (armed.definition_id, stop.child_token());
                running.entry(id).or_insert_with(|| {
                    let entry = (armed.armed_at.clone(), stop_task.clone());
                    tasks.push(TriggerTask::run(self, armed, stop_task));
                    entry
                });
            }
        }
        while tasks.next().await.is_some() {}
        Ok(())
    }

    pub(super) fn is_served(&self) -> bool {
        let lock = File::open(&self.lock_file);
        lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    async fn take_lock(&self) -> Result<File, AppError> {
        let path = &self.lock_file;
        let failed = |error| Fault::io(path, &error);
        let lock =
            File::options().create(true).write(true).truncate(false).open(path).map_err(failed)?;
        let mut has_said_so = false;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::Error(error)) => return Err(failed(error).into()),
                Err(TryLockError::WouldBlock) if !has_said_so => {
                    has_said_so = true;
                    self.events.emit(Event::Serving { here: false });
                }
                Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
            }
        }
    }

    /// Polls the armed triggers. As a stream, its query stays alive while the tasks are polled, one
    /// of which may hold the database connection that the query waits for.
    fn poll_armed(&self) -> impl Stream<Item = Vec<ArmedTrigger>> {
        let mut ticks = interval(POLL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        futures::stream::unfold(ticks, move |mut ticks| async move {
            loop {
                ticks.tick().await;
                match self.store.armed_triggers().await {
                    Ok(armed) => return Some((armed, ticks)),
                    Err(error) => tracing::warn!(%error, "the triggers can't be read"),
                }
            }
        })
    }
}
