//! The review team: the builder's Coder and Reviewer loop, on its own.

use tenon_agent::Trace;
use tenon_builder::coding::{Assignment, Coding, CodingRole, Declaration, Sandbox};
use tenon_messages::msg;
use tenon_teams::{TeamError, TeamReply};
use tenon_workflow::Language;

use super::turn::RoleModels;
use super::views::ChatTurn;

/// How many earlier requests the Coder is told.
const REMEMBERED_TURNS: usize = 4;

pub(super) async fn answer(
    models: &RoleModels,
    sandbox: &dyn Sandbox,
    earlier: &[ChatTurn],
    message: &str,
    trace: &Trace,
) -> Result<(TeamReply, Declaration), TeamError> {
    let (mut request, language) = (message.to_owned(), Language::of(message));
    for turn in earlier.iter().rev().take(REMEMBERED_TURNS) {
        request += &format!("\nAsked before that: {}", turn.message);
    }
    if let Some(last) = earlier.last().and_then(|turn| turn.declaration.as_ref()) {
        request += &format!("\nThe code so far: {}", last.code);
    }
    let mut coding = Coding::new(Assignment { request, sample: None, language });
    let declaration = coding.lead(|role| &*models[role.card().name], sandbox, trace).await?;
    let route = CodingRole::ALL.map(|role| role.card().name.to_owned()).into();
    let reply = TeamReply { answer: words(&declaration, language), route, tools: Vec::new() };
    Ok((reply, declaration))
}

fn words(declaration: &Declaration, language: Language) -> String {
    let Declaration { summary, code, input, result, risks, .. } = declaration;
    // Indented, since no text can break out of such a block, as it can out of a fence.
    let block = |text: &str| text.lines().map(|line| format!("    {line}\n")).collect::<String>();
    let mut text = format!("{summary}\n\n{}", block(code));
    if let Some(result) = result {
        let heading = msg!("chat.input_and_result");
        text +=
            &format!("\n{}\n\n{}", heading.get(language), block(&format!("{input} → {result}")));
    }
    for risk in risks {
        let doubt = msg!("chat.doubt");
        let doubt = if risk.doubt { doubt.get(language) } else { "" };
        text += &format!("\n- {}{doubt} {}", risk.problem, risk.suggestion);
    }
    text.trim_end().to_owned()
}
