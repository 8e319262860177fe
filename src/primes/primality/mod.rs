//! Primality tests.
