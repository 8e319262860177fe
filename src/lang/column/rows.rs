//! A column with a short sequence, or *row*, in each lane. A row is a range of positions in a store
//! that all the lanes share.

use std::ops::Range;
use std::sync::Arc;

use super::{Column, Scalar};
use crate::lang::value::{List, Value};

/// The most items that the sequences of one column may have in all, once they are copied out.
pub const MAX_CELLS: usize = 1 << 15;

#[derive(Clone, Debug)]
pub struct Rows {
    pub extents: Vec<Extent>,
    pub store: Store,
}

#[derive(Clone, Debug)]
pub enum Store {
    /// Position n holds the integer n, so a range needs no memory.
    Integers,
    /// The positions are lanes of this column. A row that covers a fallback is itself marked as a
    /// fallback.
    Column(Arc<Column>),
    List(Arc<List>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub start: i64,
    /// A negative length marks a fallback.
    pub len: i64,
}

impl Extent {
    pub const FALLBACK: Self = Self { start: 0, len: -1 };

    #[inline]
    pub fn new(start: usize, len: usize) -> Self {
        Self { start: start as i64, len: len as i64 }
    }

    /// The extent from `low` to `high`, both included.
    #[inline]
    pub fn between(low: i64, high: i64) -> Self {
        let len = (i128::from(high) - i128::from(low) + 1).max(0);
        len.try_into().map_or(Self::FALLBACK, |len| Self { start: low, len })
    }

    #[inline]
    pub fn fits(self) -> bool {
        self.len >= 0
    }

    /// Returns the row's positions in a column or a list. A fallback has none.
    #[inline]
    pub fn positions(self) -> Range<usize> {
        self.start as usize..(self.start + self.len.max(0)) as usize
    }
}

impl Store {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integers, Self::Integers) => true,
            (Self::Column(a), Self::Column(b)) => Arc::ptr_eq(a, b),
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn fetch(&self, positions: Vec<i64>) -> Column {
        match self {
            Self::Integers => Column::Ints(positions),
            Self::Column(cells) => cells.gather(positions.iter().map(|&at| at as usize)),
            Self::List(list) => {
                Column::of_items(positions.len(), |lane| &list.items()[positions[lane] as usize])
            }
        }
    }
}

impl Rows {
    /// Makes rows over `cells`. Any row that covers a fallback cell becomes a fallback.
    pub fn new(mut extents: Vec<Extent>, cells: Column) -> Self {
        let fallbacks = cells.fallback_lanes();
        for extent in extents.iter_mut().filter(|_| !fallbacks.is_empty()) {
            let next = fallbacks.partition_point(|&at| i64::from(at) < extent.start);
            if fallbacks.get(next).is_some_and(|&at| extent.positions().contains(&(at as usize))) {
                *extent = Extent::FALLBACK;
            }
        }
        Self { extents, store: Store::Column(Arc::new(cells)) }
    }

    /// Groups cells into rows. `owners` gives the lane of each cell, in rising order.
    pub fn grouped(lanes: usize, owners: &[u32], cells: Column) -> Self {
        let mut ends = vec![0; lanes];
        owners.iter().zip(1..).for_each(|(&owner, end)| ends[owner as usize] = end);
        let mut start = 0;
        let extent = |end: usize| {
            let extent = Extent::new(start, end.saturating_sub(start));
            start = start.max(end);
            extent
        };
        Self::new(ends.into_iter().map(extent).collect(), cells)
    }

    /// Builds rows of integers. `fill` appends one lane's cells, or returns false for a fallback.
    #[inline]
    pub fn of_ints<E>(
        lanes: usize,
        mut fill: impl FnMut(usize, &mut Vec<i64>) -> Result<bool, E>,
    ) -> Result<Self, E> {
        let (mut extents, mut cells) = (Vec::with_capacity(lanes), Vec::with_capacity(8 * lanes));
        for lane in 0..lanes {
            let start = cells.len();
            let fits = fill(lane, &mut cells)?;
            extents.push(if fits {
                Extent::new(start, cells.len() - start)
            } else {
                Extent::FALLBACK
            });
        }
        Ok(Self { extents, store: Store::Column(Arc::new(Column::Ints(cells))) })
    }

