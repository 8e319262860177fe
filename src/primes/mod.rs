//! Everything about primes: listing, counting, summing, testing and factoring.

pub mod counting;
mod cpu;
pub mod factoring;
pub mod primality;
pub mod sieve;
