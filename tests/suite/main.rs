//! Tests that run the real binary.

mod examples;
mod language;
mod program;
mod support;
