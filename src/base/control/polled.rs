//! A stream that can be cancelled, for work that is one long call of a formatter or a parser.

use std::io::{self, Read, Write};

const BYTES_BETWEEN_POLLS: usize = 1 << 16;

/// A stream that fails once `must_stop` is true. The caller then asks its `Control` for the reason.
pub(crate) struct Polled<S, F> {
    stream: S,
    must_stop: F,
    unpolled: usize,
}

impl<S, F: FnMut() -> bool> Polled<S, F> {
    pub(crate) fn new(stream: S, must_stop: F) -> Self {
        Self { stream, must_stop, unpolled: 0 }
    }

    /// Polls if that is due, and returns how many of the bytes may be read or written in one call.
    #[inline]
    fn admit(&mut self, bytes: usize) -> io::Result<usize> {
        if self.unpolled >= BYTES_BETWEEN_POLLS {
            if (self.must_stop)() {
                return Err(io::Error::other("it was cancelled"));
            }
            self.unpolled = 0;
        }
        let admitted = bytes.min(BYTES_BETWEEN_POLLS);
        self.unpolled += admitted;
        Ok(admitted)
    }
}

impl<S: Write, F: FnMut() -> bool> Write for Polled<S, F> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let admitted = self.admit(bytes.len())?;
        self.stream.write(&bytes[..admitted])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl<S: Read, F: FnMut() -> bool> Read for Polled<S, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let admitted = self.admit(buffer.len())?;
        self.stream.read(&mut buffer[..admitted])
    }
}
