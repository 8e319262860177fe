//! Lets the user cancel the parsing of a long statement, and limits the memory of its literals.

use std::cell::Cell;

use crate::base::control::Control;
use crate::base::error::Result;
use crate::lang::value::{MAX_BYTES, too_many_bytes};

const BYTES_BETWEEN_POLLS: usize = 1 << 16;

pub struct Budget<'a> {
    control: &'a Control,
    bytes: Cell<usize>,
}

impl<'a> Budget<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self { control, bytes: Cell::new(0) }
    }

    pub fn spent(&self) -> usize {
        self.bytes.get()
    }

    /// Charges for a node by its size, since a short literal such as `1e999999` can be huge.
    pub fn charge(&self, bytes: usize) -> Result<()> {
        let before = self.bytes.replace(self.bytes.get() + bytes);
        if (before + bytes) / BYTES_BETWEEN_POLLS == before / BYTES_BETWEEN_POLLS {
            return Ok(());
        }
        if before + bytes > MAX_BYTES {
            return Err(too_many_bytes());
        }
        Ok(self.control.check()?)
    }
}
