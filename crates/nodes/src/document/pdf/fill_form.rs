use lopdf::{Document, Object, ObjectId, text_string};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, Value, excerpt, fields};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::assemble::Source;
use super::fonts::Fonts;
use super::form_fields::{self, Choice, Field, Flag, Kind, OFF, on_state};
use super::{Made, appearance, calculation, finish, form};
use crate::data::record_of;
use crate::table::spelling::fold;
use crate::text::text_of;

/// How a table's cell spells a checkbox.
const CHECKED: [&str; 9] = ["true", "yes", "y", "x", "1", "on", "✓", "√", "是"];
const UNCHECKED: [&str; 7] = ["", "false", "no", "n", "0", "off", "否"];

fields! {
    pub struct FillForm {
        pdf: Pdf => ("PDF form", "PDF 表单"),
        data: Value => ("Values", "数据")
            .help((
                "A record, such as a table's row, whose names are those of the form's fields.",
                "一条记录，例如表格的一行。各项的名称要和表单里各栏的名称相同。",
            )),
    }
}

impl Node for FillForm {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.fill_form", "Fill in a PDF form", "填写 PDF 表单")
            .description(
                "Puts a record's values in the fields of a PDF form.",
                "把一条记录的内容填进 PDF 表单的各栏。",
            )
            .keywords(
                "form fields, fillable, application form, checkbox",
                "表单, 申请表, 填表, 勾选",
            )
            .example(
                (r#"fill the form with {"name":"Bo"}"#, r#"用 {"name":"Bo"} 填写表单"#),
                json!({ "pdf": "entry.pdf", "data": { "name": "Bo" } }),
                json!({ "pdf": { "page_count": 1 } }),
            )
            .example(
                (r#"tick the box: {"member":true}"#, r#"按 {"member":true} 勾选"#),
                json!({ "pdf": "entry.pdf", "data": { "member": true } }),
                json!({ "pdf": { "page_count": 1 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let source = Source::open(&self.pdf)?;
        let fields = form_fields::all(&source)?;
        let mut document = source.document;
        let mut fonts = Fonts::new(&mut document);
        let (record, mut unused) = (record_of(&self.data, "data")?, Vec::new());
        let mut given = Vec::new();
        for (name, value) in record {
            context.checkpoint()?;
            let named = named(&document, &fields, name)?;
            if named.is_empty() {
                unused.push(name.as_str());
            }
            for field in named {
                fill(&mut document, field, value, &mut fonts)?;
                given.push(field);
            }
        }
        if unused.len() == record.len() {
            let message = msg!(
                "pdf.no_such_fields",
                path = source.path.display(),
                unused = excerpt(&unused.join(", "))
            );
            return Err(Fault::new(
                "pdf.unknown_field",
                message,
                offer(fields.iter().map(|it| &*it.name)),
            ));
        }
        if !unused.is_empty() {
            let names = unused.join(", ");
            context.note("pdf.unused_values", msg!("pdf.unused_values", names));
        }
        calculate(&mut document, &fields, &given, &mut fonts, context)?;
        settle(&mut document, &fields, &mut fonts)?;
        fonts.embed(&mut document)?;
        document.prune_objects();
        Ok(Made { pdf: finish(document, self.pdf.source)? })
    }
}

/// The fields that have `name` as their whole name, or else as its last part or as their tooltip.
fn named<'f>(
    document: &Document,
    fields: &'f [Field],
    name: &str,
) -> Result<Vec<&'f Field>, Fault> {
    let wanted = fold(name);
    let tests: [&dyn Fn(&Field) -> bool; 4] = [
        &|field| field.name == name,
        &|field| fold(&field.name) == wanted,
        &|field| {
            let last = field.name.rsplit('.').next().unwrap_or_default();
            fold(last.trim_end_matches("[0]")) == wanted
        },
        &|field| field.text(document, "TU").is_some_and(|tip| fold(&tip) == wanted),
    ];
    let mut matches = tests.iter().map(|test| Vec::from_iter(fields.iter().filter(|it| test(it))));
    let found = matches.find(|found| !found.is_empty()).unwrap_or_default();
    if found.iter().any(|field| field.name != found[0].name) {
        let message = msg!("pdf.ambiguous_field", name);
        return Err(Fault::new(
            "pdf.unknown_field",
            message,
            offer(found.iter().map(|it| &*it.name)),
        ));
    }
    Ok(found)
}

fn fill(
    document: &mut Document,
    field: &Field,
    value: &Value,
    fonts: &mut Fonts,
) -> Result<(), Fault> {
    let text = text_of(value).trim().to_owned();
    let refused = |cause: Label, hint: Label| {
        let message = msg!("pdf.bad_field", name = field.name, cause, text = excerpt(&text));
        Fault::new("pdf.bad_field_value", message, hint)
    };
    if matches!(
        value,
        Value::List(_) | Value::Record(_) | Value::Table(_) | Value::Image(_) | Value::Pdf(_)
    ) {
        return Err(refused(msg!("pdf.field_takes_one_value"), msg!("pdf.give_single_value")));
    }
    let (choices, folded) = (field.choices(document), fold(&text));
    let is_meant = |it: &&Choice| {
        fold(&it.shown) == folded || form::text(&it.stored).is_some_and(|it| fold(&it) == folded)
    };
    let chosen = choices.iter().find(is_meant);
    let unknown =
        || refused(msg!("pdf.no_such_choice"), offer(choices.iter().map(|it| &*it.shown)));
    if field.kind == Kind::Buttons {
        let is_checked = field.is_checkbox(document) && CHECKED.contains(&&*folded);
        let state = match chosen.or(choices.first().filter(|_| is_checked)) {
            Some(choice) => choice.stored.as_name().unwrap_or(OFF),
            None if UNCHECKED.contains(&&*folded) => OFF,
            None => return Err(unknown()),
        };
        set(document, field.id, "V", Object::Name(state.to_vec()));
        for &widget in &field.widgets {
            let own = on_state(document, widget).filter(|own| own == state);
            set(document, widget, "AS", Object::Name(own.unwrap_or(OFF.to_vec())));
        }
        return Ok(());
    }
    let is_free =
        field.kind == Kind::Text || field.has(document, Flag::Editable) || text.is_empty();
    let (stored, shown) = match chosen {
        Some(choice) => (choice.stored.clone(), &choice.shown),
        None if is_free => (text_string(&text), &text),
        None => return Err(unknown()),
    };
    let length = shown.chars().count() as i64;
    if let Some(most) = field.number(document, "MaxLen").filter(|&most| 0 < most && most < length) {
        return Err(refused(msg!("pdf.field_too_short", most), msg!("pdf.shorten")));
    }
    set(document, field.id, "V", stored);
    if let Ok(entries) = document.get_dictionary_mut(field.id) {
        // The old value's place in the list, and its formatted copy.
        entries.remove(b"I");
        entries.remove(b"RV");
    }
    appearance::draw(document, field, shown, fonts)
}

/// A field that can't be worked out is left empty, never with its old result.
fn calculate(
    document: &mut Document,
    fields: &[Field],
    given: &[&Field],
    fonts: &mut Fonts,
    context: &Context,
) -> Result<(), Fault> {
    let mut emptied = Vec::new();
    for calculated in calculation::results(document, fields, given, context)? {
        let field = calculated.field;
        emptied.extend(calculated.result.is_none().then_some(field.name.as_str()));
        let (stored, shown) = calculated.result.unwrap_or_default();
        set(document, field.id, "V", text_string(&stored));
        appearance::draw(document, field, &shown, fonts)?;
    }
    if !emptied.is_empty() {
        context.note("pdf.not_calculated", msg!("pdf.not_calculated", names = emptied.join(", ")));
    }
    Ok(())
}

/// Makes every viewer show what was drawn here. One that is asked to draw the fields itself uses the
/// form's own font, which seldom has Chinese, and Adobe's takes the values from an XFA copy.
fn settle(document: &mut Document, fields: &[Field], fonts: &mut Fonts) -> Result<(), Fault> {
    for field in fields.iter().filter(|field| field.kind != Kind::Buttons) {
        let is_drawn =
            |&widget: &ObjectId| document.get_dictionary(widget).is_ok_and(|it| it.has(b"AP"));
        if !field.widgets.iter().all(is_drawn) {
            let value = field.value(document);
            appearance::draw(document, field, &value, fonts)?;
        }
    }
    let id = document.catalog().and_then(|catalog| catalog.get(b"AcroForm")?.as_reference());
    let form = match id {
        Ok(id) => document.get_dictionary_mut(id),
        Err(_) => document.catalog_mut().and_then(|it| it.get_mut(b"AcroForm")?.as_dict_mut()),
    };
    if let Ok(form) = form {
        form.remove(b"NeedAppearances");
        form.remove(b"XFA");
    }
    Ok(())
}

fn set(document: &mut Document, id: ObjectId, key: &str, value: Object) {
    if let Ok(entries) = document.get_dictionary_mut(id) {
        entries.set(key, value);
    }
}

fn offer<'n>(names: impl Iterator<Item = &'n str>) -> Label {
    const SHOWN: usize = 30;
    msg!("pdf.use_one_of", names = names.take(SHOWN).collect::<Vec<_>>().join(", "))
}
