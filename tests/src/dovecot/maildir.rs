//! One user's mail, reached through its files, so that a test doesn't see it by the code under test.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use base64::prelude::{BASE64_STANDARD, Engine};
use tenon_mail::{MailAccount, MailSecurity, MailServer};

use super::{Dovecot, output_of, write};

/// Of every mailbox. Their users differ.
pub const ADDRESS: &str = "me@example.com";

/// Numbers users, and emails in the order of their delivery.
static COUNT: AtomicU32 = AtomicU32::new(1_000_000_000);

pub struct Maildir {
    pub user: String,
    server: &'static Dovecot,
    folder: PathBuf,
}

impl Dovecot {
    /// A new one, whose inbox has the UIDVALIDITY 7.
    pub fn mailbox(&'static self) -> Maildir {
        let user = format!("user{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = format!("users/{user}/mail");
        output_of(&self.home, &format!("mkdir -p {folder}/new {folder}/cur {folder}/tmp"));
        let folder = self.home.join(folder);
        write(&folder, "dovecot-uidlist", b"3 V7 N1\n");
        Maildir { user, server: self, folder }
    }
}

impl Maildir {
    /// Without TLS, since only a process of its own can be told to trust the certificate.
    pub fn account(&self) -> MailAccount {
        let server =
            |port| MailServer { host: "127.0.0.1".into(), port, security: MailSecurity::Plain };
        MailAccount {
            address: ADDRESS.to_owned(),
            user: self.user.clone(),
            imap: server(self.server.imap),
            smtp: server(self.server.submission),
            secret: "mail".to_owned(),
            oauth: None,
        }
    }

    pub fn deliver(&self, email: &str) {
        self.deliver_at(email, SystemTime::now());
    }

    pub fn deliver_at(&self, email: &str, time: SystemTime) {
        let name = format!("{}.test", COUNT.fetch_add(1, Ordering::Relaxed));
        let unfinished = self.folder.join("tmp");
        write(&unfinished, &name, email.as_bytes());
        let file = File::options().write(true).open(unfinished.join(&name)).unwrap();
        file.set_modified(time).unwrap();
        fs::rename(unfinished.join(&name), self.folder.join("new").join(name)).unwrap();
    }

    /// Has the server give the inbox another UIDVALIDITY, and number its emails from 1.
    pub fn renumber(&self) {
        output_of(&self.folder, "rm -f dovecot.* && echo '3 V8 N1' >dovecot-uidlist");
    }

    /// Each email's flags, such as `FS` for flagged and seen, and its text. `folder` is as the
    /// server spells it, and empty for the inbox.
    pub fn emails(&self, folder: &str) -> Vec<(String, String)> {
        let folder = self.folder.join(format!(".{folder}"));
        let parts = ["new", "cur"].into_iter().filter_map(|part| folder.join(part).read_dir().ok());
        let mut paths: Vec<_> = parts.flatten().map(|entry| entry.unwrap().path()).collect();
        paths.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
        let read = |path: &PathBuf| {
            let flags = path.to_str().unwrap().split_once(":2,").unwrap_or_default().1;
            (flags.to_owned(), fs::read_to_string(path).unwrap())
        };
        paths.iter().map(read).collect()
    }

    pub fn flags(&self, folder: &str) -> Vec<String> {
        self.emails(folder).into_iter().map(|(flags, _)| flags).collect()
    }
}

pub fn email(from: &str, subject: &str, text: &str, files: &[(&str, Vec<u8>)]) -> String {
    let word = |text: &str| format!("=?utf-8?B?{}?=", BASE64_STANDARD.encode(text));
    let part = |head: &str, content: &[u8]| {
        let lines: String =
            content.chunks(57).map(|it| BASE64_STANDARD.encode(it) + "\n").collect();
        format!("--cut\nContent-Type: {head}\nContent-Transfer-Encoding: base64\n\n{lines}")
    };
    let mut email = format!(
        "From: {from}\nTo: {ADDRESS}\nSubject: {}\nContent-Type: multipart/mixed; boundary=cut\n\n",
        word(subject)
    );
    email += &part("text/plain; charset=utf-8", text.as_bytes());
    for (name, content) in files {
        let head = "application/octet-stream\nContent-Disposition: attachment";
        email += &part(&format!("{head}; filename=\"{}\"", word(name)), content);
    }
    (email + "--cut--\n").replace('\n', "\r\n")
}
