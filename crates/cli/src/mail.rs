//! `tenon mail`: the mailboxes that workflows read and send from.

use clap::Subcommand;
use clap::builder::PossibleValuesParser;
use serde_json::json;
use tenon_app::{AppError, ConnectedMailbox, MailLogin, MailSetup, app_error};
use tenon_mail::{MailAccount, MailProvider, PROVIDERS};
use tenon_messages::msg;

use crate::Cli;
use crate::outcome::Outcome;

#[derive(Subcommand)]
pub enum Mail {
    /// Connect a mailbox. Its password is read from stdin, and kept in the system's keychain
    Connect(Connect),
    /// List the connected mailboxes. A workflow that names none uses the first
    List,
    /// Forget a mailbox and its password
    Remove { address: String },
}

#[derive(clap::Args)]
pub struct Connect {
    address: String,
    /// Who hosts it, if the address doesn't show that
    #[arg(long, value_parser = PossibleValuesParser::new(PROVIDERS.iter().map(|it| it.id)))]
    provider: Option<String>,
    /// The server to read from, which may begin with tls://, starttls:// or none://
    #[arg(long, value_name = "HOST[:PORT]")]
    imap: Option<String>,
    /// The server to send through, written as --imap
    #[arg(long, value_name = "HOST[:PORT]")]
    smtp: Option<String>,
    /// The name to log in with, if it is not the address
    #[arg(long)]
    user: Option<String>,
    /// Take the password from this secret, which may be an environment variable
    #[arg(long, value_name = "NAME")]
    secret: Option<String>,
    /// For Microsoft, the ID of your app registration. You then sign in with a browser
    #[arg(long, value_name = "ID", conflicts_with = "secret")]
    client_id: Option<String>,
}

impl Cli {
    pub async fn mail(&self, command: Mail) -> Result<Outcome, AppError> {
        let terminal = &self.terminal;
        match command {
            Mail::Connect(connect) => {
                let connecting = self.app.mailboxes.connect(self.mail_setup(connect)?);
                let connected = self.interruptible(connecting).await?;
                let ConnectedMailbox { account, sending_problem } = &connected;
                let said = terminal.text(msg!("cli.connected"));
                let mut lines = vec![format!("{} {said}", account.address)];
                lines.extend(sending_problem.iter().map(|problem| {
                    terminal.text(msg!("cli.cannot_send", problem = problem.explanation()))
                }));
                Ok(Outcome::done(json!(connected), lines))
            }
            Mail::List => {
                let accounts = self.app.mailboxes.list().await?;
                let mut lines: Vec<_> = accounts.iter().map(summary).collect();
                if lines.is_empty() {
                    lines.push(terminal.text(msg!("cli.no_mailbox_connected")));
                }
                Ok(Outcome::done(json!(accounts), lines))
            }
            Mail::Remove { address } => {
                self.app.mailboxes.remove(address.clone()).await?;
                let line = terminal.text(msg!("cli.mailbox_removed", address));
                Ok(Outcome::done(json!({ "address": address }), [line]))
            }
        }
    }

    fn mail_setup(&self, connect: Connect) -> Result<MailSetup, AppError> {
        let Connect { address, provider, imap, smtp, user, secret, client_id } = connect;
        let provider = match provider {
            Some(id) => MailProvider::named(&id),
            None => MailProvider::of_address(&tenon_mail::address(&address)?),
        };
        let imap = imap.or(provider.map(|it| it.imap.to_owned()));
        let Some((imap, smtp)) = imap.zip(smtp.or(provider.map(|it| it.smtp.to_owned()))) else {
            return Err(app_error!("mail.unknown_provider", address));
        };
        let login = match (provider.and_then(|it| it.oauth), client_id, secret) {
            (Some(service), Some(id), _) => MailLogin::SignIn { client: service.client(id) },
            (None, None, Some(name)) => MailLogin::Secret { name },
            (None, None, None) => {
                let prompt = self.terminal.text(msg!("cli.paste_password"));
                MailLogin::Password { password: self.read_secret(&prompt)?.into() }
            }
            (Some(_), None, _) => {
                return Err(app_error!("mail.wrong_login.password"));
            }
            (None, Some(_), _) => {
                return Err(app_error!("mail.wrong_login.client_id"));
            }
        };
        Ok(MailSetup { address, user, imap, smtp, login })
    }
}

fn summary(MailAccount { address, imap, smtp, .. }: &MailAccount) -> String {
    format!("{address}  IMAP {}:{}  SMTP {}:{}", imap.host, imap.port, smtp.host, smtp.port)
}
