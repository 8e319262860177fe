//! Sieves with the primes smaller than a block. They hit every block, and their roots fit 16 bits,
//! so a vector holds twice as many of them.

use std::ops::Range;

use super::factor_base::{FactorBase, rounded_log};
use super::kernels::{BLOCK, Divisors, U16_LANES};
use super::polynomial::Family;
use super::roots::Roots;
use super::storage::Aligned;
use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::inverse;

/// The length of a block with enough padding that any sum of two 16-bit indices is in bounds. So a
/// prime's last hits may fall past the block, which saves a branch.
pub const PADDED_BLOCK: usize = 4 * BLOCK;

/// Primes with about this many hits in a block, or fewer, are sieved through lists of positions.
const LISTED_HITS: usize = 16;

/// One vector of consecutive primes. Each root has at most `rounds` hits, and each hit adds `log`.
struct Run {
    rounds: usize,
    log: u8,
}

pub struct MediumPrimes {
    primes: Aligned<u16>,
    inverses: Aligned<u16>,
    max_quotients: Aligned<u16>,
    /// The length of a block modulo each prime.
    block_rests: Aligned<u16>,
    /// Each prime's first two hits in the current block.
    roots: [Aligned<u16>; 2],
    /// The logarithm of each prime. It is zero for 2 and the primes of `a`, whose roots are not
    /// valid.
    pub logs: Vec<u8>,
    /// The columns of the primes that are sieved one at a time. The larger ones are in `runs`.
    strided: Range<usize>,
    runs: Vec<Run>,
    positions: Aligned<u16>,
}

impl MediumPrimes {
    pub fn new(base: &FactorBase) -> Self {
        let primes = &base.primes[..base.medium];
        let (unsieved, len) = (base.parameters.unsieved, base.parameters.width.min(BLOCK));
        let often_hitting = primes.partition_point(|&p| p as usize * LISTED_HITS < len);
        let strided =
            unsieved..often_hitting.max(unsieved).next_multiple_of(U16_LANES).min(primes.len());
        let run = |primes: &[u32]| Run {
            rounds: len.div_ceil(primes[0] as usize),
            log: rounded_log(primes[U16_LANES / 2]),
        };
        let runs: Vec<_> = primes[strided.end..].chunks(U16_LANES).map(run).collect();
        Self {
            positions: Aligned::zeroed(runs.first().map_or(0, |run| run.rounds * 2 * U16_LANES)),
            strided,
            runs,
            primes: Aligned::mapped(primes, |p| p as u16),
            inverses: Aligned::mapped(primes, |p| inverse(u64::from(p | 1)) as u16),
            max_quotients: Aligned::mapped(primes, |p| u16::MAX / p as u16),
            block_rests: Aligned::mapped(primes, |p| (BLOCK as u32 % p) as u16),
            roots: [(); 2].map(|()| Aligned::zeroed(primes.len())),
            logs: vec![0; primes.len()],
        }
    }

    pub fn start_family(&mut self, base: &FactorBase, family: &Family) {
        for (column, log) in self.logs.iter_mut().enumerate().skip(1) {
            *log = rounded_log(base.primes[column]);
            // A prime that divides the multiplier has one root, which is sieved twice. So it adds
            // half.
            if column >= base.parameters.unsieved && base.square_roots[column] == 0 {
                *log = log.div_ceil(2);
            }
        }
        family.a_columns.iter().for_each(|&column| self.logs[column as usize] = 0);
    }

    #[inline(always)]
    pub fn first_block(&mut self, roots: &Roots) {
        for (offsets, positions) in self.roots.iter_mut().zip(&roots.positions) {
            offsets.iter_mut().zip(positions.iter()).for_each(|(to, &from)| *to = from as u16);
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

    /// Adds the logarithms of the sieved primes to the first `len` bytes.
    pub fn sieve(&mut self, cpu: Cpu, len: usize, bytes: &mut [u8; PADDED_BLOCK]) {
        self.sieve_by_strides(len, bytes);
        cpu.vectorised(
            #[inline(always)]
            || self.sieve_by_lists(len, bytes),
        );
    }

    #[inline(never)]
    fn sieve_by_strides(&self, len: usize, bytes: &mut [u8; PADDED_BLOCK]) {
        let columns = self.strided.clone();
        let roots = self.roots[0][columns.clone()].iter().zip(&self.roots[1][columns.clone()]);
        let primes = self.primes[columns.clone()].iter().zip(&self.logs[columns]);
        for ((&p, &log), (&a, &b)) in primes.zip(roots) {
            // An index that is a sum of two 16-bit numbers needs no bounds check.
            let [a, b, next_a, next_b] = [a, b, a + p, b + p].map(usize::from);
            let mut add = |position: usize| bytes[position] = bytes[position].wrapping_add(log);
            // The number of iterations changes slowly from prime to prime, so the exit is well
            // predicted.
            let (mut offset, last) = (0, len as u16 - p);
            while offset < last {
                [a, b, next_a, next_b].into_iter().for_each(|root| add(root + usize::from(offset)));
                offset += 2 * p;
            }
            if usize::from(offset) < len {
                [a, b].into_iter().for_each(|root| add(root + usize::from(offset)));
            }
        }
    }

    /// Sieves with the primes that have few hits. Vectors compute a list of the positions, and one
    /// scalar loop adds the logarithm at each.
    #[inline(always)]
    fn sieve_by_lists(&mut self, len: usize, bytes: &mut [u8; PADDED_BLOCK]) {
        // A position past the block is redirected to a spare byte, a different one for each lane.
        let spares: [u16; U16_LANES] = std::array::from_fn(|lane| (len + lane) as u16);
        let [primes, first, second] = [&self.primes, &self.roots[0], &self.roots[1]]
            .map(|all| all[self.strided.end..].as_chunks::<U16_LANES>().0);
        let rounds = self.positions.as_chunks_mut::<U16_LANES>().0.as_chunks_mut::<2>().0;
        for ((primes, run), (first, second)) in
            primes.iter().zip(&self.runs).zip(first.iter().zip(second))
        {
            let (rounds, primes, mut both) =
                (&mut rounds[..run.rounds], *primes, [*first, *second]);
            for round in rounds.iter_mut() {
                for (positions, roots) in round.iter_mut().zip(&mut both) {
                    for lane in 0..U16_LANES {
                        positions[lane] = roots[lane].min(spares[lane]);
                        roots[lane] = roots[lane].saturating_add(primes[lane]);
                    }
                }
            }
            add_to_each(rounds.as_flattened(), run.log, bytes);
        }
    }
}

#[inline(never)]
fn add_to_each(positions: &[[u16; U16_LANES]], log: u8, bytes: &mut [u8; PADDED_BLOCK]) {
    for positions in positions {
        for &position in positions {
            bytes[usize::from(position)] = bytes[usize::from(position)].wrapping_add(log);
        }
    }
}
