//! The squarefree numbers m up to z with no prime factor above y, which leaves are made of.
//!
//! Each number of the wheel has a 16-bit key: μ(m) times half its least prime factor, or zero if
//! it is no such m. One signed comparison thus finds, sixteen at a time, the m whose factors all
//! exceed a given prime, and sorts them by sign.

use super::lanes::{KeyGroup, Lanes, with_lanes};
use super::limits::MAX_Z;
use crate::base::control::{Interrupt, Meter};
use crate::base::cpu::Cpu;
use crate::base::pages;
use crate::math::sieve::wheel::{bit_index, number, rank};

const GROUP: usize = 16;
const BATCH_GROUPS: usize = 256;

/// The integers whose keys are made together, within the second-level cache.
const SEGMENT_SPAN: u64 = 60 << 14;

/// The nanoseconds for each integer up to z.
pub const COFACTOR_COST: f64 = 1.0;

/// The keys saturate, so they tell factors apart only up to this.
const LARGEST_FACTOR: u64 = 2 * i16::MAX as u64;

const _: () = assert!(MAX_Z.isqrt() < LARGEST_FACTOR);

pub struct Cofactors {
    keys: Vec<KeyGroup>,
}

/// Room for a batch of each sign.
pub struct Batch(Box<[[u32; GROUP * BATCH_GROUPS]; 2]>);

impl Batch {
    pub fn new() -> Self {
        Self(Box::new([[0; _]; 2]))
    }
}

impl Cofactors {
    /// `primes` are those from 7 to z.
    pub fn new(primes: &[u32], y: u64, z: u64, meter: &mut Meter) -> Result<Self, Interrupt> {
        let between = |low: u64, high: u64| {
            let from = &primes[primes.partition_point(|&p| u64::from(p) < low)..];
            from[..from.partition_point(|&p| u64::from(p) < high)].iter().map(|&p| u64::from(p))
        };
        let end = (z + 1).next_multiple_of(60);
        let (mut groups, mut low) = (pages::zeroed::<KeyGroup>(rank(end) / GROUP), 0);
        while low < end {
            // A key follows from that of m over its least factor, which is a prime or lies in an
            // earlier segment.
            let high = (7 * low).clamp(300, low + SEGMENT_SPAN).min(end);
            let keys = &mut groups.as_flattened_mut()[..rank(high)];
            keys[rank(low)..].fill(-i16::MAX);
            keys[0] = i16::MAX;
            between(low, high.min(LARGEST_FACTOR)).for_each(|p| keys[bit_index(p)] = -half(p));
            between(low.max(y + 1), high).for_each(|p| keys[bit_index(p)] = 0);
            // The least factor comes last, and so stays.
            between(0, high.isqrt() + 1).rev().for_each(|p| key_multiples(keys, p, low));
            meter.charge((high - low) as f64 * COFACTOR_COST)?;
            low = high;
        }
        Ok(Self { keys: groups })
    }

    /// Visits the m in `(above, most]` whose prime factors all exceed `p`, in batches: first those
    /// with μ(m) = -1, then those with μ(m) = 1.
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

/// Keys the multiples of `p` from `low` and from its square on, as if it were their least factor.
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
