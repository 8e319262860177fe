//! One column of a table. Its other cells may hold anything, so the table's delimiter matters: that
//! is the one under which the first lines have numbers in the column.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::commas::Commas;
use super::field::{self, has_digit, is_bracket, is_word, uncommented};
use super::lines::{Line, Lines};
use super::{Selector, at_line};
use crate::fault::{Fault, Result, clip};
use crate::syntax::is_blank;
use crate::value::Number;
use crate::words;
use crate::workspace::Workspace;

/// In order of preference. None stands for spaces, and every other separator.
const DELIMITERS: [Option<u8>; 4] = [Some(b'\t'), Some(b';'), Some(b','), None];
const TOTAL_LABELS: [&str; 4] = ["total", "totals", "grand total", "sum"];
const SURVEYED_LINES: usize = 100;
const MOST_LINES_IN_A_CELL: usize = 1000;
/// A row is split in one go, which cannot be cancelled. The survey stops at this size too.
const MAX_ROW_BYTES: usize = 2 << 20;

struct Splitter {
    delimiter: Option<u8>,
    csv: Reader,
}

impl Splitter {
    fn new(delimiter: Option<u8>) -> Self {
        Self { delimiter, csv: ReaderBuilder::new().delimiter(delimiter.unwrap_or(b' ')).build() }
    }

    fn applies_to(&self, line: &str) -> bool {
        self.delimiter.is_none_or(|delimiter| line.as_bytes().contains(&delimiter))
    }

    /// None if a quoted cell goes on in the next line.
    fn cells(&mut self, line: &str) -> Option<Vec<String>> {
        if self.delimiter.is_none() {
            return Some(field::split(line).map(|cell| cell.trim_matches('"').into()).collect());
        }
        let input = format!("{line}\n");
        let (mut bytes, mut ends) = (vec![0; input.len()], vec![0; input.len()]);
        self.csv.reset();
        let (result, _, _, count) = self.csv.read_record(input.as_bytes(), &mut bytes, &mut ends);
        let starts = [0].into_iter().chain(ends.iter().copied());
        let cell = |(start, &end): (usize, &usize)| {
            String::from_utf8_lossy(&bytes[start..end]).trim_matches(is_blank).into()
        };
        (result == ReadRecordResult::Record || line.is_empty())
            .then(|| starts.zip(&ends[..count]).map(cell).collect())
    }

    /// How many of the lines have something like a number at `index`.
    fn hits(&mut self, lines: &[Line], index: usize) -> usize {
        let is_hit = |line: &&Line| {
            let text = uncommented(&line.text);
            let cells = self.cells(text).filter(|_| self.applies_to(text)).unwrap_or_default();
            cells
                .get(index)
                .map(|cell| bare(cell))
                .is_some_and(|cell| has_digit(cell) && !is_word(cell) && !cell.contains(' '))
        };
        lines.iter().filter(is_hit).count()
    }
}

fn bare(cell: &str) -> &str {
    uncommented(cell).trim_matches(|c| is_bracket(c) || is_blank(c))
}

pub struct Table {
    splitter: Splitter,
    /// From 0.
    index: usize,
    has_headings: bool,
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
                check_length(line).map_err(|fault| at_line(fault, line.number))?;
                bytes += line.text.len();
                sample.push(line.clone());
            }
        }
        let mut splitters = DELIMITERS.map(Splitter::new);
        let (choice, index, has_headings) = match selector {
            Selector::Number(number) => {
                let hits = splitters.each_mut().map(|splitter| splitter.hits(&sample, number - 1));
                let most = hits.into_iter().max().unwrap_or(0);
                (
                    hits.iter().position(|&hits| hits > 0 && 2 * hits >= most).unwrap_or(3),
                    number - 1,
                    false,
                )
            }
            Selector::Heading(heading) => {
                let (at, choice, index) = find_heading(heading, &sample, &mut splitters)?;
                (0..=at).try_for_each(|_| lines.next(work).map(drop))?;
                commas.note_heading(&sample[at].text.replace(", ", ","));
                (choice, index, true)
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
            has_headings,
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
        let may_be_title = !has_begun && !self.has_headings;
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
            }
            return Ok(None);
        }
        if cell.is_empty() {
            return Err(Fault::new(format!("there is nothing in column {}", self.index + 1)));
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
            .map_err(|fault| if is_word(cell) { fault.help(hint) } else { fault })?;
        self.check_not_total(&number, &cells)?;
        Ok(Some(number))
    }

    /// A spreadsheet's last row often repeats all the others.
    fn check_not_total(&mut self, number: &Number, cells: &[String]) -> Result<()> {
        let (value, (rows, sum)) = (number.to_f64().unwrap_or(f64::NAN), self.so_far);
        self.so_far = (rows + 1, sum + value);
        let is_label = |cell: &String| words::is_among(cell.trim_end_matches(':'), &TOTAL_LABELS);
        if rows > 1 && (value - sum).abs() <= 1e-9 * sum.abs() && cells.iter().any(is_label) {
            return Err(Fault::new("this row is the total of those above it")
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
            work.spend(200 + 10 * line.text.len())?;
            if let Some(cells) = self.splitter.cells(uncommented(&line.text)) {
                return Ok(cells);
            }
            let Some(next) = lines.next(work)? else { break };
            line.text = format!("{}\n{}", line.text, next.text);
        }
        Err(Fault::new("a quote is never closed"))
    }
}

