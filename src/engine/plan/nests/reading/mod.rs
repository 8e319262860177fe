//! Reads a loop and all that is inside it as sums over several variables.
//!
//! Reading succeeds only if it proves that no step can fail, and that every item of a sum is an
//! integer. After that the order of the terms no longer matters, so rewrites are free to change it.

mod arithmetic;
mod functions;
mod loops;
mod reader;

pub use reader::{Input, Nest, Parameters, Reading, read};
