//! Tests that run the real binary.

mod architecture;
mod docs;
mod examples;
mod handouts;
mod language;
mod pictures;
mod program;
mod support;
