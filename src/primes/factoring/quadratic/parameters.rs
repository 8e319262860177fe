//! The settings for each size of number. `docs/quadratic-sieve.md` says how they were chosen.

use super::kernels::{BLOCK, HALF_LANES};

#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    /// The size of the factor base, a multiple of the vector length.
    pub primes: usize,
    /// The values sieved for each polynomial, centred on zero: part of a block, or whole blocks.
    pub width: usize,
    /// A large prime may be this many times the largest of the base.
    pub large_ratio: u32,
    /// A product of two large primes may have this many bits. Zero allows only one large prime.
    pub pair_bits: u32,
    /// This many of the first primes are not sieved, since they cost many hits and say little.
    pub unsieved: usize,
    /// The bits by which the threshold is lowered for the unsieved primes.
    pub allowance: u8,
    pub slack: i32,
    pub a_size: u32,
}

/// Bits of the number, then the fields in order, with the width in KiB. Sizes between two rows are
/// interpolated.
const TABLE: [[usize; 7]; 14] = [
    [72, 64, 4, 20, 0, 6, 5],
    [100, 160, 16, 30, 0, 10, 8],
    [133, 512, 32, 50, 0, 16, 12],
    [166, 1600, 32, 80, 0, 24, 16],
    [183, 3000, 32, 100, 0, 32, 18],
    [199, 5000, 64, 100, 0, 32, 20],
    [216, 9000, 64, 100, 0, 40, 22],
    [232, 14000, 96, 100, 42, 48, 22],
    [249, 22000, 128, 100, 44, 48, 22],
    [266, 34000, 128, 100, 46, 48, 22],
    [282, 48000, 192, 100, 48, 48, 22],
    [299, 66000, 256, 100, 50, 48, 22],
    [316, 90000, 320, 120, 51, 48, 22],
    [333, 120000, 384, 140, 52, 48, 22],
];

impl Parameters {
    pub fn for_bits(bits: usize) -> Self {
        let above = TABLE.partition_point(|row| row[0] <= bits).clamp(1, TABLE.len() - 1);
        let (low, high) = (TABLE[above - 1], TABLE[above]);
        let (step, span) = (bits.clamp(low[0], high[0]) - low[0], high[0] - low[0]);
        let between =
            |field: usize| (low[field] * (span - step) + high[field] * step + span / 2) / span;
        let width = between(2) << 10;
        Self {
            primes: between(1).next_multiple_of(HALF_LANES),
            width: if width < BLOCK { width } else { (width + BLOCK / 2) / BLOCK * BLOCK },
            large_ratio: between(3) as u32,
            pair_bits: if low[4] == 0 { 0 } else { between(4) as u32 },
            unsieved: between(5),
            allowance: between(6) as u8,
            slack: 3,
            a_size: 3000,
        }
    }
}
