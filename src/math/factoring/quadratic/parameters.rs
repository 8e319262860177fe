//! The settings for each size of number. `docs/internals/quadratic-sieve.md` says how they were
//! chosen.

use super::kernels::{BLOCK, U16_LANES};

#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    /// The size of the factor base, a multiple of the vector length.
    pub primes: usize,
    /// The length of the interval that is sieved for each polynomial, centred on zero. It is either
    /// less than a block or a whole number of blocks.
    pub width: usize,
    /// A large prime may be this many times the largest of the base.
    pub large_ratio: u32,
    /// A product of two large primes may have this many bits. Zero allows only one large prime.
    pub pair_bits: u32,
    /// This many of the first primes are not sieved, since they have many hits and small
    /// logarithms.
    pub unsieved: usize,
    /// The threshold is lowered by this many bits, to allow for the unsieved primes.
    pub allowance: u8,
    /// With the unsieved primes counted, a value may fall this many bits short, to allow for prime
    /// powers.
    pub slack: u8,
}

/// Each row has the bits of the number, and then the fields of [`Parameters`] in order, with the
/// width in KiB. Sizes between two rows are interpolated.
const TABLE: [[usize; 8]; 16] = [
    [72, 64, 8, 15, 0, 6, 5, 0],
    [100, 160, 12, 30, 0, 16, 13, 1],
    [133, 544, 16, 50, 0, 32, 19, 2],
    [166, 1900, 32, 100, 0, 64, 25, 2],
    [183, 3800, 32, 150, 0, 80, 27, 2],
    [199, 6400, 32, 150, 0, 96, 29, 2],
    [207, 8200, 32, 150, 0, 104, 30, 2],
    [208, 6400, 32, 150, 40, 104, 30, 2],
    [216, 7800, 32, 150, 41, 112, 31, 2],
    [232, 11500, 32, 150, 43, 128, 33, 3],
    [249, 19000, 48, 150, 45, 176, 37, 3],
    [266, 29000, 64, 150, 47, 224, 40, 4],
    [282, 45000, 64, 150, 49, 256, 44, 4],
    [299, 66000, 96, 150, 50, 288, 47, 5],
    [316, 96000, 96, 180, 52, 320, 49, 5],
    [333, 132000, 128, 200, 53, 320, 50, 6],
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
            primes: between(1).next_multiple_of(U16_LANES),
            width: if width < BLOCK { width } else { (width + BLOCK / 2) / BLOCK * BLOCK },
            large_ratio: between(3) as u32,
            pair_bits: if low[4] == 0 { 0 } else { between(4) as u32 },
            unsieved: between(5),
            allowance: between(6) as u8,
            slack: between(7) as u8,
        }
    }
}
