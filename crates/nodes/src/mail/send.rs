use serde_json::json;
use tenon_engine::{
    About, Context, Fault, MailAction, MailRelay, Node, SourceFile, choices, fault, fields,
};
use tenon_mail::{MailSecurity, MailServer, Protocol};
use tenon_workflow::{Effect, Outside};

use super::compose::{ATTACHMENTS_HELP, Delivery, FROM_HELP, Letter, sender};
use crate::web::Sent;

choices! {
    pub enum SecurityChoice {
        Tls = ("tls", "SSL/TLS (port 465)", "SSL/TLS（465 端口）"),
        StartTls = ("starttls", "STARTTLS (port 587)", "STARTTLS（587 端口）"),
        Plain = ("none", "None (port 25)", "不加密（25 端口）"),
    }
}

fields! {
    pub struct SendMail {
        text: String => ("Message", "正文"),
        to: Vec<String> => ("To", "收件人"),
        subject: String => ("Subject", "主题"),
        from: Option<String> => ("From", "发件人").reaches(Outside::MailAccount).help(FROM_HELP),
        server: Option<String> => ("SMTP server", "SMTP 服务器").reaches(Outside::MailServer)
            .help((
                "Only for sending without a connected mailbox. It needs a sender.",
                "不用已连接的邮箱发信时才填，同时要填发件人。",
            )),
        secret: Option<String> => ("Password's secret", "密码的密钥名称").reaches(Outside::Secret)
            .help((
                "The name of a stored secret, never the password itself.",
                "填已保存的密钥的名称，不要填密码本身。",
            )),
        attachments: Option<Vec<SourceFile>> => ("Attachments", "附件").help(ATTACHMENTS_HELP),
        cc: Option<Vec<String>> => ("Cc", "抄送"),
        bcc: Option<Vec<String>> => ("Bcc", "密送"),
        html: bool => ("The message is HTML", "正文是 HTML").default(false),
        to_me: Option<bool> => ("Send it to me instead", "先只发给我自己")
            .help((
                "For a trial: only the sender gets it, and the subject says whom it was for.",
                "用于试发：只有发件人自己收到，主题里会写明原本的收件人。",
            )),
        security: Option<SecurityChoice> => ("Security", "加密方式")
            .help((
                "tls, but starttls on ports 587 and 25, and for Microsoft and iCloud.",
                "不选时用 TLS；端口是 587 或 25，或者是微软、iCloud 邮箱时用 STARTTLS。",
            )),
        port: Option<u32> => ("Port", "端口").min(1).max(65_535)
            .help(("The usual one for the security.", "不填，就用所选加密方式的常用端口。")),
        user: Option<String> => ("User", "用户名")
            .help(("The sender's address if not given.", "不填，就用发件人的地址。")),
    }
}

impl Node for SendMail {
    type Output = Sent;

    fn about() -> About {
        About::new("mail.send", "Send an email", "发送邮件")
            .description(
                "Sends an email, with any attachments, from your mailbox or through an SMTP server.",
                "用你的邮箱或指定的 SMTP 服务器发送邮件，可带附件。",
            )
            .keywords(
                "email, e-mail, smtp, attach, recipient, mail, inbox, gmail, outlook, cc",
                "邮件, 发邮件, 邮箱, 附件, 收件人, 抄送, 寄给, 发信",
            )
            .effects(&[Effect::SendsMessages, Effect::ReadsFiles])
            .example(
                (
                    "mail it to club@example.com as \"Minutes\"",
                    "发给 club@example.com，主题“Minutes”",
                ),
                json!({
                    "text": "We meet again on Friday.",
                    "to": ["club@example.com"],
                    "subject": "Minutes",
                }),
                json!({ "sent": true }),
            )
            .example(
                (
                    "email notes.txt to shop@example.com, subject \"List\", from me@example.com \
                     by smtp.example.com with the secret mail_password",
                    "把 notes.txt 作为附件发给 shop@example.com，主题“List”，发件人 me@example.com，\
                     服务器 smtp.example.com，密钥 mail_password",
                ),
                json!({
                    "text": "See the attachment.",
                    "to": ["shop@example.com"],
                    "subject": "List",
                    "from": "me@example.com",
                    "server": "smtp.example.com",
                    "secret": "mail_password",
                    "attachments": ["notes.txt"],
                }),
                json!({ "sent": true }),
            )
    }

    fn run(self, context: &Context) -> Result<Sent, Fault> {
        let Self { text, to, subject, from, attachments, cc, bcc, html, .. } = self;
        let letter = Letter { text, html, subject, to, cc, bcc, attachments };
        let delivery =
            if self.to_me == Some(true) { Delivery::ToSender } else { Delivery::ToRecipients };
        if let Some(host) = self.server.filter(|host| !host.trim().is_empty()) {
            let from =
                from.as_deref().or(self.user.as_deref()).ok_or_else(|| fault!("mail.no_sender"))?;
            let from = sender(None, from)?;
            let port = self.port.and_then(|port| port.try_into().ok());
            let relay = MailRelay {
                server: MailServer::new(Protocol::Smtp, &host, self.security.map(Into::into), port),
                user: self.user.unwrap_or_else(|| from.email.to_string()),
                secret: self.secret,
            };
            context.relay_mail(relay, letter.compose(context.files, from, delivery)?)?;
        } else {
            let account = context.mail_account(from.as_deref(), MailAction::Send)?;
            let from = sender(from.as_deref(), &account.address)?;
            context.send_mail(&account, letter.compose(context.files, from, delivery)?)?;
        }
        Ok(Sent { sent: true })
    }
}

impl From<SecurityChoice> for MailSecurity {
    fn from(choice: SecurityChoice) -> Self {
        match choice {
            SecurityChoice::Tls => Self::Tls,
            SecurityChoice::StartTls => Self::StartTls,
            SecurityChoice::Plain => Self::Plain,
        }
    }
}
