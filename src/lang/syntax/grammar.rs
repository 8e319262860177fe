//! The context that is passed to every rule of the grammar, and the helpers that the rules share.

use std::borrow::Cow;

use nom::Parser;

use super::budget::Budget;
use super::lexer::as_argument;
use super::token::{Miss, Parsed, symbol};
use super::tree::{Expr, Kind};
use crate::base::error::{Error, Place, Result, Span, clip};
use crate::lang::value::Value;

const MAX_DEPTH: u8 = 100;

/// What a comma between two digits means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comma {
    Thousands,
    Separator,
    /// The comma is an error. In `fire`, it could mark thousands, decimals or the next operand.
    Refused,
}

/// The parser's context. It is passed by value, so a rule's changes to it end with that rule.
#[derive(Clone, Copy)]
pub struct Grammar<'a> {
    pub text: &'a str,
    pub budget: &'a Budget<'a>,
    pub depth: u8,
    /// The offset at which the innermost level of nesting begins.
    pub level_start: Option<u32>,
    pub comma: Comma,
    /// In a Pig rule, `vs`, `to` and `from` end the expression.
    pub in_rule: bool,
    /// Inside `odds` as a value, arithmetic after a term gets an error message of its own.
    pub in_odds: bool,
    /// In `plot`, an option ends the expression.
    pub in_plot: bool,
    /// Between `if` and `else`, the word `else` ends an operand.
    pub in_condition: bool,
    /// In what may be the N of `first` or `last`, a bracket begins the sequence and is no index.
    pub in_count: bool,
    /// The outermost word, such as `sum`, whose operand is being parsed. A bracket clears it.
    pub word: Option<Span>,
    /// Like `word`, but for `nth prime`, `next prime` and `prev prime`.
    pub step: Option<Span>,
    /// Where the left operand ends, if this is the right operand of an arithmetic operator.
    pub left_end: Option<u32>,
}

impl<'a> Grammar<'a> {
    pub fn new(text: &'a str, budget: &'a Budget<'a>) -> Self {
        Self {
            text,
            budget,
            depth: 0,
            level_start: None,
            comma: Comma::Thousands,
            in_rule: false,
            in_odds: false,
            in_plot: false,
            in_condition: false,
            in_count: false,
            word: None,
            step: None,
            left_end: None,
        }
    }

    /// Parses all of the text with one rule.
    pub fn whole<T>(self, rule: impl FnOnce(Self, &'a str) -> Parsed<'a, T>) -> Result<T> {
        match rule(self, self.text) {
            Ok((rest, parsed)) if rest.trim_ascii_start().is_empty() => Ok(parsed),
            Ok((rest, _)) => Err(self.unexpected(rest, "the end of the statement")),
            Err(nom::Err::Failure(Miss(Some(error)))) => Err(error),
            Err(_) => Err(self.unexpected(self.text, "a statement")),
        }
    }

    pub fn offset(self, rest: &str) -> usize {
        self.text.len() - rest.len()
    }

    /// The span of what was read between `input` and `rest`, without leading blanks.
    pub fn span(self, input: &str, rest: &str) -> Span {
        let end = self.offset(rest);
        Span::new(self.offset(input.trim_ascii_start()).min(end), end)
    }

    pub fn node(self, input: &str, rest: &'a str, kind: Kind) -> Parsed<'a, Expr> {
        let span = self.span(input, rest);
        let digits = if let Kind::Constant(Value::Number(n)) = &kind { n.heap_bytes() } else { 0 };
        self.budget.charge(size_of::<Expr>() + digits).at(span)?;
        Ok((rest, Expr { span, kind }))
    }

    /// The text between two offsets, trimmed and shortened for a message.
    pub fn between(self, start: usize, end: usize) -> Cow<'a, str> {
        clip(self.text[start..end].trim_ascii())
    }

    /// The text between two offsets, respelled so that a hint can use it as a call's argument.
    pub fn argument(self, start: usize, end: usize) -> String {
        as_argument(&self.between(start, end)).into()
    }

    pub fn quote(self, span: Span) -> Cow<'a, str> {
        self.between(span.start(), span.end())
    }

    /// Returns the context for the operand at `input`, which is nested one level deeper.
    pub fn deeper(self, input: &str) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            let error = Error::new(format!("a statement may be nested at most {MAX_DEPTH} deep"));
            return Err(error.at(self.next_token(input)));
        }
        let level_start = Some(self.offset(input.trim_ascii_start()) as u32);
        Ok(Self { depth: self.depth + 1, level_start, ..self })
    }

    /// Returns the context inside the bracket that opens at `input`. A bracket that begins an
    /// operand, as in `-(1)` and `sum [1]`, adds no level of nesting.
    pub fn bracketed(self, input: &str, comma: Comma) -> Result<Self> {
        let shares_level = self.level_start == Some(self.offset(input) as u32);
        let inside = if shares_level { self } else { self.deeper(input)? };
        Ok(Self {
            comma,
            depth: inside.depth,
            level_start: inside.level_start,
            ..Self::new(self.text, self.budget)
        })
    }

    /// Runs a parser that has to match here.
    pub fn expect<T>(
        self,
        input: &'a str,
        what: &str,
        mut parser: impl Parser<&'a str, Output = T, Error = Miss>,
    ) -> Parsed<'a, T> {
        parser.parse(input).map_err(|error| match error {
            nom::Err::Error(_) => self.unexpected(input, what).into(),
            failure => failure,
        })
    }

    /// Reads the bracket that closes the one at `opening`.
    pub fn close(self, opening: &str, input: &'a str, bracket: &'static str) -> Result<&'a str> {
        if let Ok((rest, _)) = symbol(bracket).parse(input) {
            return Ok(rest);
        }
        let open = self.next_token(opening);
        let unclosed = Error::new(format!("this `{}` is never closed", self.quote(open)))
            .help(format!("add `{bracket}`"));
        // An unclosed bracket takes in the lines after it, so the error points at the bracket.
        let swallowed = input[..input.len() - input.trim_ascii_start().len()].contains('\n')
            && !input.contains(bracket);
        if input.trim_ascii_start().is_empty() || swallowed {
            return Err(unclosed.at(open));
        }
        let expected = if self.comma == Comma::Separator {
            format!("`,` or `{bracket}`")
        } else {
            format!("`{bracket}`")
        };
        Err(self.unexpected(input, &expected))
    }
}

/// Makes the error for input that has two readings, with a spelling for each.
pub fn ambiguous(message: impl std::fmt::Display, one: &str, other: &str) -> Error {
    Error::new(message).help(format!("write `{one}` or `{other}`"))
}
