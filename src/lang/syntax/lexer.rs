//! Cuts any text into tokens by the grammar's own rules, for code that reads what may not parse.

use std::borrow::Cow;
use std::iter;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{anychar, char};
use nom::combinator::{opt, recognize};

use super::literal_text::{hexadecimal, numeral, quotation};
use super::token::{comparison, dots, multiplicative, name, power, starts_with_number};
use crate::base::error::Span;

pub struct Token {
    pub span: Span,
    /// How many brackets are open before it.
    pub depth: usize,
}

/// A character that starts no number, name, text or operator is a token by itself.
pub fn lex(text: &str) -> impl Iterator<Item = Token> {
    let (mut rest, mut depth, is_print) = (text, 0usize, is_print(text));
    iter::from_fn(move || {
        let start = rest.trim_ascii_start();
        let (after, token) = if starts_with_number(start) {
            alt((recognize(hexadecimal), recognize(|it| numeral(it, depth == 0 && !is_print))))
                .parse(start)
        } else {
            let quoted = recognize((char('"'), quotation, opt(char('"'))));
            let operator =
                alt((recognize(power), recognize(multiplicative), recognize(comparison)));
            alt((name, quoted, dots, operator, recognize(anychar))).parse(start)
        }
        .ok()?;
        let span = Span::new(text.len() - start.len(), text.len() - after.len());
        let found = Token { span, depth };
        depth = (depth + usize::from(is_opener(token))).saturating_sub(is_closer(token).into());
        rest = after;
        Some(found)
    })
}

pub fn is_opener(token: &str) -> bool {
    matches!(token, "(" | "[" | "{")
}

pub fn is_closer(token: &str) -> bool {
    matches!(token, ")" | "]" | "}")
}

/// Whether the statement is a `print`, whose commas separate items.
pub fn is_print(mut text: &str) -> bool {
    while let Ok((rest, word)) = name(text) {
        if !word.eq_ignore_ascii_case("time") {
            return word.eq_ignore_ascii_case("print");
        }
        text = rest;
    }
    false
}

/// Respells `10,000` as `10_000`, since in a call or a list the comma would separate two items.
pub fn as_argument(expression: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(expression);
    for Token { span, .. } in lex(expression) {
        let token = span.of(expression);
        if starts_with_number(token) && token.contains(',') {
            text.to_mut().replace_range(span.start()..span.end(), &token.replace(',', "_"));
        }
    }
    text
}

/// A name for a loop's variable that the statement does not use.
pub fn unused_name(text: &str) -> &'static str {
    let is_unused = |name: &&str| lex(text).all(|token| token.span.of(text) != *name);
    ["k", "i", "j", "m", "k2", "k3"].into_iter().find(is_unused).unwrap_or("k_")
}
