//! Plans sums and counts over several loop variables, and over quotients and roots of one.
//! `docs/internals/nested-sums.md` shows how the parts fit.

mod algebra;
mod estimate;
mod formula;
mod method;
mod methods;
mod reading;
mod rewriter;
mod rewrites;
mod route;
mod search;
mod telling;
mod trial;
mod weight;
mod whole;

pub use method::Runner;
pub use reading::Nest;
pub use rewriter::{Rewriter, Verdict, decide};
pub use route::{STEPS, step_name};
pub use telling::Rewritten;
pub use whole::Total;
