//! The next line of a plan: calls that the forms allow, over the names in scope.

use tenon_notation::{Variable, takes_name};
use tenon_workflow::{Field, Form, Shape, Type};

use super::{Layout, literal, one_of, quotation};

/// Names for what a lambda or a comprehension goes over, besides `row`.
const PARAMETERS: &str = "x item r line f";
const FUNCTIONS: &str = "len int float str round abs sum min max sorted range list set enumerate \
    zip input today year month day weekday hours add_months end_of_month months_between years_between \
    timedelta date datetime date.today datetime.today datetime.timedelta";
/// Arguments by name in one call.
const MOST_NAMED: usize = 8;

const EXPRESSIONS: &str = r#"
expr ::= term (operator term)*
operator ::= " " ("+" | "-" | "*" | "/" | "//" | "%" | "**" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "and" | "or" | "in" | "not in" | "is" | "is not" | "if" | "else") " "
term ::= ("not " | "-")? (known | number | string | "True" | "False" | "None" | group) suffix*
computed ::= known suffix* (operator term)*
group ::= "(" items ","? ")" | "[" items? "]" | "{" (expr ": " expr (", " expr ": " expr)*)? "}"
items ::= expr (" for " word " in " expr)? (", " expr)*
suffix ::= "." word | "." word "(" values? ")" | "[" (expr | expr? ":" expr? (":" expr)?) "]"
values ::= items (", " lambda)? (", " word "=" expr)* | word "=" expr | lambda
word ::= [a-z] [a-z0-9_]{0,24}
number ::= [0-9]{1,15} ("." [0-9]{1,10})?
string ::= "r"? "\"" ([^"\\\n] | "\\" [^\n])* "\"" | "'" ([^'\\\n] | "\\" [^\n])* "'"
fstring ::= "f\"" ([^"\\\n{}] | "\\" [^\n] | "{{" | "}}" | "{" expr (":" [^\n{}"]{1,16})? "}")* "\""
lambda ::= "lambda " parameter ": " expr
setting ::= ("retries" | "retry_delay_seconds" | "timeout_seconds" | "batch" | "max_passes") "=" number | "keep_going=True"
"#;

/// What a plan's lines can name.
pub struct Vocabulary<'a> {
    pub forms: &'a [Form],
    /// What the user said. A path is quoted from it, unless it is one of `paths`.
    pub messages: &'a [&'a str],
    pub paths: &'a [String],
    /// Empty if any may be there.
    pub columns: &'a [String],
    pub variables: &'a [Variable],
    /// Lines that can stand as they are, such as those of the plan that is being changed.
    pub lines: &'a [&'a str],
}

/// The grammar of `before` and one more line. Of a comment, only the `#` is written.
pub fn line(before: &str, layout: &Layout, vocabulary: &Vocabulary) -> String {
    let at = |indent: usize, rest: &str| format!("{} {rest}", literal(&" ".repeat(indent)));
    let kept = |is_header: bool, start: &str| {
        let lines = vocabulary.lines.iter().map(|line| line.trim());
        let fitting = lines.filter(|it| it.ends_with(':') == is_header && it.starts_with(start));
        fitting.filter(|it| !it.is_empty() && !it.starts_with('#')).map(literal).collect::<Vec<_>>()
    };
    let header = |(indent, keyword): (usize, &str)| {
        let own = match keyword {
            "for each" => r#""for " word (", " word)? " in " expr ":""#,
            "if" => r#""if " expr ":""#,
            "elif" => r#""elif " expr ":""#,
            "while" => r#""while " expr ":""#,
            "except" => r#""except Exception" (" as " word)? ":""#,
            "parallel" => r#""with parallel():""#,
            "lane" => r#""with lane():""#,
            "else" => r#""else:""#,
            _ => r#""try:""#,
        };
        let start = keyword.split(' ').next().unwrap_or(keyword);
        let forms = one_of(kept(true, start).into_iter().chain([own.to_owned()]));
        at(indent, &format!(r#"{} "\n""#, forms.unwrap_or_default()))
    };
    let lines = (layout.statements().into_iter().map(|indent| at(indent, r#"statement "\n""#)))
        .chain(layout.comments().into_iter().map(|indent| at(indent, "\"#\"")))
        .chain(layout.headers().into_iter().map(header))
        .chain(layout.can_end().then(|| literal("```")));

    let added_to = vocabulary.names(|_| true).map(|name| {
        format!(r#"{name} ((" += " | " -= ") expr | (".append(" | ".extend(") expr ")")"#)
    });
    let statements = [
        r#"word " = " expr"#,
        "call",
        r#""print(" items ")""#,
        r#""@step(" setting (", " setting)* ")""#,
        r#""continue" | "pass""#,
    ];
    let statements =
        statements.map(str::to_owned).into_iter().chain(added_to).chain(kept(false, ""));
    format!(
        "root ::= {} {}\nstatement ::= {}\n{}{}{EXPRESSIONS}",
        literal(before),
        one_of(lines).unwrap_or_else(|| literal("```")),
        one_of(statements).unwrap_or_default(),
        vocabulary.values(),
        vocabulary.calls(),
    )
}

impl Vocabulary<'_> {
    fn names(&self, fits: impl Fn(Option<&Type>) -> bool) -> Option<String> {
        one_of(self.variables.iter().filter(|it| fits(it.ty.as_ref())).map(|it| literal(&it.name)))
    }

    /// The rules for names, paths and columns.
    fn values(&self) -> String {
        let words = |list: &str| one_of(list.split(' ').map(literal)).unwrap_or_default();
        let quoted = |text: &String| literal(&serde_json::json!(text).to_string());
        let letters = r#""\"" [A-Z]{1,2} (":" [A-Z]{1,2})? "\"""#;
        let columns = one_of(self.columns.iter().map(quoted)).map(|it| format!("{it} | {letters}"));
        // Inside an f-string, a column's name stands in single quotes.
        let cell = match one_of(self.columns.iter().map(|it| literal(&format!("'{it}'")))) {
            Some(single) => format!(r#""row[" (column | {single} | computed) "]""#),
            None => r#""row""#.to_owned(),
        };
        let function = format!(r#"{} "(" values? ")""#, words(FUNCTIONS));
        let known = ["call", "fstring", &cell, &words(PARAMETERS), &function].map(str::to_owned);
        let known = known.into_iter().chain(self.names(|ty| ty.is_some()));
        let said = r#""\"" said ("/" said){0,2} "/"? "\"""#.to_owned();
        let paths = self.paths.iter().map(quoted).chain([said, literal("\".\"")]);
        let mut rules = format!(
            "known ::= {}\nparameter ::= \"row\" | {}\ncolumn ::= {}\npath ::= {}\n{}",
            one_of(known).unwrap_or_default(),
            words(PARAMETERS),
            columns.unwrap_or_else(|| "string".to_owned()),
            one_of(paths).unwrap_or_default(),
            quotation(self.messages, &['"', '\\'], true),
        );
        for handle in Type::HANDLES {
            // A path is read first, and plain data may turn out to be either.
            let fits = |ty: Option<&Type>| match ty {
                Some(Type::List(_)) | None => false,
                Some(ty) => *ty == handle || Type::Path.accepts(ty),
            };
            let item = self.names(|ty| matches!(ty, Some(Type::List(_)))).map(|it| it + " suffix+");
            let output = self.names(|ty| ty.is_some()).map(|it| it + r#" "." word"#);
            let makers =
                self.forms.iter().filter(|it| it.outputs.iter().any(|it| it.ty() == handle));
            let options = makers
                .map(rule_of)
                .chain(self.names(fits))
                .chain(item)
                .chain(output)
                .chain(["path".into()]);
            rules += &format!("a-{handle} ::= {}\n", one_of(options).unwrap_or_default());
        }
        rules
    }

    /// A rule for each node: its inputs in order, then any by name.
    fn calls(&self) -> String {
        let mut rules = String::new();
        let mut families: indexmap::IndexMap<&str, Vec<String>> = Default::default();
        for form in self.forms {
            let rule = rule_of(form);
            let values: Vec<String> = form.inputs.iter().map(value).collect();
            let named =
                form.inputs.iter().zip(&values).map(|(field, value)| {
                    format!("{} {value}", literal(&format!("{}=", field.name)))
                });
            let task = form.input(crate::Selection::CODE).map(|_| r#""task=" string"#.to_owned());
            let name = takes_name(form).then(|| r#""name=" (path | computed)"#.to_owned());
            let arguments = one_of(named.chain(task).chain(name)).map(|named| {
                rules += &format!("{rule}-named ::= {named}\n");
                let nest = |rest: String, value: &String| match rest.is_empty() {
                    true => value.clone(),
                    false => format!(r#"{value} (", " {rest})?"#),
                };
                let positional = values.iter().rev().fold(String::new(), nest);
                // With no bound, a model that is lost repeats one argument to the end of the line.
                let most = values.len().min(MOST_NAMED);
                format!(r#"(({positional} | {rule}-named) (", " {rule}-named){{0,{most}}})?"#)
            });
            let verb = literal(&format!("{}(", form.verb()));
            rules += &format!("{rule}-rest ::= {verb} {} \")\"\n", arguments.unwrap_or_default());
            rules += &format!("{rule} ::= \"{}.\" {rule}-rest\n", form.family());
            families.entry(form.family()).or_default().push(format!("{rule}-rest"));
        }
        // By family, so that few rules are open at a time.
        let family =
            |(family, verbs)| format!("\"{family}.\" {}", one_of(verbs).unwrap_or_default());
        let families = families.into_iter().map(|it: (&str, Vec<String>)| family(it));
        rules + &format!("call ::= {}\n", one_of(families).unwrap_or_else(|| literal("pass")))
    }
}

fn rule_of(form: &Form) -> String {
    format!("n-{}", form.id.replace(['.', '_'], "-"))
}

fn value(field: &Field) -> String {
    format!("({})", of_shape(&field.shape))
}

fn of_shape(shape: &Shape) -> String {
    let choices = |options: &[tenon_workflow::Choice], mark: &str| {
        one_of(options.iter().map(|it| literal(&format!("{mark}{}{mark}", it.value))))
    };
    match shape {
        Shape::Image | Shape::Table | Shape::Pdf => format!("a-{}", shape.ty()),
        Shape::File { .. } | Shape::Folder { .. } => r#"path (" + " term)* | computed"#.to_owned(),
        Shape::Column => "column | computed".to_owned(),
        Shape::Integer | Shape::Number => r#""-"? number (operator term)* | computed"#.to_owned(),
        Shape::Boolean => r#""True" | "False" | computed"#.to_owned(),
        Shape::Choice { options } => choices(options, "\"")
            .into_iter()
            .chain(["computed".into()])
            .collect::<Vec<_>>()
            .join(" | "),
        Shape::Text => "expr | lambda".to_owned(),
        Shape::Date | Shape::Json | Shape::Record { .. } => "expr".to_owned(),
        Shape::List { item } => match &**item {
            Shape::Record { fields } => {
                let call = match fields.first().map(|field| &field.shape) {
                    Some(Shape::Choice { options }) => choices(options, ""),
                    _ => None,
                };
                call.map_or("expr | lambda".to_owned(), |name| {
                    let call = format!(r#"{name} "(" values? ")""#);
                    format!(r#""[" ({call} (", " {call})*)? "]" | {call} | computed"#)
                })
            }
            Shape::Text | Shape::Json | Shape::List { .. } => "expr".to_owned(),
            item => {
                let one = format!("({})", of_shape(item));
                let more = format!(r#"(", " {one})* | " for " word " in " expr"#);
                format!(r#"{one} | computed | "[" {one} ({more}) "]""#)
            }
        },
    }
}
