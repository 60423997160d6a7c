//! Answers in free text.

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, fields};
use tenon_workflow::Effect;
use unicode_segmentation::UnicodeSegmentation;

use super::choose::pick;
use super::{ONLY_MATERIAL, TEXT_HELP, ask, long_text};
use crate::text::Text;

fields! {
    pub struct Prompt {
        text: String => ("Text", "文本").help(TEXT_HELP),
        instruction: Option<String> => ("What to do with it", "要求")
            .help(("Without one, the text is the question.", "不填，就把上面的文本当作问题。")),
    }

    pub struct Summarize {
        text: String => ("Text", "文本").help(TEXT_HELP),
        max_words: Option<u32> => ("At most this many words", "最多字数").min(1)
            .help(("A Chinese character counts as a word.", "一个汉字或一个英文单词算一个字。")),
        language: Option<String> => ("Language", "语言")
            .help(("That of the text if not given.", "不填，就用原文的语言。")),
    }

    pub struct Translate {
        text: String => ("Text", "文本").help(TEXT_HELP),
        language: String => ("Into", "目标语言"),
    }
}

impl Node for Prompt {
    type Output = Text;

    fn about() -> About {
        About::new("ai.prompt", "Ask the model", "询问模型")
            .description(
                "Has the language model answer a question, or do as told with a text.",
                "让语言模型回答问题，或按要求处理一段文字。",
            )
            .keywords(
                "ai, llm, prompt, generate, rewrite, draft, answer, proofread, polish, reword, \
                 paraphrase, reply, brainstorm, grammar",
                "大模型, 提示词, 生成, 改写, 润色, 提问, 起草, 回复, 撰写, 扩写, 纠错, 语气",
            )
            .effects(&[Effect::AsksModel])
            .example(
                ("ask the AI what rhymes with moon", "问问 AI 什么词和 moon 押韵"),
                json!({ "text": "What rhymes with moon?" }),
                json!({ "text": "Spoon." }),
            )
            .example(
                ("have the model \"make it polite\"", "让模型“make it polite”"),
                json!({ "text": "Shut the gate.", "instruction": "make it polite" }),
                json!({ "text": "Please shut the gate." }),
            )
    }

    fn run(self, context: &Context) -> Result<Text, Fault> {
        let Some(task) = self.instruction else {
            let instructions = "Answer the user's message, with no preamble.";
            return Ok(Text { text: write(context, instructions, &self.text, None)? });
        };
        let instructions = format!("{task}\n\n{ONLY_MATERIAL} Answer with the result alone.");
        let answer = |text: &str| write(context, &instructions, text, None);
        let text = match long_text::at_once(&self.text, answer)? {
            Some(text) => text,
            None if goes_part_by_part(context, &task)? => {
                rewrite(context, &instructions, &self.text)?
            }
            None => long_text::from_notes(context, &self.text, &task, answer)?,
        };
        Ok(Text { text })
    }
}

impl Node for Summarize {
    type Output = Text;

    fn about() -> About {
        const TEXT: &str = "The pool closes on Monday for repairs, and opens again on Thursday.";
        About::new("ai.summarize", "Summarize text", "总结文本")
            .description(
                "Has the language model give the gist of a text.",
                "让语言模型概括一段文字的要点。",
            )
            .keywords(
                "ai, summary, gist, shorten, digest, key points, tldr, condense, recap, \
                 overview, main ideas",
                "总结, 摘要, 概括, 要点, 提炼, 归纳, 大意, 纪要, 精简, 重点, 概要",
            )
            .effects(&[Effect::AsksModel])
            .example(
                ("give me the gist", "概括一下大意"),
                json!({ "text": TEXT }),
                json!({ "text": "Pool shut Monday to Wednesday." }),
            )
            .example(
                ("sum it up in 10 words or fewer", "用不超过 10 个字总结"),
                json!({ "text": TEXT, "max_words": 10 }),
                json!({ "text": "Pool shut Monday to Wednesday." }),
            )
    }

