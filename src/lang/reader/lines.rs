//! A file's lines, with the encodings and the line ends that a script may have.

use std::collections::VecDeque;
use std::io::Read;

use encoding_rs::{Decoder, UTF_8};

use crate::base::error::{Error, Result};
use crate::lang::syntax::is_line_end;
use crate::lang::workspace::Workspace;

/// A Python list of ten million numbers is one line.
const MAX_LINE_BYTES: usize = 256 << 20;
const PIECE: usize = 1 << 16;

#[derive(Clone)]
pub struct Line {
    pub number: usize,
    pub text: String,
}

pub struct Lines {
    /// None after the end.
    source: Option<Box<dyn Read>>,
    decoder: Decoder,
    complete: VecDeque<Line>,
    partial: Line,
    /// How many line ends a backslash has taken out of `partial`.
    joined: usize,
    after_return: bool,
}

impl Lines {
    pub fn new(source: Box<dyn Read>) -> Self {
        Self {
            source: Some(source),
            decoder: UTF_8.new_decoder(),
            complete: VecDeque::new(),
            partial: Line { number: 1, text: String::new() },
            joined: 0,
            after_return: false,
        }
    }

    pub fn next(&mut self, work: &mut Workspace) -> Result<Option<Line>> {
        let _ = self.peek(1, work)?;
        Ok(self.complete.pop_front())
    }

    /// The next lines, up to `wanted` of them.
    pub fn peek(
        &mut self,
        wanted: usize,
        work: &mut Workspace,
    ) -> Result<impl Iterator<Item = &Line>> {
        while self.complete.len() < wanted && self.source.is_some() {
            self.read_piece(work)?;
        }
        Ok(self.complete.iter().take(wanted))
    }

    fn read_piece(&mut self, work: &mut Workspace) -> Result<()> {
        // The read may wait for another program, which may be waiting for our output.
        work.poll()?;
        let mut bytes = vec![0; PIECE];
        let length = self.source.as_mut().map_or(Ok(0), |source| source.read(&mut bytes));
        work.control.check()?;
        let length = length.map_err(Error::unreadable)?;
        let mut text =
            String::with_capacity(self.decoder.max_utf8_buffer_length(length).unwrap_or_default());
        let _ = self.decoder.decode_to_string(&bytes[..length], &mut text, length == 0);
        if text.contains('\0') {
            return Err(Error::new("is a binary file, or UTF-16 without a byte-order mark")
                .help("save it as text in UTF-8; a spreadsheet can export CSV"));
        }
        for piece in text.split_inclusive(is_line_end) {
            if !(std::mem::replace(&mut self.after_return, piece.ends_with('\r')) && piece == "\n")
            {
                self.partial.text.push_str(piece.trim_end_matches(is_line_end));
                if piece.ends_with(is_line_end) {
                    self.end_line();
                }
            }
        }
        if self.partial.text.len() > MAX_LINE_BYTES {
            return Err(Error::new(format!(
                "at line {}: a line may be at most 256 MiB long",
                self.partial.number
            )));
        }
        if length == 0 {
            self.source = None;
            self.end_line();
        }
        Ok(())
    }

    fn end_line(&mut self) {
        // bc wraps a long number so.
        let wrapped = self.partial.text.strip_suffix('\\').filter(|_| self.source.is_some());
        if wrapped.is_some_and(|text| text.ends_with(|c: char| c.is_ascii_digit())) {
            self.partial.text.pop();
            self.joined += 1;
            return;
        }
        let number = self.partial.number + 1 + std::mem::take(&mut self.joined);
        let next = Line { number, text: String::new() };
        self.complete.push_back(std::mem::replace(&mut self.partial, next));
    }
}
