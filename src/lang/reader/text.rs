//! Tells numbers from the text around them: comments, titles and signs of a missing value.

use super::number::is_number;
use crate::lang::syntax::is_blank;
use crate::lang::words::is_among;

const MISSING: [&str; 9] = ["#n/a", "n/a", "na", "nan", "null", "none", "inf", "absent", "missing"];

pub fn is_bracket(c: char) -> bool {
    matches!(c, '[' | ']' | '(' | ')' | '{' | '}')
}

pub fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

pub fn is_word(text: &str) -> bool {
    text.trim_start_matches(|c: char| !c.is_alphanumeric()).starts_with(char::is_alphabetic)
}

pub fn is_year(text: &str) -> bool {
    text.parse().is_ok_and(|year| (1900..2100).contains(&year))
}

/// Whether the text stands for a missing value, as `N/A` and a spreadsheet's `#DIV/0!` do.
pub fn is_missing(text: &str) -> bool {
    let is_error = text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' ');
    is_error || is_among(text, &MISSING)
}

/// Makes a pattern for the separators outside double quotes. It must scan a line from its start.
fn outside_quotes(separates: impl Fn(char) -> bool) -> impl FnMut(char) -> bool {
    let mut quoted = false;
    move |c| {
        quoted ^= c == '"';
        !quoted && separates(c)
    }
}

/// Cuts at each separator that is outside quotes, and leaves out empty pieces.
pub fn split(line: &str, separates: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    line.split(outside_quotes(separates)).filter(|piece| !piece.is_empty() && *piece != "\"\"")
}

pub fn fields(line: &str) -> impl Iterator<Item = &str> {
    split(line, |c| c == ',' || c == ';' || is_bracket(c) || is_blank(c))
}

pub fn uncommented(line: &str) -> &str {
    line.split(outside_quotes(|c| c == '#')).next().unwrap_or(line)
}

/// Whether a line is a title, which can be skipped without losing data. `Primes: 2` and
/// `The primes 2, 3` are not titles.
pub fn is_title(line: &str) -> bool {
    let (label, value) = line.rsplit_once([':', '=']).unwrap_or_default();
    let is_time = label.ends_with(char::is_numeric) && value.starts_with(char::is_numeric);
    // In a title, `10,000` is one number.
    let joined = line.replace(",0", "0");
    let all: Vec<_> = fields(&joined).map(|field| field.trim_matches('"')).collect();
    let words = all.iter().filter(|it| is_word(it) || ["<", "≤"].contains(it)).count();
    let numbers = all.iter().filter(|it| is_number(it) && !is_year(it)).count();
    // A day and a year, as in `May 3, 2024`, are not a pair of values.
    let is_date = |pair: &[&str]| pair[0].len() <= 2 && is_year(pair[1]);
    let last = all.last().copied().unwrap_or_default();
    let is_labelled_value = has_digit(value) && fields(value).all(is_number) && !is_time;
    let has_adjacent_numbers =
        all.windows(2).any(|pair| pair.iter().all(is_number) && !is_date(pair));
    let starts_a_list =
        is_number(last) && numbers > 0 && (line.ends_with(',') || line.contains('['));
    let is_row_with_no_value = is_missing(last) && all.len() <= 2;
    let is_prose = !has_digit(line) || words > numbers || line.starts_with("Table ");
    is_prose
        && !(is_labelled_value || has_adjacent_numbers || starts_a_list || is_row_with_no_value)
}
