//! The kernels in plain Rust, shaped so that the compiler vectorises most of them.

use super::{
    BLOCK, BLOCK_MASK, Divisors, GROUP, LANES, POSITION_BITS, RootUpdate, Shift, U16_LANES,
};
use crate::math::arithmetic::bits::set_bits;

/// Moves each root by its shift, modulo its prime.
#[inline(always)]
pub fn shift_roots(roots: &mut [u32], primes: &[u32], shift: Shift) {
    for ((root, &step), &p) in roots.iter_mut().zip(shift.moves).zip(primes) {
        let moved = root.wrapping_sub(if shift.is_forward { p - step } else { step }) as i32;
        *root = (moved + (moved >> 31 & p as i32)) as u32;
    }
}

pub fn list_hits(
    update: RootUpdate,
    width: u32,
    rounds: u32,
    hits: &mut [u32],
    mut ends: [usize; GROUP],
) -> [usize; GROUP] {
    for roots in update.roots {
        for (shift, end) in update.shifts.into_iter().zip(&mut ends) {
            shift_roots(roots, update.primes, shift);
            // A miss is written too, and then overwritten, which avoids an unpredictable branch.
            let mut len = *end;
            let mut list = |position: u32, index: usize| {
                hits[len] = position.wrapping_add((index as u32) << POSITION_BITS);
                len += usize::from(position < width);
            };
            for (run, roots) in roots.as_chunks::<LANES>().0.iter().enumerate() {
                for (lane, &root) in roots.iter().enumerate() {
                    list(root, run * LANES + lane);
                }
            }
            for round in 1..rounds {
                for (index, (&root, &p)) in roots.iter().zip(update.primes).enumerate() {
                    list(root + round * p, index);
                }
            }
            *end = len;
        }
    }
    ends
}

pub fn distribute(hits: &[u32], buckets: &mut [u32], ends: &mut [usize]) {
    // Two buckets keep their ends in registers. Otherwise each hit would wait for the last one's
    // store.
    if let [mut even, mut odd] = *ends {
        for &hit in hits {
            (buckets[even], buckets[odd]) = (hit, hit);
            let block = hit as usize / BLOCK % 2;
            (even, odd) = (even + 1 - block, odd + block);
        }
        return ends.copy_from_slice(&[even, odd]);
    }
    for &hit in hits {
        let end = &mut ends[(hit & BLOCK_MASK) as usize / BLOCK];
        buckets[*end] = hit;
        *end += 1;
    }
}

pub fn find_hits(hits: &[u32], position: u16, found: &mut Vec<u32>) {
    let runs = hits.as_chunks::<64>().0;
    for (index, run) in runs.iter().enumerate() {
        let mut matches = 0;
        for &hit in run {
            matches += u32::from(hit & 0xffff == u32::from(position));
        }
        if matches != 0 {
            search(&hits[..(index + 1) * 64], index * 64, position, found);
        }
    }
    search(hits, runs.len() * 64, position, found);
}

/// Does the work of [`find_hits`] from the index `from` on, one hit at a time.
pub fn search(hits: &[u32], from: usize, position: u16, found: &mut Vec<u32>) {
    found.extend((from..hits.len()).filter(|&i| hits[i] as u16 == position).map(|i| i as u32));
}

pub fn top_bits(bytes: &[u8], marks: &mut [u64]) {
    const TOPS: u64 = 0x8080_8080_8080_8080;
    /// Multiplying by this gathers the top bits of a word's bytes in its top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    for (mark, line) in marks.iter_mut().zip(bytes.as_chunks::<64>().0) {
        let words = || line.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        let gather = |mark: u64, word: u64| mark << 8 | (word & TOPS).wrapping_mul(GATHER) >> 56;
        let any = words().fold(0, |all, word| all | word) & TOPS != 0;
        *mark = if any { words().rev().fold(0, gather) } else { 0 };
    }
}

pub fn add_logs(divisors: Divisors, logs: &[u8], offsets: &[u16], sums: &mut [u16]) {
    for (index, &log) in logs.iter().enumerate() {
        let test = DivisibilityTest::new(divisors, index);
        for (sum, &offset) in sums.iter_mut().zip(offsets) {
            *sum += u16::from(log) & u16::from(test.hits(offset)).wrapping_neg();
        }
    }
}

pub fn find_divisors(divisors: Divisors, offset: u16, found: &mut Vec<u32>) {
    let [primes, inverses, max_quotients, first, second] = divisors.vectors::<U16_LANES>();
    for run in 0..primes.len() {
        let mut flags = [0u8; U16_LANES];
        let (primes, inverses, max_quotients) = (&primes[run], &inverses[run], &max_quotients[run]);
        let (first, second) = (&first[run], &second[run]);
        for lane in 0..U16_LANES {
            let ahead = offset.wrapping_add(primes[lane]);
            let quotient = |root: u16| ahead.wrapping_sub(root).wrapping_mul(inverses[lane]);
            flags[lane] =
                u8::from(quotient(first[lane]).min(quotient(second[lane])) <= max_quotients[lane]);
        }
        // Without `black_box`, the compiler splits the flags into scalars and stops vectorising.
        for (word, &flags) in std::hint::black_box(&flags).as_chunks().0.iter().enumerate() {
            for bit in set_bits(u64::from_le_bytes(flags)) {
                found.push((run * U16_LANES + word * 8 + bit / 8) as u32);
            }
        }
    }
}

/// Tests whether one prime hits an offset, by multiplying with its inverse (see [`Divisors`]).
pub struct DivisibilityTest {
    pub inverse: u16,
    pub max_quotient: u16,
    /// For each root, this is (p - root) times the inverse.
    pub shifts: [u16; 2],
}

impl DivisibilityTest {
    #[inline(always)]
    pub fn new(divisors: Divisors, index: usize) -> Self {
        let (p, inverse) = (divisors.primes[index], divisors.inverses[index]);
        let shift = |roots: &[u16]| p.wrapping_sub(roots[index]).wrapping_mul(inverse);
        let shifts = [shift(divisors.roots[0]), shift(divisors.roots[1])];
        Self { inverse, max_quotient: divisors.max_quotients[index], shifts }
    }

    #[inline(always)]
    fn hits(&self, offset: u16) -> bool {
        let scaled = offset.wrapping_mul(self.inverse);
        scaled.wrapping_add(self.shifts[0]).min(scaled.wrapping_add(self.shifts[1]))
            <= self.max_quotient
    }
}
