//! One column of a table. Its other cells may hold anything, so the table's delimiter matters: that
//! is the one under which the first lines have numbers in the column.

use super::cells::{DELIMITERS, Splitter, bare, find_heading};
use super::commas::Commas;
use super::field::{self, has_digit, is_word, uncommented};
use super::lines::{Line, Lines};
use super::{Selector, at_line};
use crate::base::error::{Error, Result};
use crate::lang::syntax::is_blank;
use crate::lang::value::Number;
use crate::lang::words;
use crate::lang::workspace::Workspace;

const TOTAL_LABELS: [&str; 4] = ["total", "totals", "grand total", "sum"];
const SURVEYED_LINES: usize = 100;
const MOST_LINES_IN_A_CELL: usize = 1000;
/// A row is split in one go, which cannot be cancelled. The survey stops at this size too.
const MAX_ROW_BYTES: usize = 2 << 20;

pub struct Table {
    splitter: Splitter,
    /// From 0.
    index: usize,
    has_headings: bool,
    /// The number of cells in the last row, or in the line that looks like the headings.
    width: Option<usize>,
    /// How many cells the rows have, if the surveyed ones are all numbers.
    numbers_in_a_row: Option<usize>,
    /// The count and the sum of the numbers read.
    so_far: (u64, f64),
}

impl Table {
    /// Leaves `lines` after the headings, if the column is named by one.
    pub fn survey(
        selector: &Selector,
        lines: &mut Lines,
        commas: &mut Commas,
        work: &mut Workspace,
    ) -> Result<Self> {
        while lines.peek(1, work)?.any(|line| is_remark(&line.text, selector)) {
            lines.next(work)?;
        }
        let (mut sample, mut bytes) = (Vec::new(), 0);
        for line in lines.peek(SURVEYED_LINES, work)? {
            if bytes < MAX_ROW_BYTES {
                check_length(line).map_err(|error| at_line(error, line.number))?;
                bytes += line.text.len();
                sample.push(line.clone());
            }
        }
        let mut splitters = DELIMITERS.map(Splitter::new);
        let (choice, index, width) = match selector {
            Selector::Number(number) => {
                let hits = splitters.each_mut().map(|splitter| splitter.hits(&sample, number - 1));
                let most = hits.into_iter().max().unwrap_or(0);
                (
                    hits.iter().position(|&hits| hits > 0 && 2 * hits >= most).unwrap_or(3),
                    number - 1,
                    None,
                )
            }
            Selector::Heading(heading) => {
                let (at, choice, index) = find_heading(heading, &sample, &mut splitters)?;
                (0..=at).try_for_each(|_| lines.next(work).map(drop))?;
                commas.note_heading(&sample[at].text.replace(", ", ","));
                let headings = splitters[choice].cells(sample[at].text.trim_start_matches('#'));
                (choice, index, Some(headings.map_or(0, |cells| cells.len())))
            }
        };
        let mut splitter = Splitter::new(DELIMITERS[choice]);
        let is_numbers = |text: &str| has_digit(text) && !field::split(text).any(is_word);
        let mut rows = sample
            .iter()
            .map(|line| uncommented(&line.text))
            .filter(|text| has_digit(text))
            .skip_while(|text| !is_numbers(text))
            .peekable();
        let first = rows.peek().and_then(|text| splitter.cells(text)).map(|cells| cells.len());
        Ok(Self {
            numbers_in_a_row: first.filter(|_| rows.all(is_numbers)),
            so_far: (0, 0.0),
            splitter,
            index,
            has_headings: width.is_some(),
            width,
        })
    }

