//! Writes the blocks of a Markdown document, with a blank line between each two.

use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Prose,
    Code,
    Other,
}

/// Whatever is written to this as a stream becomes code. The code is indented and not fenced, since
/// then no text within it can end the block.
pub struct Document<O> {
    out: O,
    last: Option<Block>,
    /// Whether a line of code has been begun and not ended.
    is_mid_line: bool,
}

impl<O: Write> Document<O> {
    pub fn new(out: O) -> Self {
        Self { out, last: None, is_mid_line: false }
    }

    /// Writes a line of Markdown as a block of its own.
    pub fn block(&mut self, markdown: &str) -> io::Result<()> {
        self.enter(Block::Other, false)?;
        writeln!(self.out, "{markdown}")
    }

    /// Writes a line of a paragraph, which is a new one unless the line `continues` the last.
    pub fn prose(&mut self, markdown: &str, continues: bool) -> io::Result<()> {
        self.enter(Block::Prose, continues)?;
        writeln!(self.out, "{markdown}")
    }

    fn enter(&mut self, block: Block, continues: bool) -> io::Result<()> {
        match self.last.replace(block) {
            Some(last) if last != block || !continues => writeln!(self.out),
            _ => Ok(()),
        }
    }
}

impl<O: Write> Write for Document<O> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Control characters are spelt out. A carriage return would start a line with no indent.
        let is_control = |byte: &u8| byte.is_ascii_control() && *byte != b'\t';
        for piece in bytes.split_inclusive(is_control) {
            self.enter(Block::Code, true)?;
            if !self.is_mid_line && piece != b"\n" {
                self.out.write_all(b"    ")?;
            }
            self.is_mid_line = !piece.ends_with(b"\n");
            match piece {
                [text @ .., last] if self.is_mid_line && is_control(last) => {
                    self.out.write_all(text)?;
                    write!(self.out, "{}", char::from(*last).escape_unicode())?
                }
                _ => self.out.write_all(piece)?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
