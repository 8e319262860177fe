//! The elliptic curve method (Lenstra, 1987), whose time depends on the size of the factor and
//! hardly on that of the number.
//!
//! Stage 1 multiplies a point by every prime power up to a bound B1. If the curve's order modulo a
//! factor p divides that product, the point becomes the identity modulo p. An inversion then fails,
//! which reveals p. Stage 2, in `second_stage.rs`, allows the order one more prime up to a bound
//! B2. Each curve has a different order, so each is a new chance.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::montgomery_curve::{Curve, Point, normalize};
use super::second_stage::{Exit, SecondStage};
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::modular::Ring;
use crate::math::arithmetic::poll::Poll;
use crate::math::sieve::primes_up_to;

/// Stage 1 checks for a factor after multiplying by a scalar of about this many bits.
const SCALAR_BITS: usize = 1 << 13;

/// The data for the bounds B1 and B2, which all the curves with those bounds share.
#[derive(Clone)]
pub struct Ecm {
    /// The product of these numbers is that of the prime powers up to B1.
    scalars: Vec<UBig>,
    second_stage: SecondStage,
}

impl Ecm {
    /// `b1` is at least 15, and below 2^32.
    pub fn new(b1: u64, b2: u64, control: &Control) -> Result<Self, Interrupt> {
        let mut scalars: Vec<UBig> = Vec::new();
        for prime in primes_up_to(b1 as u32, control)?.into_iter().map(u64::from) {
            let power = prime.pow(b1.ilog(prime));
            match scalars.last_mut() {
                Some(scalar) if scalar.bit_len() < SCALAR_BITS => *scalar *= power,
                _ => scalars.push(power.into()),
            }
        }
        Ok(Self { scalars, second_stage: SecondStage::new(b1, b2, control)? })
    }

    /// A proper divisor of the modulus, if the curve numbered `curve` finds one.
    pub fn try_curve<R: Ring, Stop>(
        &self,
        ring: &R,
        curve: usize,
        poll: &mut impl Poll<Stop>,
    ) -> Result<Option<UBig>, Stop> {
        match self.run_stages(ring, curve as u64 + 6, poll) {
            Ok(()) => Ok(None),
            Err(exit) => exit.proper_divisor(&ring.modulus()),
        }
    }

    fn run_stages<R: Ring, Stop>(
        &self,
        ring: &R,
        sigma: u64,
        poll: &mut impl Poll<Stop>,
    ) -> Result<(), Exit<Stop>> {
        let mut both = normalize(ring, &suyama(ring, sigma), poll)?;
        let mut point = Point { x: both.swap_remove(1), z: ring.one() };
        let curve = Curve { ring, a24: both.swap_remove(0) };
        for (index, scalar) in self.scalars.iter().enumerate() {
            let x =
                if index == 0 { point.x } else { normalize(ring, &[point], poll)?.swap_remove(0) };
            point = curve.multiply(&x, scalar, poll)?;
        }
        self.second_stage.run(ring, &curve, point, poll)
    }
}

/// Suyama's curve for `sigma`, whose order is a multiple of 12 and so is more often smooth. Returns
/// (A + 2) / 4 and the x of a starting point, both as fractions.
fn suyama<R: Ring>(ring: &R, sigma: u64) -> [Point<R::Residue>; 2] {
    let cube = |x: &R::Residue| ring.mul(&ring.square(x), x);
    let (u, v) = (ring.small(sigma * sigma - 5), ring.small(4 * sigma));
    let start = Point { x: cube(&u), z: cube(&v) };
    let x = ring.mul(&cube(&ring.sub(&v, &u)), &ring.small(3 * (sigma * sigma - 5) + 4 * sigma));
    [Point { x, z: ring.mul(&start.x, &ring.small(64 * sigma)) }, start]
}
