use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::Stdio;

use image::{Rgb, RgbImage};
use serde_json::Value as Json;
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpSocket;
use tokio::process::{Child, Command};

pub const API_KEY: &str = "sk-planted-7f3a9c1e5b2d4086";

/// A binary of this workspace, from the build that the running test belongs to.
pub fn binary(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let path = test.ancestors().nth(2).unwrap().join(name);
    let path = path.with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.is_file(), "{name} is missing: run `cargo build --workspace --bins`");
    path
}

/// A loopback port that refuses connections, and that no other test can take meanwhile.
pub struct DeadEndpoint(TcpSocket);

impl Default for DeadEndpoint {
    fn default() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        Self(socket)
    }
}

impl DeadEndpoint {
    pub fn base_url(&self) -> String {
        format!("http://{}/v1", self.0.local_addr().unwrap())
    }
}

/// A computer on which Tenon has never run. It has no keychain, no model and no way to a hub.
pub struct TestEnv {
    root: TempDir,
    /// All the environment that `tenon` gets.
    pub variables: BTreeMap<&'static str, OsString>,
    _hub: DeadEndpoint,
}

impl Default for TestEnv {
    fn default() -> Self {
        let (root, hub) = (TempDir::new().unwrap(), DeadEndpoint::default());
        let path = |name: &str| root.path().join(name);
        fs::create_dir(path("work")).unwrap();
        let variables = BTreeMap::from([
            ("HOME", root.path().into()),
            ("TENON_HOME", path("home").into()),
            ("TENON_MODELS_DIR", path("models").into()),
            ("HF_ENDPOINT", hub.base_url().into()),
            ("TENON_LOCAL_SERVERS", hub.base_url().into()),
            ("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", path("no-bus").display()).into()),
        ]);
        Self { root, variables, _hub: hub }
    }
}

impl TestEnv {
    pub fn with_endpoint(base_url: &str) -> Self {
        let mut env = Self::default();
        env.set("TENON_BASE_URL", base_url);
        env.set("TENON_MODEL", "scripted");
        env.set("TENON_API_KEY", API_KEY);
        env
    }

    pub fn set(&mut self, variable: &'static str, value: impl Into<OsString>) {
        self.variables.insert(variable, value.into());
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    pub fn models(&self) -> PathBuf {
        self.root.path().join("models")
    }

    /// The user's folder, in which `tenon` starts.
    pub fn folder(&self) -> PathBuf {
        self.root.path().join("work")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::write(self.place(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder().join(path)).unwrap()
    }

    pub fn photo(&self, path: &str, width: u32, height: u32) {
        let shade = |x, y| Rgb([(x * 255 / width) as u8, (y * 255 / height) as u8, 128]);
        RgbImage::from_fn(width, height, shade).save(self.place(path)).unwrap();
    }

    pub fn size_of(&self, photo: &str) -> (u32, u32) {
        image::image_dimensions(self.folder().join(photo)).unwrap()
    }

    /// Whether any of Tenon's own files holds `text`.
    pub fn home_holds(&self, text: &str) -> bool {
        fn holds(path: PathBuf, text: &str) -> bool {
            match path.read_dir() {
                Ok(mut inside) => inside.any(|entry| holds(entry.unwrap().path(), text)),
                Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).contains(text),
            }
        }
        holds(self.home(), text)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary("tenon"));
        command.args(arguments).current_dir(self.folder()).env_clear().envs(&self.variables);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.kill_on_drop(true);
        command
    }

    pub async fn tenon(&self, arguments: &[&str]) -> Ran {
        self.typing(arguments, &[]).await
    }

    pub async fn typing(&self, arguments: &[&str], lines: &[&str]) -> Ran {
        Ran::finish(self.command(arguments).spawn().unwrap(), lines).await
    }

    fn place(&self, path: &str) -> PathBuf {
        let path = self.folder().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}

#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Types the lines, ends the input, and waits.
    pub async fn finish(mut child: Child, lines: &[&str]) -> Self {
        let input: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stderr, self.stdout);
        self
    }

    /// Checks that stderr has these parts, in this order.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        let mut rest = self.stderr.as_str();
        for part in parts {
            let found = rest.split_once(part);
            (_, rest) =
                found.unwrap_or_else(|| panic!("no {part:?} in its place:\n{}", self.stderr));
        }
        self
    }

    /// All of stdout, as one value.
    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The text at a JSON pointer into stdout.
    #[track_caller]
    pub fn text(&self, pointer: &str) -> String {
        let text = self.json().pointer(pointer).and_then(Json::as_str).map(str::to_owned);
        text.unwrap_or_else(|| panic!("no text at {pointer}:\n{}", self.stdout))
    }
}
