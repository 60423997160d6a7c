use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tenon_engine::{
    About, Address, Bot, Context, Credential, Fault, HttpMethod, HttpRequest, Node, choices,
    excerpt, fault, fields,
};
use tenon_messages::msg;
use tenon_workflow::{Effect, Outside};

use super::{Sent, call};

/// DingTalk and WeCom take no more in a minute, and DingTalk then blocks the bot for ten.
const MAX_PER_MINUTE: usize = 20;

choices! {
    pub enum Service {
        Slack = ("slack", "Slack", "Slack"),
        Discord = ("discord", "Discord", "Discord"),
        Teams = ("teams", "Microsoft Teams", "Microsoft Teams"),
        Feishu = ("feishu", "Feishu or Lark", "飞书"),
        DingTalk = ("dingtalk", "DingTalk", "钉钉"),
        WeCom = ("wecom", "WeCom", "企业微信"),
    }
}

fields! {
    pub struct SendChat {
        text: String => ("Message", "消息"),
        service: Service => ("Service", "聊天软件"),
        secret: Option<String> => ("Webhook's secret", "Webhook 的密钥名称").reaches(Outside::SecretUrl)
            .help((
                "The name of a stored secret that holds the webhook's address.",
                "先把 Webhook 地址保存为密钥，再在这里填它的名称。",
            )),
        url: Option<String> => ("Webhook's address", "Webhook 地址").reaches(Outside::Url)
            .help((
                "Whoever has it can post, so a secret is safer.",
                "拿到这个地址的人都能发消息，所以保存为密钥更安全。",
            )),
        signing_secret: Option<String> => ("Signing key's secret", "加签密钥的名称").reaches(Outside::SecretUrl)
            .help((
                "For a Feishu or DingTalk bot that checks signatures: the name of a stored secret that holds its key.",
                "飞书或钉钉机器人开启了加签时，先把加签用的密钥保存起来，再在这里填它的名称。",
            )),
    }
}

impl Node for SendChat {
    type Output = Sent;

    fn about() -> About {
        About::new("chat.send", "Send a chat message", "发送群消息")
            .description(
                "Posts text to a group chat through its webhook. A long text goes as several messages.",
                "通过 Webhook 向群聊发送文字消息。太长的文字会分成几条。",
            )
            .keywords(
                "slack, discord, teams, feishu, lark, dingtalk, wecom, webhook, channel, bot, \
                 group chat",
                "飞书, 钉钉, 企业微信, 群机器人, 群消息, 推送, 群里, 企微",
            )
            .needs_one_of(&["secret", "url"])
            .effects(&[Effect::SendsMessages])
            .example(
                ("tell Slack, by the webhook in the secret club_hook", "用密钥 club_hook 里的地址发到 Slack"),
                json!({ "text": "The hall is booked.", "service": "slack", "secret": "club_hook" }),
                json!({ "sent": true }),
            )
            .example(
                (
                    "post it to the DingTalk bot at https://example.com/hook",
                    "发到钉钉机器人 https://example.com/hook",
                ),
                json!({ "text": "场地订好了。", "service": "dingtalk", "url": "https://example.com/hook" }),
                json!({ "sent": true }),
            )
    }

    fn run(self, context: &Context) -> Result<Sent, Fault> {
        let Self { text, service, secret, url, signing_secret } = self;
        let webhook = secret.clone().or(url.clone()).unwrap_or_default();
        let address = match secret {
            Some(name) => Address::Secret(name),
            None => Address::Url(call::url(&webhook)?),
        };
        let credential = signing_secret.map(|secret| service.signature(secret)).transpose()?;
        let text = service.defused(&text);
        let parts = service.parts(&text)?;
        if let count @ 2.. = parts.len() {
            context.note("chat.in_parts", msg!("chat.in_parts", count));
        }
        for part in parts {
            let request = HttpRequest {
                method: HttpMethod::POST,
                address: address.clone(),
                headers: vec![("content-type".to_owned(), "application/json".to_owned())],
                body: Some(service.payload(part).to_string().into_bytes()),
                credential: credential.clone(),
                retries: 0,
            };
            service.post(&request, &webhook, context)?;
        }
        Ok(Sent { sent: true })
    }
}

/// When each webhook was last posted to, by any run of this process.
static POSTED: Mutex<BTreeMap<String, VecDeque<Instant>>> = Mutex::new(BTreeMap::new());

