//! Finds where a table's rows start, below the comments, titles and headings of a file.

use super::Selector;
use super::number::is_number;
use super::rows::Row;
use super::text::{has_digit, is_missing, is_title, is_word, is_year};
use crate::base::error::{Error, Result, clip};

/// A first cell like these suggests a row of headings, even if its other cells are numbers.
const HEADING_LABELS: [&str; 8] =
    ["", "name", "id", "team", "class", "pupil", "student", "country"];

/// Returns the index of the table's top line, whether that line holds headings, and the column's
/// index from 0.
pub fn find(sample: &[Row], column: &Selector) -> Result<(usize, bool, usize)> {
    let rows: Vec<_> = sample.iter().filter(|row| row.filled() > 0 && !row.is_comment()).collect();
    let last = rows.iter().rfind(|row| has_digit(&row.text));
    let width = last.map_or(0, |row| row.cells.len());
    // Numbers separated by spaces are a program's output, so any words above them are a title.
    let is_printed = last.is_some_and(|row| row.is_spaced && row.cells.iter().all(is_number));
    // A title is set apart from the table by its number of cells, or by a blank line.
    let is_above_table = |row: &Row, next: &Row| match row.is_spaced {
        true if is_printed && width.max(row.cells.len()) > 1 => true,
        true => !has_digit(&next.text) && (row.cells.len() != width || next.at > row.at + 1),
        false => row.cells.len() == 1 || row.filled() == 1 && !next.cells.iter().any(is_number),
    };
    let is_skipped = |pair: &&[&Row]| is_title(&pair[0].text) && is_above_table(pair[0], pair[1]);
    let rows = &rows[rows.windows(2).take_while(is_skipped).count()..];
    let top = rows.first().map_or(0, |row| row.at);
    match (column, rows) {
        // A heading that is a number must not be looked for among the data.
        (Selector::Heading(name), [_, ..]) if is_number(&**name) => {
            by_heading(&sample[..=top], name, width)
        }
        (Selector::Heading(name), _) => by_heading(sample, name, width),
        (Selector::Number(n), [first, second, ..]) => {
            Ok((top, has_headings(first, second, n - 1)?, n - 1))
        }
        (Selector::Number(n), _) => Ok((top, false, n - 1)),
    }
}

fn by_heading(sample: &[Row], heading: &str, width: usize) -> Result<(usize, bool, usize)> {
    let plain = |text: &str| text.trim_matches(['"', '#', ' ']).to_lowercase();
    let places = |row: &Row| match row.is_spaced && plain(&row.text) == plain(heading) {
        true => vec![0],
        false => (0..row.cells.len()).filter(|&it| plain(row.cell(it)) == plain(heading)).collect(),
    };
    // A title may hold the same word as the heading, so prefer a line that is as wide as the table.
    let is_narrow = |row: &&Row| row.cells.len() != width || row.filled() < width.min(2);
    let from_first = sample.iter().skip_while(|row| places(row).is_empty());
    let is_above = |row: &&Row| !places(row).is_empty() || is_title(&row.text) || row.is_comment();
    let matches = from_first.take_while(is_above).filter(|row| !places(row).is_empty());
    let found = matches.min_by_key(is_narrow);
    let cause = match found.map(|row| (row.at, places(row))) {
        Some((at, places)) if places.len() == 1 => return Ok((at, true, places[0])),
        Some(_) => "several columns",
        None => "no column",
    };
    let hint = match sample.iter().find(|row| !is_narrow(row) && !row.text.trim().is_empty()) {
        Some(top) => {
            format!("the table starts with `{}`; a column's number works too", clip(&top.text))
        }
        None => "it holds no rows of numbers".into(),
    };
    Err(Error::new(format!("has {cause} headed `{}`", clip(heading))).help(hint))
}

/// Whether the table's top line holds headings. It is an error if the line could as well be data,
/// as `Team,2024` and `Round,1,2,3` could.
fn has_headings(top: &Row, next: &Row, index: usize) -> Result<bool> {
    let (cell, label) = (top.cell(index), top.cell(0).to_lowercase());
    if !is_number(cell) {
        let has_data = top.cells.iter().any(|it| is_number(it) && !is_year(it));
        return Ok(is_word(cell) && !is_missing(cell) && !has_data);
    }
    let numbers: Vec<i64> = top.cells.iter().filter_map(|it| it.parse().ok()).collect();
    // Headings that are numbers are mostly years, or consecutive numbers such as those of rounds.
    let counts_up = numbers.len() > 1 && numbers.windows(2).all(|it| it[1].abs_diff(it[0]) == 1);
    let is_lone_year = is_year(cell) && !is_year(next.cell(index));
    let is_unlike_data = is_lone_year || counts_up && numbers.len() > 2 || is_number(next.cell(0));
    let is_heading_label = HEADING_LABELS.contains(&label.as_str());
    if is_heading_label || is_unlike_data && !is_number(&label) || is_lone_year && counts_up {
        let hint =
            format!("for a heading, write `read(\"FILE\", \"{}\")`; else add headings", clip(cell));
        return Err(Error::new("this could be headings or a row")
            .help(hint)
            .during(format!("at line {}", top.at + 1)));
    }
    Ok(false)
}
