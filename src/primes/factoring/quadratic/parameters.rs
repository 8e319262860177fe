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
    pub rounds: usize,
    pub slack: i32,
    pub a_size: u32,
}

/// Bits of the number, then the fields in order, with the width in KiB. Sizes between two rows are
/// interpolated.
const TABLE: [[usize; 8]; 14] = [
    [72, 64, 8, 15, 0, 6, 5, 1],
    [100, 160, 12, 30, 0, 16, 13, 2],
    [133, 544, 16, 50, 0, 24, 17, 3],
    [166, 1800, 32, 100, 0, 64, 26, 4],
    [183, 3300, 32, 150, 0, 80, 28, 4],
    [199, 5600, 32, 150, 37, 96, 30, 4],
    [216, 8800, 32, 150, 40, 128, 34, 4],
    [232, 13000, 32, 150, 43, 160, 38, 4],
    [249, 20000, 64, 150, 45, 192, 41, 5],
    [266, 30000, 64, 150, 47, 224, 43, 5],
    [282, 46000, 64, 150, 49, 256, 46, 5],
    [299, 66000, 96, 150, 50, 288, 48, 5],
    [316, 94000, 96, 180, 52, 320, 50, 6],
    [333, 130000, 128, 200, 54, 320, 51, 6],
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
            slack: between(7) as i32,
            rounds: 16,
            a_size: 3000,
        }
    }
}
