//! The segmented wheel sieve.
