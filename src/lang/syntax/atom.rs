//! Parses the operands of operators: literals, names, parentheses, calls and indexes.

use std::sync::Arc;

use nom::Parser;
use nom::combinator::opt;

use super::grammar::{Comma, Grammar};
use super::plot_options::starts_option;
use super::token::{Parsed, membership, name, starts_with_number, symbol};
use super::tree::{Call, Expr, Items, Kind};
use crate::base::error::{Error, Result, Span, counted};
use crate::lang::builtins::{Command, Entry, Form, GameCommand, Role};
use crate::lang::value::Value;
use crate::lang::words;

const JOINING_WORDS: [&str; 5] = ["for", "in", "if", "and", "or"];

impl<'a> Grammar<'a> {
    /// Whether an operand without a sign begins here.
    pub fn starts_operand(self, input: &str) -> bool {
        let input = input.trim_ascii_start();
        match name(input) {
            Ok((_, name)) => {
                !(words::is_among(name, &JOINING_WORDS)
                    || self.in_rule && words::is_among(name, &words::PIG_OPTIONS)
                    || membership(input).is_ok()
                    || self.in_plot && starts_option(input)
                    || self.in_condition && name.eq_ignore_ascii_case("else"))
            }
            Err(_) => starts_with_number(input) || input.starts_with(['(', '[']),
        }
    }

    pub fn atom(self, input: &'a str) -> Parsed<'a, Expr> {
        let start = input.trim_ascii_start();
        // In a debug build, the deepest nesting needs more stack than a thread starts with.
        let (mut rest, operand) = match self.depth {
            ..16 => self.unindexed(start),
            _ => stacker::maybe_grow(1 << 20, 4 << 20, || self.unindexed(start)),
        }?;
        let takes_index = match &operand.kind {
            Kind::Name | Kind::Group(_) | Kind::Call(_) => !self.in_count,
            Kind::Word(word) => !word.is_open,
            _ => start.starts_with('['),
        };
        if !takes_index || !rest.starts_with('[') {
            return Ok((rest, operand));
        }
        let mut parts = vec![operand];
        while rest.starts_with('[') {
            let (after, bracket) = self.list(rest)?;
            parts.push(bracket);
            rest = after;
        }
        self.node(start, rest, Kind::Index(Box::new(Items(parts.into()))))
    }

    fn unindexed(self, start: &'a str) -> Parsed<'a, Expr> {
        match start.chars().next() {
            _ if starts_with_number(start) => self.number(start),
            Some('(') => {
                let inside = self.bracketed(start, Comma::Thousands)?;
                let (rest, inner) = inside.expression(&start[1..])?;
                self.node(start, inside.close(start, rest, ")")?, Kind::Group(Box::new(inner)))
            }
            Some('[') => self.list(start),
            Some('"') => {
                let (rest, text) = self.text(start)?;
                let text = Value::Text(Arc::new(text.of(self.text).into()));
                self.node(start, rest, Kind::Constant(text))
            }
            _ => self.named(start),
        }
    }

    fn named(self, start: &'a str) -> Parsed<'a, Expr> {
        let (rest, name) = self.expect(start, "a value", name)?;
        let span = self.span(start, rest);
        let kind = match words::find(name).map(|entry| (entry, entry.role)) {
            Some((entry, Role::Word(form))) => return self.word(start, rest, entry, form),
            Some((entry, Role::Step(step))) => {
                return self.word(start, rest, entry, Form::Numbers(step));
            }
            Some((_, Role::Primes(members))) => return self.primes(start, rest, members),
            Some((entry, Role::Command(Command::Winner))) => {
                return self.word(start, rest, entry, Form::Winner);
            }
            Some((_, Role::Command(Command::Game(GameCommand::Odds)))) => {
                return self.odds_as_value(start, rest);
            }
            Some((_, Role::Command(_))) => {
                let error = Error::new(format!(
                    "`{name}` is a command, so it cannot stand inside an expression"
                ));
                let hint = "start a new line with it, or put `;` before it";
                return Err(error.help(hint).at(span).into());
            }
            _ if name.eq_ignore_ascii_case("true") => Kind::Constant(Value::Bool(true)),
            _ if name.eq_ignore_ascii_case("false") => Kind::Constant(Value::Bool(false)),
            _ if words::is_among(name, &words::KEYWORDS) && !name.eq_ignore_ascii_case("ans") => {
                return Err(self.unexpected(start, "a value").into());
            }
            _ if rest.starts_with('(') => return self.call(start, span, rest),
            _ if !self.in_count
                && rest.starts_with(' ')
                && let bracket = rest.trim_start_matches(' ')
                && bracket.starts_with('[') =>
            {
                let (rest, argument) = self.list(bracket)?;
                let call = Call { name: span, arguments: Box::new([argument]), degrees: None };
                return self.node(start, rest, Kind::Call(Box::new(call)));
            }
            _ => Kind::Name,
        };
        self.node(start, rest, kind)
    }

    /// `opening` starts with the parenthesis.
    fn call(self, start: &'a str, name: Span, opening: &'a str) -> Parsed<'a, Expr> {
        let inside = self.bracketed(opening, Comma::Separator)?;
        let (mut rest, mut arguments) = inside.arguments(name, &opening[1..])?;
        let mut degrees = None;
        if let ([angle], Ok((after, _))) = (&arguments[..], symbol("°").parse(rest))
            && angle.span.end() == self.offset(rest)
        {
            degrees = Some(self.span(rest, after));
            let comma;
            (rest, comma) = opt(symbol(",")).parse(after)?;
            if comma.is_some() {
                let (after, others) = inside.items(rest)?;
                arguments.extend(others);
                rest = after;
            } else if symbol(")").parse(rest).is_err() && !rest.trim_ascii_start().is_empty() {
                let error = Error::new("`°` may only end an angle")
                    .help("write it once, after the whole angle, as in `sin((90 - x)°)`");
                return Err(error.at(self.next_token(rest)).into());
            }
        }
        let call = Call { name, arguments: arguments.into(), degrees };
        self.node(start, inside.close(opening, rest, ")")?, Kind::Call(Box::new(call)))
    }

    /// Refuses a reserved name as the name of `what`, such as a variable or a function.
    pub fn free_name(self, name: Span, what: &str) -> Result<Span> {
        let typed = name.of(self.text);
        if words::is_reserved(typed) {
            let error = Error::new(format!("`{typed}` is a reserved name, so it cannot be {what}"));
            return Err(error.help(format!("choose another name, such as `my_{typed}`")).at(name));
        }
        Ok(name)
    }

    pub fn variable(self, name: Span) -> Result<Span> {
        self.free_name(name, "a variable")
    }
}

pub fn wrong_arguments(entry: &Entry, given: usize) -> Error {
    let given = counted(given as u64, "argument");
    Error::new(format!("`{}` cannot take {given}", entry.name)).help(entry.usage_hint())
}
