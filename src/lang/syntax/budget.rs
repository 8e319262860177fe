//! Keeps the parsing of a long statement open to cancellation, and its literals within memory.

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

    /// Accounts for a piece of the tree: `1e999999` is short to write, but slow and large to make.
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
