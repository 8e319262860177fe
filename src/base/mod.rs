//! What every other folder needs: errors, cancellation, progress, threads and processor features.

#[cfg(target_arch = "wasm32")]
pub mod browser;
pub mod control;
pub mod cpu;
pub mod error;
pub mod pages;