    /// The number in a line, unless the line is skipped.
    pub fn cell(
        &mut self,
        mut line: Line,
        has_begun: bool,
        lines: &mut Lines,
        commas: &mut Commas,
        work: &mut Workspace,
    ) -> Result<Option<Number>> {
        if line.text.trim_start_matches(is_blank).starts_with('#') {
            return Ok(None);
        }
        let mut cells = self.row(&mut line, lines, work)?;
        // A `#` in another column is no comment, if the column that is wanted comes after it.
        if cells.len() <= self.index && self.splitter.delimiter.is_some() {
            cells = self.splitter.cells(&line.text).unwrap_or_default();
        } else {
            line.text.truncate(uncommented(&line.text).len());
        }
        let (text, cell) = (&line.text, cells.get(self.index).map_or("", |cell| bare(cell)));
        let may_be_title = !has_begun && !self.has_headings && !self.is_under_headings(&cells);
        let has_word = |text: &str| field::split(text).any(is_word);
        let is_odd = self.numbers_in_a_row.is_some_and(|count| count != cells.len())
            && self.splitter.delimiter.is_none();
        if !has_digit(text)
            || may_be_title
                && (has_word(cell)
                    || has_word(text)
                        && (cell.is_empty() || is_odd && field::is_title(text, work)?))
        {
            if may_be_title {
                commas.note_heading(text);
                let is_headings = is_word(cell) && !has_digit(text) && !text.contains(", ");
                self.width = is_headings.then_some(cells.len());
            }
            return Ok(None);
        }
        self.check_lined_up(&cells)?;
        if cell.is_empty() {
            return Err(Error::new(format!("there is nothing in column {}", self.index + 1)));
        }
        match self.splitter.delimiter {
            // Asking for a later column says that the commas separate, if nothing else does.
            Some(b',') if self.index > 0 && !text.trim().contains([' ', ';', '\t']) => {
                commas.settle()
            }
            Some(b',') | None => commas.note(text, line.number, work)?,
            Some(_) => {}
        }
        let quoted = format!("\"{cell}\"");
        let hint = "every row needs a number in this column; `#` before a row leaves it out";
        let number = field::number(if text.contains(&quoted) { &quoted } else { cell })
            .map_err(|error| if is_word(cell) { error.help(hint) } else { error })?;
        self.check_not_total(&number, &cells)?;
        Ok(Some(number))
    }

    /// Whether a line is a row of the table, though it may lack its number.
    fn is_under_headings(&self, cells: &[String]) -> bool {
        let is_number = |cell: &String| field::number(cell).is_ok();
        match (self.width, self.splitter.delimiter) {
            (None, _) => false,
            (Some(width), Some(_)) => width == cells.len() && cells.iter().any(is_number),
            (Some(_), None) => {
                self.numbers_in_a_row.is_none() && cells.last().is_some_and(is_number)
            }
        }
    }

    /// Between spaces, a name of two words or an empty cell moves the cells that follow it.
    fn check_lined_up(&mut self, cells: &[String]) -> Result<()> {
        // Words at the end are a remark, or a column that moves no number.
        if self.splitter.delimiter.is_some() || cells.last().is_none_or(|cell| is_word(cell)) {
            return Ok(());
        }
        let is_ragged = self.width.replace(cells.len()).is_some_and(|width| width != cells.len());
        if is_ragged && cells.iter().take(self.index).any(|cell| is_word(cell)) {
            return Err(Error::new("this row and the line above have different numbers of cells")
                .help("separate the cells by commas or tabs, or put those with spaces in quotes"));
        }
        Ok(())
    }

    /// A spreadsheet's last row often repeats all the others.
    fn check_not_total(&mut self, number: &Number, cells: &[String]) -> Result<()> {
        let (value, (rows, sum)) = (number.to_f64().unwrap_or(f64::NAN), self.so_far);
        self.so_far = (rows + 1, sum + value);
        let is_label = |cell: &String| words::is_among(cell.trim_end_matches(':'), &TOTAL_LABELS);
        if rows > 1 && (value - sum).abs() <= 1e-9 * sum.abs() && cells.iter().any(is_label) {
            return Err(Error::new("this row is the total of those above it")
                .help("put `#` before it to leave it out, or change its label to keep it"));
        }
        Ok(())
    }

    /// The cells before any comment. Further lines are added to `line` while a quote is open.
    fn row(
        &mut self,
        line: &mut Line,
        lines: &mut Lines,
        work: &mut Workspace,
    ) -> Result<Vec<String>> {
        for _ in 0..MOST_LINES_IN_A_CELL {
            check_length(line)?;
            work.charge(200 + 10 * line.text.len())?;
            if let Some(cells) = self.splitter.cells(uncommented(&line.text)) {
                return Ok(cells);
            }
            let Some(next) = lines.next(work)? else { break };
            line.text = format!("{}\n{}", line.text, next.text);
        }
        Err(Error::new("a quote is never closed"))
    }
}

fn check_length(row: &Line) -> Result<()> {
    if row.text.len() > MAX_ROW_BYTES {
        return Err(Error::new("a row of a table may be at most 2 MiB long")
            .help("without a column, `read(\"FILE\")` takes all the numbers"));
    }
    Ok(())
}

/// A blank line, or a comment that cannot be the headings. A b-file may begin with many.
fn is_remark(line: &str, selector: &Selector) -> bool {
    let may_be_headings = || matches!(selector, Selector::Heading(heading) if line.to_lowercase().contains(&heading.to_lowercase()));
    uncommented(line).chars().all(is_blank) && !may_be_headings()
}
