use serde_json::{Value as Json, json};
use tenon_engine::{
    About, Address, Context, Fault, HttpMethod, HttpRequest, Node, choices, excerpt, fields,
};
use tenon_workflow::{Effect, Outside};

use super::{Sent, call};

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
    }
}

impl Node for SendChat {
    type Output = Sent;

    fn about() -> About {
        About::new("chat.send", "Send a chat message", "发送群消息")
            .description(
                "Posts text to a group chat through its webhook. Bots that demand a signature don't work.",
                "通过 Webhook 向群聊发送文字消息。不支持开启了加签的机器人。",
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
        let address = match (self.secret, self.url) {
            (Some(name), _) => Address::Secret(name),
            (None, url) => Address::Url(call::url(&url.unwrap_or_default())?),
        };
        let request = HttpRequest {
            method: HttpMethod::POST,
            address,
            headers: vec![("content-type".to_owned(), "application/json".to_owned())],
            body: Some(self.service.payload(&self.text).to_string().into_bytes()),
            credential: None,
            retries: 0,
        };
        let mut response = call::accepted(context.http(&request)?, context)?;
        let answer = call::text(&mut response, None, context)?;
        if !response.is_withheld() && !self.service.confirms(answer.trim()) {
            let message = format!("the message was not delivered: {}", excerpt(&answer));
            let hint = "Check the service, the webhook's address, and the bot's security settings.";
            return Err(Fault::new("chat.refused", message, hint));
        }
        Ok(Sent { sent: true })
    }
}

impl Service {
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
            Self::Feishu => {
                json!({ "msg_type": "text", "content": { "text": defused(text, "at") } })
            }
            Self::DingTalk => json!({ "msgtype": "text", "text": { "content": text } }),
            Self::WeCom => json!({ "msgtype": "text", "text": { "content": defused(text, "@") } }),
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

/// Breaks a tag with a space of no width, where the service has no way to escape it.
fn defused(text: &str, tag: &str) -> String {
    text.replace(&format!("<{tag}"), &format!("<\u{200b}{tag}"))
}
