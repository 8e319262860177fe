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
mod written;

pub use bounds::{Bounds, least_argument};
pub use expr::{Atom, Expr, Monomial, Operation, Variable, shared};
pub use interval::Interval;
pub use levels::{Level, Source};
pub use operation::MAX_EXPONENT;
pub use sum::{Change, Sum};
pub use text::{Names, Printer};
pub use written::{ARGUMENT_MARK, NAME_MARK, Values, Written};
