//! A formula as minijinja's instructions. minijinja has no hook for its operators, so each one is
//! replaced by a detour that first asks the filter of the same name in [`super::operators`].

use std::collections::BTreeMap;

use minijinja::machinery::{self, CodeGenerator, Instruction, Instructions};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, Value as Jinja};
use self_cell::self_cell;
use tenon_workflow::{FORMULA_FUNCTIONS, Formula};

use super::dates::PARTS;
use super::operators::{IS_NONE, ITEM, ITEM_AS_SHOWN, SLICED};

const NAME: &str = "formula";
/// The filter cache slot that tells minijinja not to cache.
const UNCACHED: u8 = u8::MAX;

pub struct Code<'s> {
    instructions: Instructions<'s>,
    blocks: BTreeMap<&'s str, Instructions<'s>>,
    is_template: bool,
}

self_cell!(
    pub struct Program {
        owner: String,
        #[covariant]
        dependent: Code,
    }
);

impl Program {
    pub fn compile(formula: Formula) -> Result<Self, Error> {
        let is_template = matches!(formula, Formula::Template(_));
        let passed_on = formula.passed_on();
        Self::try_new(formula.source().to_owned(), |source| {
            let mut generator = CodeGenerator::new(NAME, source);
            if is_template {
                let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build()?;
                generator.compile_stmt(&machinery::parse(source, NAME, syntax)?);
            } else {
                generator.compile_expr(&machinery::parse_expr(source)?);
            }
            let (mut instructions, blocks) = generator.finish();
            add_detours(&mut instructions, &passed_on);
            Ok(Code { instructions, blocks, is_template })
        })
    }

    /// Returns an expression's value. A template returns none, and writes to `text`.
    pub fn run(
        &self,
        environment: &Environment<'static>,
        variables: Jinja,
        text: &mut String,
    ) -> Result<Option<Jinja>, Error> {
        let Code { instructions, blocks, is_template } = self.borrow_dependent();
        let out = &mut machinery::make_string_output(text);
        let (value, _) =
            machinery::eval(environment, instructions, variables, blocks, out, AutoEscape::None)?;
        Ok(value.filter(|_| !is_template))
    }
}

/// Detours are appended after the last instruction, so that existing jumps keep their targets.
fn add_detours(code: &mut Instructions, passed_on: &[u32]) {
    let exit = code.add(Instruction::Jump(0));
    let mut end = exit + 1;
    for place in 0..exit {
        let keeps_format = code
            .get_span(place)
            .is_some_and(|span| passed_on.binary_search(&span.end_offset).is_ok());
        let detour = code.get(place).and_then(|it| detour(it, keeps_format, end, place + 1));
        let Some(detour) = detour else { continue };
        jump(code, place, end);
        for instruction in detour.into_iter().chain([Instruction::Jump(place + 1)]) {
            end = code.add(instruction) + 1;
        }
    }
    jump(code, exit, end);
}

fn jump(code: &mut Instructions, from: u32, to: u32) {
    *code.get_mut(from).expect("the instruction was just read") = Instruction::Jump(to);
}

/// The instructions that replace `original`. They are placed at `start`, and continue at `next`.
fn detour<'s>(
    original: &Instruction<'s>,
    keeps_format: bool,
    start: u32,
    next: u32,
) -> Option<Vec<Instruction<'s>>> {
    use Instruction::*;
    let filter = |name, arguments| ApplyFilter(name, Some(arguments), UNCACHED);
    let item = if keeps_format { ITEM_AS_SHOWN } else { ITEM };
    let (sign, cleanup) = match *original {
        GetAttr(name) if keeps_format || PARTS.contains(&name) => {
            return Some(vec![LoadConst(name.into()), filter(item, 2)]);
        }
        GetItem if keeps_format => return Some(vec![filter(item, 2)]),
        // Called as a filter, `year(day)` can't be shadowed by a column named year.
        CallFunction(name, Some(arguments)) if FORMULA_FUNCTIONS.contains(&name) => {
            return Some(vec![filter(name, arguments)]);
        }
        Slice => return Some(vec![filter(SLICED, 4), UnpackList(4), Slice]),
        PerformTest("none", Some(1), _) => return Some(vec![filter(IS_NONE, 1)]),
        // In `a < b < c`, the first comparison leaves `b` under its result. minijinja doesn't
        // export the type of its operator, whose first six values are these.
        CompareAndPreserve(operator) => {
            (*["==", "!=", "<", "<=", ">", ">="].get(operator as usize)?, Vec::new())
        }
        _ => (sign(original)?, vec![Swap, DiscardTop]),
    };
    // The filter gives [true, result, right operand] or [false, right operand, left operand].
    let native = start + 4 + cleanup.len() as u32;
    let ask = vec![filter(sign, 2), UnpackList(3), JumpIfFalse(native)];
    Some([ask, cleanup, vec![Jump(next), original.clone()]].concat())
}

fn sign(instruction: &Instruction) -> Option<&'static str> {
    Some(match instruction {
        Instruction::Add => "+",
        Instruction::Sub => "-",
        Instruction::Mul => "*",
        Instruction::Div => "/",
        Instruction::IntDiv => "//",
        Instruction::Rem => "%",
        Instruction::Pow => "**",
        Instruction::Eq => "==",
        Instruction::Ne => "!=",
        Instruction::Lt => "<",
        Instruction::Lte => "<=",
        Instruction::Gt => ">",
        Instruction::Gte => ">=",
        Instruction::In => "(in)",
        _ => return None,
    })
}
