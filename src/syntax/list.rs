//! What square brackets hold: a list, a range or a comprehension.

use nom::Parser;
use nom::combinator::opt;

use super::grammar::{Comma, Grammar};
use super::token::{Parsed, keyword, name, symbol};
use super::tree::{Clause, Comprehension, Expr, Items, Kind};
use crate::value::{List, Value};

impl<'a> Grammar<'a> {
    /// Expressions between commas, with one allowed after the last.
    pub fn items(self, mut input: &'a str) -> Parsed<'a, Vec<Expr>> {
        let mut items = Vec::with_capacity(1);
        while !matches!(input.trim_ascii_start().chars().next(), None | Some(')' | ']')) {
            let (rest, (item, comma)) =
                (|input| self.expression(input), opt(symbol(","))).parse(input)?;
            items.push(folded_row(item));
            input = rest;
            if comma.is_none() {
                break;
            }
        }
        Ok((input, items))
    }

    /// `opening` starts with the bracket.
    pub fn list(self, opening: &'a str) -> Parsed<'a, Expr> {
        let inside = self.bracketed(opening, Comma::Separator)?;
        let (rest, mut items) = inside.items(&opening[1..])?;
        let lone = items.len() == 1 && items[0].span.end() == self.offset(rest);
        let continues = keyword("for").parse(rest).is_ok();
        let (rest, kind) = match items.pop_if(|item| {
            lone && (continues || matches!(item.kind, Kind::Range(_) | Kind::Primes(..)))
        }) {
            Some(item) if continues => {
                let (rest, clauses) = inside.clauses(rest)?;
                (rest, Kind::Comprehension(Box::new(Comprehension { item, clauses })))
            }
            Some(range) => (rest, range.kind),
            None if is_constant_table(&items) => (rest, constant_list(items)),
            None => (rest, Kind::List(Box::new(Items(items.into())))),
        };
        self.node(opening, inside.close(opening, rest, "]")?, kind)
    }

    fn clauses(mut self, mut input: &'a str) -> Parsed<'a, Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            let (rest, clause) = if let Ok((rest, _)) = keyword("for").parse(input) {
                // Each loop runs inside the one before it.
                if !clauses.is_empty() {
                    self = self.deeper(input)?;
                }
                let (after, _) = self.expect(rest, "a name", name)?;
                let name = self.variable(self.span(rest, after))?;
                let (rest, _) = self.expect(after, "`in`", keyword("in"))?;
                let (rest, source) = self.disjunction(rest)?;
                (rest, Clause::For { name, source })
            } else if let Ok((rest, _)) = keyword("if").parse(input) {
                let (rest, condition) = self.disjunction(rest)?;
                (rest, Clause::If(condition))
            } else {
                return Ok((input, clauses));
            };
            clauses.push(clause);
            input = rest;
        }
    }
}

/// The value of a literal, which may have a minus sign.
fn literal(expr: &Expr) -> Option<Value> {
    match &expr.kind {
        Kind::Constant(value) => Some(value.clone()),
        Kind::Negate(inner) if let Kind::Constant(Value::Number(number)) = &inner.kind => {
            Some(number.negate().into())
        }
        _ => None,
    }
}

/// The limits on a statement and on its literals keep the list within those on a value.
fn constant_list(literals: Vec<Expr>) -> Kind {
    let values = literals.into_iter().filter_map(|item| literal(&item));
    Kind::Constant(Value::List(List::short(values.collect())))
}

/// A row of literals becomes a value as soon as it is read, or a table of millions would be held
/// three times over: as a tree, as a program and as a value.
fn folded_row(item: Expr) -> Expr {
    let is_cell = |cell: &Expr| literal(cell).is_some_and(|value| !value.is_sequence());
    match item.kind {
        Kind::List(cells) if cells.0.iter().all(is_cell) => {
            Expr { span: item.span, kind: constant_list(cells.0.into()) }
        }
        _ => item,
    }
}

/// Whether these are several folded rows. A single one may be an index.
fn is_constant_table(items: &[Expr]) -> bool {
    let is_row = |item: &Expr| matches!(&item.kind, Kind::Constant(Value::List(row)) if row.check_row().is_ok());
    items.len() > 1 && items.iter().all(is_row)
}
