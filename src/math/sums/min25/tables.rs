//! The sums of powers of primes that the search reads. Each power has a table, and all the tables
//! have their rows in this order:
//!
//! | Rows | The primes up to |
//! |---|---|
//! | j, from 0 | the first j |
//! | one for each i of `quotients` | N / i |
//! | the last two | `floor`, and `cap` |

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::outline::{Outline, SIEVE_BYTES, Source};
use crate::base::control::{Interrupt, Meter};
use crate::math::sieve::{Sieve, primes_up_to};
use crate::math::sums::power_sums::classes::Classes;
use crate::math::sums::power_sums::recurrence;
use crate::math::sums::power_sums::wide::{Wide, add_each, divide};

const BATCH_WORDS: usize = 128;

/// Lists π(2i − 1) for the odd numbers up to `listed` + 1, except that the one for 1 is π(2).
pub fn ranks(primes: &[u32], listed: u64, meter: &mut Meter) -> Result<Vec<u32>, Interrupt> {
    let mut ranks = Vec::with_capacity(listed as usize / 2 + 2);
    for (rank, &p) in (0..).zip(primes) {
        ranks.resize(p.div_ceil(2) as usize, rank);
        meter.charge(20.0)?;
    }
    ranks.resize(listed as usize / 2 + 2, primes.len() as u32);
    Ok(ranks)
}

pub struct Tables<'a, const L: usize> {
    outline: &'a Outline,
    pub classes: Classes,
    /// All the primes up to `listed`.
    pub primes: Vec<u32>,
    pub ranks: Vec<u32>,
    pub floor_row: usize,
    /// The table of a power that is not needed is empty.
    pub by_power: Vec<Vec<Wide<L>>>,
}

impl<'a, const L: usize> Tables<'a, L> {
    pub fn new(outline: &'a Outline, progress: &Meter) -> Result<Self, Interrupt> {
        let mut meter = progress.clone();
        let classes = Classes::new(outline.modulus, &mut meter)?;
        let primes = primes_up_to(outline.listed as u32, progress.control)?;
        let ranks = ranks(&primes, outline.listed, &mut meter)?;
        let Range { start, end } = outline.quotients;
        let floor_row = primes.len() + 1 + (end - start) as usize;
        let mut tables = Self { outline, classes, primes, ranks, floor_row, by_power: Vec::new() };
        for source in &outline.sources {
            let table = tables.build(source, progress)?;
            tables.by_power.resize_with(source.shape.power as usize, Vec::new);
            tables.by_power.push(table);
        }
        Ok(tables)
    }

    /// The number of primes up to `n`, which is from 2 to `listed`.
    #[inline(always)]
    pub fn rank(&self, n: u64) -> usize {
        self.ranks[(n as usize + 1) >> 1] as usize
    }

    /// The row of the primes up to `quotient`, or up to `cap` if that is less. The quotient is N /
    /// `m`, and at least 2.
    #[inline(always)]
    pub fn row(&self, quotient: u64, m: u64) -> usize {
        let Outline { listed, quotients, .. } = self.outline;
        if quotient <= *listed {
            self.rank(quotient)
        } else if quotients.contains(&m) {
            self.primes.len() + 1 + (m - quotients.start) as usize
        } else {
            self.floor_row + 1
        }
    }

    fn build(&self, source: &Source, progress: &Meter) -> Result<Vec<Wide<L>>, Interrupt> {
        let (outline, classes, shape) = (self.outline, &self.classes, source.shape);
        let (width, mut meter) = (classes.width(), progress.clone());
        let length = if source.is_whole { self.floor_row + 2 } else { self.primes.len() + 1 };
        let mut table = Vec::with_capacity(length * width);
        let mut row = vec![Wide::ZERO; width];
        table.extend_from_slice(&row);
        for &p in &self.primes {
            if !classes.sets_aside(p) {
                row[classes.of(p)] += Wide::power(p.into(), shape.power);
            }
            table.extend_from_slice(&row);
            meter.charge(Source::row_cost(shape))?;
        }
        if !source.is_whole {
            return Ok(table);
        }
        let solve = |plan| recurrence::rows(plan, classes, outline.spare_memory, progress);
        let mut sieved = outline.quotients.clone();
        if let Some(plan) = &source.highest {
            table.extend(solve(plan)?);
            sieved.start = plan.last + 1;
        }
        let first_sieved = table.len();
        for _ in sieved.clone() {
            table.resize(table.len() + width, Wide::ZERO);
            meter.charge(Source::row_cost(shape) / 2.0)?;
        }
        self.sieve(source, sieved, &mut table[first_sieved..], progress)?;
        for gained in table[first_sieved..].chunks_exact_mut(width).rev() {
            add_each(&mut row, gained);
            gained.copy_from_slice(&row);
            meter.charge(Source::row_cost(shape) / 2.0)?;
        }
        for (end, plan) in [outline.floor, outline.cap].into_iter().zip(&source.ends) {
            if let Some(plan) = plan {
                table.extend(solve(plan)?);
            } else {
                let start = self.row(end, 1) * width;
                table.extend_from_within(start..start + width);
            }
        }
        Ok(table)
    }

    /// Adds each unlisted prime p to the row of i = N / p, for i in `indexes`.
    fn sieve(
        &self,
        source: &Source,
        indexes: Range<u64>,
        mut rows: &mut [Wide<L>],
        progress: &Meter,
    ) -> Result<(), Interrupt> {
        let Outline { limit, listed, modulus, spare_memory, .. } = *self.outline;
        let (width, team) = (self.classes.width(), progress.team(spare_memory, SIEVE_BYTES));
        // Each thread gets an equally wide range of primes.
        let (count, mut start, mut pieces) = (team.threads() as u64, indexes.start, Vec::new());
        for left in (0..count).rev() {
            let end =
                (indexes.start * count).checked_div(left).unwrap_or(u64::MAX).min(indexes.end);
            if start < end {
                let piece;
                (piece, rows) = rows.split_at_mut((end - start) as usize * width);
                pieces.push((start..end, Mutex::new(piece)));
                start = end;
            }
        }
        let cost = Source::prime_cost(source.shape);
        team.map(pieces.len(), |job| {
            let (Range { start, end }, rows) = &pieces[job];
            let mut rows = rows.lock().unwrap_or_else(PoisonError::into_inner);
            let mut meter = progress.clone();
            let mut sieve = Sieve::new(listed.max(limit / end) + 1, limit / start);
            let mut batch = Vec::new();
            while let Some(segment) = sieve.next_segment(&team)? {
                for piece in segment.pieces(BATCH_WORDS) {
                    batch.clear();
                    piece.append_to(&mut batch);
                    for &p in &batch {
                        let residue = if width == 1 { 0 } else { (p % modulus) as u32 };
                        let cell = (divide(limit, p) - start) as usize * width;
                        rows[cell + self.classes.of(residue)] += Wide::power(p, source.shape.power);
                    }
                    meter.charge(batch.len() as f64 * cost)?;
                }
            }
            Ok(())
        })?;
        Ok(())
    }
}
