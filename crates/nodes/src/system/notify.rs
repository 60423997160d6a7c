use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fields};
use tenon_workflow::Effect;

const MAX_CHARACTERS: usize = 1000;

fields! {
    pub struct Notify {
        text: String => ("Message", "消息")
            .help(("Its first 1,000 characters are shown.", "只显示前 1,000 个字符。")),
        title: String => ("Title", "标题").default("Tenon"),
    }

    pub struct Shown {
        text: String => ("Message", "消息"),
    }
}

impl Node for Notify {
    type Output = Shown;

    fn about() -> About {
        About::new("system.notify", "Show a notification", "显示通知")
            .description(
                "Shows a message on this computer's desktop.",
                "在这台电脑的桌面上弹出一条通知。",
            )
            .keywords(
                "alert, remind, popup, toast, tell me, let me know, desktop, notification, \
                 ping me",
                "通知, 提醒, 弹窗, 提示, 告诉我, 弹出",
            )
            .effects(&[Effect::Notifies])
            .example(
                ("pop up \"All done\"", "弹窗提示“All done”"),
                json!({ "text": "All done" }),
                json!({ "text": "All done" }),
            )
            .example(
                (
                    "remind me to stretch, under the title \"Break\"",
                    "提醒我活动一下，标题是“Break”",
                ),
                json!({ "text": "Stretch", "title": "Break" }),
                json!({ "text": "Stretch" }),
            )
    }

    fn run(self, context: &Context) -> Result<Shown, Fault> {
        let [title, text] =
            [self.title, self.text].map(|it| it.chars().take(MAX_CHARACTERS).collect::<String>());
        context.notify(&title, &text)?;
        Ok(Shown { text })
    }
}
