use lettre::Message;
use lettre::message::header::ContentType;
use lettre::message::{Attachment, Mailbox, Mailboxes, MultiPart, SinglePart};
use serde_json::json;
use tenon_engine::{
    About, Context, Fault, Files, MailSecurity, MailServer, Node, SourceFile, excerpt, fields,
};
use tenon_workflow::{Effect, Outside};

use super::Sent;
use crate::content;
use crate::destination::name_of;

const MAX_ATTACHED_MEGABYTES: u64 = 25;

fields! {
    pub struct SendMail {
        text: String => ("Message", "正文"),
        to: Vec<String> => ("To", "收件人"),
        subject: String => ("Subject", "主题"),
        from: String => ("From", "发件人"),
        server: String => ("SMTP server", "SMTP 服务器").reaches(Outside::MailServer),
        secret: Option<String> => ("Password's secret", "密码的密钥名称").reaches(Outside::Secret).asked_along()
            .help((
                "The name of a stored secret, never the password itself.",
                "填已保存的密钥的名称，不要填密码本身。",
            )),
        attachments: Option<Vec<SourceFile>> => ("Attachments", "附件")
            .help(("Up to 25 MB together.", "合计最大 25 MB。")),
        cc: Option<Vec<String>> => ("Cc", "抄送"),
        bcc: Option<Vec<String>> => ("Bcc", "密送"),
        html: bool => ("The message is HTML", "正文是 HTML").default(false),
        security: Option<MailSecurity> => ("Security", "加密方式")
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
                "Sends an email, with any attachments, through your SMTP server.",
                "通过你的 SMTP 服务器发送邮件，可带附件。",
            )
            .keywords(
                "email, e-mail, smtp, attach, recipient, mail, inbox, gmail, outlook, cc",
                "邮件, 发邮件, 邮箱, 附件, 收件人, 抄送, 寄给, 发信",
            )
            .effects(&[Effect::SendsMessages, Effect::ReadsFiles])
            .example(
                (
                    "mail it to club@example.com as \"Minutes\", from me@example.com by smtp.example.com",
                    "用 me@example.com 经 smtp.example.com 发给 club@example.com，主题“Minutes”",
                ),
                json!({
                    "text": "We meet again on Friday.",
                    "to": ["club@example.com"],
                    "subject": "Minutes",
                    "from": "me@example.com",
                    "server": "smtp.example.com",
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
        let from: Mailbox = self.from.trim().parse().map_err(|_| bad_address(&self.from))?;
        let port = self.port.and_then(|port| port.try_into().ok());
        let (security, port) = connection(&self.server, self.security, port);
        let user = self.user.unwrap_or_else(|| from.email.to_string());
        let host = self.server.trim().to_owned();
        let server = MailServer { host, port, security, user, secret: self.secret };

        let subject = self.subject.replace(char::is_control, " ");
        let mut mail = Message::builder().message_id(None).from(from).subject(subject);
        mail = mailboxes(self.to)?.into_iter().fold(mail, |mail, to| mail.to(to));
        mail =
            mailboxes(self.cc.unwrap_or_default())?.into_iter().fold(mail, |mail, cc| mail.cc(cc));
        mail = mailboxes(self.bcc.unwrap_or_default())?
            .into_iter()
            .fold(mail, |mail, bcc| mail.bcc(bcc));
        let text =
            if self.html { SinglePart::html(self.text) } else { SinglePart::plain(self.text) };
        let attached = attach(context.files, &self.attachments.unwrap_or_default())?;
        let mail = if attached.is_empty() {
            mail.singlepart(text)
        } else {
            let parts = MultiPart::mixed().singlepart(text);
            mail.multipart(attached.into_iter().fold(parts, MultiPart::singlepart))
        };
        let mail = mail.map_err(|error| {
            let message = format!("the mail can't be written: {error}");
            Fault::new("mail.bad_address", message, "Give at least one recipient.")
        })?;
        context.send_mail(&server, mail).map_err(explained)?;
        Ok(Sent { sent: true })
    }
}

/// The security and the port for a server, where a step leaves either out.
pub fn connection(
    server: &str,
    security: Option<MailSecurity>,
    port: Option<u16>,
) -> (MailSecurity, u16) {
    /// These have nothing on port 465.
    const ONLY_STARTTLS: [&str; 4] =
        [".office365.com", ".outlook.com", ".partner.outlook.cn", ".mail.me.com"];
    let server = server.trim().to_ascii_lowercase();
    let security = security.unwrap_or(match port {
        Some(587 | 25) => MailSecurity::StartTls,
        None if ONLY_STARTTLS.iter().any(|end| server.ends_with(end)) => MailSecurity::StartTls,
        _ => MailSecurity::Tls,
    });
    let usual = match security {
        MailSecurity::Tls => 465,
        MailSecurity::StartTls => 587,
        MailSecurity::Plain => 25,
    };
    (security, port.unwrap_or(usual))
}

/// Microsoft answers with these codes where no password will do, whether or not it is right.
fn explained(fault: Fault) -> Fault {
    if !["5.7.139", "5.7.30"].iter().any(|code| fault.message.contains(code)) {
        return fault;
    }
    let hint = "Microsoft has turned off sending with a password for this mailbox. Ask its administrator to allow SMTP AUTH, or send through another provider.";
    Fault::new("mail.passwords_off", fault.message, hint)
}

/// Each text may hold several addresses, parted as mail programs part them.
fn mailboxes(texts: Vec<String>) -> Result<Vec<Mailbox>, Fault> {
    let mut all = Vec::new();
    for part in texts.iter().flat_map(|text| text.split([';', '；', '，', '、'])).map(str::trim)
    {
        if part.contains(char::is_control) {
            return Err(bad_address(part));
        } else if !part.is_empty() {
            all.extend(part.parse::<Mailboxes>().map_err(|_| bad_address(part))?);
        }
    }
    Ok(all)
}

fn attach(files: &Files, paths: &[SourceFile]) -> Result<Vec<SinglePart>, Fault> {
    let sizes = paths.iter().map(|path| files.entry(path).map(|entry| entry.bytes));
    if sizes.sum::<Result<u64, _>>()? > MAX_ATTACHED_MEGABYTES * 1_000_000 {
        let message = format!("the attachments are over the limit of {MAX_ATTACHED_MEGABYTES} MB");
        return Err(Fault::new("mail.too_large", message, "Send them in several mails."));
    }
    let part = |path: &SourceFile| {
        let kind = mime_guess::from_path(&path.0).first_or_octet_stream();
        let kind = ContentType::parse(kind.as_ref()).expect("a known media type is well formed");
        let name = name_of(path).to_string_lossy().replace(char::is_control, " ");
        Ok(Attachment::new(name).body(content::read(files, path)?, kind))
    };
    paths.iter().map(part).collect()
}

fn bad_address(text: &str) -> Fault {
    let message = format!("\"{}\" is no mail address", excerpt(text));
    Fault::new("mail.bad_address", message, "Write it like name@example.com.")
}
