//! A row of huge numbers takes seconds to turn into text. It is formatted in a buffer first, so
//! that a cancelled row is not written in part.

use std::io::{self, Write};

use crate::base::control::{Control, Polled};

#[derive(Default)]
pub struct RowBuffer {
    pub control: Control,
    text: Vec<u8>,
}

impl RowBuffer {
    /// Runs `write` on the emptied buffer, and returns the bytes that it wrote.
    pub fn render(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<&[u8]> {
        self.text.clear();
        self.text.shrink_to(1 << 16);
        write(&mut Polled::new(&mut self.text, || self.control.check().is_err()))?;
        Ok(&self.text)
    }
}
