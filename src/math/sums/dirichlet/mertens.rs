//! A vectorised [`super::leaves`] for the Mertens function. Here a is μ and b is 1, on the numbers
//! coprime to 6.
//!
//! Each division is a multiplication by a stored reciprocal, and adding 2^52 rounds the product to
//! an integer. The dividend is v + 1/2, so no quotient is close enough to a rounding boundary for
//! the float's error to matter.

use std::ops::Range;

use super::leaves::{BLOCK_VISIT_COST, Blocks, LeavesInBlock, reaching};
use super::moebius::{MoebiusSieve, SEGMENT};
use super::wheel::Wheel::PrimeToSix;
use crate::base::control::{Interrupt, Meter};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;
use crate::math::sums::jobs::{each, each_piece, in_batches};

/// Below this, floats give every quotient exactly, and the sum of a batch of them fits a word.
const FLOAT_LIMIT: u64 = 1 << 50;
/// The ratio of K to √v. It is below 1, since a leaf indexed by k needs a table look-up and one
/// indexed by m does not.
const BALANCE: f64 = 0.3;
/// The nanoseconds for all the leaves of v, divided by √v.
pub const MERTENS_COST: f64 = 0.17;
const K_COST: f64 = MERTENS_COST * 1.5 / BALANCE;
const M_COST: f64 = MERTENS_COST * 1.5 * BALANCE;
/// This many quotients are computed together before they are looked up.
const LANES: usize = 8;

/// The loops are tiled: this many neighbouring points work through one tile of leaves before the
/// next. They read the same reciprocals and nearly the same sums, which then stay in the L1 cache.
const GROUP: usize = 32;
const K_TILE: u64 = 256;
const M_TILE: u64 = 2048;

struct Block<'a> {
    ranks: Range<u64>,
    signs: &'a [i8],
    /// The Mertens function at each odd number of the block. Indexing by rank would save memory,
    /// but computing a rank takes longer than the look-up.
    sums: &'a [i32],
    /// The values μ(m) / 6m, for the block's squarefree m that some point needs.
    signed_reciprocals: &'a [f64],
    /// The values 1 / 2k, for the first k on the wheel.
    reciprocals: &'a [f64],
}

/// Adds up the leaves of each of the `points`, which are in descending order.
pub fn leaves(
    sieve: &MoebiusSieve,
    points: &[u64],
    blocks: Blocks,
    meter: &Meter,
) -> Result<Vec<i128>, Interrupt> {
    let Some(&top) = points.first() else { return Ok(Vec::new()) };
    let root = top.min(FLOAT_LIMIT).isqrt() as f64;
    let stored = PrimeToSix.count((root * BALANCE) as u64 + 1).min(blocks.len);
    let reciprocals: Vec<_> =
        (0..stored).map(|rank| 0.5 / PrimeToSix.number(rank) as f64).collect();
    let (mut totals, mut mertens) = (vec![0; points.len()], 0);
    let (mut signs, mut sums, mut signed_reciprocals) = (Vec::new(), Vec::new(), Vec::new());
    for ranks in blocks.up_to(top) {
        signs.resize((ranks.end - ranks.start) as usize, 0);
        let jobs = signs.chunks_mut(SEGMENT).zip((ranks.start..).step_by(SEGMENT)).collect();
        each(meter, jobs, |(signs, first): (&mut [i8], u64), meter| {
            sieve.fill(first, signs);
            meter.charge(signs.len() as f64)
        })?;
        mertens = running_sums(&signs, ranks.start, mertens, &mut sums);
        let needed = PrimeToSix.count((root / BALANCE) as u64 + 8).clamp(ranks.start, ranks.end);
        let needed = &signs[..(needed - ranks.start) as usize];
        list_reciprocals(needed, ranks.start, &mut signed_reciprocals);
        let block = Block {
            ranks,
            signs: &signs,
            sums: &sums,
            signed_reciprocals: &signed_reciprocals,
            reciprocals: &reciprocals,
        };
        each_piece(
            meter,
            &mut totals[..reaching(points, &block.ranks)],
            |start, totals, meter| {
                let mut groups = totals.chunks_mut(GROUP).zip(points[start..].chunks(GROUP));
                groups.try_for_each(|(totals, points)| {
                    Cpu::best().vectorised(
                        #[inline(always)]
                        || block.add_leaves(blocks, points, totals, meter),
                    )
                })
            },
        )?;
    }
    Ok(totals)
}

