//! The functions that the web page supplies to WebAssembly. `web/src/core.ts` defines them.

use std::time::Duration;

use serde_json::{Value as Json, json};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;

    pub safe fn entropy() -> u64;

    /// Reports the share of the running statement that is done, or zero while that is unknown.
    pub safe fn progress(done: f32);

    fn deliver(header: *const u8, header_len: usize, body: *const u8, body_len: usize);

    /// Copies up to `len` bytes of a file, from `offset` on. Returns how many, or a negative
    /// number for a file that can no longer be read.
    pub fn read_file(
        name: *const u8,
        name_len: usize,
        offset: f64,
        to: *mut u8,
        len: usize,
    ) -> isize;
}

/// Sends the page a message.
pub fn send(header: Json, body: impl AsRef<[u8]>) {
    let (header, body) = (header.to_string(), body.as_ref());
    // SAFETY: both ranges are live, and the page only copies them before it returns.
    unsafe { deliver(header.as_ptr(), header.len(), body.as_ptr(), body.len()) }
}

/// Reports the stage of the work, and the findings to show if the user stops it. Both may be empty.
pub fn stage(name: &str, findings: &str) {
    send(json!({ "kind": "stage", "name": name, "findings": findings }), []);
}

/// Replaces `std::time::Instant`, which panics in WebAssembly.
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
