use lopdf::{Dictionary, Object, Stream, dictionary, text_string};
use serde_json::{Value as Json, json};

use crate::pdfs::{latin, make, saved};
use crate::scans::drawn;
use crate::test_env::TestEnv;

pub fn samples(env: TestEnv) -> TestEnv {
    env.with("entry.pdf", form())
}

/// From the top: a name, a code of three characters, a list, a checkbox and two radio buttons.
fn form() -> Vec<u8> {
    let mut pdf = latin(&["Entry"]);
    let mark =
        dictionary! { "Subtype" => "Form", "BBox" => [0, 0, 9, 9].map(Object::from).to_vec() };
    let mark = pdf.add_object(Stream::new(mark, b"0 0 9 9 re f".to_vec()));
    let looks = |state: &str| dictionary! { "N" => dictionary! { state => mark } };
    let group = dictionary! { "FT" => "Btn", "Ff" => 1 << 15, "T" => text_string("travel") };
    let group = pdf.add_object(group);
    let sizes =
        [["s", "Small"], ["l", "Large"]].map(|pair| Object::from(pair.map(text_string).to_vec()));
    let fields: [Dictionary; 6] = [
        dictionary! { "FT" => "Tx", "T" => text_string("name"), "V" => text_string("Ada") },
        dictionary! { "FT" => "Tx", "T" => text_string("f2"), "TU" => text_string("Code"), "MaxLen" => 3 },
        dictionary! { "FT" => "Ch", "T" => text_string("size"), "Opt" => sizes.to_vec() },
        dictionary! { "FT" => "Btn", "T" => text_string("member"), "AP" => looks("Yes"), "AS" => "Off" },
        dictionary! { "Parent" => group, "AP" => looks("bus"), "AS" => "Off" },
        dictionary! { "Parent" => group, "AP" => looks("train"), "AS" => "Off" },
    ];
    let mut widgets = Vec::<Object>::new();
    for (mut field, bottom) in fields.into_iter().zip([400, 370, 340, 310, 280, 250]) {
        field.set("Subtype", "Widget");
        field.set("Rect", [50, bottom, 150, bottom + 20].map(Object::from).to_vec());
        widgets.push(pdf.add_object(field).into());
    }
    pdf.get_dictionary_mut(group).unwrap().set("Kids", widgets[4..].to_vec());
    let roots = [&widgets[..4], &[group.into()]].concat();
    pdf.catalog_mut().unwrap().set("AcroForm", dictionary! { "Fields" => roots });
    let page = pdf.page_iter().next().unwrap();
    pdf.get_dictionary_mut(page).unwrap().set("Annots", widgets);
    saved(pdf)
}

fn values(env: &TestEnv, name: &str) -> Json {
    env.run("pdf.read_form", json!({ "pdf": name })).unwrap()["data"].take()
}

#[test]
fn every_kind_of_field_is_filled_shown_and_read_back() {
    let env = samples(TestEnv::new());
    assert_eq!(
        values(&env, "entry.pdf"),
        json!({ "name": "Ada", "f2": "", "size": "", "member": false, "travel": "" })
    );
    let data = json!({ "Name": "王芳 (Jo)", "code": "007", "size": "large", "member": "是", "travel": "Train" });
    make(&env, "pdf.fill_form", json!({ "pdf": "entry.pdf", "data": data }));
    assert_eq!(
        values(&env, "out.pdf"),
        json!({ "name": "王芳 (Jo)", "f2": "007", "size": "Large", "member": true, "travel": "train" })
    );
    let page = drawn(&env, "out.pdf");
    let has_ink =
        |bottom: u32| (52..148).any(|x| (2..18).any(|y| page[(x, 595 - bottom - y)][0] < 128));
    assert_eq!([400, 370, 340, 310, 280, 250].map(has_ink), [true, true, true, true, false, true]);
}

#[test]
fn what_does_not_fit_the_form_is_named() {
    let env = samples(TestEnv::new()).with("plain.pdf", saved(latin(&["Plain"])));
    for (pdf, data, code) in [
        ("entry.pdf", json!({ "size": "huge" }), "pdf.bad_field_value"),
        ("entry.pdf", json!({ "member": "perhaps" }), "pdf.bad_field_value"),
        ("entry.pdf", json!({ "f2": "1234" }), "pdf.bad_field_value"),
        ("entry.pdf", json!({ "name": "long ".repeat(40) }), "pdf.bad_field_value"),
        ("entry.pdf", json!({ "name": ["a", "b"] }), "pdf.bad_field_value"),
        ("entry.pdf", json!({ "age": 3 }), "pdf.unknown_field"),
        ("plain.pdf", json!({ "name": "Bo" }), "pdf.no_form"),
    ] {
        let refused = env.run("pdf.fill_form", json!({ "pdf": pdf, "data": data }));
        assert_eq!(refused.unwrap_err().code, code, "{data}");
    }
    let fill = ("pdf.fill_form", json!({ "pdf": "entry.pdf", "data": { "name": "Bo", "age": 3 } }));
    assert_eq!(env.notes_of(&[fill]), ["The form has no field for: age."]);
}

#[test]
fn a_form_works_out_its_totals_and_keeps_no_old_result() {
    let mut pdf = latin(&["Order"]);
    let mut widgets = Vec::<Object>::new();
    let fields = [
        ("gross", "event.value = this.getField('net').value * 1.1;"),
        ("qty", ""),
        ("price", ""),
        ("net", "AFSimple_Calculate('PRD', new Array('qty', 'price'));"),
        ("odd", "event.value = lookUp();"),
    ];
    for ((name, script), bottom) in fields.into_iter().zip((250..).step_by(30)) {
        let action =
            |script: &str| dictionary! { "S" => "JavaScript", "JS" => text_string(script) };
        let mut field = dictionary! { "Subtype" => "Widget", "FT" => "Tx", "T" => text_string(name), "V" => text_string("9") };
        field.set("Rect", [50, bottom, 150, bottom + 20].map(Object::Integer).to_vec());
        if !script.is_empty() {
            let format = action("AFNumber_Format(2, 0, 0, 0, '$', true);");
            field.set("AA", dictionary! { "C" => action(script), "F" => format });
        }
        widgets.push(pdf.add_object(field).into());
    }
    let order = [3, 0, 4].map(|place| widgets[place].clone()).to_vec();
    let form = dictionary! { "Fields" => widgets.clone(), "CO" => order };
    pdf.catalog_mut().unwrap().set("AcroForm", form);
    let page = pdf.page_iter().next().unwrap();
    pdf.get_dictionary_mut(page).unwrap().set("Annots", widgets);
    let env = TestEnv::new().with("a.pdf", saved(pdf));

    let fill = json!({ "pdf": "a.pdf", "data": { "qty": 3, "price": "$400.10" } });
    let notes = env.notes_of(&[("pdf.fill_form", fill), ("pdf.save", json!({ "path": "b.pdf" }))]);
    assert!(notes[0].ends_with(": odd."), "{notes:?}");
    assert_eq!(
        values(&env, "b.pdf"),
        json!({ "gross": "1320.33", "qty": "3", "price": "$400.10", "net": "1200.3", "odd": "" })
    );
}
