//! Counting and summing primes.
