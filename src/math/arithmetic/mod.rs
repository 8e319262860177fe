//! The integer arithmetic that the other folders of `math` share. It imports none of them.

pub mod bits;
pub mod estimate;
pub mod euclid;
pub mod functions;
pub mod modular;
pub mod poll;
pub mod roots;
pub mod shared_table;
pub mod small_primes;
