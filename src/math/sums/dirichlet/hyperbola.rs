//! Dirichlet's hyperbola method, for the product of two series with closed prefix sums.
//!
//! Every pair with x·y ≤ v has x or y at most √v, so the sum takes 2√v terms. If the terms are
//! constant or linear, the sum counts lattice points or their first moments. Following the convex
//! hull of those points then takes only about v^(1/3) steps.

use std::ops::Range;

use super::formula::{Formula, Terms};
use super::wheel::Wheel;
use crate::base::control::{Interrupt, Meter};
use crate::math::sums::jobs::{cut, each, each_item, in_batches};
use crate::math::sums::lattice::{Columns, Curve, hyperbola_cost, hyperbola_sums};
use crate::math::sums::power_sums::wide::divide;
use crate::math::sums::word_ring::{Kind, WordRing};

/// A point that takes more nanoseconds than this is shared among the threads.
const SHARED_COST: f64 = 4e6;
const DIVISION_COST: f64 = 1.5;

/// Returns how many of the three sums of [`hyperbola_sums`] are needed for these terms, or None if
/// the terms must be added one by one.
fn moments(a: &Terms, b: &Terms) -> Option<usize> {
    let is_plain = [a, b].iter().all(|it| it.signs == [1] && it.wheel == Wheel::All);
    match a.polynomial.degree() + b.polynomial.degree() {
        0 if is_plain => Some(1),
        1 if is_plain => Some(3),
        _ => None,
    }
}

/// Estimates the nanoseconds for [`half`].
pub fn half_cost(a: &Terms, b: &Terms, v: u64, xs: &Range<u64>, kind: Kind) -> f64 {
    let count = xs.end.saturating_sub(xs.start) as f64 * a.wheel.density();
    let by_terms = || 30.0 + count * (DIVISION_COST + a.cost(kind).max(b.cost(kind)));
    moments(a, b).map_or_else(by_terms, |sums| hyperbola_cost(v.into(), xs, sums))
}

/// Computes one half of the hyperbola method: the sum of a(x)·B(v // x) over `xs`, where B is the
/// prefix sum of b. The `xs` lie from 1 to √v.
pub fn half<R: WordRing>(
    a: &Formula<R>,
    b: &Formula<R>,
    v: u64,
    xs: Range<u64>,
    meter: &mut Meter,
) -> Result<R::E, Interrupt> {
    let ring = a.ring;
    let sums = match moments(&a.terms, &b.terms) {
        Some(1) => [hyperbola_sums::<1>(v.into(), xs, meter)?[0], 0, 0],
        Some(_) => hyperbola_sums::<3>(v.into(), xs, meter)?,
        None => {
            let (wheel, mut total) = (a.terms.wheel, R::E::default());
            let ranks = wheel.count(xs.start - 1)..wheel.count(xs.end - 1);
            in_batches(ranks, DIVISION_COST + a.cost.max(b.cost), meter, |ranks| {
                for x in ranks.map(|rank| wheel.number(rank)) {
                    total = ring.add_product(total, a.term(x), b.sum(divide(v, x)));
                }
            })?;
            return Ok(total);
        }
    };
    let coefficient = |of: &Formula<R>, power| ring.big(of.terms.polynomial.coefficient(power));
    let weighted =
        |((i, j), sum)| ring.mul(ring.mul(coefficient(a, i), coefficient(b, j)), ring.wide(sum));
    Ok(ring
        .total([(0, 0), (1, 0), (0, 1)].into_iter().zip(sums).filter(|it| it.1 > 0).map(weighted)))
}

/// As [`half`], on all threads.
pub fn shared_half<R: WordRing>(
    a: &Formula<R>,
    b: &Formula<R>,
    v: u64,
    xs: Range<u64>,
    meter: &Meter,
) -> Result<R::E, Interrupt> {
    let cost = half_cost(&a.terms, &b.terms, v, &xs, a.ring.kind());
    Ok(a.ring.total(each(meter, cut(xs, cost), |xs, meter| half(a, b, v, xs, meter))?))
}

/// Recognises ζ(s)·L(s, χ[-4]), whose prefix sum counts the lattice points with x² + y² ≤ v, x ≥ 1
/// and y ≥ 0.
fn quarter_circle(a: &Terms, b: &Terms, v: u64) -> Option<Columns> {
    let is_circle = a.are_ones()
        && a.wheel == Wheel::All
        && b.signs == [0, 1, 0, -1]
        && b.polynomial == a.polynomial;
    is_circle.then(|| Columns::new(Curve::Ellipse { n: v.into(), a: 1, b: 1 }, 0..=v.into()))?
}

/// Estimates the nanoseconds for one point of [`product_sums`].
pub fn product_cost(a: &Terms, b: &Terms, v: u64, kind: Kind) -> f64 {
    let by_halves =
        || half_cost(a, b, v, &(1..v.isqrt() + 1), kind) * if a == b { 1.0 } else { 2.0 };
    quarter_circle(a, b, v).map_or_else(by_halves, |circle| circle.cost())
}

/// The prefix sums of the convolution of a and b, at points in falling order.
pub fn product_sums<R: WordRing>(
    a: &Formula<R>,
    b: &Formula<R>,
    points: &[u64],
    meter: &Meter,
) -> Result<Vec<R::E>, Interrupt> {
    let (ring, is_square) = (a.ring, a.terms == b.terms);
    let at = |v: u64, is_shared: bool, meter: &mut Meter| {
        if let Some(circle) = quarter_circle(&a.terms, &b.terms, v) {
            return Ok(ring.wide(if is_shared {
                circle.share(meter)?
            } else {
                circle.sum(meter)?
            }));
        }
        let root = v.isqrt();
        let mut side = |a, b| match is_shared {
            true => shared_half(a, b, v, 1..root + 1, meter),
            false => half(a, b, v, 1..root + 1, meter),
        };
        let first = side(a, b)?;
        let both = ring.add(first, if is_square { first } else { side(b, a)? });
        Ok(ring.sub(both, ring.mul(a.sum(root), b.sum(root))))
    };
    let shared =
        points.partition_point(|&v| product_cost(&a.terms, &b.terms, v, ring.kind()) > SHARED_COST);
    let mut sums = vec![R::E::default(); points.len()];
    for (sum, &v) in sums.iter_mut().zip(&points[..shared]) {
        *sum = at(v, true, &mut meter.clone())?;
    }
    each_item(meter, &mut sums[shared..], |index, sum, meter| {
        at(points[shared + index], false, meter).map(|value| *sum = value)
    })?;
    Ok(sums)
}
