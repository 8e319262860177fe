//! Parses literals, and refuses numbers that read differently from country to country.

use dashu_int::IBig;
use nom::Parser;
use nom::character::complete::char;
use nom::combinator::opt;

use super::grammar::{Comma, Grammar, ambiguous};
use super::literal_text::{Numeral, hexadecimal, numeral, quotation};
use super::token::{Parsed, is_name_character, starts_with_digit, symbol};
use super::tree::{Expr, Kind};
use crate::base::error::{Error, Place, Result, Span, clip};
use crate::lang::value::{Number, Operator, Value};

fn without(text: &str, separators: &[char]) -> String {
    clip(&text.replace(separators, "")).into_owned()
}

impl<'a> Grammar<'a> {
    /// `input` starts with a digit, or with a point and a digit.
    pub fn number(self, input: &'a str) -> Parsed<'a, Expr> {
        if let Ok((rest, digits)) = hexadecimal(input)
            && !rest.starts_with(is_name_character)
        {
            let value =
                IBig::from_str_radix(digits, 16).map_err(Error::new).and_then(Number::checked);
            return self.node(
                input,
                rest,
                Kind::Constant(value.at(self.span(input, rest))?.into()),
            );
        }
        let (rest, Numeral { whole, thousands, fraction, exponent, points }) =
            numeral(input, self.comma != Comma::Separator)?;
        let (span, text) = (self.span(input, rest), &input[..input.len() - rest.len()]);
        if let Some(points) = points {
            let in_threes = points.split('.').skip(1).chain(fraction).all(|it| it.len() == 3);
            let hint = (in_threes && exponent.is_none())
                .then(|| format!("write `{}`", without(text, &['.'])));
            return Err(Error::new("a number has at most one decimal point, before any exponent")
                .maybe_help(hint)
                .at(span)
                .into());
        }
        if let Some(thousands) = thousands {
            self.check_commas(text, &whole[..whole.len() - thousands.len()], thousands).at(span)?;
        } else if whole.len() > 1 && whole.starts_with('0') {
            return Err(self.leading_zero(input, text).at(span).into());
        }
        let value = Number::from_digits(whole, fraction.unwrap_or(""), exponent).at(span)?;
        self.node(input, rest, Kind::Constant(value.into()))
    }

    /// Parses quoted text, and returns its span without the quotes.
    pub fn text(self, input: &'a str) -> Parsed<'a, Span> {
        let (start, _) = symbol("\"").parse(input)?;
        let (rest, (text, close)) = (quotation, opt(char('"'))).parse(start)?;
        if close.is_none() {
            let error = Error::new("this quote is never closed")
                .help("end the text with `\"` on the same line");
            return Err(error.at(self.span(input, start)).into());
        }
        Ok((rest, Span::new(self.offset(start), self.offset(start) + text.len())))
    }

    fn check_commas(self, text: &str, leading: &str, thousands: &str) -> Result<()> {
        let groups = || thousands[1..].split(',');
        let in_threes = groups().all(|group| group.len() == 3) && !leading.starts_with('0');
        let one_group = groups().count() == 1;
        let well_grouped = in_threes && leading.len() <= 3;
        if self.comma == Comma::Thousands && well_grouped && (!one_group || thousands == ",000") {
            return Ok(());
        }
        let mut readings = Vec::new();
        if in_threes || !one_group {
            readings.push(without(text, &[',']));
        }
        if one_group && !text.contains('.') {
            let decimal = text.replace(',', ".");
            let plain = !text.contains(['e', 'E']);
            readings.push(if plain {
                decimal.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                decimal
            });
        }
        if !groups().any(|group| group.len() > 1 && group.starts_with('0')) {
            if self.comma == Comma::Refused {
                readings.push(text.replace(',', ", "));
            } else if !well_grouped {
                readings.push(format!("[{}]", text.replace(',', ", ")));
            }
        }
        if readings.is_empty() {
            readings.push(without(text, &[',']));
        }
        let readings: Vec<_> =
            readings.iter().map(|reading| format!("`{}`", clip(reading))).collect();
        Err(Error::new(format!("the comma in `{}` can be read in more than one way", clip(text)))
            .help(format!("write {}", readings.join(" or "))))
    }

    fn leading_zero(self, input: &'a str, text: &str) -> Error {
        let error = Error::new(format!("`{}` has a leading zero", clip(text)));
        let trimmed = text.trim_start_matches(['0', '_']);
        let alone = if starts_with_digit(trimmed) {
            clip(trimmed).into_owned()
        } else {
            format!("0{}", clip(trimmed))
        };
        match self.grouped_digits(input) {
            Some(joined) if self.comma == Comma::Separator => {
                error.help(format!("a comma separates items here: write `{joined}` for one number, or `{alone}` for another item"))
            }
            Some(joined) => error.help(format!("write `{joined}`")),
            None => error.help(format!("write `{alone}`")),
        }
    }

    /// The whole of a number such as `2 000 000`, if `input` is at one of its later groups.
    pub fn grouped_digits(self, input: &str) -> Option<String> {
        const SEPARATORS: [char; 3] = [' ', ',', '\''];
        let before = &self.text[..self.offset(input)];
        let separator = before.chars().next_back().filter(|c| SEPARATORS.contains(c))?;
        let part = |c: char| c.is_ascii_digit() || c == separator;
        let number = &self.text
            [before.trim_end_matches(part).len()..self.offset(input.trim_start_matches(part))];
        let mut groups = number.trim_matches(separator).split(separator).skip(1).peekable();
        (groups.peek().is_some() && groups.all(|group| group.len() == 3))
            .then(|| without(number, &SEPARATORS))
    }

    /// Refuses `10.000` as a bound or a count, since many countries read it as 10000.
    pub fn check_bound(self, bound: &Expr) -> Result<()> {
        match &bound.kind {
            Kind::Negate(inner) | Kind::Group(inner) => self.check_bound(inner),
            Kind::Chain(chain) if matches!(chain.rest[0].0, Operator::Add | Operator::Subtract) => {
                self.check_bound(&chain.first)?;
                chain.rest.iter().try_for_each(|(_, operand)| self.check_bound(operand))
            }
            Kind::Constant(Value::Number(_)) => {
                let text = bound.span.of(self.text);
                let Some((whole, fraction)) = text.split_once('.') else { return Ok(()) };
                let in_threes =
                    (1..=3).contains(&whole.len()) && whole != "0" && fraction.len() == 3;
                if !in_threes || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
                    return Ok(());
                }
                let decimal = match fraction.trim_end_matches('0') {
                    "" => whole.to_owned(),
                    short if short.len() < 3 => format!("{whole}.{short}"),
                    _ => format!("{text}0"),
                };
                let message = format!("the point in `{text}` could mark thousands or decimals");
                Err(ambiguous(message, &without(text, &['.']), &decimal).at(bound.span))
            }
            _ => Ok(()),
        }
    }
}
