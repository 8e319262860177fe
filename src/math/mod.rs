//! The number theory: listing, counting, summing, testing and factoring. It knows no expression.

pub mod arithmetic;
pub mod counting;
pub mod factoring;
pub mod primality;
pub mod sieve;
pub mod sums;
