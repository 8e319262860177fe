//! Hash indexes of the lists that `in` searches again and again.

use std::sync::{Arc, Weak};

use super::{List, MAX_BYTES, Number, Value, ValueSet};

/// Only the lists that were searched last have an index.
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

/// Whether a hash look-up tests the value as `==` does. Comparing a large real may be refused, and
/// a fraction that rounds to a whole real equals that real but no integer.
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
    /// Notes that the list is about to be searched so many times, and returns its index if one pays.
    /// `held` is the memory that values take.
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
