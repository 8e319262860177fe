//! The two cheap terms of Gourdon's algorithm: the ordinary leaves Φ0, and the correction Σ.
//!
//! An ordinary leaf is μ(m) φ(x / m, 7). Only the multiples of 2, 3 and 5 are left out of it, so it
//! has a closed form.

use std::num::Wrapping;

use super::bitmap::BYTE_RESIDUES;
use super::cofactors::Batch;
use super::dividend::{Dividend, MAX_QUOTIENT};
use super::tables::Tables;
use super::weight::{ONE, Total, Weight, ZERO};
use crate::base::control::{Interrupt, Meter};
use crate::math::arithmetic::roots::cube_root;
use crate::math::sieve::wheel::rank;

/// The nanoseconds that Φ0 takes for each integer up to z.
pub const ORDINARY_COST: f64 = 3.0;
/// The nanoseconds that one summand of Σ takes.
const SIGMA_COST: f64 = 30.0;

/// The meter is charged after this many integers.
const STEP: u64 = 1 << 17;

/// The part of Φ0 that comes from the m in `(above, most]`.
pub fn ordinary_leaves<W: Weight>(
    tables: &Tables,
    (above, most): (u64, u64),
    batch: &mut Batch,
    meter: &mut Meter,
) -> Result<Total, Interrupt> {
    let x = tables.params.x;
    let dividend = Dividend::new(x);
    let leaf = |m: u64| match dividend.over(m) {
        MAX_QUOTIENT => W::of(m) * phi::<W>(x / u128::from(m)),
        t => W::of(m) * phi::<W>(t.into()),
    };
    let leaves = |divisors: &[u32]| divisors.iter().map(|&m| leaf(m.into())).sum::<Total>();
    let mut total = ZERO;
    for above in (above..most).step_by(STEP as usize) {
        let range = (above, most.min(above + STEP));
        tables.cofactors.visit(tables.cpu, 5, range, batch, |[odd, even]| {
            total += leaves(even) - leaves(odd);
        });
        meter.charge((range.1 - above) as f64 * ORDINARY_COST)?;
    }
    Ok(total)
}

/// φ(t, 7): the weight of the numbers up to `t` that are coprime to 30.
#[inline]
fn phi<W: Weight>(t: u128) -> Total {
    let turns = u64::try_from(t).map_or_else(|_| t / 30, |t| (t / 30).into());
    let rest = rank((t - 30 * turns) as u64 + 1);
    if !W::SUMS {
        return Wrapping(8 * turns + rest as u128);
    }
    // The eight residues add up to 120, so the numbers in the first n turns of the wheel add up to
    // 120 n².
    let residues: u8 = BYTE_RESIDUES[(1 << rest) - 1].iter().sum();
    Wrapping(30 * turns) * Wrapping(4 * turns + rest as u128) + W::of(residues.into())
}

/// Σ, as Gourdon's seven parts. `large` is the weight of the primes in (y, √x], and `large_squares`
/// is the sum of the squares of their weights.
pub fn sigma<W: Weight>(
    tables: &Tables,
    large: Total,
    large_squares: Total,
    meter: &mut Meter,
) -> Result<Total, Interrupt> {
    let (params, y) = (tables.params, tables.params.y);
    let (x_star, v, x3) = (params.x_star(), params.x_over(y).isqrt(), cube_root(params.x));
    let f = |t| tables.pi.total::<W>(t);
    let mut over = |above, most, term: &dyn Fn(u64) -> Total| -> Result<Total, Interrupt> {
        let term = |p| meter.charge(SIGMA_COST).map(|()| W::of(p) * term(p));
        tables.each_prime(above, most).map(term).sum()
    };
    let square = |total: Total| total * total;

    let sigma0 = f(y) - ONE + f(y) * large + pairs(large, large_squares);
    let sigma1 = pairs(f(y) - f(x3), over(x3, y, &W::of)?);
    let sigma2 = f(y) * (f(x3) - f(x_star) - over(x_star, v, &|p| f(p - 1))?);
    let sigma3 = over(x_star, x3, &|p| f(p) * (f(p - 1) - ONE))?;
    let sigma4 = f(y) * over(x_star, v, &|p| f(params.x_over(y * p)))?;
    let sigma5 = over(v, x3, &|p| W::of(p) * f(params.x_over(p * p)))?;
    let sigma6 = over(x_star, x3, &|p| square(f((params.x / u128::from(p)).isqrt() as u64)))?;
    Ok(sigma0 + sigma1 + sigma2 + sigma3 + sigma4 + sigma5 - sigma6)
}

/// The sum of a · b over all pairs from a set, given the set's `total` and that of its `squares`.
/// This is (total² − squares) / 2, but the square may wrap and lose the result's top bit, so the
/// halving is done first.
pub fn pairs(total: Total, squares: Total) -> Total {
    let odd = (total - ONE) | ONE;
    (total >> 1) * odd - ((squares - total) >> 1)
}
