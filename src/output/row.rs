//! A row of huge numbers takes seconds to turn into text. That is done aside, where it can be
//! cancelled, so that the row is written whole or not at all.

use std::io::{self, Write};

use crate::base::control::{Control, Polled};

#[derive(Default)]
pub struct RowBuffer {
    pub control: Control,
    text: Vec<u8>,
}

impl RowBuffer {
    /// What `write` writes.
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
