//! The sums of powers of primes that the search reads. Each power has a table. It has
//! [the usual rows](super::rows), and then two more for the primes up to `floor` and `cap`.
//!
//! The bands are loaded from the highest m down, so that the sieve moves upwards. The last band
//! serves the *main pass*. In an earlier one, the tables leave out the listed primes, so the search
//! finds just the n = m·p whose m is in the band and whose p is not listed.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::outline::{Outline, SIEVE_BYTES, Source};
use super::rows::Rows;
use crate::base::control::{Interrupt, Meter};
use crate::math::sieve::Sieve;
use crate::math::sums::power_sums::classes::Classes;
use crate::math::sums::power_sums::recurrence;
use crate::math::sums::power_sums::wide::{Wide, add_each, divide};

const BATCH_WORDS: usize = 128;

pub struct Tables<'a, const L: usize> {
    outline: &'a Outline,
    pub classes: Classes,
    pub rows: Rows,
    /// The table of a power that is not needed is empty.
    pub by_power: Vec<Vec<Wide<L>>>,
    /// Each source has a row for the unlisted primes that the earlier bands have sieved.
    sieved: Vec<Vec<Wide<L>>>,
}

impl<'a, const L: usize> Tables<'a, L> {
    /// The tables are empty until a band is loaded.
    pub fn new(outline: &'a Outline, progress: &Meter) -> Result<Self, Interrupt> {
        let mut meter = progress.clone();
        let classes = Classes::new(outline.modulus, &mut meter)?;
        let rows = Rows::new(outline.limit, outline.listed, &mut meter)?;
        let sieved = vec![vec![Wide::ZERO; classes.width()]; outline.sources.len()];
        Ok(Self { outline, classes, rows, by_power: Vec::new(), sieved })
    }

    /// The bands must come in the order of [`Outline::bands`].
    pub fn load(&mut self, band: Range<u64>, progress: &Meter) -> Result<(), Interrupt> {
        (self.rows.band, self.by_power) = (band, Vec::new());
        let mut sieved = std::mem::take(&mut self.sieved);
        for (source, sieved) in self.outline.sources.iter().zip(&mut sieved) {
            let table = self.build(source, sieved, progress)?;
            self.by_power.resize_with(source.shape.power as usize, Vec::new);
            self.by_power.push(table);
        }
        self.sieved = sieved;
        Ok(())
    }

    pub fn is_main_pass(&self) -> bool {
        self.rows.band.start == self.outline.quotients.start
    }

    pub fn floor_row(&self) -> usize {
        self.rows.count()
    }

    /// The row of the primes up to `quotient`, or up to `cap` if that is less. The quotient is N /
    /// `m`, and at least 2.
    #[inline(always)]
    pub fn row(&self, quotient: u64, m: u64) -> usize {
        match quotient <= self.rows.listed || self.outline.quotients.contains(&m) {
            true => self.rows.of(quotient, m),
            false => self.floor_row() + 1,
        }
    }

    fn build(
        &self,
        source: &Source,
        unlisted: &mut [Wide<L>],
        progress: &Meter,
    ) -> Result<Vec<Wide<L>>, Interrupt> {
        let (outline, classes, shape) = (self.outline, &self.classes, source.shape);
        let (width, mut meter, is_main) = (classes.width(), progress.clone(), self.is_main_pass());
        let length =
            if source.is_whole { self.floor_row() + 2 } else { self.rows.primes.len() + 1 };
        let mut table = Vec::with_capacity(length * width);
        let mut listed = vec![Wide::ZERO; width];
        table.extend_from_slice(&listed);
        for &p in &self.rows.primes {
            if is_main && !classes.sets_aside(p) {
                listed[classes.of(p)] += Wide::power(p.into(), shape.power);
            }
            table.extend_from_slice(&listed);
            meter.charge(Source::row_cost(shape))?;
        }
        if !source.is_whole {
            return Ok(table);
        }
        let solve = |plan| recurrence::rows(plan, classes, outline.spare_memory, progress);
        let mut sieved = self.rows.band.clone();
        if let Some(plan) = source.highest.as_ref().filter(|_| is_main) {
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
            add_each(unlisted, gained);
            gained.copy_from_slice(unlisted);
            add_each(gained, &listed);
            meter.charge(Source::row_cost(shape) / 2.0)?;
        }
        for (end, plan) in [outline.floor, outline.cap].into_iter().zip(&source.ends) {
            match plan {
                _ if !is_main => table.extend_from_slice(&listed),
                Some(plan) => table.extend(solve(plan)?),
                None => {
                    let start = self.row(end, 1) * width;
                    table.extend_from_within(start..start + width);
                }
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
        let [low, high] = [indexes.end, indexes.start].map(|i| limit / i);
        for left in (0..count).rev() {
            let cut = limit.checked_div(low + high.saturating_sub(low) / count * left);
            let end = cut.filter(|_| left > 0).unwrap_or(u64::MAX).min(indexes.end);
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
