//! Stdin as a script or as a file of numbers. If it is a terminal, it may cut a long line short.

use std::io::{self, ErrorKind, IsTerminal, Read};

/// A terminal in canonical mode drops what a line has beyond this many bytes.
pub const LONGEST_TYPED_LINE: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };

pub fn cut_line() -> io::Error {
    let message =
        format!("the terminal cut a line at {LONGEST_TYPED_LINE} bytes, so it is not used");
    io::Error::new(ErrorKind::FileTooLarge, message)
}

/// Reads stdin, and fails at a line that the terminal may have cut.
pub struct WholeLines;

impl Read for WholeLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A terminal gives one line at each read.
        let length = io::stdin().read(buffer)?;
        let is_cut = cfg!(unix) && length > LONGEST_TYPED_LINE && io::stdin().is_terminal();
        if is_cut { Err(cut_line()) } else { Ok(length) }
    }
}
