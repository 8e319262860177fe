//! Parses names and symbols. Each parser skips the blanks before its token but not those after it,
//! so that the next rule can tell whether a space separates the two tokens.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{multispace0, satisfy};
use nom::combinator::{recognize, value, verify};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::base::error::Error;
use crate::lang::value::{Comparison, Operator};

/// An `Err::Error` holds nothing and lets another branch try; an `Err::Failure` holds the error.
#[derive(Debug)]
pub struct Miss(pub Option<Error>);

impl ParseError<&str> for Miss {
    fn from_error_kind(_: &str, _: ErrorKind) -> Self {
        Self(None)
    }

    fn append(_: &str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

impl From<Error> for nom::Err<Miss> {
    fn from(error: Error) -> Self {
        Self::Failure(Miss(Some(error)))
    }
}

pub type Parsed<'a, T> = IResult<&'a str, T, Miss>;

fn is_name_start(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn is_name_character(c: char) -> bool {
    is_name_start(c) || c.is_ascii_digit()
}

pub fn is_name(text: &str) -> bool {
    name(text).is_ok_and(|(_, name)| name == text)
}

pub fn name(input: &str) -> Parsed<'_, &str> {
    preceded(multispace0, recognize((satisfy(is_name_start), take_while(is_name_character))))
        .parse(input)
}

pub fn keyword<'a>(word: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = Miss> {
    verify(name, move |found: &str| found.eq_ignore_ascii_case(word))
}

pub fn symbol<'a>(text: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = Miss> {
    preceded(multispace0, tag(text))
}

pub fn comparison(input: &str) -> Parsed<'_, Comparison> {
    let sign = alt((
        value(Comparison::Equal, tag("==")),
        value(Comparison::NotEqual, tag("!=")),
        value(Comparison::LessOrEqual, tag("<=")),
        value(Comparison::GreaterOrEqual, tag(">=")),
        value(Comparison::Less, tag("<")),
        value(Comparison::Greater, tag(">")),
    ));
    preceded(multispace0, sign).parse(input)
}

/// Reads `in`, which gives true, or `not in`.
pub fn membership(input: &str) -> Parsed<'_, bool> {
    alt((value(true, keyword("in")), value(false, (keyword("not"), keyword("in"))))).parse(input)
}

pub fn additive(input: &str) -> Parsed<'_, Operator> {
    preceded(
        multispace0,
        alt((value(Operator::Add, tag("+")), value(Operator::Subtract, tag("-")))),
    )
    .parse(input)
}

pub fn multiplicative(input: &str) -> Parsed<'_, Operator> {
    let sign = alt((
        value(Operator::Multiply, tag("*")),
        value(Operator::FloorDivide, tag("//")),
        value(Operator::Divide, tag("/")),
        value(Operator::Remainder, tag("%")),
    ));
    preceded(multispace0, sign).parse(input)
}

pub fn power(input: &str) -> Parsed<'_, Operator> {
    preceded(multispace0, value(Operator::Power, alt((tag("^"), tag("**"))))).parse(input)
}

pub fn dots(input: &str) -> Parsed<'_, &str> {
    preceded(multispace0, alt((tag("..="), tag("..."), tag("..")))).parse(input)
}

pub fn starts_with_digit(input: &str) -> bool {
    input.starts_with(|c: char| c.is_ascii_digit())
}

pub fn starts_with_number(input: &str) -> bool {
    starts_with_digit(input.strip_prefix('.').unwrap_or(input))
}
