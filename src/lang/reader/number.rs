//! Parses the number in a field or a cell. A point or a comma in it may be the decimal mark or a
//! thousands separator.

use dashu_int::IBig;

use crate::base::error::{Error, Result, clip};
use crate::lang::value::Number;

/// How many lines are looked at to settle how a file is written.
pub const SAMPLE: usize = 100;
const GROUP_MARKS: [char; 8] = ['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}', '\u{2009}'];

/// What the numbers seen so far show about a file's decimal mark.
#[derive(Default)]
pub struct Marks {
    pub decimal: Option<char>,
    /// The largest whole number below 1,000 seen so far. In a file with such numbers, `1.009` may
    /// mean 1009.
    largest: Option<u16>,
}

impl Marks {
    pub fn observe(&mut self, text: &str) {
        if let Ok(whole @ ..1000) = text.parse() {
            self.largest = self.largest.max(Some(whole));
        } else if self.decimal.is_none() && text.contains(['.', ',']) && !has_two_readings(text) {
            self.decimal = ['.', ','].into_iter().find(|&mark| digits(text, mark).is_some());
        }
    }

    /// Parses a number. `delimiter` helps to choose the decimal mark: a file with commas between
    /// its cells uses a point.
    pub fn number(&mut self, text: &str, delimiter: char) -> Result<Number> {
        self.observe(text);
        if let Ok(small) = text.parse() {
            return Ok(Number::Small(small));
        }
        if self.decimal.is_none() && has_two_readings(text) {
            // With no other evidence, assume a decimal point if commas separate the cells, or if
            // the file's whole numbers are not much larger than the decimal reading.
            let is_point = match (delimiter, unsigned(text).parse::<f64>(), self.largest) {
                (',', ..) | (' ' | '\t', Ok(_), None) => true,
                (' ', Ok(real), Some(largest)) => f64::from(largest) <= 5.0 * real,
                _ => false,
            };
            let error = Error::new(format!("`{text}` could have decimals or thousands"))
                .help("for a whole number leave the mark out, and for decimals add a 0 at the end");
            self.decimal = Some(is_point.then_some('.').ok_or(error)?);
        }
        let magnitude = match (hexadecimal(text), digits(text, self.decimal.unwrap_or('.'))) {
            (Some(hex), _) => Number::checked(IBig::from_str_radix(hex, 16).map_err(Error::new)?),
            (_, Some((_, fraction, Some(exponent)))) if is_rounded(fraction.len(), exponent) => {
                Err(Error::new(format!("`{}` looks rounded", clip(text)))
                    .help("write all its digits; in a spreadsheet, format the column as a number"))
            }
            (_, Some((whole, fraction, exponent))) => {
                Number::from_digits(&whole.replace(GROUP_MARKS, ""), fraction, exponent)
            }
            _ => Err(not_a_number(text)),
        }?;
        Ok(if text.starts_with(['-', '−']) { magnitude.negate() } else { magnitude })
    }
}

/// Splits a number that has this decimal mark into its whole part, fraction and exponent.
fn digits(text: &str, decimal: char) -> Option<(&str, &str, Option<&str>)> {
    let mut parts = unsigned(text).splitn(2, ['e', 'E']);
    let (mantissa, exponent) = (parts.next()?, parts.next());
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, "0"));
    let is_whole = whole.split('_').all(is_digits)
        || whole.is_empty() && mantissa.starts_with('.')
        || GROUP_MARKS.iter().any(|&mark| is_grouped(whole, mark));
    let is_exponent = |text: &str| is_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    (is_whole && is_digits(fraction) && exponent.is_none_or(is_exponent))
        .then_some((whole, fraction, exponent))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '−', '+']).unwrap_or(text)
}

fn hexadecimal(text: &str) -> Option<&str> {
    let hex = unsigned(text).strip_prefix('0')?.strip_prefix(['x', 'X'])?;
    (!hex.is_empty() && hex.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(hex)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text is two or more groups of digits, with `mark` between the thousands.
pub fn is_grouped(text: &str, mark: char) -> bool {
    let (first, rest) = unsigned(text).split_once(mark).unwrap_or_default();
    let is_first = first.len() <= 3 && is_digits(first) && !first.starts_with('0');
    is_first && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
}

/// Whether the text is like `1.009` or `1,009`, whose mark could be for decimals or for thousands.
pub fn has_two_readings(text: &str) -> bool {
    unsigned(text).len() <= 7 && (is_grouped(text, '.') || is_grouped(text, ','))
}

pub fn is_number(text: impl AsRef<str>) -> bool {
    let text = text.as_ref();
    digits(text, '.').or_else(|| digits(text, ',')).is_some() || hexadecimal(text).is_some()
}

/// Whether a program seems to have cut digits off, as in `1.23457E+15`, unlike a typed `2.5e9`.
fn is_rounded(decimals: usize, exponent: &str) -> bool {
    let power = exponent.parse().unwrap_or(0);
    power > decimals && (decimals >= 4 || exponent.starts_with('+') && (decimals > 1 || power > 10))
}

pub fn not_a_number(text: &str) -> Error {
    Error::new(format!("`{}` is not a number", clip(text))).help(match () {
        () if text.contains('\u{fffd}') => "these bytes are not UTF-8: save the file as UTF-8",
        () if text.starts_with('(') => "write a negative number with a minus sign",
        () if is_number(text) => "use the same decimal mark throughout",
        () if text.starts_with(char::is_alphabetic) => {
            "write a number or delete the text; `read(\"FILE\", COLUMN)` ignores other columns"
        }
        () => "write a plain number, with no unit, currency or percent sign",
    })
}