/// Fills [`Block::sums`] for the `signs` from the rank `first` on, and returns the last sum.
fn running_sums(signs: &[i8], first: u64, mut sum: i32, sums: &mut Vec<i32>) -> i32 {
    sums.resize(signs.len() * 3 / 2 + 2, 0);
    let mut at = 0;
    for (&sign, rank) in signs.iter().zip(first..) {
        sum += i32::from(sign);
        sums[at..at + 2].fill(sum);
        // The odd number after 6t + 1 is not on the wheel, so it has the same sum.
        at += 2 - rank as usize % 2;
    }
    sum
}

/// Fills [`Block::signed_reciprocals`] for the `signs` from the rank `first` on.
fn list_reciprocals(signs: &[i8], first: u64, reciprocals: &mut Vec<f64>) {
    reciprocals.resize(signs.len(), 0.0);
    let mut len = 0;
    for (&sign, rank) in signs.iter().zip(first..) {
        reciprocals[len] = f64::from(sign) / (6 * PrimeToSix.number(rank) as i64) as f64;
        len += usize::from(sign != 0);
    }
    reciprocals.truncate(len);
}

/// The integer nearest to `x`, plus a constant.
#[inline(always)]
fn rounded(x: f64) -> u64 {
    (x + ROUNDER).to_bits()
}

/// Cuts the `ranges` into tiles of `len` items, and visits every range's part of one tile before it
/// starts the next tile. It charges `cost` for each item.
#[inline(always)]
fn in_tiles(
    ranges: &[Range<u64>],
    (len, cost): (u64, f64),
    meter: &mut Meter,
    mut visit: impl FnMut(usize, Range<u64>),
) -> Result<(), Interrupt> {
    let filled = || ranges.iter().filter(|range| !range.is_empty());
    let (first, end) = (filled().map(|it| it.start).min(), filled().map(|it| it.end).max());
    for start in (first.unwrap_or(0)..end.unwrap_or(0)).step_by(len as usize) {
        for (at, range) in ranges.iter().enumerate() {
            let part = range.start.max(start)..range.end.min(start + len);
            if !part.is_empty() {
                meter.charge((part.end - part.start) as u32 as f64 * cost)?;
                visit(at, part);
            }
        }
    }
    Ok(())
}

