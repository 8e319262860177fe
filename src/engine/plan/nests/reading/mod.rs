//! Reads a loop and all that is inside it as sums over several variables.
//!
//! Reading succeeds only if it proves that no step can fail, apart from the functions that it lists
//! for a trial, and that every item of a sum is exact. After that the order of the terms no longer
//! matters, so rewrites are free to change it.

mod arithmetic;
mod conditions;
mod functions;
mod loops;
mod quotients;
mod reader;
mod writer;
mod written;

pub use reader::{Effort, Input, Nest, Parameters, Reading, read};
