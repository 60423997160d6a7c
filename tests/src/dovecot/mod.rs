//! A real mail server on loopback: Dovecot, for IMAP and for sending. It passes what is sent on to
//! a [`Site`], and ends with the test's process.

mod maildir;

use std::fs;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::json;
use tenon_mail::{Login, MailAccount, MailCredential};

pub use self::maildir::{ADDRESS, Maildir, email};
use crate::site::{Site, ok, reply};

pub const PASSWORD: &str = "open-sesame";
/// With a user's name after it, that user's access token.
pub const TOKEN_PREFIX: &str = "token-of-";

const PROGRAM: &str = "/usr/sbin/dovecot";
/// Dovecot refuses to serve mail as root.
const NOBODY: u32 = 65_534;
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Dovecot {
    /// With STARTTLS. On loopback it also takes a login without.
    pub imap: u16,
    pub imaps: u16,
    /// As `imap`.
    pub submission: u16,
    pub submissions: u16,
    /// Gets all that is sent.
    pub relay: Site,
    home: PathBuf,
    /// A shell that stops the server when its stdin closes.
    _keeper: Child,
}

impl Dovecot {
    pub fn shared() -> &'static Self {
        static SERVER: LazyLock<Dovecot> = LazyLock::new(Dovecot::start);
        &SERVER
    }

    /// For `SSL_CERT_FILE`. It is valid for 127.0.0.1.
    pub fn certificate(&self) -> PathBuf {
        self.home.join("certificate.pem")
    }

    fn start() -> Self {
        assert!(Path::new(PROGRAM).is_file(), "Dovecot is missing: run `scripts/setup.sh --tests`");
        let home = tempfile::tempdir().unwrap().keep();
        if home.metadata().unwrap().uid() == 0 {
            chown(&home, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        output_of(&home, MAKE_CERTIFICATE);
        let (relay, tokens) = (Site::mail("235 in"), token_checker().url("/?token="));
        let listeners = [(); 4].map(|()| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
        let ports = listeners.each_ref().map(|listener| listener.local_addr().unwrap().port());
        let [imap, imaps, submission, submissions] = ports;
        let values = [
            ("{home}", home.display().to_string()),
            ("{owner}", output_of(&home, "id -un")),
            ("{group}", output_of(&home, "id -gn")),
            ("{password}", PASSWORD.to_owned()),
            ("{tokeninfo}", tokens),
            ("{relay}", relay.port.to_string()),
            ("{imap}", imap.to_string()),
            ("{imaps}", imaps.to_string()),
            ("{submission}", submission.to_string()),
            ("{submissions}", submissions.to_string()),
        ];
        let is_old = output_of(&home, &format!("{PROGRAM} --version")).starts_with("2.3");
        let main = if is_old { include_str!("2.3.conf") } else { include_str!("2.4.conf") };
        for (name, text) in [
            ("dovecot.conf", main),
            ("common.conf", include_str!("common.conf")),
            ("oauth.conf", "tokeninfo_url = {tokeninfo}\n"),
        ] {
            let text = values.iter().fold(text.to_owned(), |text, (key, it)| text.replace(key, it));
            write(&home, name, text.as_bytes());
        }
        drop(listeners);
        let script = format!(
            r#"{PROGRAM} -F -c dovecot.conf >>log 2>&1 & read _; kill $!; wait; rm -rf "$0""#
        );
        let mut keeper = shell(&home, &script);
        keeper.arg(&home).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let server = Self {
            imap,
            imaps,
            submission,
            submissions,
            relay,
            home,
            _keeper: keeper.spawn().unwrap(),
        };
        let started = Instant::now();
        while ports.iter().any(|port| TcpStream::connect((Ipv4Addr::LOCALHOST, *port)).is_err()) {
            assert!(
                started.elapsed() < PATIENCE,
                "{:?}",
                fs::read_to_string(server.home.join("log"))
            );
            std::thread::sleep(Duration::from_millis(20));
        }
        server
    }
}

const MAKE_CERTIFICATE: &str = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 \
    -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
    -keyout key.pem -out certificate.pem";

pub fn login(account: &MailAccount) -> Login {
    Login { user: account.user.clone(), credential: MailCredential::Password(PASSWORD.into()) }
}

/// Tells Dovecot whose an access token is.
fn token_checker() -> Site {
    Site::web(|heard| match heard.line.split_once(TOKEN_PREFIX) {
        Some((_, user)) => ok(json!({ "email": user })),
        None => reply(401, &[], "{}"),
    })
}

/// Runs as the owner of `folder`.
fn shell(folder: &Path, script: &str) -> Command {
    let (mut command, owner) = (Command::new("sh"), folder.metadata().unwrap());
    command.args(["-c", script]).current_dir(folder).uid(owner.uid()).gid(owner.gid());
    command
}

fn output_of(folder: &Path, script: &str) -> String {
    let output = shell(folder, script).output().unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Writes a file that belongs to the owner of `folder`.
fn write(folder: &Path, name: &str, content: &[u8]) {
    let (path, owner) = (folder.join(name), folder.metadata().unwrap());
    fs::write(&path, content).unwrap();
    chown(path, Some(owner.uid()), Some(owner.gid())).unwrap();
}