impl Block<'_> {
    /// The position in `sums` of a number t is (t + 1) / 2 minus this.
    fn offset(&self) -> u64 {
        PrimeToSix.number(self.ranks.start).div_ceil(2)
    }

    fn mertens(&self, t: u64) -> i64 {
        self.sums[(t.div_ceil(2) - self.offset()) as usize].into()
    }

    /// Adds the leaves of a group of points to their totals.
    #[inline(always)]
    fn add_leaves(
        &self,
        blocks: Blocks,
        points: &[u64],
        totals: &mut [i128],
        meter: &mut Meter,
    ) -> Result<(), Interrupt> {
        let [mut of_ks, mut of_ms] = [const { [const { 0..0 }; GROUP] }; 2];
        for (at, (total, &v)) in totals.iter_mut().zip(points).enumerate() {
            let LeavesInBlock { ks, ms, split } = blocks.leaves_in(&self.ranks, v, BALANCE);
            of_ks[at] = ks;
            meter.charge(BLOCK_VISIT_COST)?;
            if ms.is_empty() {
                continue;
            }
            let last = PrimeToSix.number(ms.end - 1);
            let of_signs = self.mertens(last) - i64::from(self.sums[0]) + i64::from(self.signs[0]);
            *total -= i128::from(of_signs) * i128::from(PrimeToSix.count(split));
            if v < FLOAT_LIMIT {
                let is_needed = |reciprocal: &f64| reciprocal.abs() > 1.0 / (6 * last + 3) as f64;
                of_ms[at].end = match self.signed_reciprocals.last().is_some_and(is_needed) {
                    true => self.signed_reciprocals.len(),
                    false => self.signed_reciprocals.partition_point(is_needed),
                } as u64;
            } else {
                let sign = |rank: u64| i128::from(self.signs[(rank - self.ranks.start) as usize]);
                let leaf =
                    |rank| sign(rank) * i128::from(PrimeToSix.count(v / PrimeToSix.number(rank)));
                in_batches(ms, 3.0, meter, |ms| *total += ms.map(leaf).sum::<i128>())?;
            }
        }
        in_tiles(
            &of_ks,
            (K_TILE, K_COST),
            meter,
            #[inline(always)]
            |at, ks| {
                totals[at] +=
                    i128::from(match self.reciprocals.get(ks.start as usize..ks.end as usize) {
                        Some(reciprocals) if points[at] < FLOAT_LIMIT => {
                            self.look_up(points[at], reciprocals)
                        }
                        _ => {
                            ks.map(|rank| self.mertens(points[at] / PrimeToSix.number(rank))).sum()
                        }
                    });
            },
        )?;
        in_tiles(
            &of_ms,
            (M_TILE, M_COST),
            meter,
            #[inline(always)]
            |at, ms| {
                let reciprocals = &self.signed_reciprocals[ms.start as usize..ms.end as usize];
                totals[at] += i128::from(signed_counts(points[at], reciprocals));
            },
        )
    }

    /// The sum of the Mertens function at v // k, given each 1 / 2k.
    #[inline(always)]
    fn look_up(&self, v: u64, reciprocals: &[f64]) -> i64 {
        let (v, offset) = (v as f64 + 0.5, rounded(self.offset() as f64));
        let position = |reciprocal: f64| rounded(v * reciprocal).wrapping_sub(offset) as usize;
        let (vectors, rest) = reciprocals.as_chunks::<LANES>();
        let mut total = rest.iter().map(|&it| i64::from(self.sums[position(it)])).sum();
        for vector in vectors {
            let mut positions = [0; LANES];
            positions.iter_mut().zip(vector).for_each(|(at, &it)| *at = position(it));
            total += positions.iter().map(|&at| i64::from(self.sums[at])).sum::<i64>();
        }
        total
    }
}

/// The sum of μ(m) times the count of the numbers up to v // m that are prime to 6, given each
/// μ(m) / 6m.
#[inline(always)]
fn signed_counts(v: u64, signed_reciprocals: &[f64]) -> i64 {
    // The numbers up to 6x that are coprime to 6 number round(3x) - round(x). That is an odd
    // function of x, so the sign of μ(m) carries through.
    let v = v as f64 + 0.5;
    let count =
        |&reciprocal: &f64| rounded(3.0 * v * reciprocal).wrapping_sub(rounded(v * reciprocal));
    signed_reciprocals.iter().map(count).fold(0, u64::wrapping_add) as i64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::control::Control;

    #[test]
    fn quotients_are_exact_on_both_sides_of_the_limit_of_floats() {
        // Rounding is likeliest to fail at a number with many divisors, and just below it.
        let step = 5 * 7 * 11 * 13 * 17 * 19 * 23 * 29 * 31 * 6;
        let multiples = [u64::MAX, FLOAT_LIMIT + step, FLOAT_LIMIT].map(|v| v - v % step);
        let points = multiples.map(|v| [v, v - 1]).concat();
        let (control, blocks) = (&Control::default(), Blocks { bound: 40_000, len: 5001 });
        let sieve = MoebiusSieve::new(blocks.bound, control).unwrap();
        let mut signs = vec![0; PrimeToSix.count(blocks.bound) as usize];
        sieve.fill(0, &mut signs);
        let expected = |&v: &u64| {
            let ks = |m| PrimeToSix.count(v / m) - PrimeToSix.count(v / (blocks.bound + 1));
            let leaf = |(rank, &sign)| i128::from(sign) * i128::from(ks(PrimeToSix.number(rank)));
            (0..).zip(&signs).map(leaf).sum()
        };
        let found = leaves(&sieve, &points, blocks, &Meter::silent(control));
        assert_eq!(found, Ok(points.iter().map(expected).collect()));
    }
}
