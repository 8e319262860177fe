//! A feed gives the items of a range or a list on demand, a block at a time.

use std::sync::Arc;

use crate::base::error::Result;
use crate::engine::sequence::{Sequence, endless};
use crate::lang::builtins::prime_range::{Found, PrimeCursor};
use crate::lang::column::{Column, Extent, Scalar, Store, kernel};
use crate::lang::value::{End, List, Members, Range, Value, integer};
use crate::lang::workspace::Workspace;

/// The memory for one block of integers that have to be written out.
const BIG_BLOCK_BYTES: usize = 1 << 14;

/// A run of items. Cutting or copying one copies no item.
#[derive(Clone)]
pub struct Block {
    store: Store,
    extent: Extent,
}

impl Block {
    /// The column has no fallbacks, and any rows are packed.
    pub fn of_column(column: Column) -> Self {
        Self { extent: Extent::new(0, column.lanes()), store: Store::Column(Arc::new(column)) }
    }

    pub fn of_integers(run: std::ops::Range<i64>) -> Self {
        Self { store: Store::Integers, extent: Extent::between(run.start, run.end - 1) }
    }

    fn of_list(list: Arc<List>) -> Self {
        Self { extent: Extent::new(0, list.items().len()), store: Store::List(list) }
    }

    #[inline]
    pub fn len(&self) -> u64 {
        self.extent.len as u64
    }

    #[inline]
    pub fn item(&self, offset: usize) -> Value {
        let at = self.extent.start + offset as i64;
        match &self.store {
            Store::Integers => at.into(),
            Store::Column(column) => column.item(at as usize),
            Store::List(list) => list.items()[at as usize].clone(),
        }
    }

    /// Copies the first `lanes` items into a column.
    pub fn column(&self, lanes: usize) -> Column {
        let start = self.extent.start;
        match &self.store {
            Store::Column(column) => column.gather(start as usize..start as usize + lanes),
            store => store.fetch(kernel::consecutive(start, lanes)),
        }
    }

    #[inline]
    pub fn advance(&mut self, items: u64) {
        debug_assert!(items <= self.len());
        // The start of what is left may be one past the greatest integer.
        self.extent.start = self.extent.start.wrapping_add(items as i64);
        self.extent.len -= items as i64;
    }

    /// Takes up to `most` items off the front.
    pub fn split_off(&mut self, most: u64) -> Self {
        let len = self.len().min(most);
        let front =
            Self { store: self.store.clone(), extent: Extent { len: len as i64, ..self.extent } };
        self.advance(len);
        front
    }
}

pub struct Feed {
    current: Block,
    /// The blocks that come after the current one, in reverse order.
    returned: Vec<Block>,
    source: Source,
    /// How many more items the source may give.
    limit: u64,
    /// About how many items there are in all. Infinite if that is unknown.
    pub expected: f64,
}

enum Source {
    Exhausted,
    /// The integers are made a block at a time, from the given end.
    Integers(Box<Range>, End),
    Primes(Box<PrimeCursor>),
}

impl Feed {
    /// Returns None for a sequence that can only push its items to a sink.
    #[inline]
    pub fn new(work: &mut Workspace, sequence: &Sequence, needs_end: bool) -> Result<Option<Self>> {
        Ok(Some(match sequence {
            Sequence::Range(range) if needs_end && range.high.is_none() => return Err(endless()),
            Sequence::Range(range) => Self::of_range(range),
            Sequence::Reversed(range) => Self::from_end(range, End::Last),
            Sequence::List(list, part) => Self::of(Block {
                store: Store::List(list.clone()),
                extent: Extent::new(part.start, part.len()),
            }),
            Sequence::Divisors(divisors) => Self::of_list(divisors.list(work)?),
            Sequence::First(n, inner)
                if let Sequence::Range(range) = &**inner
                    && range.members != Members::Integers =>
            {
                let (feed, limit) = (Self::of_range(range), n.as_u64().unwrap_or(u64::MAX));
                Self { limit, expected: feed.expected.min(limit as f64), ..feed }
            }
            _ => return Ok(None),
        }))
    }

    pub fn of(block: Block) -> Self {
        let expected = block.len() as f64;
        Self {
            current: block,
            returned: Vec::new(),
            source: Source::Exhausted,
            limit: u64::MAX,
            expected,
        }
    }

    pub fn of_list(list: Arc<List>) -> Self {
        Self::of(Block::of_list(list))
    }

