//! One curve of Lenstra's elliptic curve method, with Montgomery's second stage.
//!
//! Stage 1 multiplies a point by every prime power up to B1. If the curve's order modulo a factor
//! is that smooth, the point vanishes there and an inversion fails, which shows the factor.
//! Stage 2 allows the order one more prime up to B2: see `second_stage.rs`.

use std::mem::replace;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::montgomery_curve::{Curve, Point};
use super::second_stage::Pairs;
use crate::math::arithmetic::euclid::invert;
use crate::math::arithmetic::modular::Ring;
use crate::math::arithmetic::poll::Poll;

/// Stage 1 looks for a factor after a scalar of this many bits.
const SCALAR_BITS: usize = 1 << 13;

/// What every curve with the same bounds shares.
#[derive(Clone)]
pub struct Ecm {
    b1: u64,
    /// Their product is that of the prime powers up to B1.
    scalars: Vec<UBig>,
    pairs: Pairs,
}

/// Why a curve ends early.
enum Exit<Stop> {
    Divisor(UBig),
    Stopped(Stop),
}

impl<Stop> From<Stop> for Exit<Stop> {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// A plan takes the primes up to B2 in ascending order.
impl Extend<u64> for Ecm {
    fn extend<I: IntoIterator<Item = u64>>(&mut self, primes: I) {
        for prime in primes {
            if prime <= self.b1 {
                let power = prime.pow(self.b1.ilog(prime));
                match self.scalars.last_mut() {
                    Some(scalar) if scalar.bit_len() < SCALAR_BITS => *scalar *= power,
                    _ => self.scalars.push(power.into()),
                }
            } else {
                self.pairs.insert(prime);
            }
        }
    }
}

impl Ecm {
    /// An empty plan. `b1` is at least 15.
    pub fn new(b1: u64, b2: u64) -> Self {
        Self { b1, scalars: Vec::new(), pairs: Pairs::new(b1, b2) }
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
            Err(Exit::Divisor(divisor)) => Ok((divisor != ring.modulus()).then_some(divisor)),
            Err(Exit::Stopped(stop)) => Err(stop),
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
        self.second_stage(&curve, point, poll)
    }

    fn second_stage<R: Ring, Stop>(
        &self,
        curve: &Curve<R>,
        point: Point<R::Residue>,
        poll: &mut impl Poll<Stop>,
    ) -> Result<(), Exit<Stop>> {
        let ring = curve.ring;
        let twice = curve.double(&point);
        let mut points = vec![point.clone()];
        // The multiples -1 and 1 have the same x.
        let (mut previous, mut baby) = (point.clone(), point);
        for is_paired in self.pairs.babies().skip(1) {
            poll()?;
            let next = curve.add(&baby, &twice, &previous);
            previous = replace(&mut baby, next);
            if is_paired {
                points.push(baby.clone());
            }
        }
        let baby_count = points.len();
        let stride = curve.double(&baby);
        let (mut giant, mut ahead) = (stride.clone(), curve.double(&stride));

        let mut babies = Vec::new();
        for batch in self.pairs.batches() {
            for _ in 0..batch.giants() {
                poll()?;
                let next = curve.add(&ahead, &stride, &giant);
                points.push(replace(&mut giant, replace(&mut ahead, next)));
            }
            // The baby steps join the first batch, which saves an inversion.
            let mut giants = normalize(ring, &points, poll)?;
            points.clear();
            if babies.is_empty() {
                babies.extend(giants.drain(..baby_count));
            }
            let divisor = batch.common_divisor(ring, &giants, &babies, poll)?;
            if !divisor.is_one() {
                return Err(Exit::Divisor(divisor));
            }
        }
        Ok(())
    }
}

/// (A + 2) / 4 and a starting x, as fractions, for Suyama's curve, whose order 12 divides.
fn suyama<R: Ring>(ring: &R, sigma: u64) -> [Point<R::Residue>; 2] {
    let cube = |x: &R::Residue| ring.mul(&ring.square(x), x);
    let (u, v) = (ring.small(sigma * sigma - 5), ring.small(4 * sigma));
    let start = Point { x: cube(&u), z: cube(&v) };
    let x = ring.mul(&cube(&ring.sub(&v, &u)), &ring.small(3 * (sigma * sigma - 5) + 4 * sigma));
    [Point { x, z: ring.mul(&start.x, &ring.small(64 * sigma)) }, start]
}

/// Each `x / z`, by Montgomery's trick: one inversion for all and four products a point.
fn normalize<R: Ring, Stop>(
    ring: &R,
    points: &[Point<R::Residue>],
    poll: &mut impl Poll<Stop>,
) -> Result<Vec<R::Residue>, Exit<Stop>> {
    let (mut quotients, mut product) = (Vec::with_capacity(points.len()), ring.one());
    for point in points {
        poll()?;
        quotients.push(ring.mul(&point.x, &product));
        product = ring.mul(&product, &point.z);
    }
    let inverse = invert(ring.value(&product), ring.modulus(), poll)?.map_err(Exit::Divisor)?;
    let mut inverse = ring.residue(&inverse);
    for (quotient, point) in quotients.iter_mut().zip(points).rev() {
        poll()?;
        *quotient = ring.mul(quotient, &inverse);
        inverse = ring.mul(&inverse, &point.z);
    }
    Ok(quotients)
}