impl Service {
    fn post(self, request: &HttpRequest, webhook: &str, context: &Context) -> Result<(), Fault> {
        const MINUTE: Duration = Duration::from_secs(61);
        const MAX_TRIES: u32 = 3;
        let posted = || POSTED.lock().unwrap_or_else(PoisonError::into_inner);
        // A loop's pass waits for its turn here, so it then sees the posts of those before it.
        context.wait(Duration::ZERO)?;
        let oldest = posted()
            .get(webhook)
            .filter(|times| times.len() == MAX_PER_MINUTE)
            .map(|times| times[0]);
        context.wait(
            oldest.map_or(Duration::ZERO, |oldest| MINUTE.saturating_sub(oldest.elapsed())),
        )?;
        let mut response = context.http(request)?;
        // A message that got this status was not posted, so it can't arrive twice.
        for _ in 1..MAX_TRIES {
            let seconds =
                response.headers.get("retry-after").and_then(|it| it.parse().ok()).unwrap_or(2.0);
            match Duration::try_from_secs_f64(seconds) {
                Ok(pause) if response.status == 429 && pause <= MINUTE => context.wait(pause)?,
                _ => break,
            }
            response = context.http(request)?;
        }
        if matches!(self, Self::DingTalk | Self::WeCom) && !response.is_withheld() {
            let mut posted = posted();
            let times = posted.entry(webhook.to_owned()).or_default();
            times.push_back(Instant::now());
            times.drain(..times.len().saturating_sub(MAX_PER_MINUTE));
        }
        let mut response = call::accepted(response, context)?;
        let answer = call::text(&mut response, None, context)?;
        if !response.is_withheld() && !self.confirms(answer.trim()) {
            return Err(fault!("chat.refused", answer = excerpt(&answer)));
        }
        Ok(())
    }

    fn signature(self, secret: String) -> Result<Credential, Fault> {
        match self {
            Self::Feishu => Ok(Credential::Signature { bot: Bot::Feishu, secret }),
            Self::DingTalk => Ok(Credential::Signature { bot: Bot::DingTalk, secret }),
            _ => Err(fault!("chat.no_signatures")),
        }
    }

    /// `text` in pieces that the service takes, cut between lines or words where it can be.
    fn parts(self, text: &str) -> Result<Vec<&str>, Fault> {
        let (limit, length): (usize, fn(char) -> usize) = match self {
            Self::Discord => (2000, char::len_utf16),
            Self::WeCom => (2048, char::len_utf8),
            // These take about 20 kB in all, and escaping can make a text longer.
            _ => (8000, char::len_utf8),
        };
        let (mut parts, mut rest) = (Vec::new(), text);
        while parts.len() < MAX_PER_MINUTE {
            let mut used = 0;
            let over = rest.char_indices().find(|&(_, character)| {
                used += length(character);
                used > limit
            });
            let Some((end, _)) = over else {
                parts.extend((parts.is_empty() || !rest.trim().is_empty()).then_some(rest));
                return Ok(parts);
            };
            let after = |mark: char| {
                rest[..end].rfind(mark).map(|at| at + mark.len_utf8()).filter(|&at| at > end / 2)
            };
            let (part, later) =
                rest.split_at(['\n', '。', ' '].into_iter().find_map(after).unwrap_or(end));
            parts.push(part);
            rest = later;
        }
        Err(fault!("chat.too_many_parts", limit = MAX_PER_MINUTE))
    }

    /// Breaks a mention's tag with a space of no width, where the service has no way to escape it.
    fn defused(self, text: &str) -> String {
        match self {
            Self::Feishu => text.replace("<at", "<\u{200b}at"),
            Self::WeCom => text.replace("<@", "<\u{200b}@"),
            _ => text.to_owned(),
        }
    }

    /// The text is anyone's, so nothing in it may turn into a mention of the whole group.
    fn payload(self, text: &str) -> Json {
        match self {
            Self::Slack => {
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                json!({ "text": text, "mrkdwn": false })
            }
            Self::Discord => json!({ "content": text, "allowed_mentions": { "parse": [] } }),
            Self::Teams => json!({
                "type": "message",
                "attachments": [{
                    "contentType": "application/vnd.microsoft.card.adaptive",
                    "content": {
                        "type": "AdaptiveCard",
                        "version": "1.2",
                        "body": [{ "type": "RichTextBlock", "inlines": [{ "type": "TextRun", "text": text }] }],
                    },
                }],
            }),
            Self::Feishu => json!({ "msg_type": "text", "content": { "text": text } }),
            Self::DingTalk | Self::WeCom => {
                json!({ "msgtype": "text", "text": { "content": text } })
            }
        }
    }

    /// Several answer with status 200 whatever happened, and tell in the body.
    fn confirms(self, answer: &str) -> bool {
        let json: Json = serde_json::from_str(answer).unwrap_or_default();
        match self {
            Self::Slack => answer == "ok" || json["ok"] == true,
            Self::Discord => answer.is_empty() || json["id"].is_string(),
            Self::Teams => matches!(answer, "" | "1"),
            Self::Feishu => *json.get("code").unwrap_or(&json["StatusCode"]) == 0,
            Self::DingTalk | Self::WeCom => json["errcode"] == 0,
        }
    }
}
