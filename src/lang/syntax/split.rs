//! Cuts text into statements as it arrives, in time and memory linear in one statement.

use std::borrow::Cow;

use super::plain::{Zone, is_blank};
use crate::base::error::{Error, Result, Span, clip};

pub const MAX_STATEMENT_BYTES: usize = 16 << 20;
/// How much of a line is kept from before a statement, for an error to quote.
const CONTEXT_BYTES: usize = 1024;

pub fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// One statement, without the blanks and the comment around it.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub text: &'a str,
    /// The text before the statement on its first line. A long one may have lost its start.
    pub before: &'a str,
    /// The text that has arrived so far after the statement.
    pub after: &'a str,
    pub line: usize,
    /// The column is counted in characters, from 1.
    pub column: usize,
}

impl Source<'_> {
    /// Returns the statement for a transcript. It is shortened only if it is past the length limit.
    pub fn echoed(&self) -> Cow<'_, str> {
        if self.check_length().is_ok() { self.text.into() } else { clip(self.text) }
    }

    pub fn check_length(&self) -> Result<()> {
        if self.text.len() <= MAX_STATEMENT_BYTES {
            return Ok(());
        }
        Err(Error::new("a statement may be at most 16 MiB long").at(Span::default()))
    }
}

/// A comment that stands between statements.
pub struct Comment {
    /// The text begins with the `#`.
    pub text: String,
    pub line: usize,
}

pub enum Piece<'a> {
    Statement(Source<'a>),
    Comment(Comment),
}

enum Found {
    /// A statement's start, and the offset of its end.
    Statement((Mark, usize)),
    Comment(Comment),
}

#[derive(Clone, Copy, Default)]
struct Mark {
    offset: usize,
    line_start: usize,
    /// The line and the column are counted from 0.
    line: usize,
    column: usize,
}

#[derive(Default)]
pub struct Splitter {
    buffer: String,
    scanned: Mark,
    /// Where the unfinished statement starts, and the offset after its last character so far.
    statement: Option<(Mark, usize)>,
    /// The unfinished comment, if no statement is open.
    comment: Option<Comment>,
    zone: Zone,
    open_brackets: usize,
    after_return: bool,
    /// Whether the line so far ends with a backslash, outside a comment.
    after_backslash: bool,
    skipping: bool,
    ended: bool,
}

impl Splitter {
    /// A splitter for a text that is already complete.
    pub fn whole(text: &str) -> Self {
        let mut splitter = Self::default();
        splitter.feed(text);
        splitter.end();
        splitter
    }

    /// Whether the text leaves a bracket open or ends with a backslash, so that another line must follow.
    pub fn is_unfinished(text: &str) -> bool {
        let mut splitter = Self::default();
        splitter.feed(text);
        while splitter.next().is_some() {}
        splitter.open_brackets > 0 || splitter.after_backslash
    }

    pub fn feed(&mut self, text: &str) {
        self.forget_what_is_done();
        for c in text.chars() {
            match c {
                '\n' if self.after_return => {}
                _ if is_line_end(c) => self.buffer.push('\n'),
                _ => self.buffer.push(c),
            }
            self.after_return = c == '\r';
        }
    }

    /// Marks the end of the input, so that the last statement needs no line end.
    pub fn end(&mut self) {
        self.ended = true;
    }

    /// Drops what follows the last statement on its line.
    pub fn skip_line(&mut self) {
        self.skipping |= self.scanned.column > 0 || self.open_brackets > 0;
    }

