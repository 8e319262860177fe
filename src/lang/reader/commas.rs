//! Decides whether a file's commas separate numbers, or could as well lie inside them.

use super::field::{has_thousands, is_bracket, split};
use crate::base::error::{Error, Result, clip};
use crate::lang::workspace::Workspace;

#[derive(Default)]
pub struct Commas {
    /// The first run of digits and commas, and its line.
    example: Option<(String, usize)>,
    not_thousands: bool,
    not_decimal: bool,
    /// How many commas the line above the numbers has, if they look like a table's.
    in_heading: usize,
}

impl Commas {
    pub fn note_heading(&mut self, line: &str) {
        if split(line).next().is_some() {
            self.in_heading = if line.contains(", ") { 0 } else { line.matches(',').count() };
        }
    }

    pub fn settle(&mut self) {
        (self.not_thousands, self.not_decimal) = (true, true);
    }

    pub fn note(&mut self, line: &str, number: usize, work: &mut Workspace) -> Result<()> {
        if self.is_settled() || !line.contains(',') {
            return Ok(());
        }
        let in_a_list = !line.contains(", ") && line.contains(is_bracket);
        work.charge(line.len())?;
        if in_a_list || line.matches(',').count() == self.in_heading && !line.contains([';', '\t'])
        {
            self.settle();
            return Ok(());
        }
        // Quotes say for themselves where a number ends.
        for unquoted in line.split('"').step_by(2) {
            for run in unquoted.split(|c: char| c.is_whitespace() || c == ';' || is_bracket(c)) {
                work.charge(50 + run.len())?;
                self.note_run(run, number);
            }
        }
        Ok(())
    }

    fn note_run(&mut self, run: &str, line: usize) {
        // One before a space separates, but leaves those inside `1,009, 1,013` in doubt.
        self.not_decimal |= run.ends_with(',');
        let run = run.trim_end_matches(',');
        let unsigned = run.trim_start_matches(['-', '−', '+']);
        let Some((whole, rest)) = unsigned.split_once(',') else { return };
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let (fraction, exponent) = rest.split_once(['e', 'E']).unwrap_or((rest, "0"));
        let is_whole = is_digits(whole)
            || has_thousands(&whole.replace('.', ",")) && whole.split('.').all(is_digits);
        self.not_decimal |= !(is_whole
            && is_digits(fraction)
            && is_digits(exponent.trim_start_matches(['+', '-'])));
        let after_point = unsigned.split_once('.').map_or("0", |(_, fraction)| fraction);
        self.not_thousands |= !(has_thousands(unsigned)
            && unsigned.split([',', '.']).all(is_digits)
            && is_digits(after_point));
        self.example.get_or_insert_with(|| (clip(run).into(), line));
    }

    pub fn in_doubt(&self) -> bool {
        self.example.is_some() && !self.is_settled()
    }

    fn is_settled(&self) -> bool {
        self.not_thousands && self.not_decimal
    }

    /// The message goes on from the file's name.
    pub fn verdict(&self) -> Result<()> {
        let Some((example, line)) = self.example.as_ref().filter(|_| self.in_doubt()) else {
            return Ok(());
        };
        let (marks, fix) = match self.not_thousands {
            true => ("decimal marks", "write decimals with a point"),
            false => {
                ("marks between thousands", "put such numbers in quotes or leave the marks out")
            }
        };
        Err(Error::new(format!(
            "at line {line}: the commas, as in `{example}`, could separate numbers or be {marks}"
        ))
        .help(format!(
            "{fix}; if they separate, add a line of headings, or take a column after the first"
        )))
    }
}
