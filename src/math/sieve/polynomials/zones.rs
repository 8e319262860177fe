//! Cuts a range into zones by the size of the polynomials' values.
//!
//! A prime q may strike n only if no value at n is q itself. So each zone has a depth that all its
//! values exceed, and the n with a value below 2 belong to no zone.

use dashu_int::ops::{Abs, DivEuclid, Gcd, SquareRootRem};
use dashu_int::{IBig, UBig};

use super::polynomial::{residue, value};
use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::small_primes::trial_primes;

/// Every sieve goes at least this deep, which covers the primes of any wheel.
pub const SHALLOWEST: u64 = 32;

/// A range over which every polynomial is monotonic, at least 2, and above `depth`.
#[derive(Clone, Copy)]
pub struct Zone {
    pub lo: i64,
    pub hi: i64,
    /// The depth is 0 if each n is to be tested by itself.
    pub depth: u64,
}

/// Says that wherever all the values are prime, one of these polynomials is at most `level`.
pub struct Ceiling<'a> {
    level: IBig,
    polynomials: &'a [Vec<IBig>],
}

impl<'a> Ceiling<'a> {
    /// Looks for a number that divides some value at every n, or for a quadratic that factors.
    /// Either leaves few n to test.
    pub fn find(polynomials: &'a [Vec<IBig>]) -> Option<Self> {
        for f in polynomials {
            if let Some(level) = content(f).or_else(|| bound_if_factored(f)) {
                return Some(Self { level, polynomials: std::slice::from_ref(f) });
            }
        }
        // Any larger prime has more residues than there are roots.
        let degree: u64 = polynomials.iter().map(|f| f.len() as u64 - 1).sum();
        let divides = |q, n| polynomials.iter().any(|f| residue(&value(f, n), q) == 0);
        let mut primes = trial_primes().take_while(|&q| q <= degree);
        let fixed = primes.find(|&q| (0..q as i64).all(|n| divides(q, n)))?;
        Some(Self { level: fixed.into(), polynomials })
    }
}

/// The common divisor of the coefficients, unless that is 1.
fn content(f: &[IBig]) -> Option<IBig> {
    let mut divisor = f.last()?.abs();
    for c in f {
        if divisor.is_one() {
            return None;
        }
        divisor = divisor.gcd(c).into();
    }
    (!divisor.is_one()).then_some(divisor)
}

/// If a quadratic has a square discriminant, it is prime only where one of its factors is ±1, and
/// the other is then at most this.
fn bound_if_factored(f: &[IBig]) -> Option<IBig> {
    let [c, b, a] = f else { return None };
    let (root, rest) = UBig::try_from(b * b - 4 * a * c).ok()?.sqrt_rem();
    rest.is_zero().then(|| a.abs() + root)
}

/// The part of a range where no linear polynomial is below 2.
pub fn clip(polynomials: &[Vec<IBig>], mut lo: i64, mut hi: i64) -> Option<(i64, i64)> {
    for f in polynomials.iter().filter(|f| f.len() == 2) {
        match (value(f, lo) > IBig::ONE, crossing(f, &IBig::ONE, lo, hi)) {
            (false, crossing) => lo = crossing?,
            (true, crossing) => hi = crossing.map_or(hi, |n| n - 1),
        }
    }
    Some((lo, hi))
}

/// Lists the zones of a range in rising order, for a sieve of the given depth.
pub fn zones(
    polynomials: &[Vec<IBig>],
    (lo, hi): (i64, i64),
    depth: u64,
    ceiling: Option<&Ceiling>,
    control: &Control,
) -> Result<Vec<Zone>, Interrupt> {
    // The values that are too small for the whole depth still get a shallow sieve.
    let depths = [depth, depth.isqrt().max(SHALLOWEST).min(depth)];
    let levels = match ceiling {
        Some(ceiling) => vec![IBig::ONE, ceiling.level.clone()],
        None if depth == 0 => vec![IBig::ONE],
        None => vec![IBig::ONE, depths[0].into(), depths[1].into()],
    };
    let mut cuts = vec![lo, hi + 1];
    for f in polynomials {
        let turns = turns(f, lo, hi, control)?;
        for piece in turns.windows(2) {
            control.check()?;
            cuts.extend(levels.iter().filter_map(|level| crossing(f, level, piece[0], piece[1])));
            cuts.push(piece[0]);
        }
    }
    cuts.sort_unstable();
    cuts.dedup();
    let mut zones = Vec::new();
    for cut in cuts.windows(2) {
        control.check()?;
        let (lo, hi) = (cut[0], cut[1] - 1);
        let least = |all: &[Vec<IBig>]| all.iter().map(|f| value(f, lo)).min().unwrap_or_default();
        let least_of_all = least(polynomials);
        if least_of_all > IBig::ONE && ceiling.is_none_or(|it| least(it.polynomials) <= it.level) {
            let depth = depths.into_iter().find(|&depth| least_of_all > depth.into());
            zones.push(Zone { lo, hi, depth: depth.unwrap_or(0) });
        }
    }
    Ok(zones)
}

/// The points from `lo` to `hi` between which `f` is monotonic on the integers. They are where
/// f(n + 1) - f(n) changes sign, which bisection finds between that difference's own turns.
fn turns(f: &[IBig], lo: i64, hi: i64, control: &Control) -> Result<Vec<i64>, Interrupt> {
    let is_rising = lo >= 0 && f[1..].iter().all(|c| *c >= IBig::ZERO);
    if f.len() <= 2 || lo == hi || is_rising {
        return Ok(vec![lo, hi]);
    }
    let mut shifted = f.to_vec();
    for done in 1..f.len() {
        for i in (done..f.len()).rev() {
            shifted[i - 1] = &shifted[i - 1] + &shifted[i];
        }
    }
    let difference: Vec<_> = shifted.iter().zip(&f[..f.len() - 1]).map(|(a, b)| a - b).collect();
    let mut found = vec![lo];
    for piece in turns(&difference, lo, hi - 1, control)?.windows(2) {
        control.check()?;
        found.extend(crossing(&difference, &IBig::ZERO, piece[0], piece[1]));
    }
    found.push(hi);
    Ok(found)
}

/// The first n of a range where a monotonic `f` passes from above `level` to not, or the reverse.
fn crossing(f: &[IBig], level: &IBig, mut lo: i64, mut hi: i64) -> Option<i64> {
    let is_above = |n| value(f, n) > *level;
    let starts_above = is_above(lo);
    if is_above(hi) == starts_above {
        return None;
    } else if let [b, a] = f {
        let room = if starts_above { b - level - 1 } else { level - b };
        return i64::try_from(room.div_euclid(a.abs()) + 1).ok();
    }
    while hi - lo > 1 {
        let middle = lo.midpoint(hi);
        if is_above(middle) == starts_above { lo = middle } else { hi = middle }
    }
    Some(hi)
}
