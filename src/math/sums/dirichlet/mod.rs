//! Sums of multiplicative functions by their Dirichlet series, and sums over the quotients N // k.
//! `docs/internals/dirichlet.md` defines the terms and shows how the parts fit.

mod chain;
mod factor_sieve;
mod formula;
mod function;
mod hyperbola;
mod leaves;
mod mertens;
mod moebius;
mod points;
mod quotient_sum;
mod series;
mod sieve;
mod sum;
mod summatory;
mod support;
mod table;
#[cfg(test)]
mod tests;
mod values;
mod wheel;

pub use formula::{Formula, Terms};
pub use function::{Multiplicative, Prime};
pub use quotient_sum::{QuotientQuery, QuotientSum};
pub use series::real_characters;
pub use sum::Sum;
pub use table::{Quotients, Table};
pub use values::Values;
