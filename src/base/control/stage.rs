//! The name of what long work is doing, for work that goes in stages.

use std::sync::{MutexGuard, PoisonError};

use super::Control;

/// A guard that clears the stage's name when it is dropped.
pub(crate) struct Entered<'a>(&'a Control);

impl Control {
    /// Names a stage, and returns the control for its work. Within a loop that is showing its own
    /// progress, a stage shows nothing. `findings` describes the results so far. The web page needs
    /// that in advance, because it cancels by ending the worker.
    #[cfg_attr(not(target_arch = "wasm32"), expect(unused_variables))]
    pub(crate) fn enter(
        &self,
        name: impl FnOnce() -> String,
        findings: impl FnOnce() -> String,
    ) -> (Option<Entered<'_>>, Self) {
        let is_hidden = self.part.is_some_and(|(_, share)| share == 0.0);
        if is_hidden || self.is_looping() && self.progress() > 0.0 {
            return (None, self.part(0.0, 0.0));
        }
        let name = name();
        #[cfg(target_arch = "wasm32")]
        crate::base::browser::stage(&name, &findings());
        *self.stage() = Some(name);
        self.report(0.0);
        (Some(Entered(self)), self.part(0.0, 1.0))
    }

    pub(crate) fn stage(&self) -> MutexGuard<'_, Option<String>> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        #[cfg(target_arch = "wasm32")]
        crate::base::browser::stage("", "");
        *self.0.stage() = None;
        self.0.report(0.0);
    }
}
