//! Expressions and sums in several integer variables, and the algebra that rewrites need.

mod bounds;
mod comparisons;
mod elimination;
mod expr;
mod interval;
mod levels;
mod operation;
mod simplify;
mod solve;
mod sum;
mod text;

pub use bounds::{Bounds, least_argument};
pub use expr::{Atom, Expr, Monomial, Operation, Variable};
pub use interval::Interval;
pub use levels::{Level, Source};
pub use operation::MAX_EXPONENT;
pub use sum::{Change, Sum};
pub use text::{Names, Printer};
