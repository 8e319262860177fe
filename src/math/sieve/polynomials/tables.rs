//! The wheel, the roots of the sieving primes, and the kernel that strikes them from a strip.
//!
//! With a wheel W, n is `row * W + class`. A strip is one class over consecutive rows, a bit each.
//! A root r modulo q strikes the rows congruent to (r - class) / W. Each strip works that out
//! afresh in vectors, so strips share no state and can be sieved in any order.

use dashu_int::IBig;

use super::plan::{Plan, WHEEL_PRIMES};
use super::polynomial::{FLOAT_LIMIT, each_root, float_residue, free_residues};
use crate::base::control::{Control, Interrupt};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;
use crate::math::arithmetic::euclid::invert_u64;
use crate::math::arithmetic::small_primes::{TRIAL_LIMIT, trial_primes};
use crate::math::sieve::Sieve;

/// A *stripe* of this many words stays in registers while every pattern is applied to it.
const STRIPE: usize = 32;
/// The first hits of this many roots are computed together.
const BATCH: usize = 256;
/// Fewer primes than this may have a pattern.
const MOST_PATTERNS: usize = 320;

#[derive(Default)]
pub struct Tables {
    pub wheel: i64,
    /// The rising residues at which no prime of the wheel divides a value.
    pub classes: Vec<u32>,
    /// The primes that have a pattern, each with the root 0.
    patterned: Roots,
    patterns: Vec<Pattern>,
    pattern_bytes: Vec<u8>,
    /// The roots of the other primes, in rising order of the prime.
    chunks: Vec<Roots>,
    /// The small primes sieve this many rows at a time. It is a multiple of 64.
    slice: usize,
}

/// A bitmap of the rows of class 0 that a prime q strikes. It has q bytes, which then repeat for
/// one more stripe.
struct Pattern {
    start: u32,
    /// The bytes of a stripe, modulo q.
    advance: u32,
}

/// The roots are stored as one array for each property, so that loops over them vectorise.
#[derive(Default)]
struct Roots {
    primes: Vec<u32>,
    /// The first row of class 0 that the root strikes.
    rows: Vec<u32>,
    /// The inverse of the wheel modulo the root's prime.
    inverses: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Strip {
    pub class: u32,
    pub first_row: i64,
    pub rows: usize,
}

impl Tables {
    /// No prime may divide all the coefficients of a polynomial.
    pub fn new(
        polynomials: &[Vec<IBig>],
        plan: &Plan,
        control: &Control,
    ) -> Result<Self, Interrupt> {
        let mut tables = Self { wheel: 1, classes: vec![0], slice: plan.slice, ..Self::default() };
        for &q in &WHEEL_PRIMES[..plan.wheel_primes] {
            tables.widen_wheel(q as u32, free_residues(polynomials, q));
        }
        let wheel = tables.wheel as u64;
        let small = trial_primes().skip(plan.wheel_primes).take_while(|&q| q <= plan.depth);
        let (mut roots, mut first) = (Roots::default(), Roots::default());
        for q in small {
            if q <= plan.pattern_limit {
                roots.clear();
                roots.add(polynomials, q, wheel, control)?;
                tables.add_pattern(&roots);
            } else {
                first.add(polynomials, q, wheel, control)?;
            }
        }
        tables.chunks.push(first);
        if plan.depth > TRIAL_LIMIT {
            let next =
                |&q: &u64| (q < plan.depth).then(|| plan.depth.min(q + (q / 2).min(1 << 21)));
            let borders: Vec<_> = std::iter::successors(Some(TRIAL_LIMIT), next).collect();
            let chunks = super::team(plan.set_up, control).map(borders.len() - 1, |chunk| {
                let mut roots = Roots::default();
                let primes = Sieve::new(borders[chunk] + 1, borders[chunk + 1]);
                primes.for_each_batch(control, |batch| {
                    batch.iter().try_for_each(|&q| roots.add(polynomials, q, wheel, control))
                })?;
                roots.arrays().into_iter().for_each(Vec::shrink_to_fit);
                Ok(roots)
            })?;
            tables.chunks.extend(chunks);
        }
        Ok(tables)
    }

