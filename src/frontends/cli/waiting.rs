//! Whether a script is blocked on a read or a write. Such a script cannot poll for a cancellation,
//! so Ctrl-C has to end the process.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

#[derive(Clone, Default)]
pub struct Waiting {
    pub is_blocked: Arc<AtomicBool>,
    /// Once the prompt is open, Ctrl-C only ever cancels a statement.
    pub is_at_prompt: Arc<AtomicBool>,
}

impl Waiting {
    /// Runs a read or a write that may block.
    pub fn on<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.is_blocked.store(!self.is_at_prompt.load(SeqCst), SeqCst);
        let result = wait();
        self.is_blocked.store(false, SeqCst);
        result
    }
}
