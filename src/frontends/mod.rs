//! The ways in: the library's API, completion, the command line and the web page's exports.

pub mod assist;
#[cfg(feature = "cli")]
pub mod cli;
pub mod embed;
pub mod exercises;
mod handout;
#[cfg(target_arch = "wasm32")]
pub mod web;
