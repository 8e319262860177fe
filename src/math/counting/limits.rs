//! The limits on how far the primes are counted, and on the memory that it takes.

use super::dividend::MAX_QUOTIENT;
use crate::math::sieve::LARGEST_UNBUDGETED;

/// Whether addresses have only 32 bits, as on the web page. The page has 1 GB, of which a session's
/// values may take half.
pub const IS_SHORT_OF_MEMORY: bool = usize::BITS < 64;

/// The largest bound up to which primes are counted or summed.
pub const LIMIT: u128 = 10u128.pow(if IS_SHORT_OF_MEMORY { 22 } else { 24 });
pub const LIMIT_NAME: &str = if IS_SHORT_OF_MEMORY { "1e22" } else { "1e24" };

/// The number of primes up to [`LIMIT`].
pub const PRIMES_TO_LIMIT: u128 =
    if IS_SHORT_OF_MEMORY { 201_467_286_689_315_906_290 } else { 18_435_599_767_349_200_867_866 };
/// The number of primes below 2^64.
pub const PRIMES_BELOW_2_64: u64 = 425_656_284_035_217_743;

/// The largest z. The tables take 0.8 bytes for each integer up to z, and hold 32-bit numbers.
pub const MAX_Z: u64 = if IS_SHORT_OF_MEMORY { 300_000_000 } else { 4_000_000_000 };

// These assertions ensure that float division gives every leaf exactly, and that the sieve which
// generates the primes of Gourdon's term B never has to wait for memory.
const _: () = assert!(LIMIT / (MAX_Z as u128) < MAX_QUOTIENT as u128);
const _: () = assert!(LIMIT.isqrt() <= LARGEST_UNBUDGETED as u128);
