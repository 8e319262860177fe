//! The number theory: listing, counting, summing, testing and factoring. It works on integers, and
//! knows nothing of the language's expressions.

pub mod arithmetic;
pub mod counting;
pub mod factoring;
pub mod primality;
pub mod residues;
pub mod sieve;
pub mod sums;
