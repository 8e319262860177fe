//! Items held in memory, and the limits on them.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use foldhash::quality::FixedState;

use super::{Number, Value};
use crate::base::error::{Error, Result};

/// The most items in one list. Each cell of a row counts as an item.
pub const MAX_ITEMS: usize = 10_000_000;
/// The most memory that all the values may take at one time.
pub const MAX_BYTES: usize = 512 << 20;

/// The memory that a list takes apart from its items.
const OWN_BYTES: usize = 48;

const LAZY_HINT: &str =
    "`sum`, `count`, `min`, `max` and `first` work on a sequence without storing it";

pub fn too_many_items() -> Error {
    Error::too_long("a value held in memory may have at most 10,000,000 items").help(LAZY_HINT)
}

pub fn too_many_bytes() -> Error {
    Error::new("the values held in memory may take at most 512 MiB").help(LAZY_HINT)
}

/// A list of single values and *rows*. A row is a list of single values.
#[derive(Debug)]
pub struct List {
    items: Box<[Value]>,
    bytes: u32,
    /// The hash is cached, since a recursion may look up a long list at every call. 0 means
    /// unknown.
    hash: AtomicU32,
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl Eq for List {}

impl Ord for List {
    fn cmp(&self, other: &Self) -> Ordering {
        self.items.cmp(&other.items)
    }
}

impl PartialOrd for List {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for List {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if self.hash.load(Relaxed) == 0 {
            self.hash.store(FixedState::default().hash_one(&self.items) as u32 | 1, Relaxed);
        }
        state.write_u32(self.hash.load(Relaxed));
    }
}

impl List {
    /// Makes a list that is too short for the limits to matter.
    pub fn short(items: Box<[Value]>) -> Arc<Self> {
        let bytes = OWN_BYTES + items.iter().map(Value::bytes).sum::<usize>();
        Arc::new(Self { items, bytes: bytes as u32, hash: AtomicU32::new(0) })
    }

    /// Makes a table that is too short for the limits to matter.
    pub fn of_rows<const N: usize>(rows: impl Iterator<Item = [Number; N]>) -> Value {
        let row = |cells: [Number; N]| Value::List(Self::short(cells.map(Value::from).into()));
        Value::List(Self::short(rows.map(row).collect()))
    }

    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn bytes(&self) -> usize {
        self.bytes as usize
    }

    /// Checks that the list can be an item of another.
    pub fn check_row(&self) -> Result<()> {
        if self.items.iter().any(|item| matches!(item, Value::List(_))) {
            return Err(Error::new("a row is flat: it cannot hold other rows"));
        }
        Ok(())
    }
}

/// Counts the items of one collection against the limits.
pub struct Allowance {
    cells: usize,
    bytes: usize,
    room: usize,
}

impl Allowance {
    /// `held` is the memory that other values already take.
    pub fn new(held: usize) -> Self {
        Self { cells: 0, bytes: OWN_BYTES, room: MAX_BYTES.saturating_sub(held) }
    }

    #[inline]
    pub fn take(&mut self, item: &Value) -> Result<()> {
        self.cells += cells(item);
        self.bytes += item.bytes();
        if self.cells > MAX_ITEMS {
            return Err(too_many_items());
        }
        if self.bytes > self.room {
            return Err(too_many_bytes());
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn give_back(&mut self, item: &Value) {
        self.cells -= cells(item);
        self.bytes -= item.bytes();
    }
}

fn cells(item: &Value) -> usize {
    if let Value::List(row) = item { row.items.len().max(1) } else { 1 }
}

/// Gathers items, refusing the first that passes a limit.
pub struct ListBuilder {
    items: Vec<Value>,
    allowance: Allowance,
}

impl ListBuilder {
    pub fn new(allowance: Allowance) -> Self {
        Self::with_capacity(0, allowance)
    }

    /// With an exact capacity the finished list need not be shrunk. Shrinking millions of lists
    /// fragments the heap.
    pub fn with_capacity(capacity: usize, allowance: Allowance) -> Self {
        Self { items: Vec::with_capacity(capacity), allowance }
    }

    #[inline]
    pub fn push(&mut self, item: Value) -> Result<()> {
        self.allowance.take(&item)?;
        self.items.push(item);
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.allowance.bytes
    }

    /// The items may be read or reordered, but not replaced: their memory is already counted.
    pub fn items_mut(&mut self) -> &mut [Value] {
        &mut self.items
    }

    pub fn finish(self) -> Arc<List> {
        let bytes = self.allowance.bytes as u32;
        Arc::new(List { items: self.items.into(), bytes, hash: AtomicU32::new(0) })
    }
}
