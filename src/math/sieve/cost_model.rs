//! The sizes that a sieve works in, and the cost model that chooses its depth: the largest prime
//! that it sieves with.
//!
//! A full sieve needs every prime up to √hi, however narrow the range is. A shallow sieve stops
//! where one more prime would save less than it costs, and tests the survivors for primality. Costs
//! are nanoseconds on one core of a 2 GHz Skylake, but only their ratios matter.

use super::{buckets, presieve};
use crate::math::arithmetic::estimate::{prime_count, reciprocal_sum, surviving_share};

/// The small primes sieve this many bytes at a time, which fit the L1 cache.
pub const SLICE: usize = 32 << 10;
/// The medium primes sieve this many bytes at a time. With the overrun, they fit the L2 cache.
pub const SEGMENT: usize = 256 << 10;
/// The big primes sieve at most this many bytes at a time, which must span less than 2^30.
const LARGEST_BLOCK: u64 = 32 << 20;

/// Sieving primes are small up to this one, then medium up to [`LARGEST_MEDIUM`], and then big.
pub const LARGEST_SMALL: u64 = 16 << 10;
pub const LARGEST_MEDIUM: u64 = 512 << 10;

const START_COST: f64 = 300.0;
const PRESIEVE_COST_PER_BYTE: f64 = 0.6;
const SMALL_HIT_COST: f64 = 0.6;
const MEDIUM_HIT_COST: f64 = 2.0;
const BIG_HIT_COST: f64 = 7.0;
const STORED_PRIME_COST: f64 = 35.0;
const BIG_PRIME_COST: f64 = 11.0;
const COMPOSITE_COST_PER_BIT: f64 = 7.0;
const PRIME_COST_PER_BIT: f64 = 17.0;

/// The bytes in a block near the integer `height`. A block must be long enough to be worth
/// generating all the big primes for.
pub fn block_bytes(height: u64) -> u64 {
    (height.isqrt() / 2).clamp(SEGMENT as u64, LARGEST_BLOCK)
}

/// The largest medium prime for a sieve of this many bytes. Most of a larger prime's turn of the
/// wheel would fall past the end.
pub fn largest_medium(bytes: u64) -> u64 {
    bytes.clamp(buckets::SMALLEST_PRIME, LARGEST_MEDIUM)
}

/// The span at which the set-up of a sieve near `height` is a small part of its cost.
pub fn efficient_span(height: u64) -> u64 {
    30 * (16 * height.isqrt()).clamp(SEGMENT as u64, LARGEST_BLOCK)
}

/// The largest prime worth sieving a non-empty range with.
pub fn depth(lo: u64, hi: u64) -> u64 {
    let (full, shallow) = (hi.isqrt(), (hi - lo).max(presieve::LIMIT));
    if full <= shallow || cost_at(lo, hi, full) <= cost_at(lo, hi, shallow) {
        full
    } else {
        shallow
    }
}

/// The estimated nanoseconds that one thread takes to count the primes in the range.
pub fn cost(lo: u64, hi: u64) -> f64 {
    if hi < lo { 0.0 } else { cost_at(lo, hi, depth(lo, hi)) }
}

fn cost_at(lo: u64, hi: u64, depth: u64) -> f64 {
    let span = (hi - lo) as f64 + 1.0;
    let bytes = span / 30.0;
    let mut cost = START_COST + bytes * PRESIEVE_COST_PER_BYTE;
    let mut from = presieve::LIMIT;
    for (largest, hit_cost, prime_cost) in [
        (LARGEST_SMALL, SMALL_HIT_COST, STORED_PRIME_COST),
        (largest_medium(bytes as u64), MEDIUM_HIT_COST, STORED_PRIME_COST),
        (u64::MAX, BIG_HIT_COST, BIG_PRIME_COST * (bytes / block_bytes(hi) as f64).ceil()),
    ] {
        let to = largest.min(depth);
        if from < to {
            let (from, to) = (from as f64, to as f64);
            // A prime p hits each byte 8/p times.
            cost += bytes * 8.0 * reciprocal_sum(from, to) * hit_cost;
            cost += (prime_count(to) - prime_count(from)) * prime_cost;
        }
        from = largest;
    }
    if depth < hi.isqrt() {
        let (survivors, primes) = (surviving_share(depth as f64), 1.0 / (hi as f64).ln());
        let per_bit =
            primes * PRIME_COST_PER_BIT + (survivors - primes).max(0.0) * COMPOSITE_COST_PER_BIT;
        cost += span * per_bit * f64::from(hi.ilog2());
    }
    cost
}
