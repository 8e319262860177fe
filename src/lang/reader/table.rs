//! Reads one column of a table. Every row below the headings gives a number or an error.

use super::lines::Lines;
use super::number::{Marks, SAMPLE, is_number};
use super::rows::{Row, Splitter};
use super::separators::Separators;
use super::summary::{Summary, is_label};
use super::text::{has_digit, uncommented};
use super::{Selector, layout};
use crate::base::error::{Error, Result};
use crate::lang::value::Number;
use crate::lang::workspace::Workspace;

/// A row's length is limited, since splitting it cannot be cancelled.
const MAX_ROW_BYTES: usize = 2 << 20;
const WIDTH_HINT: &str = "give it one cell for each column, with quotes around a cell that holds \
    the delimiter; `# ` before a title or a note skips it";

pub struct Table {
    splitter: Splitter,
    /// The column, counted from 0.
    index: usize,
    width: usize,
    marks: Marks,
    /// If the table has no headings, its commas and spaces might lie inside numbers, so they are
    /// checked as in a list.
    separators: Option<Separators>,
    summary: Summary,
}

impl Table {
    /// Works out the table's layout from its first lines, and advances `lines` to the first row of
    /// data.
    pub fn new(lines: &mut Lines, column: &Selector, work: &mut Workspace) -> Result<Self> {
        let mut sample = lines.peek(SAMPLE, work)?;
        sample.iter_mut().for_each(|it| *it = &it[..it.floor_char_boundary(1 << 16)]);
        let mut splitter = Splitter::new(&sample);
        let sample: Vec<_> = (0..).zip(sample).map(|(at, it)| splitter.row(at, it)).collect();
        let (top, has_headings, index) = layout::find(&sample, column)?;
        let rows = sample[top..].iter().filter(|row| !row.is_comment());
        let (mut marks, summary) = <(Marks, _)>::default();
        rows.clone().for_each(|row| marks.observe(row.cell(index)));
        // Asking for a later column shows that commas separate the cells, unless a row has spaces.
        let commas = index > 0 && rows.clone().all(|row| !row.text.contains(' '));
        let is_in_doubt = !has_headings && [' ', ','].contains(&splitter.delimiter);
        let separators = is_in_doubt.then_some(Separators { commas, spaces: index > 0 });
        let mut table = Self { splitter, index, width: 0, marks, separators, summary };
        while lines.number < top && lines.next(work)?.is_some() {}
        if has_headings && let Some(line) = lines.next(work)? {
            let Row { text, cells, .. } = table.row(line, lines, work)?;
            // A lone heading may have several words.
            let is_lone = matches!(column, Selector::Heading(it) if it.eq_ignore_ascii_case(&text));
            table.width = if is_lone { 1 } else { cells.len() };
        }
        Ok(table)
    }

    /// Splits `text` into a row. While a quoted cell is open, it appends further lines.
    fn row(&mut self, mut text: String, rest: &mut Lines, work: &mut Workspace) -> Result<Row> {
        let (delimiter, index, first) = (self.splitter.delimiter, self.index, rest.number);
        let is_row = |line: &&str| line.split(delimiter).nth(index).is_some_and(is_number);
        while text.len() <= MAX_ROW_BYTES {
            work.charge(200 + 10 * text.len())?;
            let row = self.splitter.row(0, &text);
            if row.is_comment() || !row.cells.last().is_some_and(|it| it.ends_with('\0')) {
                return Ok(row);
            }
            let next = rest.next(work)?.map(|next| text += &format!("\n{next}"));
            // A stray quote would take in the rows below it, up to the next quote.
            if next.is_none()
                || rest.number > first + 1000
                || text.lines().filter(is_row).count() > 1
            {
                return Err(Error::new("a quote is never closed").help("close it, or remove it"));
            }
        }
        Err(Error::new("a row may be at most 2 MiB long").help("read it without a column"))
    }

    /// Returns the row's number. There is none for a blank row, a comment, or a line of dashes or
    /// dots above or below the data.
    pub fn line(
        &mut self,
        line: String,
        rest: &mut Lines,
        work: &mut Workspace,
    ) -> Result<Vec<Number>> {
        let row = self.row(line, rest, work)?;
        let (text, cell, found) = (&row.text, row.cell(self.index), row.cells.len());
        let is_last = !rest.peek(10, work)?.iter().any(|it| has_digit(it) && !it.starts_with("# "));
        let is_rule = ["---", "===", "...", "…"].iter().any(|it| text.contains(it))
            && !text.contains(char::is_alphanumeric)
            && (is_last || self.summary.count == 0.0);
        let is_blank = row.filled() == 0 && text != "\"\"";
        let fits = !row.is_spaced && found == self.width && is_number(cell);
        if row.is_comment() && (!fits || is_label(row.cell(0))) || is_blank || is_rule {
            return Ok(vec![]);
        }
        let width = if self.width == 0 { found } else { self.width };
        self.width = width;
        let (message, hint) = if row.is_comment()
            || row.is_spaced && text.starts_with('#') && found > 1
        {
            ("this line could be a comment or a row".into(), "delete it, or quote its first cell")
        } else if found != width {
            (format!("the table is {width} wide, but this row is {found} wide"), WIDTH_HINT)
        } else if cell.is_empty() {
            (format!("there is nothing in column {}", self.index + 1), "fill it, or delete the row")
        } else {
            self.separators
                .iter_mut()
                .try_for_each(|it| it.check(uncommented(text), rest, work))?;
            let is_quoted = row.is_spaced && text.ends_with('"');
            let delimiter = if is_quoted { ',' } else { self.splitter.delimiter };
            let number = self.marks.number(cell.split(" # ").next().unwrap_or(cell), delimiter)?;
            work.charge(8 * number.heap_bytes())?;
            let value = number.to_f64().unwrap_or(f64::NAN);
            if !self.summary.sums_up(&row.cells, self.index, value, is_last) {
                return Ok(vec![number]);
            }
            ("this row looks like a total or an average".into(), "delete it, or change its label")
        };
        Err(Error::new(message).help(hint))
    }
}
