//! Two containers: an aligned array for vector loads, and many short lists in one allocation.

use std::ops::{Deref, DerefMut, Index};

const CACHE_LINE: usize = 64;

/// An array that starts on a cache line, so that no vector load straddles two.
pub struct Aligned<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn zeroed(len: usize) -> Self {
        let mut items = vec![T::default(); len + CACHE_LINE];
        let start = items.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        items.truncate(start + len);
        Self { items, start }
    }

    pub fn mapped<S: Copy>(source: &[S], map: impl Fn(S) -> T) -> Self {
        let mut array = Self::zeroed(source.len());
        array.iter_mut().zip(source).for_each(|(to, &from)| *to = map(from));
        array
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..]
    }
}

/// Lists of numbers, stored end to end.
#[derive(Default)]
pub struct Lists {
    items: Vec<u32>,
    ends: Vec<usize>,
}

impl Lists {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = u32>) {
        self.items.extend(list);
        self.ends.push(self.items.len());
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.items[std::mem::replace(start, end)..end]))
    }
}

impl Index<usize> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, index: usize) -> &[u32] {
        &self.items[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}
