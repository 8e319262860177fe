//! Recognises the text of numbers and quotations, for both the grammar and the lexer.

use nom::Parser;
use nom::bytes::complete::{tag_no_case, take_till};
use nom::character::complete::{char, digit1, hex_digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::multi::{many0_count, many1_count};
use nom::sequence::preceded;

use super::token::Parsed;

fn digits(input: &str) -> Parsed<'_, &str> {
    recognize((digit1, many0_count((char('_'), digit1)))).parse(input)
}

pub fn hexadecimal(input: &str) -> Parsed<'_, &str> {
    let digits = recognize((hex_digit1, many0_count((char('_'), hex_digit1))));
    preceded(tag_no_case("0x"), digits).parse(input)
}

/// Recognises further runs of digits, each after `separator`.
fn groups(input: &str, separator: char) -> Parsed<'_, Option<&str>> {
    opt(recognize(many1_count((char(separator), digit1)))).parse(input)
}

/// The parts of a decimal number as it was typed, before any of them is checked.
pub struct Numeral<'a> {
    pub whole: &'a str,
    /// The end of `whole`, from its first comma.
    pub thousands: Option<&'a str>,
    pub fraction: Option<&'a str>,
    pub exponent: Option<&'a str>,
    /// Any further points and their digits.
    pub points: Option<&'a str>,
}

/// Recognises a decimal number. nom's own float parsers would read `3..100` as `3.` and `.100`.
pub fn numeral(input: &str, takes_commas: bool) -> Parsed<'_, Numeral<'_>> {
    let (rest, _) = opt(digits).parse(input)?;
    let (rest, thousands) = if takes_commas { groups(rest, ',')? } else { (rest, None) };
    let whole = &input[..input.len() - rest.len()];
    let (rest, fraction) = opt(preceded(char('.'), digits)).parse(rest)?;
    let (rest, exponent) =
        opt(preceded(one_of("eE"), recognize((opt(one_of("+-")), digit1)))).parse(rest)?;
    let (rest, points) = groups(rest, '.')?;
    Ok((rest, Numeral { whole, thousands, fraction, exponent, points }))
}

/// Recognises what follows an opening quote, up to the closing one or the end of the line.
pub fn quotation(input: &str) -> Parsed<'_, &str> {
    take_till(|c| c == '"' || c == '\n').parse(input)
}
