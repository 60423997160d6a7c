//! Where picking from options would build something other than what was asked.

use std::collections::HashSet;

use tenon_agent::AgentError;
use tenon_workflow::{Label, Language};

use super::Chore;
use super::asking::{asks_for, shown};
use super::kind::Kind;
use super::marks::Class;
use super::pattern::pattern;
use super::route::Wanted;
use super::said::{Hit, Said};
use super::values::{Draft, added_column, extensions, new_names};
use crate::{Bench, Obstacle, Output};

pub(crate) fn beyond_a_small_model(words: &str, language: Language) -> Output {
    let text = Label::new(
        format!(
            "This model can't plan \"{words}\". Split the chore into simpler ones, or choose a more capable model in Settings."
        ),
        format!("当前模型无法规划“{words}”。请把任务拆简单一些，或在设置中换用更强的模型。"),
    );
    Output::Obstacle(Obstacle::Declined(text.get(language).to_owned()))
}

/// For a request in which the model finds no operation, or only a deletion of who knows what.
pub(crate) fn question(chore: &Chore, chosen: &[Wanted]) -> Option<Output> {
    let said = chore.whole();
    let is_definite = said.has(pattern!("<mark>.* <mark>|all|every~|.*(所有|全部|都)"))
        || chosen.len() > 1
        || chore.folder().is_none();
    let deletes = chosen.iter().any(|it| it.operation.name() == "trash");
    let is_vague = said.has(pattern!(
        "(don't|not|no longer) need|useless|junk|unimportant|unwanted\
         |.*(没用|不需要的|不要的|不重要|无用)"
    ));
    // "No .tmp files, delete them" must never be read as all the others.
    let spares_some = !extensions(&said).1.is_empty()
        && !said.has(pattern!("except|but|other than|apart from|leave|keep|.*(除了|留)"));
    let source = chore.sources.first().map(|it| it.path.as_str());
    let text = match (source, chore.source_kind()) {
        _ if deletes && (source.is_none() || !is_definite || is_vague || spares_some) => {
            Label::new(
                "Which files should be deleted? Name their folder, and their kind, age or name.",
                "要删除哪些文件？请说明文件夹，以及它们的类型、时间或名称。",
            )
        }
        _ if !chosen.is_empty() => return None,
        (None, _) => Label::new(
            "What should be done, and to which file or folder? For example: shrink the photos in trip to 600 wide.",
            "要对哪个文件或文件夹做什么？比如：把 旅行 里的照片缩到 600 宽。",
        ),
        (Some(path), kind) => {
            let (en, zh) = match kind {
                Kind::Image => ("resize, crop, rotate or compress", "缩放、裁剪、旋转或压缩"),
                Kind::Table => {
                    ("filter, sort, total or remove duplicates", "筛选、排序、汇总或去重")
                }
                Kind::Pdf => {
                    ("pick pages, split, rotate or get the text", "选页、拆分、旋转或提取文字")
                }
                kind if kind.is_text() => {
                    ("replace words, filter lines or convert", "替换文字、筛选行或转换格式")
                }
                _ => ("copy, move, rename or zip", "复制、移动、改名或打包"),
            };
            Label::new(
                format!("What exactly should be done with {path}? For example: {en}."),
                format!("具体要对 {path} 做什么？比如：{zh}。"),
            )
        }
    };
    Some(Output::Obstacle(Obstacle::Question(text.get(chore.language).to_owned())))
}

