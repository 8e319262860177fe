//! The segmented sieve of Eratosthenes, and the queries that it answers. Every range includes both
//! ends and is empty when `hi < lo`. `docs/internals/sieve.md` shows how the parts fit.

/// Defines a function that takes a `Cpu` before its other arguments, and whose body is compiled
/// both with and without AVX2. AVX-512 processors run the AVX2 code, because wider vectors lower
/// the clock and most of a sieve's time is spent in scalar loops.
macro_rules! for_each_level {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)? $body:block) => {
        $(#[$doc])*
        $vis fn $name(cpu: $crate::base::cpu::Cpu, $($arg: $type),*) $(-> $out)? {
            cpu.vectorised(#[inline(always)] move || $body)
        }
    };
}

mod big_cursor;
mod buckets;
mod cost_model;
mod cursor;
mod eratosthenes;
pub mod factors;
mod memory;
pub mod polynomials;
mod presieve;
mod print;
#[cfg(test)]
mod tests;
mod totals;
mod unrolled_wheel;
pub mod wheel;
pub mod wide;
mod windows;

pub(crate) use big_cursor::BigCursor;
pub use cost_model::{cost, depth};
pub use cursor::{Cursor, primes_up_to};
pub use eratosthenes::Sieve;
pub use memory::LARGEST_UNBUDGETED;
pub use print::write_lines;
pub use totals::{count, count_twins, sum};
pub use wheel::Segment;
