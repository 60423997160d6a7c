//! Python's functions, as the filters that formulas have for them.

use tenon_messages::msg;
use tenon_workflow::{Formula, Type};

use super::values::text_of;
use super::{Lowered, Reader};
use crate::syntax::{Args, Expr};

const SUMMARIZE: &str = "list.summarize";

impl Reader<'_> {
    pub(super) fn builtin(&mut self, name: &str, args: &Args) -> Lowered<Expr> {
        if name == "input" {
            return self.input(args, None);
        }
        let Args { positional, named } = self.lower_arguments(args)?;
        let first_type = positional.first().map(|first| self.type_of(first));
        Ok(match (name, &positional[..], first_type) {
            ("len", [table], Some(Type::Table)) => table.clone().dot("row_count"),
            ("len", [pdf], Some(Type::Pdf)) => pdf.clone().dot("page_count"),
            ("len", [only], _) => only.clone().filter("length"),
            ("str", [only], _) => text_of([only.clone()]),
            ("list", [table], Some(Type::Table)) => self.as_records(table.clone())?,
            ("list", [list], Some(Type::List(_))) => list.clone(),
            (_, [cells], _)
                if named.is_empty()
                    && let Some(total) = self.total(cells, name) =>
            {
                total?
            }
            ("int" | "float" | "abs" | "sum" | "min" | "max" | "list" | "bool", [only], _) => {
                only.clone().filter_with(name, Args { positional: Vec::new(), named })
            }
            ("min" | "max", [_, _, ..], _) => Expr::List(positional).filter(name),
            ("round", [only], _) if named.is_empty() => only.clone().filter("round").filter("int"),
            ("round", [number, digits], _) => {
                number.clone().filter_with("round", Args::of([digits.clone()]))
            }
            ("sorted", [only], _) => {
                only.clone().filter_with("sort", Args { positional: Vec::new(), named })
            }
            ("reversed", [only], _) => only.clone().filter("reverse").filter("list"),
            ("set", [only], _) => only.clone().filter("unique").filter("list"),
            ("range", ..) => Expr::name(name).call(Args { positional, named }).filter("list"),
            // A function that formulas have is no variable to them.
            _ if Formula::Expression(&format!("{name}()"))
                .paths()
                .is_ok_and(|it| it.is_empty()) =>
            {
                Expr::name(name).call(Args { positional, named })
            }
            _ => return Err(msg!("notation.unknown_function", name)),
        })
    }

    /// The sum, mean, least or greatest of a column. A CSV file's cells are text, which a formula
    /// can't add, and would put 9 after 41.
    pub(super) fn total(&mut self, cells: &Expr, name: &str) -> Option<Lowered<Expr>> {
        let is_total = ["sum", "mean", "min", "max"].contains(&name) && self.is_column(cells);
        let form = self.catalog.form(SUMMARIZE).filter(|_| is_total)?;
        Some(self.apply_form(form, [cells.clone()]).map(|step| step.dot(name)))
    }

    fn is_column(&self, value: &Expr) -> bool {
        let form = value.as_output().and_then(|(step, _)| *self.forms.get(step)?);
        form.is_some_and(|form| form.id == "table.column")
    }
}