    /// Returns the next complete statement. One that is too long is returned before it ends.
    pub fn next(&mut self) -> Option<Source<'_>> {
        loop {
            if let Found::Statement(bounds) = self.scan()? {
                return Some(self.source(bounds));
            }
        }
    }

    /// Like [`Self::next`], but also returns the comments between the statements.
    pub fn next_piece(&mut self) -> Option<Piece<'_>> {
        Some(match self.scan()? {
            Found::Statement(bounds) => Piece::Statement(self.source(bounds)),
            Found::Comment(comment) => Piece::Comment(comment),
        })
    }

    fn source(&self, (start, end): (Mark, usize)) -> Source<'_> {
        Source {
            text: &self.buffer[start.offset..end],
            before: &self.buffer[start.line_start..start.offset],
            after: &self.buffer[end..],
            line: start.line + 1,
            column: start.column + 1,
        }
    }

    fn scan(&mut self) -> Option<Found> {
        for c in self.buffer[self.scanned.offset..].chars() {
            let here = self.scanned;
            let offset = here.offset + c.len_utf8();
            self.scanned = match c {
                '\n' => Mark { offset, line_start: offset, line: here.line + 1, column: 0 },
                _ => Mark { offset, column: here.column + 1, ..here },
            };
            let joins = c == '\n' && std::mem::take(&mut self.after_backslash);
            if !joins {
                self.zone = self.zone.after(c);
            }
            if !is_blank(c) {
                self.after_backslash = c == '\\' && self.zone != Zone::Comment;
            }
            let mut ends = false;
            if self.zone == Zone::Code && !joins {
                match c {
                    '(' | '[' => self.open_brackets += 1,
                    ')' | ']' => self.open_brackets = self.open_brackets.saturating_sub(1),
                    '\n' | ';' => ends = self.open_brackets == 0,
                    _ => {}
                }
            }
            if self.skipping {
                self.skipping = !(ends && c == '\n');
            } else if ends {
                if self.statement.is_some() || self.comment.is_some() {
                    return self.take_found();
                }
            } else if self.zone != Zone::Comment && !is_blank(c) {
                self.statement.get_or_insert((here, offset)).1 = offset;
            } else if self.zone == Zone::Comment && self.statement.is_none() {
                let empty = Comment { text: String::new(), line: here.line + 1 };
                self.comment.get_or_insert(empty).text.push(c);
                // A comment may be of any length, so a very long one is returned in parts.
                if let Some(part) = self.comment.take_if(|it| it.text.len() > MAX_STATEMENT_BYTES) {
                    return Some(Found::Comment(part));
                }
            }
            if let Some((start, _)) = self.statement
                && offset - start.offset > MAX_STATEMENT_BYTES
            {
                (self.statement, self.skipping) = (None, true);
                return Some(Found::Statement((start, offset)));
            }
        }
        if self.ended { self.take_found() } else { None }
    }

    fn take_found(&mut self) -> Option<Found> {
        let statement = self.statement.take().map(Found::Statement);
        statement.or_else(|| self.comment.take().map(Found::Comment))
    }

    fn forget_what_is_done(&mut self) {
        let oldest = self.statement.map_or(self.scanned, |(start, _)| start);
        let context = self.buffer.floor_char_boundary(oldest.offset.saturating_sub(CONTEXT_BYTES));
        let done = oldest.line_start.max(context);
        self.buffer.drain(..done);
        let shift = |mark: &mut Mark| {
            mark.offset -= done;
            mark.line_start = mark.line_start.saturating_sub(done);
        };
        shift(&mut self.scanned);
        if let Some((start, end)) = &mut self.statement {
            shift(start);
            *end -= done;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn split<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Vec<(String, usize, usize)> {
        let mut splitter = Splitter::default();
        let mut found = Vec::new();
        for piece in pieces.into_iter().map(Some).chain([None]) {
            match piece {
                Some(piece) => splitter.feed(piece),
                None => splitter.end(),
            }
            while let Some(source) = splitter.next() {
                found.push((source.text.to_owned(), source.line, source.column));
            }
        }
        found
    }

    #[test]
    fn statements_end_at_line_ends_and_semicolons_outside_brackets_and_quotes() {
        let found = split(["a; b # c; (\r\n\r[1, # ]\n2]\nprint \"#;(\" ;; z"]);
        let expected = [
            ("a", 1, 1),
            ("b", 1, 4),
            ("[1, # ]\n2]", 3, 1),
            ("print \"#;(\"", 5, 1),
            ("z", 5, 16),
        ];
        assert_eq!(found, expected.map(|(text, line, column)| (text.to_owned(), line, column)));
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn it_does_not_matter_how_the_text_arrives(text in "[a≤ ;#\"()\r\n\\\\]{0,40}") {
            prop_assert_eq!(split(text.split_inclusive(|_| true)), split([&*text]));
        }
    }
}