/// A refusal, if `said` asks for what no workflow can do, or none that a small model can plan.
pub(crate) async fn beyond_reach(
    said: &Said<'_>,
    bench: &Bench<'_>,
) -> Result<Option<Output>, AgentError> {
    let chore = said.chore;
    let errand = pattern!(
        "(^|,|and |then |please |to )(ring|phone|call (my|him|her|up|the [a-z]+ (to|and|about))|print\
         |post (it|them|the)|ship|deliver|drop … off|hand (it|them)|drive|walk|buy|pay\
         |book|order (me|a|some)|bind|shred|frame|hang|fax|laminate|tape|staple|carry|water\
         |(pin|stick|put) (it|them) up|pick up|fetch (my|the [a-z]+ from the)|wash|feed|scan (it|them|the))\
         |get … to (sign|agree|approve|pay)|in person|physical~|.*(打个?电话|打印出\
         |打出来|寄[给到出过]|快递给|送[到去给]|签[上个好]?字|盖[上个好]?公?章|付款给\
         |转账|下单|[买订][一张个份]|装订|当面|楼[上下]|驿站|纸质|锁[进到]|贴[到在][^,]*[墙门窗])"
    );
    for hit in said.hits(errand).iter().filter(|hit| {
        !hit.is_negated()
            && !pattern!("(i|we|for|before|.*(我要|要去|准备|以便|方便|好)) .*$")
                .is_in(hit.before())
    }) {
        let Some(clause) = hit.clauses().last() else { continue };
        if asks_for(&shown(chore, [clause], Some("errand")), &["errand"], bench).await?.is_some() {
            let words = &chore.clauses[clause].text;
            let text = Label::new(
                format!(
                    "Tenon works with files and data on this computer. It can't do this: \"{words}\"."
                ),
                format!("Tenon 只能处理电脑上的文件和数据，做不到“{words}”。"),
            );
            return Ok(Some(Output::Obstacle(Obstacle::Declined(
                text.get(chore.language).to_owned(),
            ))));
        }
    }
    let unplanned = pattern!(
        "(e-?mail|send|upload|post) (it|them|this|that|the result|<path>) to|slack\
         |discord|log ?in(to)?|ocr|transcrib~|run (the )?(command|script|program)\
         |(<remove>) (the )?background|(delete|remove|trash) (the )?originals?\
         |password-? ?protect~|encrypt~|until|retry|try again\
         |(tab|sheet) (each|per|for each)|.*(发邮件|上传到|发到群|飞书|钉钉|登录|抠图\
         |加密|删[掉除]原|重试|直到)"
    );
    let unread_if = pattern!("(^|,)(if|unless|otherwise)|.*(如果|要是|假如|否则|除非)");
    let unread_if = said.hits(unread_if).into_iter().filter(|hit| {
        let is_read = hit.clauses().any(|it| chore.clauses[it].case.is_some());
        let is_aside = pattern!(
            "^ (you|possible|needed|necessary|need be|that's|it helps)\
             |.*(exists?|already|没有[^,]*文件夹|不存在|同名|重名)"
        )
        .is_in(hit.after());
        let is_about_rows = chore.source_kind() == Kind::Table
            && chore.target_kind().is_none_or(|it| it != Kind::Text)
            && (pattern!("<column>|<cell>|rows?|.*行").is_in(hit.after())
                || added_column(said).is_some());
        let is_remark = pattern!("^ … (as (it is|they are)|the same|unchanged)").is_in(hit.after());
        !is_read && !is_about_rows && !is_remark && (!is_aside || hit.text().contains("unless"))
    });
    // `"N errors"` is not to be written as it stands.
    let quotes = said.hits(pattern!("(write|put|says?|saying|写[上入下]?) <quote>"));
    let has_a_blank = |hit: &Hit| {
        hit.literals().any(|it| it.value.split([' ', ':', ',']).any(|it| matches!(it, "N" | "X")))
    };
    let unread_if = unread_if.chain(quotes.into_iter().filter(has_a_blank));
    // Sheets are taken one by one only into a file each.
    let mut sheets = said.hits(pattern!("<each_sheet>"));
    sheets.retain(|_| chore.folder().is_some() || chore.targets.iter().any(|it| !it.is_folder));
    let is_meant = |hit: &Hit| !hit.is_negated() && !pattern!("要发").is_in(hit.text());
    let clause = said
        .hits(unplanned)
        .into_iter()
        .filter(is_meant)
        .chain(unread_if)
        .chain(sheets)
        .find_map(|hit| hit.clauses().last());
    Ok(clause.map(|it| beyond_a_small_model(&chore.clauses[it].text, chore.language)))
}

