//! A REPL and script interpreter for primes and three classic games.

mod control;
mod games;
mod primes;
