//! The cofactors m of the leaves x / (p m): the squarefree m up to z with no prime factor above y.
//!
//! Each of the wheel's numbers has a 16-bit key. It is μ(m) times half the least prime factor of m,
//! or zero if m is not a cofactor. So signed comparisons, sixteen at a time, find the m whose prime
//! factors all exceed p, and separate them by the sign of μ(m).

use super::lanes::{KeyGroup, Lanes, with_lanes};
use super::limits::MAX_Z;
use crate::base::control::{Interrupt, Meter};
use crate::base::cpu::Cpu;
use crate::base::pages;
use crate::math::sieve::wheel::{bit_index, number, rank};

/// The keys in a [`KeyGroup`].
const GROUP: usize = 16;
const BATCH_GROUPS: usize = 256;

/// The keys of this many integers are computed together, within the L2 cache.
const SEGMENT_SPAN: u64 = 60 << 14;

/// The nanoseconds that the keys take for each integer up to z.
pub const COFACTOR_COST: f64 = 1.0;

/// A key cannot hold a larger least factor than this. Larger primes all get the same key.
const LARGEST_FACTOR: u64 = 2 * i16::MAX as u64;

const _: () = assert!(MAX_Z.isqrt() < LARGEST_FACTOR);

pub struct Cofactors {
    keys: Vec<KeyGroup>,
}

/// A buffer for the cofactors with an odd number of prime factors, and one for the rest.
pub struct Batch(Box<[[u32; GROUP * BATCH_GROUPS]; 2]>);

impl Batch {
    pub fn new() -> Self {
        Self(Box::new([[0; _]; 2]))
    }
}

impl Cofactors {
    /// `primes` must be the primes from 7 to z.
    pub fn new(primes: &[u32], y: u64, z: u64, meter: &mut Meter) -> Result<Self, Interrupt> {
        let between = |low: u64, high: u64| {
            let from = &primes[primes.partition_point(|&p| u64::from(p) < low)..];
            from[..from.partition_point(|&p| u64::from(p) < high)].iter().map(|&p| u64::from(p))
        };
        let end = (z + 1).next_multiple_of(60);
        let (mut groups, mut low) = (pages::zeroed::<KeyGroup>(rank(end) / GROUP), 0);
        while low < end {
            // The key of m is derived from the key of m / p, where p is m's least prime factor.
            // That quotient is a prime or lies in an earlier segment, because no segment ends past
            // 7 times its start.
            let high = (7 * low).clamp(300, low + SEGMENT_SPAN).min(end);
            let keys = &mut groups.as_flattened_mut()[..rank(high)];
            keys[rank(low)..].fill(-i16::MAX);
            keys[0] = i16::MAX;
            between(low, high.min(LARGEST_FACTOR)).for_each(|p| keys[bit_index(p)] = -half(p));
            between(low.max(y + 1), high).for_each(|p| keys[bit_index(p)] = 0);
            // The primes descend, so that a number's least factor writes its key last.
            between(0, high.isqrt() + 1).rev().for_each(|p| key_multiples(keys, p, low));
            meter.charge((high - low) as f64 * COFACTOR_COST)?;
            low = high;
        }
        Ok(Self { keys: groups })
    }

    /// Calls `visit` with batches of the m in `(above, most]` whose prime factors all exceed `p`.
    /// Each batch is two lists: the m with μ(m) = -1, and those with μ(m) = 1.
    pub fn visit(
        &self,
        cpu: Cpu,
        p: u64,
        (above, most): (u64, u64),
        batch: &mut Batch,
        mut visit: impl FnMut([&[u32]; 2]),
    ) {
        let (mut start, end) = (rank(above + 1), rank(most + 1));
        while start < end {
            let stop = end.min((start / GROUP + BATCH_GROUPS) * GROUP);
            let [odd, even] = with_lanes!(cpu, |l| self.select(l, half(p), start, stop, batch));
            visit([&batch.0[0][..odd], &batch.0[1][..even]]);
            start = stop;
        }
    }

    /// Fills `batch` from the keys in `start..stop` whose absolute value exceeds the key `p`, and
    /// returns the lengths of its two lists.
    #[inline(always)]
    fn select<L: Lanes>(
        &self,
        l: L,
        p: i16,
        start: usize,
        stop: usize,
        batch: &mut Batch,
    ) -> [usize; 2] {
        let groups = &self.keys[start / GROUP..stop.div_ceil(GROUP)];
        let mut low = (start / GROUP * 60) as u32;
        let mut wanted = u16::MAX << (start % GROUP);
        let mut lens = [0; 2];
        for (index, keys) in groups.iter().enumerate() {
            if index + 1 == groups.len() {
                wanted &= u16::MAX >> (stop.wrapping_neg() % GROUP);
            }
            let signs = l.compare_keys(keys, p);
            for sign in 0..2 {
                let bits = signs[sign] & wanted;
                let room = batch.0[sign][lens[sign]..].first_chunk_mut();
                l.unpack(bits, low, room.expect("a batch holds all its groups"));
                lens[sign] += bits.count_ones() as usize;
            }
            (low, wanted) = (low + 60, u16::MAX);
        }
        lens
    }
}

fn half(p: u64) -> i16 {
    (p / 2) as i16
}

/// Sets the key of each multiple of `p`, from `low` and from p² on, as if `p` were its least
/// factor.
fn key_multiples(keys: &mut [i16], p: u64, low: u64) {
    let first = rank(low.div_ceil(p).max(p));
    for mut cofactor in first..first + 8 {
        let mut at = bit_index(p * number(cofactor));
        while at < keys.len() {
            let key = keys[cofactor];
            keys[at] = half(p) * (i16::from(key < -half(p)) - i16::from(key > half(p)));
            (at, cofactor) = (at + 8 * p as usize, cofactor + 8);
        }
    }
}