fn check_length(row: &Line) -> Result<()> {
    if row.text.len() > MAX_ROW_BYTES {
        return Err(Fault::new("a row of a table may be at most 2 MiB long")
            .help("without a column, `read(\"FILE\")` takes all the numbers"));
    }
    Ok(())
}

/// A blank line, or a comment that cannot be the headings. A b-file may begin with many.
fn is_remark(line: &str, selector: &Selector) -> bool {
    let may_be_headings = || matches!(selector, Selector::Heading(heading) if line.to_lowercase().contains(&heading.to_lowercase()));
    uncommented(line).chars().all(is_blank) && !may_be_headings()
}

/// The line of the sample, the splitter and the index under which most numbers follow the heading.
/// Of lines that do equally well the last wins, since a title may hold the same word.
fn find_heading(
    heading: &str,
    sample: &[Line],
    splitters: &mut [Splitter],
) -> Result<(usize, usize, usize)> {
    let (wanted, mut found) = (heading.trim().to_lowercase(), Vec::new());
    let is_wanted = |cell: &str| {
        [cell, cell.trim_start_matches('#').trim()].iter().any(|cell| cell.to_lowercase() == wanted)
    };
    for (at, line) in sample.iter().enumerate() {
        let next = sample[at + 1..]
            .iter()
            .map(|line| uncommented(&line.text))
            .find(|text| has_digit(text));
        for (choice, splitter) in
            splitters.iter_mut().enumerate().filter(|(_, it)| it.applies_to(&line.text))
        {
            let whole = line.text.trim_matches(|c| c == '"' || is_blank(c));
            let cells = match splitter.delimiter {
                None if is_wanted(whole) => vec![whole.into()],
                // Headings of several words would not line up with the numbers.
                None => splitter
                    .cells(line.text.trim_start_matches('#'))
                    .filter(|cells| {
                        next.is_none_or(|next| field::split(next).count() == cells.len())
                    })
                    .unwrap_or_default(),
                Some(_) => splitter.cells(&line.text).unwrap_or_default(),
            };
            let places: Vec<_> =
                (0..cells.len()).filter(|&index| is_wanted(&cells[index])).collect();
            if let Some(&index) = places.first() {
                let hits = splitter.hits(&sample[at + 1..], index);
                found.push(((hits > 0, 4 - choice, hits, at), choice, places));
            }
        }
    }
    match found.into_iter().max() {
        Some(((.., at), choice, places)) if places.len() == 1 => Ok((at, choice, places[0])),
        Some(((.., at), ..)) => {
            let fault = Fault::new(format!("several columns are headed `{}`", clip(heading)))
                .help("give the column's number instead");
            Err(at_line(fault, sample[at].number))
        }
        None => {
            let above = sample.iter().take_while(|line| !has_digit(&line.text));
            let headings = above.filter(|line| field::split(&line.text).next().is_some()).last();
            let hint = headings.map_or("give the column's number instead".into(), |line| {
                format!(
                    "line {} has `{}`; a column's number works too",
                    line.number,
                    clip(line.text.trim())
                )
            });
            Err(Fault::new(format!("has no column headed `{}`", clip(heading))).help(hint))
        }
    }
}