    fn run(self, context: &Context) -> Result<Text, Fault> {
        let language = self.language.as_deref().unwrap_or("its own language");
        let length = self.max_words.map_or_else(
            || "a few sentences".to_owned(),
            |words| format!("at most {words} words (or Chinese characters)"),
        );
        let instructions = format!(
            "Summarize the text in {language}, in {length}. Add no fact. {ONLY_MATERIAL} \
             Answer with the summary alone."
        );
        let summarize = |text: &str| write(context, &instructions, text, self.max_words);
        Ok(Text {
            text: long_text::as_whole(context, &self.text, "Summarize the text.", summarize)?,
        })
    }
}

impl Node for Translate {
    type Output = Text;

    fn about() -> About {
        About::new("ai.translate", "Translate text", "翻译文本")
            .description(
                "Has the language model put a text into another language.",
                "让语言模型把文字译成另一种语言。",
            )
            .keywords(
                "ai, translation, language, english, chinese, french, german, japanese, spanish, \
                 korean, foreign",
                "翻译, 译成, 英文, 中文, 语言, 翻成, 日语, 法语, 德语, 韩语, 外语, 英语",
            )
            .effects(&[Effect::AsksModel])
            .example(
                ("translate it into Deutsch", "翻译成 Deutsch"),
                json!({ "text": "Good morning", "language": "Deutsch" }),
                json!({ "text": "Guten Morgen" }),
            )
            .example(
                ("I need this in English", "把这段话译成 English"),
                json!({ "text": "谢谢", "language": "English" }),
                json!({ "text": "Thank you" }),
            )
    }

    fn run(self, context: &Context) -> Result<Text, Fault> {
        let instructions = format!(
            "Translate the text into {}. Keep its layout, numbers and names. {ONLY_MATERIAL} \
             Answer with the translation alone.",
            self.language
        );
        Ok(Text { text: rewrite(context, &instructions, &self.text)? })
    }
}

/// Whether `task` can be done on each part of a text alone, as proofreading can.
fn goes_part_by_part(context: &Context, task: &str) -> Result<bool, Fault> {
    let question = "The text is a task that is to be done on a long document. Pick \"each part\" if \
        it can be done on each page alone and the results joined, as with rewriting or correcting. \
        Pick \"whole\" if it wants one answer about the whole document.";
    Ok(pick(context, question, &["each part", "whole"], task)? == "each part")
}

/// For an answer that is about as long as the text. The parts keep the breaks between them.
fn rewrite(context: &Context, instructions: &str, text: &str) -> Result<String, Fault> {
    /// Half of this fits the 1,024 tokens that an embedded model writes at a time.
    const PART_BYTES: usize = 6000;
    let parts = long_text::in_parts(context, text, PART_BYTES, |part| {
        write(context, instructions, part, None)
    })?;
    let mut whole = String::new();
    for (part, answer) in parts {
        let space = &part[part.trim_end().len()..];
        // Chinese has no space between its sentences, and the answer may be in English.
        let lacks_space = space.is_empty() && answer.ends_with(|c: char| c.is_ascii());
        whole.extend([answer.as_str(), if lacks_space { " " } else { space }]);
    }
    Ok(whole.trim().to_owned())
}

/// A blank text, such as an empty cell's, gives a blank one: a model would invent something.
fn write(
    context: &Context,
    instructions: &str,
    text: &str,
    max_words: Option<u32>,
) -> Result<String, Fault> {
    if text.trim().is_empty() {
        return Ok(String::new());
    }
    ask(context, instructions, text, None, |answer| {
        match (answer.unicode_words().count(), max_words) {
            (words, Some(most)) if words > most as usize => {
                Err(format!("it has {words} words, and may have {most}"))
            }
            _ => Ok(answer.to_owned()),
        }
    })
}