    fn widen_wheel(&mut self, q: u32, free: u32) {
        if free.count_ones() < q {
            let (wheel, old) = (self.wheel as u32, &self.classes);
            let all = (0..q).flat_map(|turn| old.iter().map(move |class| turn * wheel + class));
            self.classes = all.filter(|class| free >> (class % q) & 1 == 1).collect();
            self.wheel *= i64::from(q);
        }
    }

    /// Merges the roots of one odd prime into a pattern.
    fn add_pattern(&mut self, roots: &Roots) {
        let Some(&q) = roots.primes.first() else { return };
        let (bytes, period) = (&mut self.pattern_bytes, q as usize);
        let start = bytes.len();
        let end = start + period + 8 * STRIPE;
        bytes.resize(start + period, 0);
        for &row in &roots.rows {
            for bit in (0..8).map(|turn| row as usize + turn * period) {
                bytes[start + bit / 8] |= 1 << (bit % 8);
            }
        }
        while bytes.len() < end {
            bytes.extend_from_within(start..bytes.len().min(start + end - bytes.len()));
        }
        self.patterns.push(Pattern { start: start as u32, advance: 8 * STRIPE as u32 % q });
        self.patterned.push(q, 0, roots.inverses[0]);
    }

    pub fn bytes(&self) -> usize {
        let roots: usize = self.chunks.iter().map(|chunk| chunk.primes.capacity()).sum();
        12 * roots + 4 * self.classes.capacity() + self.pattern_bytes.capacity()
    }

    /// The members of a class in a range, if it has any.
    pub fn strip(&self, class: u32, lo: i64, hi: i64) -> Option<Strip> {
        let last_row = |n: i64| (n - i64::from(class)).div_euclid(self.wheel);
        let first_row = last_row(lo - 1) + 1;
        let rows = (last_row(hi) + 1 - first_row) as usize;
        (rows > 0).then_some(Strip { class, first_row, rows })
    }

