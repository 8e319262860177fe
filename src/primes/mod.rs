//! Everything about primes: listing, counting, summing, testing and factoring.

pub mod counting;
pub mod euclid;
pub mod factoring;
pub mod feature;
pub mod power_sums;
pub mod primality;
mod shared;
pub mod sieve;
pub mod walk;
