//! Cuts a table's rows into cells, and finds the cut under which a heading has numbers below it.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::at_line;
use super::field::{self, has_digit, is_bracket, is_word, uncommented};
use super::lines::Line;
use crate::base::error::{Error, Result, clip};
use crate::lang::syntax::is_blank;

/// In order of preference. None stands for spaces, and every other separator.
pub const DELIMITERS: [Option<u8>; 4] = [Some(b'\t'), Some(b';'), Some(b','), None];

pub struct Splitter {
    pub delimiter: Option<u8>,
    csv: Reader,
}

impl Splitter {
    pub fn new(delimiter: Option<u8>) -> Self {
        Self { delimiter, csv: ReaderBuilder::new().delimiter(delimiter.unwrap_or(b' ')).build() }
    }

    fn applies_to(&self, line: &str) -> bool {
        self.delimiter.is_none_or(|delimiter| line.as_bytes().contains(&delimiter))
    }

    /// None if a quoted cell goes on in the next line.
    pub fn cells(&mut self, line: &str) -> Option<Vec<String>> {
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
    pub fn hits(&mut self, lines: &[Line], index: usize) -> usize {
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

pub fn bare(cell: &str) -> &str {
    uncommented(cell).trim_matches(|c| is_bracket(c) || is_blank(c))
}

/// The line of the sample, the splitter and the index under which most numbers follow the heading.
/// Of lines that do equally well the last wins, since a title may hold the same word.
pub fn find_heading(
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
            let error = Error::new(format!("several columns are headed `{}`", clip(heading)))
                .help("give the column's number instead");
            Err(at_line(error, sample[at].number))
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
            Err(Error::new(format!("has no column headed `{}`", clip(heading))).help(hint))
        }
    }
}
