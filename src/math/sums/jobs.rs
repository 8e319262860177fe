//! Shares the pieces of a sum among threads, each of which charges its own meter.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::base::control::{Interrupt, Meter};

/// A range is cut into pieces of about this many nanoseconds.
const PIECE_COST: f64 = 1e6;
const MOST_PIECES: u64 = 512;
/// A loop charges its meter after at most this many terms.
const BATCH: u64 = 1 << 12;

/// Does each job on some thread, and returns the results in order.
pub fn each<J: Send, T: Send>(
    meter: &Meter,
    jobs: Vec<J>,
    work: impl Fn(J, &mut Meter) -> Result<T, Interrupt> + Sync,
) -> Result<Vec<T>, Interrupt> {
    meter.control.check()?;
    let (count, queue) = (jobs.len(), Mutex::new(jobs.into_iter().enumerate()));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let shares = meter.team(usize::MAX, 1.0).share(count, |_| {
        let mut meter = meter.clone();
        let done = std::iter::from_fn(next).map(|(at, job)| Ok((at, work(job, &mut meter)?)));
        done.collect::<Result<Vec<_>, _>>()
    })?;
    let mut results: Vec<_> = shares.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(at, _)| at);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// Updates the items in pieces, each with its first index. The first items may cost far more than
/// the rest.
pub fn each_piece<T: Send>(
    meter: &Meter,
    mut items: &mut [T],
    work: impl Fn(usize, &mut [T], &mut Meter) -> Result<(), Interrupt> + Sync,
) -> Result<(), Interrupt> {
    let (mut pieces, mut start, longest) = (Vec::new(), 0, items.len() / 128);
    while let Some(piece) = items.split_off_mut(..1 + longest.min(start / 8).min(items.len() / 2)) {
        start += piece.len();
        pieces.push((start - piece.len(), piece));
    }
    each(meter, pieces, |(start, piece), meter| work(start, piece, meter)).map(drop)
}

/// As [`each_piece`], an item at a time.
pub fn each_item<T: Send>(
    meter: &Meter,
    items: &mut [T],
    work: impl Fn(usize, &mut T, &mut Meter) -> Result<(), Interrupt> + Sync,
) -> Result<(), Interrupt> {
    each_piece(meter, items, |start, piece, meter| {
        (start..).zip(piece).try_for_each(|(index, item)| work(index, item, meter))
    })
}

/// Cuts a range whose work takes `cost` nanoseconds. The work may be densest near 0, so the pieces
/// are shorter there.
pub fn cut(range: Range<u64>, cost: f64) -> Vec<Range<u64>> {
    let count = ((cost / PIECE_COST) as u64).clamp(1, MOST_PIECES);
    let longest = range.end.saturating_sub(range.start).div_ceil(count);
    let (mut pieces, mut start) = (Vec::new(), range.start);
    while start < range.end {
        let growing = if count == 1 { longest } else { (start / 8).max(longest / 256) + 1 };
        pieces.push(start..start + growing.min(longest).min(range.end - start));
        start = pieces[pieces.len() - 1].end;
    }
    pieces
}

/// Visits a range in batches, and charges `cost` nanoseconds for each of its members.
#[inline(always)]
pub fn in_batches(
    range: Range<u64>,
    cost: f64,
    meter: &mut Meter,
    mut visit: impl FnMut(Range<u64>),
) -> Result<(), Interrupt> {
    let mut start = range.start;
    let longest =
        if cost * BATCH as f64 > PIECE_COST { (PIECE_COST / cost) as u64 + 1 } else { BATCH };
    while start < range.end {
        let len = longest.min(range.end - start);
        visit(start..start + len);
        meter.charge(len as u32 as f64 * cost)?;
        start += len;
    }
    Ok(())
}
