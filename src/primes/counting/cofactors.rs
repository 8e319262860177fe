//! The squarefree numbers m up to z with no prime factor above y, which leaves are made of.
//!
//! Each number of the wheel has a 16-bit key: μ(m) times its least prime factor, or zero if it is
//! no such m. One signed comparison thus finds, sixteen at a time, the m whose factors all exceed
//! a given prime, and sorts them by sign.

use super::bitmap::{number, rank};
use super::lanes::{KeyGroup, Lanes, with_lanes};
use crate::control::{Control, Interrupt};
use crate::cpu::Cpu;
use crate::primes::sieve::wheel::bit_index;

const GROUP: usize = 16;
const BATCH_GROUPS: usize = 256;

/// The keys saturate, so they tell factors apart only up to the root of this.
pub const MAX_Z: u64 = (i16::MAX as u64 - 1).pow(2);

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
    pub fn new(primes: &[u32], y: u64, z: u64, control: &Control) -> Result<Self, Interrupt> {
        let len = rank(z + 1);
        let mut groups = vec![[i16::MAX; GROUP]; len.div_ceil(GROUP)];
        let keys = &mut groups.as_flattened_mut()[..len];
        // The least factor comes last, and so stays.
        for (index, &p) in primes.iter().enumerate().rev() {
            if index < 256 || index % 256 == 0 {
                control.check()?;
            }
            let p = u64::from(p);
            let least = if p > y { 0 } else { p.min(i16::MAX as u64) as i16 };
            for_multiples(keys, p, z, |key| *key = -key.signum() * least);
            for_multiples(keys, p * p, z, |key| *key = 0);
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
            let [odd, even] = with_lanes!(cpu, |l| self.select(l, p as i16, start, stop, batch));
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
            let signs = l.beyond(keys, p);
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

/// Changes the key of each multiple of `n` up to `z`.
fn for_multiples(keys: &mut [i16], n: u64, z: u64, change: impl Fn(&mut i16)) {
    for first in (0..8).map(|cofactor| n * number(cofactor)).take_while(|&first| first <= z) {
        let mut at = bit_index(first);
        while let Some(key) = keys.get_mut(at) {
            change(key);
            at = at.saturating_add((n as usize).saturating_mul(8));
        }
    }
}
