//! The fields of a line, and the number in one.

use std::borrow::Cow;

use dashu_int::IBig;
use nom::Parser;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, digit1, hex_digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::preceded;

use crate::base::error::{Error, Result, clip};
use crate::lang::syntax::is_blank;
use crate::lang::value::Number;
use crate::lang::workspace::Workspace;

const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2009}'];

pub fn is_bracket(c: char) -> bool {
    matches!(c, '[' | ']' | '(' | ')' | '{' | '}')
}

pub fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

pub fn uncommented(line: &str) -> &str {
    if !line.contains('#') {
        return line;
    }
    let mut quoted = false;
    let start = line.find(|c| {
        quoted ^= c == '"';
        c == '#' && !quoted
    });
    &line[..start.unwrap_or(line.len())]
}

/// Cuts at every separator outside quotes. A field keeps its quotes.
pub fn split(mut line: &str) -> impl Iterator<Item = &str> {
    let separates = |c| c == ',' || c == ';' || is_bracket(c) || is_blank(c);
    let fields = std::iter::from_fn(move || {
        line = line.trim_start_matches(separates);
        let mut quoted = false;
        let end = line.char_indices().find(|&(at, c)| {
            quoted ^= c == '"';
            // A spreadsheet may group thousands so.
            let groups = NO_BREAK_SPACES.contains(&c) && is_group(&line[at + c.len_utf8()..]);
            !quoted && separates(c) && !groups
        });
        let field;
        (field, line) = line.split_at(end.map_or(line.len(), |(at, _)| at));
        Some(field).filter(|field| !field.is_empty())
    });
    fields.filter(|&field| field != "\"\"")
}

/// Whether the text begins with exactly three digits.
fn is_group(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == 3
}

pub fn is_word(field: &str) -> bool {
    field.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(char::is_alphabetic)
        || field.contains(char::REPLACEMENT_CHARACTER)
}

/// A line with more numbers than words, such as `primes = [2, 3, 5,`, is not skipped in silence.
pub fn is_title(line: &str, work: &mut Workspace) -> Result<bool> {
    // Searching a long line is much quicker than copying it.
    let joined: Cow<str> =
        if line.contains(",0") { line.replace(",0", "0").into() } else { line.into() };
    let mut words = 0;
    for field in split(&joined) {
        work.charge(50 + field.len())?;
        words += usize::from(is_word(field));
    }
    if words == 0 {
        return Ok(false);
    }
    let (most, mut numbers) = (words + usize::from(!line.contains('[')), 0);
    for number in split(&joined).map(number) {
        work.charge(50 + 8 * number.as_ref().map_or(0, Number::heap_bytes))?;
        numbers += usize::from(number.is_ok());
        if numbers > most {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the text is digits in groups of three with commas between, and perhaps a fraction.
pub fn has_thousands(text: &str) -> bool {
    let mut groups = text.split('.').next().unwrap_or(text).split(',');
    let leading = groups.next().unwrap_or_default();
    (1..=3).contains(&leading.len())
        && !leading.starts_with('0')
        && groups.all(|group| group.len() == 3)
}

/// As a literal, a field with a whole value is an integer.
pub fn number(field: &str) -> Result<Number> {
    if let Ok(small) = field.parse() {
        return Ok(Number::Small(small));
    }
    let quoted = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = quoted.unwrap_or(field).trim_matches(is_blank);
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let is_grouped =
        has_thousands(unsigned) && (quoted.is_some() || unsigned.matches(',').count() > 1);
    let magnitude =
        magnitude(unsigned, if is_grouped { ',' } else { '_' }).ok_or_else(|| {
            let hint = match () {
                () if text.contains(char::REPLACEMENT_CHARACTER) => {
                    Some("these bytes are not UTF-8: save the file as UTF-8")
                }
                () if is_word(text) => {
                    Some("to take one column of a table, write `read(\"FILE\", COLUMN)`")
                }
                () if text.contains(',')
                    || text.contains(NO_BREAK_SPACES)
                    || text.matches('.').count() > 1 =>
                {
                    Some("write decimals with a point, and leave out marks between thousands")
                }
                () => None,
            };
            Error::new(format!("`{}` is not a number", clip(text))).maybe_help(hint.map(Into::into))
        })??;
    Ok(if text.starts_with(['-', '−']) { magnitude.negate() } else { magnitude })
}

fn magnitude(text: &str, between_digits: char) -> Option<Result<Number>> {
    let hexadecimal = preceded(tag_no_case::<_, _, ()>("0x"), hex_digit1);
    if let Ok((_, digits)) = all_consuming(hexadecimal).parse(text) {
        return Some(
            IBig::from_str_radix(digits, 16).map_err(Error::new).and_then(Number::checked),
        );
    }
    let whole = recognize((digit1::<_, ()>, many0_count((char(between_digits), digit1))));
    let exponent = preceded(one_of("eE"), recognize((opt(one_of("+-")), digit1)));
    let parts = (opt(whole), opt(preceded(char('.'), digit1)), opt(exponent));
    let (_, (whole, fraction, exponent)) = all_consuming(parts).parse(text).ok()?;
    whole.or(fraction)?;
    Some(Number::from_digits(whole.unwrap_or(""), fraction.unwrap_or(""), exponent))
}
