//! Everything about primes: listing, counting, summing, testing and factoring.

pub mod counting;
pub mod euclid;
pub mod factor_sieve;
pub mod factoring;
pub mod feature;
pub mod polynomial_sieve;
pub mod power_sums;
pub mod primality;
mod shared;
pub mod sieve;
pub mod walk;