/// A clause that plainly asks for something that no step does: it has a value that none has taken, or
/// gives an order and is none of the `claimed` ones.
pub(crate) fn unexplained(
    said: &Said,
    claimed: &HashSet<usize>,
    spent: &HashSet<char>,
) -> Option<String> {
    let chore = said.chore;
    let used: Vec<&str> =
        spent.iter().filter_map(|it| chore.marks.get(*it)).map(|it| &*it.value).collect();
    let is_left = |mark: char| {
        chore.marks.get(mark).is_some_and(|it| {
            let must_be_used = matches!(
                it.class,
                Class::Number | Class::Size | Class::Date | Class::Quote | Class::Cell
            );
            must_be_used
                && !it.is_soft
                && !used.contains(&&*it.value)
                && !["0", "1"].contains(&&*it.value)
        })
    };
    let is_background = pattern!(
        "(is|are|was|were|has|have|takes?|it's) (only|about|like|over|some)? <mark>\
         |<mark> (was|were)|.*(现在|原来|目前|一共有|共有|上次)"
    );
    let order = pattern!(
        "^(please|also|just|now|and|so|i need you to|can you|could you)? (add|insert\
         |append|prepend|<remove>|replace|change|swap|split|merge|join|sort|number|mask\
         |hide|round|trim|chop|cut|crop|resize|shrink|rotate|flip|fill|mark|flag\
         |highlight|count|sum|total|(lower|upper)case~|capitali[sz]e~|pad|prefix|label\
         |translate|halve|invert|work out|calculate|compute|one (row|line) (per|for each))|加上|加一\
         |插入|去掉|删掉|删除|删了|替换|换成|拆开|拆成|切掉|裁掉|排序|编号|脱敏|填上|补上\
         |标记|标红|表头改|列名改|统计|算出|算一下|one (row|line|entry) each|only (each|every)"
    );
    let is_unexplained = |place: &usize| {
        let (marked, clause) = (&chore.clauses[*place].marked, chore.said([*place]));
        let may_name_results =
            chore.naming.is_some() && clause.has(pattern!(".*(name|suffix|prefix|名|缀|<aside>)"));
        let leaves_out_text = chore.source_kind() == Kind::Text
            && chore.folder().is_none()
            && clause.has(pattern!("^(no|without) (the )?([a-z]+ )?[a-z]+s $"));
        let wants_a_figure = chore.source_kind() == Kind::Table
            && clause.has(pattern!("(<sum>|<mean>|how many) … <column>|<per> … (<sum>|<mean>)"))
            && !clause.has(pattern!("i|we|line|row|.*(我|行)"));
        // "The top 80 pixels are a banner, cut them off."
        let ends_the_thought = place.checked_sub(1).is_some_and(|it| claimed.contains(&it))
            && clause.has(pattern!(
                "^(<remove>|cut|chop|trim|crop|切掉|裁掉) (it|them|that|those)? (off|out)? (-> <path>)? $"
            ));
        let is_ignored_order = !claimed.contains(place)
            && !ends_the_thought
            && !chore.clauses[*place].is_remark
            && (clause.find(order).is_some() || leaves_out_text || wants_a_figure)
            && !clause.has(pattern!("<ext>|^..[到进成为] <path> $"))
            && !(chore.sources.len() > 1 && clause.has(pattern!("<path> … <path>")));
        !may_name_results
            && (is_ignored_order || (marked.chars().any(is_left) && !is_background.is_in(marked)))
    };
    said.clauses().find(is_unexplained).map(|it| chore.clauses[it].text.clone())
}

/// A heading that the user lists for the result, and that it wouldn't have.
pub(crate) fn missing_heading(said: &Said, drafts: &[Draft]) -> Option<String> {
    let chore = said.chore;
    let planned =
        drafts.iter().map(|it| serde_json::json!(it.arguments).to_string()).collect::<String>();
    let is_there = |name: &String| {
        planned.contains(name.as_str())
            || chore.columns.iter().any(|it| it.name.eq_ignore_ascii_case(name))
    };
    let lists_them = chore.target_kind() == Some(Kind::Table) && !chore.columns.is_empty();
    let mut names = new_names(said).into_iter().chain(added_column(said));
    names.find(|name| lists_them && !is_there(name))
}

/// Words that single out some of a folder's files, in a chore that takes them all.
pub(crate) fn unread_choice(said: &Said, filters: &[&str]) -> Option<String> {
    let chore = said.chore;
    let takes_all =
        filters.iter().all(|it| ["folder", "kind", "pattern", "recursive"].contains(it));
    let singles_out = pattern!(
        "(any|only|just|the|those) [^,]{0,24} (that|which|whose|where) (no|are|is|has|have|had|say~\
         |mention~|contain~|[a-z]+n't)|^which … (files|<images>|<ext>|of)|.*哪些"
    );
    let hit = said.find(singles_out).filter(|_| chore.folder().is_some() && chore.cases.is_empty());
    let is_about_files =
        chore.source_kind() != Kind::Table && !said.has(pattern!("lines?|pages?|.*[行页]"));
    let clause = hit.filter(|_| takes_all && is_about_files)?.clauses().last()?;
    Some(chore.clauses[clause].text.clone())
}
