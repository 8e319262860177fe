//! Reads every number in each line, when no column is asked for.

use super::lines::Lines;
use super::number::{Marks, SAMPLE, has_two_readings, not_a_number};
use super::separators::{Separators, check_row};
use super::text::{fields, has_digit, is_missing, is_title, uncommented};
use crate::base::error::{Error, Result};
use crate::lang::value::Number;
use crate::lang::workspace::Workspace;

#[derive(Default)]
pub struct List {
    marks: Marks,
    separators: Separators,
    /// The number of commas in the headings, if a line above the numbers looks like the headings of
    /// a CSV file. Otherwise it is 0.
    commas: usize,
    by_rows: bool,
    has_begun: bool,
    /// Whether `...` has ended the list.
    has_ended: bool,
}

impl List {
    pub fn new(by_rows: bool) -> Self {
        Self { by_rows, ..Self::default() }
    }

    pub fn line(
        &mut self,
        line: &str,
        rest: &mut Lines,
        work: &mut Workspace,
    ) -> Result<Vec<Number>> {
        let (mut text, mut numbers, mut allowance) = (uncommented(line), vec![], work.allowance());
        // A spreadsheet's `#DIV/0!` looks like a comment, but is a cell with no number in it.
        if let Some(cell) = fields(line.strip_prefix(text).unwrap_or_default())
            .next()
            .filter(|cell| is_missing(cell))
        {
            return Err(not_a_number(cell));
        }
        // Under CSV headings, `#1,17` is a row and not a comment.
        if is_missing(line)
            || self.commas > 0 && text.is_empty() && line.contains(',') && !line.contains(' ')
        {
            return Err(not_a_number(line));
        } else if !self.has_begun {
            // The name in `primes = [2, 3` is not part of the list.
            let list = text.split_once('=').map(|(_, list)| list.trim_start());
            text = list.filter(|list| list.starts_with(['[', '{'])).unwrap_or(text);
            if text.len() < 1 << 16 && is_title(text) {
                let is_heading = |cell: &&str| cell.starts_with(char::is_alphabetic);
                self.commas = self.commas.max(text.split(',').skip(1).filter(is_heading).count());
                return Ok(numbers);
            }
        }
        if self.marks.decimal.is_none() && has_two_readings(text) {
            rest.peek(SAMPLE, work)?.iter().for_each(|line| self.marks.observe(line.trim()));
        }
        let commas = text.trim_end_matches(',').matches(',').count();
        if self.commas > 0 && commas > self.commas && !text.contains('"') {
            return Err(Error::new("this row is wider than its headings")
                .help("put quotes around a number with a comma in it"));
        } else if self.by_rows {
            check_row(text)?;
        } else if self.commas == 0 || commas != self.commas {
            self.separators.check(text, rest, work)?;
        }
        let is_data = has_digit(text);
        for field in fields(text) {
            let bare = field.trim_matches('"').trim();
            let before_dots = bare.strip_suffix("...").or(bare.strip_suffix('…'));
            if is_data && self.has_ended {
                return Err(Error::new("numbers follow `...`").help("write out the whole list"));
            } else if is_data && before_dots != Some("") {
                let delimiter =
                    if bare == field && !(self.by_rows && commas > 0) { ' ' } else { ',' };
                let number = self.marks.number(before_dots.unwrap_or(bare), delimiter)?;
                allowance.take(&number.clone().into())?;
                work.charge(50 + 8 * number.heap_bytes())?;
                numbers.push(number);
            }
            self.has_ended |= before_dots.is_some_and(|it| is_data || it.is_empty());
        }
        self.has_begun |= is_data;
        Ok(numbers)
    }
}
