//! Parses the definition of a function, `NAME(A, ...) = EXPR`.

use nom::Parser;
use nom::bytes::complete::take_till;
use nom::character::complete::char;
use nom::combinator::{not, opt};

use super::grammar::Grammar;
use super::token::{Parsed, name, starts_with_number, symbol};
use super::tree::Expr;
use crate::base::error::{Error, Span};

const MAX_PARAMETERS: usize = 100;

/// Looks ahead for an `=` after the parentheses, which only a definition has.
pub fn starts_definition(input: &str) -> bool {
    let parameters = take_till(|c| matches!(c, '(' | ')' | '"'));
    (name, symbol("("), parameters, symbol(")"), symbol("="), not(char('='))).parse(input).is_ok()
}

impl<'a> Grammar<'a> {
    /// Returns the name, the parameters and the body.
    pub fn definition(self, input: &'a str) -> Parsed<'a, (Span, Vec<Span>, Expr)> {
        let (rest, _) = self.expect(input, "a name", name)?;
        let function = self.free_name(self.span(input, rest), "a function")?;
        let (mut rest, _) = self.expect(rest, "`(`", symbol("("))?;
        let mut parameters = Vec::new();
        while symbol(")").parse(rest).is_err() {
            let (after, parameter) = self.parameter(rest, &parameters)?;
            parameters.push(parameter);
            let comma;
            (rest, comma) = opt(symbol(",")).parse(after)?;
            if comma.is_none() {
                break;
            }
        }
        let (rest, _) = self.expect(rest, "`,` or `)`", symbol(")"))?;
        let (rest, _) = self.expect(rest, "`=`", symbol("="))?;
        let (rest, body) = self.expression(rest)?;
        Ok((rest, (function, parameters, body)))
    }

    fn parameter(self, input: &'a str, earlier: &[Span]) -> Parsed<'a, Span> {
        if starts_with_number(input.trim_ascii_start()) {
            let error = Error::new("a parameter must be a name").help(
                "write `==` to compare; a definition covers every case at once, as in `f(n) = 1 if n == 0 else n * f(n - 1)`",
            );
            return Err(error.at(self.next_token(input)).into());
        }
        let (rest, typed) = self.expect(input, "the name of a parameter", name)?;
        let span = self.free_name(self.span(input, rest), "a parameter")?;
        let problem = if earlier.iter().any(|other| other.of(self.text) == typed) {
            format!("there are two parameters called `{}`", self.quote(span))
        } else if earlier.len() == MAX_PARAMETERS {
            format!("a function may have at most {MAX_PARAMETERS} parameters")
        } else {
            return Ok((rest, span));
        };
        Err(Error::new(problem).at(span).into())
    }
}
