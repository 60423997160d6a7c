//! A model for [`chores::SHRINK`] that does what the newest message says, and otherwise goes back
//! to the request's own values, as small models do.

use regex::Regex;
use serde_json::Value as Json;
use tenon_scripted::Answer;
use tenon_tests::chores;

/// The values that a message can change, as in "make the width 70".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Width,
    Height,
    Folder,
}

impl Setting {
    pub const ALL: [Self; 3] = [Self::Width, Self::Height, Self::Folder];

    pub fn input(self) -> &'static str {
        ["width", "height", "folder"][self as usize]
    }

    pub fn step(self) -> &'static str {
        ["a1", "a1", "a2"][self as usize]
    }

    fn in_request(self) -> Option<&'static str> {
        [Some("60"), None, Some("blog")][self as usize]
    }
}

pub fn answer(request: &Json) -> Answer {
    let messages = request["messages"].as_array().unwrap();
    let mut texts = messages.iter().filter_map(|message| message["content"].as_str());
    let instructions = texts.next().unwrap();
    let input = texts.rfind(|text| text.contains("Request: ")).unwrap();
    let current = capture(r"(?s)Current:\n(.*?)(?:\nChange: |\nActions:|\nSteps:|$)", input);
    let [requirement, skeleton, _] = chores::shrink();
    if instructions.contains("the requirement analyst") {
        current.map_or(requirement, Answer::text)
    } else if instructions.contains("the control-flow designer") {
        current.map_or(skeleton, Answer::text)
    } else if instructions.contains("the node selector") {
        Answer::text(plan(input))
    } else {
        chores::lead("adjust", "selection")
    }
}

fn plan(input: &str) -> String {
    let first = "for f in file.list('trip'):\n  img = image.read(f)\n  # shrink\n  \
                 img = image.resize(img)\n  # save\n  image.save(img)";
    let current = capture(r"(?s)Current:\n```\w*\n(.*?)```", input);
    let [width, height, folder] = Setting::ALL.map(|setting| {
        let name = setting.input();
        let asked = capture(&format!(r"Change: make the {name} (\w+)"), input);
        let kept = current.and_then(|plan| capture(&format!(r#"{name}=["']?(\w+)"#), plan));
        let remembered = if input.contains(chores::SHRINK) { None } else { kept };
        asked.or(remembered).or(setting.in_request())
    });
    let height = height.map(|height| format!(", height={height}")).unwrap_or_default();
    let arguments = [
        ("resize", format!("width={}{height}", width.unwrap())),
        ("save", format!("folder='{}'", folder.unwrap())),
    ];
    arguments.iter().fold(current.unwrap_or(first).to_owned(), |plan, (verb, arguments)| {
        let call = Regex::new(&format!(r"(image\.{verb}\(\w+)[^)]*")).unwrap();
        call.replace(&plan, format!("${{1}}, {arguments}")).into_owned()
    })
}

fn capture<'t>(pattern: &str, text: &'t str) -> Option<&'t str> {
    Some(Regex::new(pattern).unwrap().captures(text)?.get(1)?.as_str())
}
