//! What the unit tests share.

pub mod mutation;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// How many cases to try: `CASES`, or else the default.
pub fn cases(default: u64) -> u64 {
    std::env::var("CASES").map_or(default, |cases| cases.parse().unwrap())
}

/// The message of the error that a call must end in.
pub fn refusal<T: std::fmt::Debug>(result: crate::base::error::Result<T>) -> String {
    result.unwrap_err().message().into()
}
