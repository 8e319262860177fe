//! Items held in memory, and the limits on them.

use std::sync::Arc;

use super::Value;
use crate::fault::{Fault, Result};

/// In one list, counting each cell of its rows.
pub const MAX_ITEMS: usize = 10_000_000;
/// In all the values that are held at one time.
pub const MAX_BYTES: usize = 512 << 20;

const LAZY_HINT: &str =
    "`sum`, `count`, `min`, `max` and `first` work on a sequence without storing it";

pub fn too_many_items() -> Fault {
    Fault::new("a value held in memory may have at most 10,000,000 items").help(LAZY_HINT)
}

pub fn too_many_bytes() -> Fault {
    Fault::new("the values held in memory may take at most 512 MiB").help(LAZY_HINT)
}

/// Numbers, booleans and rows; a row is a list of numbers and booleans.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct List {
    items: Box<[Value]>,
    bytes: usize,
}

impl List {
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Checks that the list can be an item of another.
    pub fn check_row(&self) -> Result<()> {
        if self.items.iter().any(|item| matches!(item, Value::List(_))) {
            return Err(Fault::new("a row is flat: it cannot hold other rows"));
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
        // The first bytes are those of the collection's own allocation.
        Self { cells: 0, bytes: 48, room: MAX_BYTES.saturating_sub(held) }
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
        Self { items: Vec::new(), allowance }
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

    /// For reading the items, or putting them in another order.
    pub fn items_mut(&mut self) -> &mut [Value] {
        &mut self.items
    }

    pub fn finish(self) -> Arc<List> {
        Arc::new(List { items: self.items.into(), bytes: self.allowance.bytes })
    }
}
