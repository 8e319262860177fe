//! How a long computation on big numbers learns that it must stop.

use std::convert::Infallible;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::base::control::{Control, Interrupt, Meter};

/// A closure that an algorithm calls after every few products. It fails when the work must stop.
pub trait Poll<Stop>: FnMut() -> Result<(), Stop> {}

impl<Stop, F: FnMut() -> Result<(), Stop>> Poll<Stop> for F {}

/// The poll for work on one word, which is too short to interrupt. It compiles to nothing.
pub fn never_stop() -> Result<(), Infallible> {
    Ok(())
}

/// The poll for products modulo `n`. It reports progress too if the number of `calls` is known.
pub(crate) fn poller<'a>(
    n: &UBig,
    calls: Option<usize>,
    control: &'a Control,
) -> impl Poll<Interrupt> + use<'a> {
    // A call stands for up to ten products, each quadratic in the number of words.
    let cost = 15.0 * ((n.bit_len() / 64 + 2) as f64).powi(2);
    let mut meter = Meter::new(control, cost * calls.unwrap_or(0) as f64);
    move || meter.charge(cost)
}
