//! Hash indexes of the lists that `in` searches again and again.

use std::sync::{Arc, Weak};

use super::{List, MAX_BYTES, Number, Value, ValueSet};

/// Only this many lists are tracked. A new one displaces the oldest.
const MOST_LISTS: usize = 8;
/// A shorter list is as quick to scan.
const SHORTEST_LIST: usize = 8;
/// Building an index costs about as much as this many scans.
const SCANS_BEFORE_INDEX: usize = 4;
const BYTES_PER_ITEM: usize = 32;

#[derive(Clone, Default)]
pub struct ListIndexes(Vec<Searched>);

#[derive(Clone)]
struct Searched {
    /// The weak pointer keeps another list from taking this one's address.
    list: Weak<List>,
    searches: usize,
    index: Option<Arc<ValueSet>>,
}

/// Whether a hash look-up of the value gives the same answer as `==`. It does not for a large real,
/// whose comparison may be an error. Nor does it for a fraction that rounds to a whole real, which
/// equals that real but not the integer with the same hash.
pub fn is_hashable(value: &Value) -> bool {
    match value {
        Value::Number(Number::Small(_) | Number::Big(_)) => true,
        Value::Number(real @ Number::Real(_)) => !real.is_large_real(),
        Value::Number(fraction) => fraction.nearest_real().fract() != 0.0,
        Value::List(row) => row.items().iter().all(is_hashable),
        _ => true,
    }
}

impl ListIndexes {
    /// Counts `searches` more searches of the list, and returns its index once there have been
    /// enough to justify one. `held` is the memory that values take.
    pub fn get(&mut self, list: &Arc<List>, searches: usize, held: usize) -> Option<&ValueSet> {
        let items = list.items();
        if items.len() < SHORTEST_LIST {
            return None;
        }
        let at = self.0.iter().position(|it| it.list.as_ptr() == Arc::as_ptr(list));
        let at = at.unwrap_or_else(|| {
            self.0.retain(|it| it.list.strong_count() > 0);
            self.0.truncate(MOST_LISTS - 1);
            self.0.insert(0, Searched { list: Arc::downgrade(list), searches: 0, index: None });
            0
        });
        let entry = &mut self.0[at];
        let before = entry.searches;
        entry.searches = before.saturating_add(searches);
        if (before..entry.searches).contains(&SCANS_BEFORE_INDEX)
            && held + BYTES_PER_ITEM * items.len() <= MAX_BYTES
            && items.iter().all(is_hashable)
        {
            let mut index = ValueSet::default();
            items.iter().for_each(|item| _ = index.insert(item));
            entry.index = Some(Arc::new(index));
        }
        entry.index.as_deref()
    }
}
