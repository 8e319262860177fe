//! A segmented sieve for the Möbius function on the numbers prime to 6, with a byte for each
//! (Hurst, "Computations of the Mertens function and improved bounds on the Mertens conjecture").
//!
//! Each prime adds its *weight*, the least odd number above 2·log₂ p, to its multiples. The low bit
//! of the sum is then the parity of the primes found, and its size shows whether one large prime is
//! missing. So the sieve neither multiplies nor divides.

use super::wheel::Wheel::PrimeToSix;
use crate::base::control::{Control, Interrupt};
use crate::base::cpu::Cpu;
use crate::math::sieve::primes_up_to;

/// The length of a segment, which fits the L2 cache.
pub const SEGMENT: usize = 1 << 18;
/// The length of a slice, which fits the L1 cache.
const SLICE: usize = 24 << 10;
/// The primes up to this one are sieved a slice at a time.
const LARGEST_SLICED: u32 = 1 << 10;
/// The top bit marks a multiple of a square. The weights of a number below 2^50 stay under it.
const SQUARE: u8 = 0x80;

/// These primes are presieved: each group's weights are added from one repeating pattern, a vector
/// at a time.
const GROUPS: [&[u64]; 12] = [
    &[5, 7, 11, 13],
    &[17, 19, 23],
    &[29, 31],
    &[37, 41],
    &[43, 47],
    &[53, 59],
    &[61, 67],
    &[71, 73],
    &[79, 83],
    &[89, 97],
    &[101, 103],
    &[107, 109],
];
/// A sieve to a lower bound than this is too short to be worth building the patterns.
const LEAST_PATTERNED: u64 = 1 << 20;

pub struct MoebiusSieve {
    /// The primes from 5 to the root of the bound, with their weights.
    primes: Vec<(u32, u8)>,
    /// The number of primes that the patterns cover.
    patterned: usize,
    patterns: Vec<Vec<u8>>,
}

fn weight(p: u64) -> u8 {
    ((p * p).ilog2() + 1) as u8 | 1
}

impl MoebiusSieve {
    /// A sieve for the numbers up to `bound`, which is at most 2^50.
    pub fn new(bound: u64, control: &Control) -> Result<Self, Interrupt> {
        let primes = primes_up_to(bound.isqrt() as u32, control)?;
        let primes = primes.iter().skip(2).map(|&p| (p, weight(p.into()))).collect();
        let groups = if bound < LEAST_PATTERNED { &[][..] } else { &GROUPS };
        let pattern = |group: &&[u64]| {
            let mut pattern = vec![0; 2 * group.iter().product::<u64>() as usize];
            for &p in *group {
                PrimeToSix.each_multiple(p, 0, pattern.len(), |at| pattern[at] += weight(p));
            }
            pattern
        };
        let patterned = groups.iter().map(|group| group.len()).sum();
        Ok(Self { primes, patterned, patterns: groups.iter().map(pattern).collect() })
    }

    /// Sets `signs` to μ of the numbers from the rank `first` on.
    pub fn fill(&self, first: u64, signs: &mut [i8]) {
        let sums: &mut [u8] = bytemuck::cast_slice_mut(signs);
        let last = PrimeToSix.number(first + sums.len() as u64 - 1);
        let primes =
            &self.primes[..self.primes.partition_point(|it| u64::from(it.0).pow(2) <= last)];
        let unpatterned = primes.get(self.patterned..).unwrap_or_default();
        let (small, large) =
            unpatterned.split_at(unpatterned.partition_point(|it| it.0 <= LARGEST_SLICED));
        Cpu::best().vectorised(
            #[inline(always)]
            || {
                for (slice, first) in sums.chunks_mut(SLICE).zip((first..).step_by(SLICE)) {
                    slice.fill(0);
                    self.patterns.iter().for_each(|pattern| add_pattern(pattern, first, slice));
                    add_weights(small, first, slice);
                }
                add_weights(large, first, sums);
                for &(p, _) in primes {
                    PrimeToSix.each_multiple(u64::from(p).pow(2), first, sums.len(), |at| {
                        sums[at] = SQUARE
                    });
                }
                to_signs(first, sums);
            },
        );
    }
}

#[inline(always)]
fn add_pattern(pattern: &[u8], first: u64, mut sums: &mut [u8]) {
    let mut part = &pattern[(first % pattern.len() as u64) as usize..];
    while !sums.is_empty() {
        let (start, rest) = sums.split_at_mut(part.len().min(sums.len()));
        start.iter_mut().zip(part).for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
        (sums, part) = (rest, pattern);
    }
}

#[inline(always)]
fn add_weights(primes: &[(u32, u8)], first: u64, sums: &mut [u8]) {
    for &(p, weight) in primes {
        PrimeToSix.each_multiple(p.into(), first, sums.len(), |at| {
            sums[at] = sums[at].wrapping_add(weight)
        });
    }
}

/// Turns each sum of weights into μ(n). A weight is from 2 to 2.5 times log₂ p, so the weights of n
/// add up to at least 2·log₂ n if all its primes were sieved. If it has a prime above √n that was
/// not, they add up to less than 1.25·log₂ n.
#[inline(always)]
fn to_signs(mut first: u64, mut sums: &mut [u8]) {
    while !sums.is_empty() {
        let log = PrimeToSix.number(first).ilog2();
        let len = (PrimeToSix.count(2 << log) - first).min(sums.len() as u64);
        let (octave, rest) = sums.split_at_mut(len as usize);
        for sum in octave {
            let is_odd = (*sum & 1 == 1) != (*sum < 2 * log as u8);
            *sum = if *sum == SQUARE {
                0
            } else if is_odd {
                u8::MAX
            } else {
                1
            };
        }
        (first, sums) = (first + len, rest);
    }
}

/// The sum of some values of μ.
#[inline]
pub fn total(signs: &[i8]) -> i64 {
    // The sum of a block fits a byte, so a whole vector is added at once.
    let (blocks, rest) = signs.as_chunks::<64>();
    let sum = |signs: &[i8]| i64::from(signs.iter().fold(0i8, |sum, &sign| sum.wrapping_add(sign)));
    blocks.iter().map(|block| sum(block)).sum::<i64>() + sum(rest)
}
