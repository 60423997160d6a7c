//! What a person can do with the window: read it, click, type, and answer a file dialog.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use tenon_tests::{TestEnv, binary};

/// Turns a test that would wait forever into one that fails.
pub const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(50);
const SHOWN: &str = "[not(ancestor-or-self::*[@hidden])]";

/// Dropping it kills the app, with no chance to save anything.
pub struct Window {
    client: Client,
    _driver: Driver,
}

struct Driver {
    process: Child,
    /// A display has one keyboard, so its windows take turns.
    _turn: File,
}

impl Drop for Driver {
    fn drop(&mut self) {
        let whole_group = format!("kill -KILL -{}", self.process.id());
        Command::new("sh").args(["-c", &whole_group]).status().unwrap();
        self.process.wait().unwrap();
    }
}

impl Window {
    pub async fn open(env: &TestEnv) -> Self {
        assert!(std::env::var_os("DISPLAY").is_some(), "there is no display: use `make test`");
        let turn = File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("display")).unwrap();
        turn.lock().unwrap();

        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap().local_addr().unwrap();
        let inherited =
            ["DISPLAY", "XAUTHORITY", "PATH"].map(|name| (name, std::env::var_os(name)));
        let process = Command::new("WebKitWebDriver")
            .arg(format!("--port={}", address.port()))
            .env_clear()
            .envs(inherited.into_iter().filter_map(|(name, value)| Some((name, value?))))
            .envs(&env.variables)
            .env("TAURI_WEBVIEW_AUTOMATION", "true")
            .envs([("LANG", "C.UTF-8"), ("GSETTINGS_BACKEND", "memory"), ("NO_AT_BRIDGE", "1")])
            .process_group(0)
            .spawn()
            .expect("WebKitWebDriver is installed");
        let driver = Driver { process, _turn: turn };

