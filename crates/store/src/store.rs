use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{ConnectOptions, Connection, Sqlite, SqliteConnection, SqlitePool, Transaction};
use tracing::instrument;

use crate::{StoreError, private};

static MIGRATOR: Migrator = sqlx::migrate!("../../migrations");

const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
const CONNECTIONS: u32 = 4;
/// A transaction that reads first and then writes would fail at once beside another writer.
/// One that takes the write lock first waits its turn.
const BEGIN_WRITE: &str = "BEGIN IMMEDIATE";

/// The database, which any number of processes may share. Clones share their connections.
#[derive(Debug, Clone)]
pub struct Store {
    pub(crate) pool: SqlitePool,
    path: Arc<Path>,
}

impl Store {
    /// Creates the file and its folder if need be. A database that can't be used is left as it is.
    #[instrument(name = "open_store", skip_all, fields(path = %path.as_ref().display()))]
    pub async fn open(path: impl AsRef<Path>) -> Result<Self, StoreError> {
        let path = path.as_ref();
        private::create(path).map_err(|error| StoreError::of(path, error.into()))?;
        let options = SqliteConnectOptions::new()
            .filename(path)
            .busy_timeout(BUSY_TIMEOUT)
            .foreign_keys(true);
        let pool = SqlitePoolOptions::new().max_connections(CONNECTIONS);
        let store = Self { pool: pool.connect_lazy_with(options.clone()), path: path.into() };

        // Off here, or a migration that rebuilds a table would delete the rows that refer to it.
        let mut connection = options.foreign_keys(false).connect().await.or_fail(&store)?;
        let prepared = store.prepare(&mut connection).await;
        let closed = connection.close().await.or_fail(&store);
        prepared.and(closed)?;
        private::restrict(path);
        Ok(store)
    }

    /// Waits for the connections to close, which folds the write-ahead log into the file.
    /// Nothing is lost without it.
    pub async fn close(&self) {
        self.pool.close().await;
    }

    pub fn pool(&self) -> &SqlitePool {
        &self.pool
    }

    /// Begins a transaction that holds the write lock.
    pub async fn write(&self) -> Result<Transaction<'static, Sqlite>, StoreError> {
        self.pool.begin_with(BEGIN_WRITE).await.or_fail(self)
    }

    async fn prepare(&self, connection: &mut SqliteConnection) -> Result<(), StoreError> {
        // sqlx takes no lock for SQLite's migrations, so two first starts would both apply them.
        let mut tx = connection.begin_with(BEGIN_WRITE).await.or_fail(self)?;
        self.check_before_migrating(&mut tx).await?;
        // `run` would make this future not `Send`.
        MIGRATOR.run_direct(None, &mut *tx, false).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) | MigrateError::VersionMismatch(_) => {
                StoreError::Newer { path: self.path.to_path_buf() }
            }
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => {
                StoreError::of(&*self.path, cause)
            }
            other => self.damaged(other.to_string()),
        })?;
        tx.commit().await.or_fail(self)?;

        // The file remembers this mode. The switch to it ignores the busy timeout.
        let pause = Duration::from_millis(20);
        let pauses = (BUSY_TIMEOUT.as_millis() / pause.as_millis()) as usize;
        let switch = || sqlx::query("PRAGMA journal_mode = WAL").execute(&self.pool);
        (|| async { switch().await.map(drop).or_fail(self) })
            .retry(ConstantBuilder::new().with_delay(pause).with_max_times(pauses).with_jitter())
            .when(|error| matches!(error, StoreError::Busy { .. }))
            .await
    }

    /// Reads every page, so it runs only if there is something to migrate. Otherwise opening
    /// writes nothing, and damage is reported by the call that meets it.
    async fn check_before_migrating(&self, db: &mut SqliteConnection) -> Result<(), StoreError> {
        let tables: Vec<String> =
            sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table'")
                .fetch_all(&mut *db)
                .await
                .or_fail(self)?;
        if tables.is_empty() {
            return Ok(());
        }
        if !tables.iter().any(|table| table == "_sqlx_migrations") {
            return Err(self.damaged("its tables are not Tenon's".into()));
        }
        let applied = sqlx::query_scalar("SELECT count(*) FROM _sqlx_migrations");
        let applied: u32 = applied.fetch_one(&mut *db).await.or_fail(self)?;
        if applied as usize >= MIGRATOR.iter().len() {
            return Ok(());
        }
        let verdict: String =
            sqlx::query_scalar("PRAGMA quick_check(1)").fetch_one(db).await.or_fail(self)?;
        if verdict == "ok" { Ok(()) } else { Err(self.damaged(verdict)) }
    }

    fn damaged(&self, detail: String) -> StoreError {
        StoreError::Damaged { path: self.path.to_path_buf(), detail }
    }
}

/// Turns a driver's error into one that names the file and the cause.
pub trait OrFail<T> {
    fn or_fail(self, store: &Store) -> Result<T, StoreError>;
}

impl<T> OrFail<T> for sqlx::Result<T> {
    fn or_fail(self, store: &Store) -> Result<T, StoreError> {
        self.map_err(|cause| StoreError::of(&*store.path, cause))
    }
}
