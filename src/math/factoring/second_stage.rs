//! Montgomery's second stage, which p - 1 and the curves share.
//!
//! It allows a group's order one prime between B1 and B2. That prime is written as a giant step
//! plus or minus a baby step. The two multiples then have the same coordinate modulo the factor,
//! whichever the sign, so one product tests both signs.

use std::mem::swap;

use dashu_int::UBig;

use crate::math::arithmetic::euclid::{gcd, gcd_u64};
use crate::math::arithmetic::modular::Ring;
use crate::math::arithmetic::poll::Poll;

/// This many giant steps share a gcd.
const GIANT_BATCH: usize = 256;
/// The choices of giant step. Each is twice an odd number with many small factors.
const STRIDES: [u64; 8] = [30, 90, 150, 210, 630, 1050, 2310, 6930];

/// The giant and baby steps that meet in a prime.
#[derive(Clone)]
pub struct Pairs {
    stride: u64,
    /// At `j / 2`, for each odd j up to half the stride: its rank among those coprime to it.
    babies: Vec<Option<usize>>,
    /// For each giant step from the first, a row of bits: the babies that it meets.
    rows: Vec<u64>,
    row_len: usize,
}

impl Pairs {
    /// With no primes yet. `b1` is at least 15.
    pub fn new(b1: u64, b2: u64) -> Self {
        // A baby step costs about two products for each unit of the stride, a giant step ten.
        let strides = STRIDES.into_iter().filter(|stride| stride / 2 <= b1);
        let stride =
            strides.min_by_key(|stride| 2 * stride + 10 * b2 / stride).unwrap_or(STRIDES[0]);
        let mut ranks = 0usize..;
        let rank = |j| if gcd_u64(j, stride) == 1 { ranks.next() } else { None };
        let babies = (1..=stride / 2).step_by(2).map(rank).collect();
        let row_len = ranks.start.div_ceil(64);
        let rows = vec![0; ((b2 + stride / 2) / stride) as usize * row_len];
        Self { stride, babies, rows, row_len }
    }

    /// Adds a prime above B1 and up to B2.
    pub fn insert(&mut self, prime: u64) {
        let giant = (prime + self.stride / 2) / self.stride;
        if let Some(rank) = self.babies[prime.abs_diff(giant * self.stride) as usize / 2] {
            self.rows[(giant as usize - 1) * self.row_len + rank / 64] |= 1 << (rank % 64);
        }
    }

    /// For 1, 3, 5 and so on up to half the giant step, whether it is a baby step.
    pub fn babies(&self) -> impl Iterator<Item = bool> {
        self.babies.iter().map(Option::is_some)
    }

    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let row_len = self.row_len;
        self.rows.chunks(GIANT_BATCH * row_len).map(move |rows| Batch { rows, row_len })
    }
}

/// The pairs of some consecutive giant steps.
pub struct Batch<'a> {
    rows: &'a [u64],
    row_len: usize,
}

impl Batch<'_> {
    pub fn giants(&self) -> usize {
        self.rows.len() / self.row_len
    }

    /// What the modulus shares with the differences of the paired coordinates.
    pub fn common_divisor<R: Ring, Stop>(
        &self,
        ring: &R,
        giants: &[R::Residue],
        babies: &[R::Residue],
        poll: &mut impl Poll<Stop>,
    ) -> Result<UBig, Stop> {
        // Two products take turns, so that neither waits for its last result.
        let (mut product, mut other) = (ring.one(), ring.one());
        for (row, giant) in self.rows.chunks(self.row_len).zip(giants) {
            for (mut bits, babies) in row.iter().copied().zip(babies.chunks(64)) {
                while bits != 0 {
                    poll()?;
                    let baby = &babies[bits.trailing_zeros() as usize];
                    product = ring.mul(&product, &ring.sub(giant, baby));
                    swap(&mut product, &mut other);
                    bits &= bits - 1;
                }
            }
        }
        gcd(ring.value(&ring.mul(&product, &other)), ring.modulus(), poll)
    }
}
