//! Ctrl-C. It sets a flag that running work polls, but a flag does not wake a blocked read or
//! write, so while a script waits on one the signal ends the process itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

#[derive(Clone)]
pub struct Signals {
    waiting: Arc<AtomicBool>,
    at_prompt: Arc<AtomicBool>,
}

impl Signals {
    pub fn install(control: &crate::control::Control) -> Self {
        let signals = Self { waiting: Arc::default(), at_prompt: Arc::default() };
        // Without a handler Ctrl-C still ends the program, so a failure here needs no word.
        let _ = flag::register_conditional_shutdown(
            SIGINT,
            super::INTERRUPTED.into(),
            Arc::clone(&signals.waiting),
        );
        let _ = flag::register(SIGINT, control.cancel_flag());
        // Caught, a limit on file size is an error from the write rather than the end of the process.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        signals
    }

    /// From now on Ctrl-C only ever cancels a statement.
    pub fn enter_prompt(&self) {
        self.at_prompt.store(true, SeqCst);
    }

    /// Runs a read or a write that may block.
    pub fn waiting<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.waiting.store(!self.at_prompt.load(SeqCst), SeqCst);
        let result = wait();
        self.waiting.store(false, SeqCst);
        result
    }
}
