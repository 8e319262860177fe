//! What operators join: names, brackets, lists, comprehensions and calls.

use nom::Parser;
use nom::combinator::opt;

use super::grammar::{Comma, Grammar};
use super::token::{Parsed, keyword, name, starts_with_number, symbol};
use super::tree::{Clause, Comprehension, Expr, Function, Items, Kind};
use crate::fault::{Fault, Result, Span, clip};
use crate::value::{Rounding, Value};
use crate::words::{self, Role};

/// Each function, with the least and the most arguments that it takes.
const FUNCTIONS: [(&str, Function, usize, usize); 16] = [
    ("abs", Function::Abs, 1, 1),
    ("sqrt", Function::Sqrt, 1, 1),
    ("isqrt", Function::Isqrt, 1, 1),
    ("ln", Function::Ln, 1, 1),
    ("floor", Function::Round(Rounding::Down), 1, 1),
    ("ceil", Function::Round(Rounding::Up), 1, 1),
    ("round", Function::Round(Rounding::Nearest), 1, 1),
    ("powmod", Function::Powmod, 3, 3),
    ("factorial", Function::Factorial, 1, 1),
    ("totient", Function::Totient, 1, 1),
    ("distance", Function::Distance, 2, 2),
    ("gcd", Function::Gcd, 1, usize::MAX),
    ("lcm", Function::Lcm, 1, usize::MAX),
    ("digits", Function::Digits, 1, 1),
    ("sort", Function::Sort, 1, 1),
    ("unique", Function::Unique, 1, 1),
];

/// Functions of other languages, and how this one writes them.
const NAMES_ELSEWHERE: [(&str, &str); 7] = [
    ("len", "count(SEQUENCE)"),
    ("range", "A..B"),
    ("pow", "X^N"),
    ("log", "ln(X)"),
    ("int", "floor(X)"),
    ("sorted", "sort(SEQUENCE)"),
    ("set", "unique(SEQUENCE)"),
];

const JOINING_WORDS: [&str; 5] = ["for", "in", "if", "and", "or"];

impl<'a> Grammar<'a> {
    /// Whether an operand without a sign begins here.
    pub fn starts_operand(self, input: &str) -> bool {
        let input = input.trim_ascii_start();
        match name(input) {
            Ok((_, name)) => {
                !(words::is_among(name, &JOINING_WORDS)
                    || self.in_rule && words::is_among(name, &words::PIG_OPTIONS))
            }
            Err(_) => starts_with_number(input) || input.starts_with(['(', '[']),
        }
    }