    pub fn of_blocks(blocks: &[Block]) -> Self {
        let mut feed = Self::of_extent(Extent::new(0, 0));
        feed.give_back(blocks);
        feed.expected = blocks.iter().map(|block| block.len() as f64).sum();
        feed
    }

    fn of_extent(extent: Extent) -> Self {
        Self::of(Block { store: Store::Integers, extent })
    }

    pub fn of_range(range: &Range) -> Self {
        match range.machine_bounds().map(|(low, high)| Extent::between(low, high)) {
            Some(extent) if range.members == Members::Integers && extent.fits() => {
                Self::of_extent(extent)
            }
            _ => Self::from_end(range, End::First),
        }
    }

    fn from_end(range: &Range, end: End) -> Self {
        let width = || range.approximate_width();
        let gap =
            || range.high.as_ref().map_or(1.0, |high| (integer::log2(high) * 0.69 - 1.0).max(1.0));
        let primes = || Source::Primes(Box::new(PrimeCursor::new(range, end)));
        let (source, expected) = match range.members {
            Members::Integers => (Source::Integers(Box::new(range.clone()), end), width()),
            Members::Primes => (primes(), width() / gap()),
            Members::TwinPrimes => (primes(), 1.32 * width() / (gap() * gap())),
        };
        Self { source, expected, ..Self::of_extent(Extent::new(0, 0)) }
    }

    /// Returns the block that holds the next item, if there is one.
    #[inline]
    pub fn block(&mut self, work: &mut Workspace) -> Result<Option<&mut Block>> {
        while self.current.len() == 0 {
            let Some(next) = self.next_block(work)? else { return Ok(None) };
            self.current = next;
        }
        Ok(Some(&mut self.current))
    }

    pub fn next(&mut self, work: &mut Workspace) -> Result<Option<Value>> {
        Ok(self.block(work)?.map(|block| block.split_off(1).item(0)))
    }

    /// Puts blocks that were taken back at the front, in the given order.
    pub fn give_back(&mut self, blocks: &[Block]) {
        self.returned.push(self.current.split_off(u64::MAX));
        self.returned.extend(blocks.iter().rev().cloned());
    }

    /// Whether more items come without a long wait.
    pub fn is_quick(&self) -> bool {
        !matches!(&self.source, Source::Primes(cursor) if cursor.is_testing())
    }

    fn next_block(&mut self, work: &mut Workspace) -> Result<Option<Block>> {
        if let Some(block) = self.returned.pop() {
            return Ok(Some(block));
        }
        let block = match &mut self.source {
            Source::Exhausted => None,
            _ if self.limit == 0 => None,
            Source::Integers(range, end) => take_integers(work, range, *end)?,
            Source::Primes(cursor) => cursor.next(work)?.map(|found| match found {
                Found::Words(words) => Block::of_column(Column::from_fn(words.len(), |at| {
                    Scalar::wide(words[at].into())
                })),
                Found::Big(prime) => Block::of_list(List::short([prime.into()].into())),
            }),
        };
        let block = block.map(|mut block| block.split_off(self.limit));
        self.limit -= block.as_ref().map_or(0, Block::len);
        Ok(block)
    }
}

/// Takes a block of integers off one end of the range.
fn take_integers(work: &mut Workspace, range: &mut Range, end: End) -> Result<Option<Block>> {
    work.charge(BIG_BLOCK_BYTES / 8 + range.bytes())?;
    let (step, first) = match (end, &range.high) {
        (End::Last, Some(high)) => (-1, high.clone()),
        _ => (1, range.low.clone()),
    };
    let word = i64::try_from(&first).ok().filter(|word| word.unsigned_abs() < 1 << 62);
    let most = match word {
        Some(_) if step == 1 => 1 << 62,
        Some(_) => BIG_BLOCK_BYTES as i64 / 8,
        None => 1 + (BIG_BLOCK_BYTES / integer::bytes(&first)) as i64,
    };
    let len = range.width().and_then(|width| i64::try_from(width).ok()).unwrap_or(most).min(most);
    *range.high.as_mut().filter(|_| step == -1).unwrap_or(&mut range.low) += step * len;
    Ok((len > 0).then(|| match word {
        Some(word) if step == 1 => Block::of_integers(word..word + len),
        Some(word) => Block::of_column(Column::Ints((0..len).map(|at| word - at).collect())),
        None => {
            Block::of_list(List::short((0..len).map(|at| (&first + step * at).into()).collect()))
        }
    }))
}
