//! What WebAssembly lacks and the web page supplies. `web/src/core.ts` is the other side.

use std::time::Duration;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;

    pub safe fn entropy() -> u64;

    /// The share of the running statement that is done, or zero while that is unknown.
    pub safe fn progress(done: f32);

    /// Gives the page a JSON header and a body.
    pub fn deliver(header: *const u8, header_len: usize, body: *const u8, body_len: usize);

    /// Copies up to `len` bytes of a file, from `offset` on. Returns their number, or below zero
    /// for a file that can no longer be read.
    pub fn read_file(
        name: *const u8,
        name_len: usize,
        offset: f64,
        to: *mut u8,
        len: usize,
    ) -> isize;
}

/// Stands in for the standard library's, which panics here.
#[derive(Clone, Copy)]
pub struct Instant(f64);

impl Instant {
    pub fn now() -> Self {
        Self(milliseconds())
    }

    pub fn elapsed(self) -> Duration {
        Duration::from_secs_f64((milliseconds() - self.0).max(0.0) / 1000.0)
    }
}
