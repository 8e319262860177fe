//! The primes below the size of a block, which hit every block and whose roots fit 16 bits.

use super::base::{Base, rounded_log};
use super::kernels::{BLOCK, Divisors};
use super::polynomial::Family;
use super::roots::Roots;
use super::storage::Aligned;
use crate::primes::primality::small::inverse;

/// Hits that miss the block land on one of this many bytes past its end, which spares a branch.
const SPARE: usize = 64;

pub struct Medium {
    primes: Aligned<u16>,
    inverses: Aligned<u16>,
    max_quotients: Aligned<u16>,
    /// The length of a block modulo each prime.
    block_rests: Aligned<u16>,
    /// The first offsets in the current block.
    roots: [Aligned<u16>; 2],
    /// Zero where the roots mean nothing: for 2 and the primes of `a`.
    pub logs: Vec<u8>,
}

impl Medium {
    pub fn new(base: &Base) -> Self {
        let primes = &base.primes[..base.medium];
        Self {
            primes: Aligned::mapped(primes, |p| p as u16),
            inverses: Aligned::mapped(primes, |p| inverse(u64::from(p | 1)) as u16),
            max_quotients: Aligned::mapped(primes, |p| u16::MAX / p as u16),
            block_rests: Aligned::mapped(primes, |p| (BLOCK as u32 % p) as u16),
            roots: [(); 2].map(|()| Aligned::zeroed(primes.len())),
            logs: vec![0; primes.len()],
        }
    }

    pub fn start_family(&mut self, base: &Base, family: &Family) {
        for (column, log) in self.logs.iter_mut().enumerate().skip(1) {
            *log = rounded_log(base.primes[column]);
            // The two roots of a prime of the multiplier are the same, so it is sieved twice.
            if column >= base.parameters.unsieved && base.square_roots[column] == 0 {
                *log = log.div_ceil(2);
            }
        }
        family.a_columns.iter().for_each(|&column| self.logs[column as usize] = 0);
    }

    #[inline(always)]
    pub fn first_block(&mut self, roots: &Roots) {
        for (offsets, places) in self.roots.iter_mut().zip(&roots.places) {
            offsets.iter_mut().zip(places.iter()).for_each(|(to, &from)| *to = from as u16);
        }
    }

    #[inline(always)]
    pub fn next_block(&mut self) {
        for roots in &mut self.roots {
            for ((root, &rest), &p) in roots.iter_mut().zip(&*self.block_rests).zip(&*self.primes) {
                let moved = root.wrapping_sub(rest);
                *root = moved.min(moved.wrapping_add(p));
            }
        }
    }

    pub fn divisors(&self) -> Divisors<'_> {
        Divisors {
            primes: &self.primes,
            inverses: &self.inverses,
            max_quotients: &self.max_quotients,
            roots: [&self.roots[0], &self.roots[1]],
        }
    }

    /// Sieves the first `len` bytes with the primes from column `from` on. The array is twice as
    /// long as a block so that no index needs a check.
    #[inline(never)]
    pub fn sieve(&self, from: usize, len: usize, bytes: &mut [u8; 2 * BLOCK]) {
        let len = len.min(BLOCK);
        let with_fewer =
            |hits: usize| self.primes.partition_point(|&p| p as usize * hits <= len).max(from);
        let [four, three, two, one] = [4, 3, 2, 1].map(with_fewer);
        self.sieve_run(from, four, len, bytes, |p, sure| sure + p <= len);
        self.sieve_exactly::<3>(four, three, len, bytes);
        self.sieve_exactly::<2>(three, two, len, bytes);
        self.sieve_exactly::<1>(two, one, len, bytes);
        self.sieve_exactly::<0>(one, self.primes.len(), len, bytes);
    }

    #[inline(always)]
    fn entries(&self, from: usize, to: usize) -> impl Iterator<Item = (usize, u8, usize, usize)> {
        let roots = self.roots[0][from..to].iter().zip(&self.roots[1][from..to]);
        let primes = self.primes[from..to].iter().zip(&self.logs[from..to]);
        primes.zip(roots).map(|((&p, &log), (&a, &b))| (p as usize, log, a as usize, b as usize))
    }

    #[inline(always)]
    fn sieve_run(
        &self,
        from: usize,
        to: usize,
        len: usize,
        bytes: &mut [u8; 2 * BLOCK],
        _f: impl Fn(usize, usize) -> bool,
    ) {
        let mut add = |place: usize, log: u8| bytes[place] = bytes[place].wrapping_add(log);
        for (p, log, a, b) in self.entries(from, to) {
            let (a, b) = (a % BLOCK, b % BLOCK);
            // The count of sure hits changes slowly from prime to prime, so it is well predicted.
            let (mut offset, last) = (0, len.saturating_sub(p));
            while offset <= last {
                add(a + offset, log);
                add(b + offset, log);
                offset += p;
            }
            let spare = len + p % SPARE;
            add((a + offset).min(spare), log);
            add((b + offset).min(spare ^ 1), log);
        }
    }

    #[inline(always)]
    fn sieve_exactly<const HITS: usize>(
        &self,
        from: usize,
        to: usize,
        len: usize,
        bytes: &mut [u8; 2 * BLOCK],
    ) {
        let mut add = |place: usize, log: u8| {
            bytes[place as u16 as usize] = bytes[place as u16 as usize].wrapping_add(log)
        };
        for (p, log, mut a, mut b) in self.entries(from, to) {
            for _ in 0..HITS {
                add(a, log);
                add(b, log);
                (a, b) = (a + p, b + p);
            }
            let spare = len + p % SPARE;
            add(a.min(spare), log);
            add(b.min(spare ^ 1), log);
        }
    }
}
