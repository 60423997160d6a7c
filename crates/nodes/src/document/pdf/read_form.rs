use std::sync::Arc;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, Value, fields};

use super::assemble::Source;
use super::form_fields::{self, Field, Flag};

fields! {
    pub struct ReadForm {
        pdf: Pdf => ("PDF", "PDF 文件"),
    }

    pub struct Answers {
        data: Value => ("Values", "各栏的内容")
            .help((
                "By the names of the fields. A checkbox is true or false.",
                "以各栏的名称为键。复选框的值是“是”或“否”。",
            )),
    }
}

impl Node for ReadForm {
    type Output = Answers;

    fn about() -> About {
        About::new("pdf.read_form", "Read a PDF form", "读取 PDF 表单")
            .description(
                "Gives what is filled in on a PDF form, as a record.",
                "读出 PDF 表单里填写的内容，整理成一条记录。",
            )
            .keywords("form fields, returned forms, answers, fillable", "表单, 填好的, 收回来的")
            .example(
                ("get what is filled in on the form", "读出表单里填的内容"),
                json!({ "pdf": "entry.pdf" }),
                json!({ "data": { "name": "Ada", "member": false } }),
            )
            .example(
                ("which fields does the form have", "这份表单有哪些栏"),
                json!({ "pdf": "entry.pdf" }),
                json!({ "data": { "name": "Ada", "size": "" } }),
            )
    }

    fn run(self, _: &Context) -> Result<Answers, Fault> {
        let source = Source::open(&self.pdf)?;
        let document = &source.document;
        let entry = |field: Field| {
            let text = field.value(document);
            let value = match field.is_checkbox(document) {
                true => Value::Boolean(!text.is_empty()),
                false => Value::Text(text.into()),
            };
            (field.name, value)
        };
        let fields = form_fields::all(&source)?.into_iter();
        let shown = fields.filter(|field| !field.has(document, Flag::Password));
        Ok(Answers { data: Value::Record(Arc::new(shown.map(entry).collect())) })
    }
}
