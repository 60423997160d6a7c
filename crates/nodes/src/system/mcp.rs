use std::time::Duration;

use serde_json::json;
use tenon_engine::{About, Context, Fault, McpCall, Node, Value, fields};
use tenon_workflow::{Effect, Outside};

use crate::help;
use crate::plain;

fields! {
    /// The server is not the subject, or it would be linked to whatever text came before.
    pub struct CallTool {
        arguments: Option<Value> => ("Arguments", "参数").reaches(Outside::Arguments).help(help::PAIRS),
        server: String => ("Server", "服务器").reaches(Outside::McpServer)
            .help(("Its name in the user's mcp.json.", "它在你的 mcp.json 里的名称。")),
        tool: String => ("Tool", "工具").reaches(Outside::McpTool),
        seconds: u32 => ("Time limit in seconds", "时限（秒）").min(1).max(3600).default(120),
    }

    pub struct Answered {
        text: String => ("Answer", "回答"),
        data: Value => ("Data", "数据")
            .help((
                "The structured result, if the tool gives one.",
                "工具给出的结构化结果，可能没有。",
            )),
        attachments: Vec<Value> => ("Attachments", "附件")
            .help((
                "Pictures, sounds, files and links, as MCP spells them.",
                "图片、声音、文件和链接，保持 MCP 给出的形式。",
            )),
    }
}

impl Node for CallTool {
    type Output = Answered;

    fn about() -> About {
        About::new("mcp.call", "Call an MCP tool", "调用 MCP 工具")
            .description(
                "Calls a tool of an MCP server that you have set up, and gives up to 10 MB of its answer.",
                "调用你已配置的 MCP 服务器上的一个工具，得到不超过 10 MB 的回答。",
            )
            .keywords(
                "mcp, model context protocol, connector, plugin, integration",
                "模型上下文协议, 连接器, 插件, 集成",
            )
            .effects(&[Effect::RunsCommands])
            .example(
                (
                    "ask the tool high_tide of my MCP server almanac about Dover",
                    "用 MCP 服务器 almanac 的 high_tide 工具查询 Dover",
                ),
                json!({ "arguments": { "port": "Dover" }, "server": "almanac", "tool": "high_tide" }),
                json!({ "text": "High tide at Dover is at 06:40.", "data": { "time": "06:40" } }),
            )
            .example(
                ("call moon_phase on the MCP server almanac", "调用 MCP 服务器 almanac 的 moon_phase"),
                json!({ "server": "almanac", "tool": "moon_phase" }),
                json!({ "text": "Waxing" }),
            )
    }

    fn run(self, context: &Context) -> Result<Answered, Fault> {
        let answer = context.call_tool(McpCall {
            server: self.server.trim().to_owned(),
            tool: self.tool.trim().to_owned(),
            arguments: plain::record("arguments", self.arguments.as_ref())?,
            time_limit: Duration::from_secs(self.seconds.into()),
        })?;
        Ok(Answered {
            text: answer.text,
            data: plain::from_json(&answer.data),
            attachments: answer.attachments.iter().map(plain::from_json).collect(),
        })
    }
}
