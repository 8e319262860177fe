//! A table from a few machine integers to one.
//!
//! A look-up in a large table costs a cache miss, which takes longer than a call. So small keys of
//! one integer index an array. The other keys go in a hash table, behind a one-hash Bloom filter
//! that stays in the cache and rules out most absent keys.

use crate::base::pages;

/// This word marks an empty entry. Results are stored XORed with it, so that a new table is zeroed
/// memory.
pub const NO_RESULT: i64 = i64::MIN;

const FIRST_CAPACITY: usize = 64;
/// The array doubles while at least one in this many of its cells is filled.
const SPARSEST_ARRAY: usize = 2;
const FILTER_BITS_PER_SLOT: usize = 8;

/// Evaluates `$body`, specialised for keys of length 1 and 2 so that the compiler unrolls its
/// loops.
macro_rules! unrolled {
    ($key:ident, $body:expr) => {
        match $key {
            $key @ [_] => $body,
            $key @ [_, _] => $body,
            $key => $body,
        }
    };
}

/// All the keys of a table have one length.
#[derive(Clone, Default)]
pub struct WordTable {
    /// The results for the single keys 0, 1, 2 and so on. Such a key may be in the hash table
    /// instead.
    array: Vec<i64>,
    in_array: usize,
    /// The hash table, which is probed linearly. Each slot is a result followed by its key.
    slots: Vec<i64>,
    capacity: usize,
    in_slots: usize,
    filter: Vec<u64>,
}

#[inline(always)]
fn hash(key: &[i64]) -> usize {
    let mix = |hash: u64, word: &i64| {
        let (low, high) = (hash ^ *word as u64).carrying_mul(0x9e37_79b9_7f4a_7c15, 0);
        low ^ high
    };
    key.iter().fold(0x243f_6a88_85a3_08d3, mix).wrapping_mul(0xd134_2543_de82_ef95).rotate_left(32)
        as usize
}

impl WordTable {
    pub fn bytes(&self) -> usize {
        8 * (self.array.len() + self.slots.len() + self.filter.len())
    }

    /// Locates a hash's bit in the filter, as an index and a mask.
    #[inline(always)]
    fn filter_bit(&self, hash: usize) -> (usize, u64) {
        ((hash >> 6) & self.filter.len().wrapping_sub(1), 1 << (hash & 63))
    }

    /// Finds the start of the key's slot, or of the empty slot where it belongs.
    #[inline(always)]
    fn find(&self, key: &[i64], mut slot: usize) -> usize {
        loop {
            let start = (slot & (self.capacity - 1)) * (key.len() + 1);
            let entry = &self.slots[start..=start + key.len()];
            if entry[0] == 0 || (0..key.len()).all(|at| entry[at + 1] == key[at]) {
                return start;
            }
            slot = slot.wrapping_add(1);
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &[i64]) -> Option<i64> {
        let mut cell = match *key {
            [n] if (n as u64) < self.array.len() as u64 => self.array[n as usize],
            _ => 0,
        };
        if cell == 0 {
            let hash = unrolled!(key, hash(key));
            let (word, mask) = self.filter_bit(hash);
            if self.filter.get(word)? & mask != 0 {
                cell = self.slots[unrolled!(key, self.find(key, hash))];
            }
        }
        if cell == 0 { None } else { Some(cell ^ NO_RESULT) }
    }

    #[inline(always)]
    pub fn insert(&mut self, key: &[i64], result: i64) {
        debug_assert_ne!(result, NO_RESULT);
        if let [n] = *key {
            let (n, len) = (usize::try_from(n).unwrap_or(usize::MAX), self.array.len());
            if (len..(2 * len).max(FIRST_CAPACITY)).contains(&n)
                && len <= SPARSEST_ARRAY * self.in_array
            {
                self.grow_array();
            }
            if let Some(cell) = self.array.get_mut(n) {
                self.in_array += usize::from(std::mem::replace(cell, result ^ NO_RESULT) == 0);
                return;
            }
        }
        if 8 * self.in_slots >= 5 * self.capacity {
            self.grow_slots(key.len());
        }
        unrolled!(key, self.put(key, result ^ NO_RESULT));
    }

    #[inline(always)]
    fn put(&mut self, key: &[i64], cell: i64) {
        let hash = hash(key);
        let (start, (word, mask)) = (self.find(key, hash), self.filter_bit(hash));
        self.filter[word] |= mask;
        self.in_slots += usize::from(std::mem::replace(&mut self.slots[start], cell) == 0);
        self.slots[start + 1..=start + key.len()].copy_from_slice(key);
    }

    #[cold]
    fn grow_array(&mut self) {
        let mut larger = pages::zeroed((2 * self.array.len()).max(FIRST_CAPACITY));
        larger[..self.array.len()].copy_from_slice(&self.array);
        self.array = larger;
    }

    #[cold]
    fn grow_slots(&mut self, arity: usize) {
        (self.capacity, self.in_slots) = ((2 * self.capacity).max(FIRST_CAPACITY), 0);
        self.filter = vec![0; self.capacity * FILTER_BITS_PER_SLOT / 64];
        let old = std::mem::replace(&mut self.slots, pages::zeroed(self.capacity * (arity + 1)));
        for entry in old.chunks_exact(arity + 1).filter(|entry| entry[0] != 0) {
            let key = &entry[1..];
            unrolled!(key, self.put(key, entry[0]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_dense_and_sparse_keys_of_any_length() {
        for arity in 1..4 {
            let key = |n: i64| {
                [n % 7, n % 5, if n % 2 == 0 { n } else { -n << 32 }][3 - arity..].to_vec()
            };
            let mut table = WordTable::default();
            (0..30_000).map(|n| n ^ 0xff).for_each(|n| table.insert(&key(n), n - 5));
            assert!(
                (0..40_000).all(|n| table.get(&key(n)) == (n ^ 0xff < 30_000).then_some(n - 5))
            );
            assert_eq!(table.in_array > 0, arity == 1);
        }
    }
}
