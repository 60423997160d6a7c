use std::time::Duration;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fields};

fields! {
    pub struct Wait {
        seconds: f64 => ("Seconds", "秒数").min(0).max(86_400),
    }
}

impl Node for Wait {
    type Output = Self;

    fn about() -> About {
        About::new("system.wait", "Wait", "等待")
            .description(
                "Pauses for up to a day before the next step.",
                "暂停一段时间再继续，最长一天。",
            )
            .keywords(
                "pause, sleep, delay, throttle, seconds, hold on, cool down",
                "暂停, 延时, 间隔, 等一下, 休眠, 延迟, 稍等",
            )
            .example(
                ("pause for 0.1 seconds", "暂停 0.1 秒"),
                json!({ "seconds": 0.1 }),
                json!({ "seconds": 0.1 }),
            )
            .example(
                ("leave 0.05 s between them", "每次间隔 0.05 秒"),
                json!({ "seconds": 0.05 }),
                json!({ "seconds": 0.05 }),
            )
    }

    fn run(self, context: &Context) -> Result<Self, Fault> {
        context.wait(Duration::from_secs_f64(self.seconds))?;
        Ok(self)
    }
}
