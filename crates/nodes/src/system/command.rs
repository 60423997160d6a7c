use std::path::Path;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, excerpt, fault, fields};
use tenon_messages::{Label, msg};
use tenon_workflow::{Effect, Outside};

use crate::content;
use crate::web::OnError;

fields! {
    /// The program is not the subject, or it would be linked to whatever text came before.
    pub struct Command {
        input: Option<String> => ("Standard input", "标准输入"),
        program: String => ("Program", "程序").reaches(Outside::Program)
            .help(("Its name or path alone.", "只填程序的名称或路径，不带参数。")),
        arguments: Option<Vec<String>> => ("Arguments", "参数").reaches(Outside::Arguments)
            .help((
                "Each arrives as it is. There is no shell, so *, | and $ mean nothing.",
                "每一项都原样交给程序，*、| 和 $ 没有特殊含义。",
            )),
        on_error: OnError => ("On an exit code other than 0", "退出码不为 0 时").default("fail"),
        encoding: Option<String> => ("Encoding", "编码")
            .help((
                "Of the output. Detected if not given.",
                "程序输出内容的编码。不填会自动识别。",
            )),
    }

    pub struct Printed {
        text: String => ("Output", "输出")
            .help(("Without its last line break.", "不含末尾的换行。")),
        errors: String => ("Error output", "错误输出"),
        exit_code: i64 => ("Exit code", "退出码")
            .help(("-1 if a signal ended it.", "程序被强行终止时为 -1。")),
        ok: bool => ("Succeeded", "是否成功"),
    }
}

impl Node for Command {
    type Output = Printed;

    fn about() -> About {
        About::new("system.command", "Run a program", "运行命令")
            .description(
                "Runs a program in the workflow's folder, and gives up to 10 MB of what it prints.",
                "在工作流的文件夹里运行一个程序，得到不超过 10 MB 的输出。",
            )
            .keywords(
                "command, execute, terminal, cli, process, launch, shell, bash, powershell, \
                 executable, external tool",
                "命令, 命令行, 执行, 程序, 终端, 外部工具, 批处理",
            )
            .effects(&[Effect::RunsCommands])
            .example(
                ("run echo hello", "运行 echo hello"),
                json!({ "program": "echo", "arguments": ["hello"] }),
                json!({ "text": "hello", "exit_code": 0 }),
            )
            .example(
                ("pipe the text through the command sort", "把文字交给 sort 命令处理"),
                json!({ "input": "pear\nfig\n", "program": "sort" }),
                json!({ "text": "fig\npear" }),
            )
    }

    fn run(self, context: &Context) -> Result<Printed, Fault> {
        let (program, input) = (self.program.trim(), self.input.unwrap_or_default());
        let exit =
            context.command(program, &self.arguments.unwrap_or_default(), input.as_bytes())?;
        let decode = |bytes| {
            let text = content::decode(bytes, self.encoding.as_deref(), Path::new(program))?;
            let text = text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(&text);
            Ok::<_, Fault>(text.to_owned())
        };
        let (errors, exit_code) = (decode(&exit.stderr)?, exit.code.unwrap_or(-1).into());
        if exit_code != 0 && self.on_error == OnError::Fail {
            let last = errors.trim_end().lines().last().map(excerpt);
            let last = last.map_or_else(|| msg!("command.no_reason"), Label::verbatim);
            return Err(fault!("command.failed", program, exit_code, last));
        }
        Ok(Printed { text: decode(&exit.stdout)?, errors, exit_code, ok: exit_code == 0 })
    }
}