    pub fn atom(self, input: &'a str) -> Parsed<'a, Expr> {
        let start = input.trim_ascii_start();
        if starts_with_number(start) {
            return self.number(start);
        }
        if let Some(rest) = start.strip_prefix('(') {
            let inside = self.bracketed(start, Comma::Thousands)?;
            let (rest, inner) = inside.expression(rest)?;
            return self.node(start, inside.close(start, rest, ")")?, Kind::Group(Box::new(inner)));
        }
        if let Some(rest) = start.strip_prefix('[') {
            let (rest, kind) = self.bracketed(start, Comma::Separator)?.list(start, rest)?;
            return self.node(start, rest, kind);
        }
        let (rest, name) = self.expect(input, "a value", name)?;
        let span = self.span(start, rest);
        let kind = match words::find(name).map(|entry| entry.role) {
            Some(Role::Word) => return self.word(start),
            Some(Role::Command) => {
                let fault = Fault::new(format!(
                    "`{name}` is a command, so it cannot stand inside an expression"
                ));
                return Err(fault
                    .help("start a new line with it, or put `;` before it")
                    .at(span)
                    .into());
            }
            _ if name.eq_ignore_ascii_case("true") => Kind::Constant(Value::Bool(true)),
            _ if name.eq_ignore_ascii_case("false") => Kind::Constant(Value::Bool(false)),
            _ if words::is_among(name, &words::KEYWORDS) && !name.eq_ignore_ascii_case("ans") => {
                return Err(self.unexpected(input, "a value").into());
            }
            _ if rest.starts_with('(') => return self.call(start, span, rest),
            _ => Kind::Name,
        };
        self.node(start, rest, kind)
    }

    fn call(self, input: &'a str, name: Span, rest: &'a str) -> Parsed<'a, Expr> {
        let typed = name.of(self.text);
        let Some(&(known, function, least, most)) =
            FUNCTIONS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(typed))
        else {
            let elsewhere =
                NAMES_ELSEWHERE.iter().find(|(name, _)| name.eq_ignore_ascii_case(typed));
            let ours = elsewhere.map(|(_, ours)| format!("write `{ours}`"));
            let hint =
                ours.or_else(|| words::suggest(typed, words::names())).unwrap_or_else(|| {
                    "`help` lists the functions; to multiply, put `*` before the `(`".into()
                });
            return Err(Fault::new(format!("there is no function `{}`", clip(typed)))
                .help(hint)
                .at(name)
                .into());
        };
        let (rest, arguments) = self.arguments(rest)?;
        if !(least..=most).contains(&arguments.len()) {
            return Err(wrong_arguments(known, arguments.len()).at(self.span(input, rest)).into());
        }
        self.node(input, rest, Kind::Call(function, Box::new(Items(arguments))))
    }

    /// `input` starts with the parenthesis.
    pub fn arguments(self, input: &'a str) -> Parsed<'a, Vec<Expr>> {
        let inside = self.bracketed(input, Comma::Separator)?;
        let (rest, items) = inside.items(&input[1..])?;
        Ok((inside.close(input, rest, ")")?, items))
    }

    /// Expressions between commas, with one allowed after the last.
    fn items(self, mut input: &'a str) -> Parsed<'a, Vec<Expr>> {
        let mut items = Vec::new();
        while !matches!(input.trim_ascii_start().chars().next(), None | Some(')' | ']')) {
            let (rest, (item, comma)) =
                (|input| self.expression(input), opt(symbol(","))).parse(input)?;
            items.push(item);
            input = rest;
            if comma.is_none() {
                break;
            }
        }
        Ok((input, items))
    }

    fn list(self, opening: &'a str, input: &'a str) -> Parsed<'a, Kind> {
        let (rest, mut items) = self.items(input)?;
        let lone = items.len() == 1 && items[0].span.end() == self.offset(rest);
        let continues = keyword("for").parse(rest).is_ok();
        let (rest, kind) = match items.pop_if(|item| {
            lone && (continues || matches!(item.kind, Kind::Range(_) | Kind::Primes(..)))
        }) {
            Some(item) if continues => {
                let (rest, clauses) = self.clauses(rest)?;
                (rest, Kind::Comprehension(Box::new(Comprehension { item, clauses })))
            }
            Some(range) => (rest, range.kind),
            None => (rest, Kind::List(Box::new(Items(items)))),
        };
        Ok((self.close(opening, rest, "]")?, kind))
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
                let (rest, source) = self.expression(rest)?;
                (rest, Clause::For { name, slot: 0, source })
            } else if let Ok((rest, _)) = keyword("if").parse(input) {
                let (rest, condition) = self.expression(rest)?;
                (rest, Clause::If(condition))
            } else {
                return Ok((input, clauses));
            };
            clauses.push(clause);
            input = rest;
        }
    }

    /// Checks a name that is about to be given a value.
    pub fn variable(self, name: Span) -> Result<Span> {
        let typed = name.of(self.text);
        if words::is_reserved(typed) {
            let fault =
                Fault::new(format!("`{typed}` is a reserved name, so it cannot be a variable"));
            return Err(fault.help(format!("choose another name, such as `my_{typed}`")).at(name));
        }
        Ok(name)
    }
}

pub fn wrong_arguments(name: &str, given: usize) -> Fault {
    let plural = if given == 1 { "" } else { "s" };
    let usage = words::find(name).map(|entry| format!("usage: {}", entry.usage));
    Fault::new(format!("`{name}` cannot take {given} argument{plural}")).maybe_help(usage)
}
