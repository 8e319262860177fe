//! A polynomial's values, and its roots modulo a prime. Its constant coefficient comes first.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use crate::base::cpu::Cpu;
use crate::math::arithmetic::bits::ROUNDER;
use crate::math::arithmetic::euclid::invert_u64;
use crate::math::arithmetic::modular::square_root;

/// Roots are found by trial only up to this prime. Trial holds a product of two residues in a
/// float, and takes as many steps as the prime.
pub const LARGEST_TRIED: u64 = 1 << 20;
/// [`float_residue`] is exact for integers below this in magnitude.
pub const FLOAT_LIMIT: u64 = 1 << 51;
/// This many arguments are tried at once.
const LANES: usize = 32;

pub fn value(f: &[IBig], n: i64) -> IBig {
    let step = |sum: i64, c| sum.checked_mul(n)?.checked_add(i64::try_from(c).ok()?);
    match f.iter().rev().try_fold(0, step) {
        Some(word) => word.into(),
        None => f.iter().rev().fold(IBig::ZERO, |sum, c| sum * n + c),
    }
}

#[inline]
pub fn residue(c: &IBig, q: u64) -> u64 {
    let size = match i64::try_from(c).map(i64::unsigned_abs) {
        Ok(size) if size < q => size,
        Ok(size) => size % q,
        Err(_) => c.unsigned_abs() % q,
    };
    if size != 0 && *c < IBig::ZERO { q - size } else { size }
}

/// Returns a number that is congruent to `x` and below `q` in magnitude, by operations that
/// vectorise.
#[inline(always)]
pub fn float_residue(x: f64, q: f64, reciprocal: f64) -> f64 {
    x - (x * reciprocal + ROUNDER - ROUNDER) * q
}

/// Visits each root modulo the prime `q`. A double root may come twice. If `q` is above
/// [`LARGEST_TRIED`], the degree must be at most 2, and `q` must not divide every coefficient.
#[inline]
pub fn each_root(f: &[IBig], q: u64, mut visit: impl FnMut(u64)) {
    let coefficient = |i| f.get(i).map_or(0, |c| residue(c, q));
    let (c, b, a) = (coefficient(0), coefficient(1), coefficient(2));
    if f.len() > 3 || (q == 2 && a != 0) || (a, b, c) == (0, 0, 0) {
        roots_by_trial(f, q).into_iter().for_each(visit);
    } else if a != 0 {
        if let Some(root) = square_root((b * b + 4 * a * (q - c)) % q, q) {
            let half = divide(1, 2 * a % q, q);
            visit((q - b + root) * half % q);
            visit((2 * q - b - root) * half % q);
        }
    } else if b != 0 {
        visit(divide(q - c, b, q));
    }
}

/// Returns `x / y` modulo `q`. It inverts whichever of `y` and `-y` is smaller.
#[inline]
fn divide(x: u64, y: u64, q: u64) -> u64 {
    x * if 2 * y <= q { invert_u64(y, q) } else { q - invert_u64(q - y, q) } % q
}

fn roots_by_trial(f: &[IBig], q: u64) -> Vec<u64> {
    assert!(q <= LARGEST_TRIED);
    let falling: Vec<f64> = f.iter().rev().map(|c| residue(c, q) as f64).collect();
    let (modulus, reciprocal) = (q as f64, 1.0 / q as f64);
    let mut roots = Vec::new();
    Cpu::best().vectorised(
        #[inline(always)]
        || {
            let mut arguments: [f64; LANES] = std::array::from_fn(|lane| lane as f64);
            for first in (0..q).step_by(LANES) {
                let mut sums = [falling[0]; LANES];
                for c in &falling[1..] {
                    for (sum, n) in sums.iter_mut().zip(&arguments) {
                        *sum = float_residue(*sum * n + c, modulus, reciprocal);
                    }
                }
                if sums.iter().fold(false, |any, &sum| any | (sum == 0.0)) {
                    roots.extend((first..q).zip(sums).filter(|it| it.1 == 0.0).map(|it| it.0));
                }
                arguments.iter_mut().for_each(|n| *n += LANES as f64);
            }
        },
    );
    roots
}

/// Bit r is set if no polynomial is 0 at r modulo `q`, a prime below 32.
pub fn free_residues(polynomials: &[Vec<IBig>], q: u64) -> u32 {
    let mut free = (1 << q) - 1;
    polynomials.iter().for_each(|f| each_root(f, q, |root| free &= !(1 << root)));
    free
}
