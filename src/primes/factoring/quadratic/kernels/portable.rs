//! The kernels in plain Rust, shaped so that the compiler vectorises most of them.

use super::{BLOCK, BLOCK_MASK, Divisors, GROUP, HALF_LANES, PLACE_BITS, Shift, Walk};

#[inline(always)]
pub fn shift_roots(roots: &mut [u32], primes: &[u32], shift: Shift) {
    for ((root, &step), &p) in roots.iter_mut().zip(shift.moves).zip(primes) {
        let moved = root.wrapping_sub(if shift.is_forward { p - step } else { step }) as i32;
        *root = (moved + (moved >> 31 & p as i32)) as u32;
    }
}

#[inline(always)]
pub fn list_hits(
    walk: Walk,
    width: u32,
    rounds: u32,
    hits: &mut [u32],
    mut ends: [usize; GROUP],
) -> [usize; GROUP] {
    for roots in walk.roots {
        for (shift, end) in walk.shifts.into_iter().zip(&mut ends) {
            shift_roots(roots, walk.primes, shift);
            let mut len = *end;
            for round in 0..rounds {
                for (index, (&root, &p)) in roots.iter().zip(walk.primes).enumerate() {
                    // Writing the misses too spares a branch that could not be predicted.
                    let place = root + round * p;
                    hits[len] = place | (index as u32) << PLACE_BITS;
                    len += usize::from(place < width);
                }
            }
            *end = len;
        }
    }
    ends
}

#[inline(always)]
pub fn distribute(hits: &[u32], buckets: &mut [u32], ends: &mut [usize]) {
    for &hit in hits {
        let end = &mut ends[(hit & BLOCK_MASK) as usize / BLOCK];
        buckets[*end] = hit;
        *end += 1;
    }
}

#[inline(always)]
pub fn find_hits(hits: &[u32], place: u16, found: &mut Vec<u32>) {
    const RUN: usize = 64;
    let is_match = |hit: u32| hit & 0xffff == u32::from(place);
    let mut search = |from: usize, run: &[u32]| {
        found.extend((from as u32..).zip(run).filter(|(_, hit)| is_match(**hit)).map(|(i, _)| i));
    };
    let (runs, rest) = hits.as_chunks::<RUN>();
    for (index, run) in runs.iter().enumerate() {
        if run.iter().fold(false, |any, &hit| any | is_match(hit)) {
            search(index * RUN, run);
        }
    }
    search(runs.len() * RUN, rest);
}

#[inline(always)]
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

#[inline(always)]
pub fn add_logs(divisors: Divisors, logs: &[u8], offsets: &[u16], sums: &mut [u16]) {
    for (index, &log) in logs.iter().enumerate() {
        let test = Test::new(divisors, index);
        for (sum, &offset) in sums.iter_mut().zip(offsets) {
            *sum += if test.hits(offset) { log.into() } else { 0 };
        }
    }
}

#[inline(always)]
pub fn find_divisors(divisors: Divisors, offset: u16, found: &mut Vec<u32>) {
    for from in (0..divisors.primes.len()).step_by(HALF_LANES) {
        let run = Divisors {
            primes: &divisors.primes[from..][..HALF_LANES],
            inverses: &divisors.inverses[from..][..HALF_LANES],
            max_quotients: &divisors.max_quotients[from..][..HALF_LANES],
            roots: [
                &divisors.roots[0][from..][..HALF_LANES],
                &divisors.roots[1][from..][..HALF_LANES],
            ],
        };
        let hits = |index: usize| Test::new(run, index).hits(offset);
        if (0..HALF_LANES).fold(false, |any, index| any | hits(index)) {
            found.extend((0..HALF_LANES).filter(|&i| hits(i)).map(|i| (from + i) as u32));
        }
    }
}

/// One prime's test for a hit on an offset.
pub struct Test {
    pub inverse: u16,
    pub max_quotient: u16,
    /// (p - root) times the inverse, for each root.
    pub shifts: [u16; 2],
}

impl Test {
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
