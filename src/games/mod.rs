//! The three games, as plain state machines, and their solvers.
