//! Commands and their responses, on one connection.

use std::error::Error;
use std::time::Duration;

use imap_proto::{Response, Status};
use tenon_messages::{Label, MessageArgument, msg};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_native_tls::{TlsConnector, native_tls};

use crate::server::SILENCE_TIMEOUT;
use crate::{Login, MailCredential, MailError, MailSecurity, MailServer};

const MAX_RESPONSE_MEGABYTES: usize = 150;
const CHUNK: usize = 64 * 1024;

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub(super) type Responses = Vec<Response<'static>>;

pub(super) struct Connection {
    stream: Box<dyn Stream>,
    unread: Vec<u8>,
    /// Numbers the commands.
    sent: u32,
    host: String,
    login: Login,
}

impl Connection {
    /// Connects and logs in.
    pub async fn open(server: &MailServer, login: Login) -> Result<Self, MailError> {
        server.ensure_private()?;
        let host = server.host.clone();
        let socket = with_timeout(&host, TcpStream::connect((host.as_str(), server.port))).await?;
        let mut this = Self { stream: Box::new(socket), unread: Vec::new(), sent: 0, host, login };
        if server.security == MailSecurity::Tls {
            this = this.encrypted().await?;
        }
        if let Response::Data { status: Status::Bye, outcome } = this.next().await? {
            return Err(this.broken(outcome.information.unwrap_or_default()));
        }
        if server.security == MailSecurity::StartTls {
            if this.run("STARTTLS").await.is_err() {
                return Err(this.broken(msg!("mail.no_starttls")));
            }
            this = this.encrypted().await?;
        }
        match this.log_in().await {
            Err(MailError::Refused { host, cause }) => Err(MailError::LoginFailed { host, cause }),
            outcome => outcome.map(|_| this),
        }
    }

    async fn encrypted(self) -> Result<Self, MailError> {
        let Self { stream, host, .. } = self;
        let handshake = async {
            let connector = TlsConnector::from(native_tls::TlsConnector::new()?);
            connector.connect(&host, stream).await
        };
        let stream = Box::new(with_timeout(&host, handshake).await?);
        // Discards what was read before the handshake, since an attacker could have injected it.
        Ok(Self { stream, unread: Vec::new(), host, ..self })
    }

    async fn log_in(&mut self) -> Result<Responses, MailError> {
        match self.login.credential {
            MailCredential::Password(_) => {
                let (user, password) = (quoted(&self.login.user), quoted(self.login.secret()));
                self.run(&format!("LOGIN {user} {password}")).await
            }
            MailCredential::AccessToken(_) => {
                self.run_with("AUTHENTICATE XOAUTH2", self.login.xoauth2().as_bytes()).await
            }
        }
    }

    /// Runs a command and returns its responses. Fails unless it ends with OK.
    pub async fn run(&mut self, command: &str) -> Result<Responses, MailError> {
        self.run_with(command, b"").await
    }

    /// Sends `data` when the server asks for more. A second time it gets an empty line, which is
    /// how a refused XOAUTH2 login is acknowledged.
    pub async fn run_with(
        &mut self,
        command: &str,
        mut data: &[u8],
    ) -> Result<Responses, MailError> {
        self.start(command).await?;
        let mut responses = Responses::new();
        loop {
            match self.next().await? {
                Response::Continue(_) => self.write_line(std::mem::take(&mut data)).await?,
                response => {
                    let is_done = self.is_done(&response)?;
                    responses.push(response);
                    if is_done {
                        return Ok(responses);
                    }
                }
            }
        }
    }

    /// Waits up to `time` for the server to report a change.
    pub async fn idle(&mut self, time: Duration) -> Result<(), MailError> {
        self.start("IDLE").await?;
        let mut has_news = false;
        loop {
            match self.next().await? {
                Response::Continue(_) => break,
                response if self.is_done(&response)? => return Ok(()),
                _ => has_news = true,
            }
        }
        if !has_news && self.unread.is_empty() {
            // Silence is no error here, and a broken connection fails what follows.
            timeout(time, self.stream.read_buf(&mut self.unread)).await.ok();
        }
        self.write_line(b"DONE").await?;
        loop {
            let response = self.next().await?;
            if self.is_done(&response)? {
                return Ok(());
            }
        }
    }

    async fn start(&mut self, command: &str) -> Result<(), MailError> {
        if command.contains(['\r', '\n', '\0']) {
            return Err(self.refused(msg!("mail.line_break_in_name")));
        }
        self.sent += 1;
        self.write_line(format!("A{} {command}", self.sent).as_bytes()).await
    }

    fn is_done(&self, response: &Response) -> Result<bool, MailError> {
        match response {
            Response::Done { status: Status::Ok, .. } => Ok(true),
            Response::Done { outcome, .. } => {
                Err(self.refused(outcome.information.as_deref().unwrap_or_default()))
            }
            _ => Ok(false),
        }
    }

    async fn write_line(&mut self, line: &[u8]) -> Result<(), MailError> {
        for chunk in [line, b"\r\n"].concat().chunks(CHUNK) {
            with_timeout(&self.host, self.stream.write_all(chunk)).await?;
        }
        with_timeout(&self.host, self.stream.flush()).await
    }

    async fn next(&mut self) -> Result<Response<'static>, MailError> {
        loop {
            let missing = match Response::parse(&self.unread) {
                Ok((rest, response)) => {
                    let (used, response) = (self.unread.len() - rest.len(), response.into_owned());
                    self.unread.drain(..used);
                    return Ok(response);
                }
                Err(nom::Err::Incomplete(nom::Needed::Size(bytes))) => bytes.get(),
                Err(nom::Err::Incomplete(nom::Needed::Unknown)) => 1,
                Err(_) => {
                    let text = self.login.mask(&String::from_utf8_lossy(&self.unread));
                    let line: String = text.chars().take_while(|c| *c != '\r').take(80).collect();
                    return Err(self.broken(msg!("mail.not_imap", line = format!("{line:?}"))));
                }
            };
            let wanted = self.unread.len().saturating_add(missing);
            if wanted > MAX_RESPONSE_MEGABYTES * 1_000_000 {
                return Err(MailError::TooLarge(MAX_RESPONSE_MEGABYTES));
            }
            while self.unread.len() < wanted {
                self.unread.reserve(CHUNK);
                if with_timeout(&self.host, self.stream.read_buf(&mut self.unread)).await? == 0 {
                    return Err(self.broken(msg!("mail.closed_by_server")));
                }
            }
        }
    }

    pub fn refused(&self, cause: impl MessageArgument) -> MailError {
        MailError::Refused { host: self.host.clone(), cause: self.masked(cause) }
    }

    fn broken(&self, cause: impl MessageArgument) -> MailError {
        MailError::no_connection(&self.host, self.masked(cause))
    }

    fn masked(&self, text: impl MessageArgument) -> Label {
        let Label { en, zh } = text.to_label();
        Label::new(self.login.mask(&en), self.login.mask(&zh))
    }
}

async fn with_timeout<T>(
    host: &str,
    work: impl Future<Output = Result<T, impl Error + 'static>>,
) -> Result<T, MailError> {
    match timeout(SILENCE_TIMEOUT, work).await {
        Ok(outcome) => {
            outcome.map_err(|error| MailError::no_connection(host, Label::of_error(&error)))
        }
        Err(_) => Err(MailError::no_connection(host, msg!("mail.timed_out"))),
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

pub(crate) fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}