        let listening = eventually(async || tokio::net::TcpStream::connect(address).await.ok());
        listening.await.expect("the driver listens");
        let options = json!({ "binary": binary("tenon-desktop"), "args": [] });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities([("webkitgtk:browserOptions".into(), options)].into_iter().collect());
        // The driver waits forever for an app that died as it started.
        let client = tokio::time::timeout(PATIENCE, builder.connect(&format!("http://{address}")))
            .await
            .expect("the window opens")
            .unwrap();
        Self { client, _driver: driver }
    }

    /// Saves a picture of the window if `TENON_SCREENSHOTS` names a folder for it.
    pub async fn screenshot(&self, name: &str) {
        const ANIMATIONS: Duration = Duration::from_millis(700);
        let Some(folder) = std::env::var_os("TENON_SCREENSHOTS") else { return };
        tokio::time::sleep(ANIMATIONS).await;
        let png = self.client.screenshot().await.unwrap();
        std::fs::write(Path::new(&folder).join(format!("{name}.png")), png).unwrap();
    }

    /// Waits until the window shows `text`.
    pub async fn shows(&self, text: &str) {
        self.shows_in("//body", text).await;
    }

    /// Waits until the part with this accessible name shows `text`.
    pub async fn part_shows(&self, name: &str, text: &str) {
        self.shows_in(&part(name), text).await;
    }

    pub async fn has_part(&self, name: &str) -> bool {
        !self.client.find_all(Locator::XPath(&part(name))).await.unwrap().is_empty()
    }

    /// Waits until the page has an element that matches the XPath.
    pub async fn has(&self, path: &str) {
        self.act(path, async |_| Some(())).await;
    }

    pub async fn click(&self, name: &str) {
        self.click_in("", name).await;
    }

    /// Clicks a button of the part with this accessible name.
    pub async fn part_click(&self, within: &str, name: &str) {
        self.click_in(&part(within), name).await;
    }

    /// Clicks the button whose text holds this.
    pub async fn click_containing(&self, text: &str) {
        self.click_at(&format!("//main//button[contains(., \"{text}\")]{SHOWN}")).await;
    }

    /// A click misses if the page grows under the pointer, and is then made again.
    pub async fn click_at(&self, path: &str) {
        // The driver doesn't scroll to a button that is partly hidden at the edge of its pane.
        let listen = "window.isHit = false; arguments[0].scrollIntoView({ block: 'center' }); \
            arguments[0].addEventListener('click', () => (window.isHit = true), true)";
        self.act(path, async |button| {
            self.client.execute(listen, vec![json!(button)]).await.ok()?;
            button.click().await.ok()?;
            (self.evaluate("return window.isHit").await == true).then_some(())
        })
        .await;
    }

    pub async fn text_at(&self, path: &str) -> String {
        self.act(path, async |element| self.text_of(element).await).await
    }

    /// The driver's own text of an element leaves out whatever has an ellipsis style.
    async fn text_of(&self, element: Element) -> Option<String> {
        let read = self.client.execute("return arguments[0].innerText", vec![json!(element)]);
        Some(read.await.ok()?.as_str()?.trim().to_owned())
    }

    /// Replaces the text in the box whose label is `label`.
    pub async fn fill(&self, label: &str, text: &str) {
        let select_all = format!("{}a{}", Key::Control, Key::Null);
        self.act(&control(label), async |control| {
            control.send_keys(&select_all).await.ok()?;
            control.send_keys(text).await.ok()
        })
        .await;
    }

    /// Types into a box, and presses Enter.
    pub async fn send(&self, label: &str, text: &str) {
        self.fill(label, text).await;
        self.has(&format!("{}/ancestor::div[button][1]/button[not(@disabled)]", control(label)))
            .await;
        self.act(&control(label), async |control| control.send_keys(&Key::Enter).await.ok()).await;
    }

    /// Presses a key in the element that matches the XPath.
    pub async fn press_in(&self, path: &str, key: Key) {
        self.act(path, async |element| element.send_keys(&key).await.ok()).await;
    }

    pub async fn choose(&self, label: &str, option: &str) {
        let path = format!("{}/option[. = \"{option}\"]", control(label));
        self.act(&path, async |option| option.click().await.ok()).await;
    }

    /// Presses keys wherever the focus is, as the keyboard would: `ctrl+k`, `Return`.
    pub async fn press(&self, keys: &str) {
        let find = async || xdotool(&["search", "--onlyvisible", "--name", "^Tenon$"]).await;
        let window = eventually(find).await.expect("the window is shown");
        xdotool(&["windowfocus", "--sync", &window, "key", keys]).await.unwrap();
    }

    /// What a script returns in the page, once that has settled.
    pub async fn evaluate(&self, script: &str) -> serde_json::Value {
        self.client.execute(script, Vec::new()).await.unwrap()
    }

    /// Types a path into the system's file dialog, which WebDriver can't reach.
    pub async fn answer_dialog(&self, title: &str, path: &Path) {
        let find = async || xdotool(&["search", "--onlyvisible", "--name", title]).await;
        let dialog = eventually(find).await.unwrap_or_else(|| panic!("no dialog {title:?} opened"));
        // GTK drops keys until the dialog is drawn, and Enter until it has looked at what was typed.
        let closed = eventually(async || {
            let keys = [
                "windowfocus",
                "--sync",
                &dialog,
                "key",
                "ctrl+l",
                "sleep",
                "0.3",
                "key",
                "ctrl+a",
            ];
            xdotool(&keys).await;
            xdotool(&["type", path.to_str().unwrap()]).await;
            xdotool(&["sleep", "0.5", "key", "Return", "sleep", "0.5"]).await;
            find().await.is_none().then_some(())
        });
        closed.await.unwrap_or_else(|| panic!("the dialog {title:?} didn't take {path:?}"));
    }

    async fn shows_in(&self, path: &str, text: &str) {
        self.act(&format!("{path}[contains(., \"{text}\")]"), async |part| {
            self.text_of(part).await?.contains(text).then_some(())
        })
        .await;
    }

    async fn click_in(&self, within: &str, name: &str) {
        let named = format!("[normalize-space() = \"{name}\" or @aria-label = \"{name}\"]");
        let path =
            format!("{within}//button{named}[not(@disabled)]{SHOWN} | {within}//label/*{named}");
        self.click_at(&path).await;
    }

    /// Tries until `action` works on the element at `path`, which React may replace at any moment.
    async fn act<T>(&self, path: &str, action: impl AsyncFn(Element) -> Option<T>) -> T {
        let attempt = async || action(self.client.find(Locator::XPath(path)).await.ok()?).await;
        let Some(result) = eventually(attempt).await else {
            let page = self.client.execute("return document.body.innerText", Vec::new()).await;
            panic!("waited in vain for {path}\nThe window shows: {}", page.unwrap());
        };
        result
    }
}

fn part(name: &str) -> String {
    format!("//*[@aria-label = \"{name}\"]{SHOWN}")
}

fn control(label: &str) -> String {
    format!("//*[@aria-label = \"{label}\" or @id = //label[. = \"{label}\"]/@for]{SHOWN}")
}

pub async fn eventually<T>(attempt: impl AsyncFn() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    while started.elapsed() < PATIENCE {
        if let Some(found) = attempt().await {
            return Some(found);
        }
        tokio::time::sleep(POLL).await;
    }
    None
}

/// What it printed, if it succeeded.
async fn xdotool(arguments: &[&str]) -> Option<String> {
    let output = tokio::process::Command::new("xdotool").args(arguments).output().await;
    let output = output.expect("xdotool is installed");
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
