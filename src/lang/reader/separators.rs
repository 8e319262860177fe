//! Decides whether a file's commas and spaces separate numbers, or could as well lie inside them.

use super::lines::Lines;
use super::number::{SAMPLE, has_two_readings, is_grouped, is_number, not_a_number};
use super::text::{has_digit, is_bracket, split, uncommented};
use crate::base::error::{Error, Result, clip};
use crate::lang::syntax::is_blank;
use crate::lang::workspace::Workspace;

#[derive(Default)]
pub struct Separators {
    /// Each flag is set once a line has shown that the character separates numbers.
    pub commas: bool,
    pub spaces: bool,
}

impl Separators {
    /// Refuses `1,5` and `1 299`, which could each be one number or two, unless another line shows
    /// that commas or spaces separate the numbers. The earlier lines and the next [`SAMPLE`] are
    /// consulted.
    pub fn check(&mut self, line: &str, lines: &mut Lines, work: &mut Workspace) -> Result<()> {
        if let Some(negative) =
            runs(line).find(|it| is_accounting_negative(it) && !line.contains("), ("))
        {
            return Err(not_a_number(negative));
        }
        self.observe(line);
        if self.ambiguous_part(line).is_some() {
            let is_first = lines.number == 1 && line.is_ascii();
            let below = lines.peek(SAMPLE, work)?;
            self.spaces |= is_first && !below.iter().any(|it| has_digit(it));
            below.iter().for_each(|it| self.observe(uncommented(it).trim()));
        }
        let Some(text) = padded_group(line).or(self.ambiguous_part(line)) else { return Ok(()) };
        Err(Error::new(format!("`{}` could be one number or several", clip(text)))
            .help("write 1.5 and 1009 for one number; between numbers, put a comma and a space"))
    }

    fn observe(&mut self, line: &str) {
        let is_list = |it: &str| it.starts_with(is_bracket) && it.ends_with(is_bracket);
        let separates = |it: &str| is_list(it) || !is_number(it.trim_matches(is_bracket));
        self.commas = self.commas || runs(line).any(|run| run.contains(',') && separates(run));
        let is_one = |it: &str| is_number(it) && it.split(' ').count() <= 4;
        self.spaces = self.spaces || has_digit(line) && !is_one(line);
    }

    /// Returns a part of the line whose comma or space is not yet known to separate numbers.
    fn ambiguous_part<'a>(&self, line: &'a str) -> Option<&'a str> {
        let comma = runs(line).take_while(|_| !self.commas).find(|run| run.contains(','));
        comma.or((!self.spaces && line.trim().contains(is_blank)).then_some(line))
    }
}

/// Checks a line for `rows`, where commas and spaces always separate. An empty cell is an error,
/// since it would shift the cells after it.
pub fn check_row(line: &str) -> Result<()> {
    if let Some(negative) = runs(line).find(|it| is_accounting_negative(it) && !it.contains(',')) {
        return Err(not_a_number(negative));
    }
    let cells = line.trim_end_matches(|c| c == ',' || c == ';' || is_blank(c));
    match cells.split([',', ';']).position(|cell| cell.trim().trim_matches('"').is_empty()) {
        Some(index) if has_digit(line) => Err(Error::new(format!("cell {} is empty", index + 1))
            .help("write a number there, such as 0")),
        _ => Ok(()),
    }
}

/// Splits a line at its blanks and semicolons, and leaves out the pieces that have quotes.
fn runs(line: &str) -> impl Iterator<Item = &str> {
    let runs = split(line, |c| c == ';' || is_blank(c));
    runs.filter(|it| !it.contains('"')).map(|it| it.trim_matches(','))
}

/// Whether the text could be a negative number in accounting style, such as `(5)`. The pair `(1,2)`
/// is not one.
fn is_accounting_negative(text: &str) -> bool {
    let inner = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or_default();
    is_number(inner) && (!inner.contains(',') || inner.contains('.') || has_two_readings(inner))
}

/// Finds text such as `1 009` or `1,009`. It cannot be two numbers, since a file that padded the
/// second with zeros would pad the first too.
fn padded_group(line: &str) -> Option<&str> {
    line.match_indices('0').find_map(|(at, _)| {
        let head = line[..at].strip_suffix([' ', ',', '\u{a0}', '\u{202f}', '\u{2009}'])?;
        let before = head.trim_end_matches(|c: char| c.is_numeric() || c == '.');
        let after = line[at..].trim_start_matches(char::is_numeric);
        let run = &line[before.len()..line.len() - after.len()];
        let is_padded = head.len() - before.len() < 3 && !before.ends_with('"');
        (is_padded && is_grouped(run, line[head.len()..].chars().next()?)).then_some(run)
    })
}
