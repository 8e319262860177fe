//! Chooses a table's delimiter, and cuts its lines into cells.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder};

use super::text::{has_digit, is_bracket, is_missing, split, uncommented};
use crate::lang::syntax::is_blank;

pub struct Row {
    /// The row's place in the file's first lines, counted from 0.
    pub at: usize,
    pub text: String,
    pub cells: Vec<String>,
    /// Whether spaces separate the cells.
    pub is_spaced: bool,
}

impl Row {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether the line is a comment, unlike the rows `#1,17` and `#N/A`.
    pub fn is_comment(&self) -> bool {
        let Some(rest) = self.text.strip_prefix('#') else { return false };
        let is_prose =
            rest.starts_with(' ') || self.is_spaced && !rest.starts_with(char::is_numeric);
        (is_prose || self.cells.len() == 1) && !is_missing(self.cell(0))
    }
}

pub struct Splitter {
    /// The character between cells. A space stands for any run of blanks.
    pub delimiter: char,
    csv: Reader<Cursor<String>>,
}

impl Splitter {
    /// Takes the delimiter that a `sep=;` line names, or else the one that most lines have.
    pub fn new(sample: &[&str]) -> Self {
        let is_content = |line: &&str| !line.is_empty() && !line.starts_with("# ");
        let lines = sample.iter().map(|it| it.trim()).filter(is_content);
        let lines: Vec<_> = lines.map(|it| it.split(" # ").next().unwrap_or(it)).collect();
        let last = lines.iter().rfind(|line| has_digit(uncommented(line))).or(lines.last());
        let has = |line: &str, c| line.split('"').step_by(2).any(|it| it.contains(c));
        let count = |&c: &char| lines.iter().filter(|line| has(line, c)).count();
        let is_common = |c: &char| 2 * count(c) > lines.len() || last.is_some_and(|it| has(it, *c));
        // Of delimiters that are equally common, the last here wins.
        let commonest = [',', ';', '\t'].into_iter().filter(is_common).max_by_key(count);
        let named = sample.first().and_then(|it| it.trim_matches('"').strip_prefix("sep="));
        let named = named.and_then(|it| it.parse().ok()).filter(char::is_ascii);
        let delimiter = named.or(commonest).unwrap_or(' ');
        let mut csv = ReaderBuilder::new();
        csv.delimiter(delimiter as u8).has_headers(false).flexible(true);
        Self { delimiter, csv: csv.from_reader(Cursor::default()) }
    }

    /// Splits a line into cells. If a quoted cell is still open at the end of the line, its last
    /// character is a NUL.
    pub fn row(&mut self, at: usize, line: &str) -> Row {
        // A line such as `(1, 2),` is a row in brackets.
        let tuple = line.trim().trim_end_matches(',').strip_prefix(is_bracket);
        let is_row = |it: &&str| it.contains(self.delimiter) && !it.contains(is_bracket);
        let text = tuple.and_then(|it| it.strip_suffix(is_bracket)).filter(is_row).unwrap_or(line);
        let is_spaced = self.delimiter == ' ';
        let cells = if is_spaced {
            let text = text.trim().strip_prefix("# ").unwrap_or(text.trim());
            let text = if text.starts_with('#') { text } else { uncommented(text) };
            split(text, is_blank).map(|it| it.trim_matches('"').into()).collect()
        } else {
            // The CSV parser allows no space before an opening quote, so each piece is trimmed
            // first.
            let pieces: Vec<_> = text.split(self.delimiter).map(str::trim_start).collect();
            *self.csv.get_mut() = Cursor::new(pieces.join(&self.delimiter.to_string()) + "\n\0");
            let rewound = self.csv.seek_raw(SeekFrom::Start(0), Position::new());
            let record = rewound.ok().and_then(|()| self.csv.records().next()?.ok());
            let cells = record.iter().flatten().filter(|&it| it != "\0");
            cells.map(|it| it.trim_matches(is_blank).into()).collect()
        };
        Row { at, text: line.trim().into(), cells, is_spaced }
    }
}
