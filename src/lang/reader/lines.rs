//! A file's lines, with the encodings and the line ends that a script may have.

use std::collections::VecDeque;
use std::io::Read;
use std::mem::{replace, take};

use encoding_rs::{Decoder, UTF_8};

use crate::base::error::{Error, Result};
use crate::lang::syntax::is_line_end;
use crate::lang::workspace::Workspace;

/// The limit is high, since a Python list of ten million numbers is one line.
const MAX_LINE_BYTES: usize = 256 << 20;

pub struct Lines {
    /// The source is dropped at the end of the file.
    source: Option<(Box<dyn Read>, Decoder)>,
    complete: VecDeque<String>,
    partial: String,
    after_return: bool,
    /// The number of the line that was last taken.
    pub number: usize,
}

impl Lines {
    pub fn new(source: Box<dyn Read>) -> Self {
        let (complete, partial, after_return, number) = Default::default();
        let source = Some((source, UTF_8.new_decoder()));
        Self { source, complete, partial, after_return, number }
    }

    /// Takes the next line. A backslash after a digit joins two lines, since the calculator bc
    /// wraps a long number that way.
    pub fn next(&mut self, work: &mut Workspace) -> Result<Option<String>> {
        let mut line = String::new();
        while !self.peek(1, work)?.is_empty() {
            self.number += 1;
            line += &self.complete.pop_front().unwrap_or_default();
            let is_wrapped =
                line.strip_suffix('\\').is_some_and(|it| it.ends_with(char::is_numeric));
            if !is_wrapped || line.len() > MAX_LINE_BYTES || self.peek(1, work)?.is_empty() {
                return Ok(Some(line));
            }
            line.pop();
        }
        Ok(None)
    }

    /// The next `wanted` lines, or as many as are left.
    pub fn peek(&mut self, wanted: usize, work: &mut Workspace) -> Result<Vec<&str>> {
        while self.complete.len() < wanted
            && let Some((source, decoder)) = &mut self.source
        {
            // Flush our output first, since the read may wait for a program that is waiting for
            // that output.
            work.poll()?;
            let (mut bytes, mut text) = (vec![0; 1 << 16], String::with_capacity(4 << 16));
            let length = source.read(&mut bytes);
            work.control.check()?;
            let length = length.map_err(Error::unreadable)?;
            let _ = decoder.decode_to_string(&bytes[..length], &mut text, length == 0);
            if text.contains('\0') {
                return Err(Error::new("is a binary file, or UTF-16 without a byte-order mark")
                    .help("save it as text in UTF-8; a spreadsheet can export CSV"));
            }
            for piece in text.split_inclusive(is_line_end) {
                let follows_return = replace(&mut self.after_return, piece.ends_with('\r'));
                self.partial += piece.trim_end_matches(is_line_end);
                if piece.ends_with(is_line_end) && !(follows_return && piece == "\n") {
                    self.complete.push_back(take(&mut self.partial));
                }
            }
            if self.partial.len() > MAX_LINE_BYTES {
                return Err(Error::new("has a line of over 256 MiB").help("break it up"));
            } else if length == 0 {
                self.source = None;
                self.complete.push_back(take(&mut self.partial));
            }
        }
        Ok(self.complete.iter().take(wanted).map(String::as_str).collect())
    }
}
