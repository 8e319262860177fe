//! A list that only grows. Every statement clones the session, so a clone shares the items and a
//! push copies one short page, however long the game has run.

use std::sync::Arc;

const PAGE: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Log<T> {
    full_pages: Arc<Vec<Arc<Vec<T>>>>,
    /// Empty only while the whole log is.
    last_page: Arc<Vec<T>>,
}

impl<T: Clone> Log<T> {
    pub(super) fn new() -> Self {
        Self { full_pages: Arc::default(), last_page: Arc::default() }
    }

    pub(super) fn push(&mut self, item: T) {
        if self.last_page.len() == PAGE {
            Arc::make_mut(&mut self.full_pages).push(std::mem::take(&mut self.last_page));
        }
        Arc::make_mut(&mut self.last_page).push(item);
    }

    pub(super) fn len(&self) -> usize {
        self.full_pages.len() * PAGE + self.last_page.len()
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.full_pages.iter().chain([&self.last_page]).flat_map(|page| page.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_keeps_its_items_while_the_original_grows() {
        let mut log = Log::new();
        let mut clones = Vec::new();
        for item in 0..3 * PAGE {
            clones.push(log.clone());
            log.push(item);
        }
        for (len, clone) in clones.iter().enumerate() {
            assert_eq!(clone.len(), len);
            assert!(clone.iter().copied().eq(0..len));
        }
    }
}
