//! Arithmetic on a Montgomery curve By² = x³ + Ax² + x, with x coordinates only (Montgomery, 1987).
//!
//! Without y, two points can be added only when their difference is known. In return, a doubling
//! takes just five products and an addition six, with no inversion.

use std::mem::swap;

use dashu_int::UBig;

use super::second_stage::{Exit, Group};
use crate::math::arithmetic::bits::bits_downward;
use crate::math::arithmetic::euclid::invert;
use crate::math::arithmetic::modular::Ring;
use crate::math::arithmetic::poll::Poll;

/// The point whose x coordinate is `x / z`.
#[derive(Clone)]
pub struct Point<T> {
    pub x: T,
    pub z: T,
}

pub struct Curve<'a, R: Ring> {
    pub ring: &'a R,
    /// The constant (A + 2) / 4 of the doubling formula.
    pub a24: R::Residue,
}

impl<R: Ring> Group<R> for Curve<'_, R> {
    type Element = Point<R::Residue>;

    fn double(&self, p: &Point<R::Residue>) -> Point<R::Residue> {
        self.double_from(&self.plus_minus(p))
    }

    fn add(&self, p: &Self::Element, q: &Self::Element, p_less_q: &Self::Element) -> Self::Element {
        let Point { x, z } = self.add_from(&self.plus_minus(p), &self.plus_minus(q));
        Point { x: self.ring.mul(&x, &p_less_q.z), z: self.ring.mul(&z, &p_less_q.x) }
    }

    fn coordinates<Stop>(
        &self,
        points: &[Self::Element],
        poll: &mut impl Poll<Stop>,
    ) -> Result<Vec<R::Residue>, Exit<Stop>> {
        normalize(self.ring, points, poll)
    }
}

impl<R: Ring> Curve<'_, R> {
    /// `scalar` times the point at `x`, by Montgomery's ladder, which takes ten products for each
    /// bit.
    pub fn multiply<Stop>(
        &self,
        x: &R::Residue,
        scalar: &UBig,
        poll: &mut impl Poll<Stop>,
    ) -> Result<Point<R::Residue>, Stop> {
        // The ladder holds two consecutive multiples. `doubled` is the greater if the last bit was
        // set.
        let mut other = Point { x: x.clone(), z: self.ring.one() };
        let (mut doubled, mut was_set) = (self.double(&other), true);
        for set in bits_downward(scalar).skip(1) {
            poll()?;
            if set != was_set {
                swap(&mut doubled, &mut other);
            }
            was_set = set;
            let of_doubled = self.plus_minus(&doubled);
            other = self.add_from(&of_doubled, &self.plus_minus(&other));
            other.z = self.ring.mul(&other.z, x);
            doubled = self.double_from(&of_doubled);
        }
        Ok(if was_set { other } else { doubled })
    }

    /// Returns x + z and x - z, from which both the doubling and the addition start.
    #[inline(always)]
    fn plus_minus(&self, p: &Point<R::Residue>) -> [R::Residue; 2] {
        [self.ring.add(&p.x, &p.z), self.ring.sub(&p.x, &p.z)]
    }

    #[inline(always)]
    fn double_from(&self, [plus, minus]: &[R::Residue; 2]) -> Point<R::Residue> {
        let ring = self.ring;
        let (plus, minus) = (ring.square(plus), ring.square(minus));
        let four_xz = ring.sub(&plus, &minus);
        let z = ring.mul(&four_xz, &ring.add(&minus, &ring.mul(&four_xz, &self.a24)));
        Point { x: ring.mul(&plus, &minus), z }
    }

    /// The sum of two points, except that x must still be multiplied by the z of their difference,
    /// and z by its x.
    #[inline(always)]
    fn add_from(&self, p: &[R::Residue; 2], q: &[R::Residue; 2]) -> Point<R::Residue> {
        let ring = self.ring;
        let (u, v) = (ring.mul(&p[1], &q[0]), ring.mul(&p[0], &q[1]));
        Point { x: ring.square(&ring.add(&u, &v)), z: ring.square(&ring.sub(&u, &v)) }
    }
}

/// Returns `x / z` for each point. Montgomery's batch inversion takes one inversion in all, and
/// four products for each point. If the inversion fails, it has found a divisor.
pub fn normalize<R: Ring, Stop>(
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