    /// Leaves in `words` a set bit for each row that no prime up to `depth` strikes.
    pub fn sieve(
        &self,
        strip: Strip,
        depth: u64,
        words: &mut Vec<u64>,
        control: &Control,
    ) -> Result<(), Interrupt> {
        // A set bit marks a struck row here. The bits are inverted at the end.
        words.resize(strip.rows.div_ceil(64).next_multiple_of(STRIPE), 0);
        let is_small =
            |chunk: &Roots| chunk.primes.last().is_none_or(|&q| q as usize <= self.slice / 8);
        let small = self.chunks.iter().take_while(|chunk| is_small(chunk)).count();
        Cpu::best().vectorised(
            #[inline(always)]
            || {
                self.apply_patterns(strip, depth, words);
                for (chunks, rows) in
                    [(&self.chunks[..small], self.slice), (&self.chunks[small..], strip.rows)]
                {
                    for done in (0..strip.rows).step_by(rows) {
                        let (first_row, rows) =
                            (strip.first_row + done as i64, rows.min(strip.rows - done));
                        let part = Strip { first_row, rows, ..strip };
                        for chunk in chunks {
                            control.check()?;
                            chunk.strike(part, depth, &mut words[done / 64..]);
                        }
                    }
                }
                words.truncate(strip.rows.div_ceil(64));
                words.iter_mut().for_each(|word| *word = !*word);
                words[(strip.rows - 1) / 64] &= u64::MAX >> (strip.rows.wrapping_neg() % 64);
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn apply_patterns(&self, strip: Strip, depth: u64, words: &mut [u64]) {
        let primes = &self.patterned.primes[..self.patterned.up_to(depth)];
        let offsets = &mut [0; MOST_PATTERNS][..primes.len()];
        self.patterned.first_hits(0, strip, offsets);
        for (offset, &q) in offsets.iter_mut().zip(primes) {
            // Adding whole periods moves the strip's first row to a byte's edge, since q² is 1
            // modulo 8.
            let bit = q - *offset;
            *offset = (bit + (bit * q).wrapping_neg() % 8 * q) / 8;
        }
        for stripe in words.as_chunks_mut::<STRIPE>().0 {
            let mut struck = [0; STRIPE];
            for ((offset, pattern), &q) in offsets.iter_mut().zip(&self.patterns).zip(primes) {
                let bytes = &self.pattern_bytes[(pattern.start + *offset) as usize..][..8 * STRIPE];
                for (word, bytes) in struck.iter_mut().zip(bytes.as_chunks().0) {
                    *word |= u64::from_le_bytes(*bytes);
                }
                let next = *offset + pattern.advance;
                *offset = next.min(next.wrapping_sub(q));
            }
            *stripe = struck;
        }
    }
}

impl Roots {
    fn arrays(&mut self) -> [&mut Vec<u32>; 3] {
        [&mut self.primes, &mut self.rows, &mut self.inverses]
    }

    fn clear(&mut self) {
        self.arrays().into_iter().for_each(Vec::clear);
    }

    fn push(&mut self, prime: u32, row: u32, inverse: u32) {
        self.primes.push(prime);
        self.rows.push(row);
        self.inverses.push(inverse);
    }

    fn add(
        &mut self,
        polynomials: &[Vec<IBig>],
        q: u64,
        wheel: u64,
        control: &Control,
    ) -> Result<(), Interrupt> {
        let mut inverse = None;
        for f in polynomials {
            // This checks for an interrupt after each slow search by trial, and otherwise at about
            // one prime in 64.
            if f.len() > 3 || q % 128 == 1 {
                control.check()?;
            }
            each_root(f, q, |root| {
                let inverse = *inverse.get_or_insert_with(|| invert_u64(wheel, q));
                self.push(q as u32, (root * inverse % q) as u32, inverse as u32);
            });
        }
        Ok(())
    }

    fn up_to(&self, depth: u64) -> usize {
        self.primes.partition_point(|&q| u64::from(q) <= depth)
    }

    /// Finds the first bit of the strip that each root strikes, from the root at index `from` on.
    /// That bit is below the root's prime.
    #[inline(always)]
    fn first_hits(&self, from: usize, strip: Strip, hits: &mut [u32]) {
        let Strip { class, first_row, .. } = strip;
        let primes = &self.primes[from..from + hits.len()];
        let largest = primes.last().map_or(0, |&q| u64::from(q));
        let roots = primes.iter().zip(&self.rows[from..]).zip(&self.inverses[from..]);
        if first_row.unsigned_abs() + largest * (u64::from(class) + 1) < FLOAT_LIMIT {
            let float = |x: u32| f64::from(x as i32);
            for (hit, ((&q, &row), &inverse)) in hits.iter_mut().zip(roots) {
                let x = float(row) - float(class) * float(inverse) - first_row as f64;
                let rest = (float_residue(x, float(q), 1.0 / float(q)) + ROUNDER).to_bits() as u32;
                *hit = rest.min(rest.wrapping_add(q));
            }
        } else {
            for (hit, ((&q, &row), &inverse)) in hits.iter_mut().zip(roots) {
                let x = i64::from(row) - i64::from(class) * i64::from(inverse) - first_row;
                *hit = x.rem_euclid(q.into()) as u32;
            }
        }
    }

    /// Strikes the hits of the roots. A prime q surely hits `rows / q` times, a count that the
    /// processor predicts. The one more hit that it may have is collected without a branch.
    #[inline(always)]
    fn strike(&self, strip: Strip, depth: u64, words: &mut [u64]) {
        let (primes, rows) = (&self.primes[..self.up_to(depth)], strip.rows);
        assert!(rows <= 64 * words.len());
        let mut sure = rows;
        for (batch, primes) in primes.chunks(BATCH).enumerate() {
            let (mut hits, mut last_hits, mut kept) = ([0; BATCH], [0; BATCH], 0);
            self.first_hits(batch * BATCH, strip, &mut hits[..primes.len()]);
            let mut keep = |bit: u32| {
                last_hits[kept % BATCH] = bit;
                kept += usize::from((bit as usize) < rows);
            };
            if primes[0] as usize > rows {
                hits[..primes.len()].iter().for_each(|&bit| keep(bit));
            } else {
                for (&q, &bit) in primes.iter().zip(&hits) {
                    let (q, mut bit) = (q as usize, bit as usize);
                    if sure * q > rows {
                        sure = rows / q;
                    }
                    assert!(bit < q);
                    for _ in 0..sure {
                        // SAFETY: the bit is below `sure * q`, so below `rows`, which `words` holds.
                        *unsafe { words.get_unchecked_mut(bit / 64) } |= 1 << (bit % 64);
                        bit += q;
                    }
                    keep(bit as u32);
                }
            }
            last_hits[..kept].iter().for_each(|&bit| words[bit as usize / 64] |= 1 << (bit % 64));
        }
    }
}
