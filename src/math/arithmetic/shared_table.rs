//! A table that several threads read without locking, and that is built once for all of them.

use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

/// Each clone reads its own snapshot of the table, and takes the lock only to grow it.
#[derive(Clone, Default)]
pub struct SharedTable<T> {
    snapshot: Arc<T>,
    latest: Arc<Mutex<Arc<T>>>,
}

impl<T: Clone + Default> SharedTable<T> {
    /// Takes the latest table of any clone, and calls `extend` on it unless it is `enough` already.
    pub fn grow<E>(
        &mut self,
        enough: impl Fn(&T) -> bool,
        extend: impl FnOnce(&mut T) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        // If no other clone has a snapshot, dropping ours lets the table grow without a copy.
        self.snapshot = Arc::default();
        let extended = if enough(&latest) { Ok(()) } else { extend(Arc::make_mut(&mut latest)) };
        self.snapshot = Arc::clone(&latest);
        extended
    }
}

impl<T> Deref for SharedTable<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.snapshot
    }
}