    /// Copies the rows into a new store. A row that is None, or would take the store past
    /// [`MAX_CELLS`], becomes a fallback.
    pub fn copied<'v>(rows: impl Iterator<Item = Option<&'v [Value]>>) -> Self {
        let mut cells = Vec::new();
        let copy = |row: Option<&'v [Value]>| match row {
            Some(row) if cells.len() + row.len() <= MAX_CELLS => {
                cells.extend(row);
                Extent::new(cells.len() - row.len(), row.len())
            }
            _ => Extent::FALLBACK,
        };
        let extents = rows.map(copy).collect();
        Self::new(extents, Column::from_fn(cells.len(), |cell| Scalar::of(cells[cell])))
    }

    /// Does [`Column::scatter`], if all the parts are rows in the same store.
    pub fn scatter(lanes: usize, parts: &[(&[u32], &Column)]) -> Option<Self> {
        let Column::Rows(Self { store, .. }) = parts.first()?.1 else { return None };
        let mut extents = vec![Extent::FALLBACK; lanes];
        for (places, part) in parts {
            let Column::Rows(rows) = part else { return None };
            rows.store.is(store).then_some(())?;
            places.iter().zip(&rows.extents).for_each(|(&place, &it)| extents[place as usize] = it);
        }
        Some(Self { extents, store: store.clone() })
    }

    /// Counts the items of all the rows.
    pub fn total_len(&self) -> usize {
        self.extents.iter().fold(0, |sum, extent| sum.saturating_add(extent.len.max(0) as usize))
    }

    /// Returns the items of all the rows in turn, and the lane that each comes from.
    pub fn unnest(&self) -> (Column, Vec<u32>) {
        // Every row writes at least this many entries, and the next row overwrites any excess. That
        // avoids a branch on the length of a short row.
        const RUN: usize = 8;
        let (total, mut end) = (self.total_len(), 0);
        let (mut owners, mut is_whole_store) = (vec![0; total + RUN], true);
        for (lane, extent) in self.extents.iter().enumerate() {
            let len = extent.len.max(0) as usize;
            owners[end..end + RUN].fill(lane as u32);
            owners[end + RUN..end + len.max(RUN)].fill(lane as u32);
            is_whole_store &= extent.start == end as i64;
            end += len;
        }
        owners.truncate(total);
        if let Store::Column(cells) = &self.store
            && is_whole_store
            && cells.lanes() == total
        {
            return (Column::clone(cells), owners);
        }
        let (mut positions, mut end) = (vec![0; total + RUN], 0);
        for &Extent { start, len } in &self.extents {
            let (len, position) = (len.max(0) as usize, |offset| start.wrapping_add(offset as i64));
            positions[end..end + RUN].copy_from_slice(&std::array::from_fn::<_, RUN, _>(position));
            (RUN..len).for_each(|offset| positions[end + offset] = position(offset));
            end += len;
        }
        positions.truncate(total);
        (self.store.fetch(positions), owners)
    }

    /// Rows are *packed* if their store is a column of scalars. This packs them, and a row that
    /// holds anything else becomes a fallback.
    pub fn packed(&self) -> Self {
        if matches!(&self.store, Store::Column(cells) if !matches!(**cells, Column::Rows(_))) {
            return self.clone();
        }
        let (cells, owners) = self.unnest();
        let cells =
            if let Column::Rows(_) = cells { Column::fallbacks(owners.len()) } else { cells };
        let mut packed = Self::grouped(self.extents.len(), &owners, cells);
        let pairs = packed.extents.iter_mut().zip(&self.extents);
        pairs.filter(|(_, old)| !old.fits()).for_each(|(new, _)| *new = Extent::FALLBACK);
        packed
    }

    /// Returns the cells of rows that are [packed](Self::packed).
    #[inline]
    pub fn packed_cells(&self) -> &Column {
        let Store::Column(cells) = &self.store else { panic!("the rows are not packed") };
        cells
    }

    /// Yields one lane's row. The rows must be [packed](Self::packed).
    #[inline]
    pub fn cells(&self, lane: usize) -> impl ExactSizeIterator<Item = Scalar> + Clone {
        let cells = self.packed_cells();
        self.extents[lane].positions().map(|at| cells.scalar(at))
    }

    /// Picks one item of each row. `offset` gets the lane and the row's length, and returns the
    /// item's offset, or None for a fallback.
    #[inline]
    pub fn pick(&self, offset: impl Fn(usize, i64) -> Option<i64>) -> Column {
        let position = |(lane, extent): (usize, &Extent)| {
            offset(lane, extent.len)
                .filter(|at| (0..extent.len).contains(at))
                .map(|at| extent.start + at)
        };
        let mut found = self.extents.iter().enumerate().map(position);
        // A fallback lane fetches some valid item, and is marked afterwards.
        let Some(stand_in) = found.clone().flatten().next() else {
            return Column::fallbacks(self.extents.len());
        };
        let mut fallbacks = Vec::new();
        let positions = (0..self.extents.len() as u32).map(|lane| {
            found.next().flatten().unwrap_or_else(|| {
                fallbacks.push(lane);
                stand_in
            })
        });
        self.store.fetch(positions.collect()).with_fallbacks(&fallbacks)
    }

    /// Takes a part of each row, without copying its items.
    pub fn cut(&self, part: impl Fn(usize, Extent) -> Option<Extent>) -> Self {
        let cut = |(lane, &extent): (usize, &Extent)| {
            Some(extent)
                .filter(|it| it.fits())
                .and_then(|it| part(lane, it))
                .unwrap_or(Extent::FALLBACK)
        };
        Self {
            extents: self.extents.iter().enumerate().map(cut).collect(),
            store: self.store.clone(),
        }
    }
}
