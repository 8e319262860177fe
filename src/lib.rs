//! A prompt and script interpreter for primes and three classic games.
//!
//! The library offers an [`Interpreter`] that runs the same language as the `primeplay` program,
//! and the plain functions by which learners know these exercises. They are the code that the
//! language itself runs.
//!
//! ```
//! assert!(primeplay::is_prime(97));
//! assert_eq!(primeplay::sum_primes(2_000_000), 142_913_828_922);
//! assert_eq!(primeplay::is_winner(5, &[2, 5, 1, 4, 3]), Some("Ben"));
//!
//! let mut dice = [5, 6, 4, 6, 2, 1].into_iter();
//! let mut roll = || dice.next().unwrap();
//! assert_eq!(primeplay::computer_turn(&mut roll, 20), 21);
//! assert_eq!(primeplay::human_turn(&mut roll, |turn| turn >= 10), 0);
//!
//! let target = primeplay::place_target(|| 0.94);
//! assert!(primeplay::is_hit(primeplay::calculate_distance(45.0, 3.2), target));
//! ```

#![warn(missing_docs)]
// The terminal's and JSON's parts of `output` have no caller then.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod app;
mod base;
mod engine;
mod frontends;
mod games;
mod lang;
mod math;
mod output;
#[cfg(test)]
mod testing;

pub use base::control::Control;
#[cfg(feature = "cli")]
pub use frontends::cli::main;
pub use frontends::embed::{Error, Host, Interpreter};
pub use frontends::exercises::{count_primes, is_winner, nth_prime, sum_primes};
pub use games::cannon::{calculate_distance, is_hit, place_target};
pub use games::pig::{computer_turn, human_turn};
pub use math::primality::is_prime;
