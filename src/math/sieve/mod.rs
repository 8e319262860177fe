//! The segmented wheel sieve, and the queries that it answers. Every range includes both ends and
//! is empty when `hi < lo`. `docs/sieve.md` shows how the parts fit.

/// Defines a function whose first argument is a `Cpu`, with the body compiled for each level.
/// AVX-512 runs the AVX2 code: wide vectors lower the clock, and most of a sieve's time is scalar.
macro_rules! for_each_level {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)? $body:block) => {
        $(#[$doc])*
        $vis fn $name(cpu: $crate::base::cpu::Cpu, $($arg: $type),*) $(-> $out)? {
            cpu.vectorised(#[inline(always)] move || $body)
        }
    };
}

mod big;
mod cursor;
pub mod factors;
mod lines;
mod memory;
mod plan;
pub mod polynomials;
mod presieve;
mod segments;
#[cfg(test)]
mod tests;
mod totals;
mod turns;
pub mod wheel;
mod windows;

pub use cursor::{Cursor, primes_up_to};
pub use lines::write_lines;
pub use memory::LARGEST_FEEDER;
pub use plan::{cost, depth};
pub use segments::Sieve;
pub use totals::{count, count_twins, sum};
pub use wheel::Segment;
