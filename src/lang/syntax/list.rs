//! Parses what square brackets hold: a list, a range or a comprehension.

use nom::Parser;
use nom::combinator::opt;

use super::grammar::{Comma, Grammar};
use super::token::{Parsed, keyword, name, symbol};
use super::tree::{Clause, Comprehension, Expr, Items, Kind};
use crate::base::error::{Error, Span};
use crate::lang::value::{List, Value};

const MAX_CELL_NAMES: usize = 100;

impl<'a> Grammar<'a> {
    /// Parses expressions between commas. A trailing comma is allowed.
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
            lone && (continues
                || matches!(item.kind, Kind::Range(_) | Kind::From(_) | Kind::Primes(..)))
        }) {
            Some(item) if continues => {
                let (rest, clauses) = inside.clauses(rest)?;
                (rest, Kind::Comprehension(Box::new(Comprehension { item, clauses })))
            }
            Some(range) => (rest, range.kind),
            None => (rest, Kind::List(Box::new(Items(items.into())))),
        };
        self.node(opening, inside.close(opening, rest, "]")?, kind)
    }

    fn loop_names(self, mut input: &'a str) -> Parsed<'a, Vec<Span>> {
        let mut names: Vec<Span> = Vec::new();
        loop {
            let (rest, typed) = self.expect(input, "a name", name)?;
            let span = self.variable(self.span(input, rest))?;
            if names.len() == MAX_CELL_NAMES {
                let message = format!("a `for` may name at most {MAX_CELL_NAMES} cells");
                return Err(Error::new(message).at(span).into());
            } else if typed != "_" && names.iter().any(|earlier| earlier.of(self.text) == typed) {
                let error = Error::new(format!("`{}` names two cells", self.quote(span)));
                return Err(error.help("only `_` may be used for more than one").at(span).into());
            }
            names.push(span);
            let Ok((after, _)) = symbol(",").parse(rest) else { return Ok((rest, names)) };
            input = after;
        }
    }

    fn clauses(mut self, mut input: &'a str) -> Parsed<'a, Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            let (rest, clause) = if let Ok((rest, _)) = keyword("for").parse(input) {
                // Each `for` after the first counts as a level of nesting.
                if !clauses.is_empty() {
                    self = self.deeper(input)?;
                }
                let (after, mut cells) = self.loop_names(rest)?;
                let name = self.span(rest, after);
                cells.pop_if(|only| *only == name);
                let (rest, _) = self.expect(after, "`in`", keyword("in"))?;
                let (rest, source) = self.disjunction(rest)?;
                (rest, Clause::For { name, cells, source })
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

/// Turns a row of literals into a constant at once, since a table may have millions of rows and
/// their trees would double its memory. No statement is long enough to pass a value's limits.
fn folded_row(item: Expr) -> Expr {
    let Kind::List(cells) = &item.kind else { return item };
    let mut row = Vec::with_capacity(cells.0.len());
    row.extend(cells.0.iter().map_while(literal).take_while(|cell| !cell.is_sequence()));
    if row.len() < cells.0.len() {
        return item;
    }
    Expr { span: item.span, kind: Kind::Constant(Value::List(List::short(row.into()))) }
}
