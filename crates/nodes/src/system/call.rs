use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fields};
use tenon_workflow::{Effect, Outside};

use crate::plain;

fields! {
    /// The workflow is not the subject, or it would be linked to whatever text came before.
    pub struct Call {
        inputs: Option<Value> => ("Its inputs", "它的输入").reaches(Outside::WorkflowInputs)
            .help((
                "Names with values. Give an image or a table by its path.",
                "每项填一个名称和它的值。图片或表格请填文件路径。",
            )),
        workflow: String => ("Workflow", "工作流").reaches(Outside::Workflow)
            .help(("Its id.", "填那个工作流的 ID。")),
    }

    pub struct Called {
        outputs: Value => ("Its outputs", "它的输出"),
    }
}

impl Node for Call {
    type Output = Called;

    fn about() -> About {
        const ID: &str = "0198c0de-0000-7000-8000-000000000001";
        About::new("workflow.call", "Run another workflow", "调用其他工作流")
            .description(
                "Runs a saved workflow in the same folder, and gives its outputs. Calls go up to 8 deep.",
                "在同一文件夹里运行一个已保存的工作流并得到其输出，最多嵌套 8 层。",
            )
            .keywords(
                "subworkflow, call, reuse, invoke, saved workflow, existing automation, \
                 another flow, subroutine",
                "子流程, 调用, 复用, 工作流, 另一个流程, 已有流程",
            )
            .effects(&[Effect::CallsWorkflow])
            .example(
                (&format!("run workflow {ID} on notes.txt"), &format!("对 notes.txt 运行工作流 {ID}")),
                json!({ "inputs": { "file": "notes.txt" }, "workflow": ID }),
                json!({ "outputs": { "text": "Buy milk." } }),
            )
            .example(
                (&format!("hand inbox/memo.txt over to {ID}"), &format!("把 inbox/memo.txt 交给 {ID} 处理")),
                json!({ "inputs": { "file": "inbox/memo.txt" }, "workflow": ID }),
                json!({ "outputs": { "text": "Call Jo." } }),
            )
    }

    fn run(self, context: &Context) -> Result<Called, Fault> {
        let inputs = plain::record("inputs", self.inputs.as_ref())?;
        Ok(Called { outputs: Value::Record(context.call(self.workflow.trim(), &inputs)?.into()) })
    }
}
