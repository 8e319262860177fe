//! A distant term of a linear recurrence, by Bostan and Mori's halving.
//!
//! The terms are the coefficients of a power series P(x) / Q(x). Multiplying above and below by
//! Q(-x) leaves only even powers below, so the wanted term's parity picks half of the powers above.

use dashu_int::ops::{BitTest, RemEuclid};
use dashu_int::{IBig, UBig, Word};

use crate::base::control::{Control, Interrupt};

/// With no modulus, the work is given up once a coefficient or a whole polynomial has so many bits.
const MAX_COEFFICIENT_BITS: usize = 1 << 22;
const MAX_POLYNOMIAL_BITS: usize = 1 << 29;
/// From this length, one product of long integers is quicker than a product for each pair of terms.
const LEAST_PACKED: usize = 16;

/// The characteristic polynomial Q of a sequence in which each term is a sum of multiples of earlier
/// ones, plus a polynomial with `forcing` coefficients. `lags` pairs each distance with its multiple.
pub fn denominator(lags: &[(usize, IBig)], forcing: usize) -> Vec<IBig> {
    let order = lags.iter().map(|&(lag, _)| lag).max().unwrap_or(0);
    let mut q = vec![IBig::ZERO; order + forcing + 1];
    q[0] = IBig::ONE;
    lags.iter().for_each(|(lag, multiple)| q[*lag] -= multiple);
    // Each factor 1 - x takes a difference, which lowers the degree of the polynomial term.
    for _ in 0..forcing {
        (1..q.len()).rev().for_each(|at| q[at] = &q[at] - &q[at - 1]);
    }
    q
}

/// Estimates the nanoseconds of [`term`] under a modulus, for a position of this many bits.
pub fn cost(order: usize, bits: usize) -> f64 {
    2000.0 + 20.0 * (order * order.min(50) * bits) as f64
}

fn is_worth_packing(length: usize, modulus: &IBig) -> bool {
    length >= LEAST_PACKED && length * modulus.bit_len() <= MAX_COEFFICIENT_BITS
}

/// The coefficients of these powers in a product of polynomials, by Kronecker's substitution: each
/// polynomial becomes one integer, with room between its coefficients for those of the product.
fn packed_product(
    a: &[IBig],
    b: &[IBig],
    powers: impl Iterator<Item = usize>,
    modulus: &IBig,
) -> Vec<IBig> {
    let width = (2 * modulus.bit_len() + a.len().bit_len()).div_ceil(Word::BITS as usize);
    let packed = |coefficients: &[IBig]| {
        let mut words = vec![0; width * coefficients.len()];
        for (place, coefficient) in words.chunks_mut(width).zip(coefficients) {
            let residue = coefficient.rem_euclid(modulus);
            place[..residue.as_words().len()].copy_from_slice(residue.as_words());
        }
        UBig::from_words(&words)
    };
    let product = packed(a) * packed(b);
    let words = |power| product.as_words().chunks(width).nth(power).unwrap_or_default();
    powers.map(|power| IBig::from(UBig::from_words(words(power))) % modulus).collect()
}

/// The term at `position`, counted from 0, or with a modulus one that is congruent to it. `first`
/// holds as many terms as the degree of `q`. Returns None if the exact numbers grow too large.
pub fn term(
    mut q: Vec<IBig>,
    first: &[IBig],
    position: &UBig,
    modulus: Option<&IBig>,
    control: &Control,
) -> Result<Option<IBig>, Interrupt> {
    let product = |a: &[IBig], b: &[IBig], powers: &mut dyn Iterator<Item = usize>| {
        if let Some(modulus) = modulus.filter(|it| is_worth_packing(a.len(), it)) {
            return control.check().map(|()| packed_product(a, b, powers, modulus));
        }
        let coefficient = |power: usize| {
            let mut sum = IBig::ZERO;
            for at in (power + 1).saturating_sub(b.len())..a.len().min(power + 1) {
                if at % 64 == 0 || a[at].bit_len() > 4096 {
                    control.check()?;
                }
                sum += &a[at] * &b[power - at];
            }
            Ok(if let Some(modulus) = modulus { sum % modulus } else { sum })
        };
        powers.map(coefficient).collect::<Result<Vec<_>, Interrupt>>()
    };
    let mut p = product(&q, first, &mut (0..first.len()))?;
    for bit in 0..position.bit_len() {
        let is_too_large = |it: &[IBig]| {
            let sizes = it.iter().map(IBig::bit_len);
            sizes.clone().max() > Some(MAX_COEFFICIENT_BITS)
                || sizes.sum::<usize>() > MAX_POLYNOMIAL_BITS
        };
        if modulus.is_none() && (is_too_large(&p) || is_too_large(&q)) {
            return Ok(None);
        }
        // Powers beyond the position that is left cannot affect the term.
        let needed = match position.bit_len() - bit {
            ..32 => usize::try_from(position >> (bit + 1)).map_or(usize::MAX, |left| left + 1),
            _ => usize::MAX,
        };
        let mirrored: Vec<_> = q
            .iter()
            .enumerate()
            .map(|(at, it)| if at % 2 == 0 { it.clone() } else { -it })
            .collect();
        let parity = usize::from(position.bit(bit));
        p = product(&p, &mirrored, &mut (parity..).step_by(2).take(first.len().min(needed)))?;
        q = product(&q, &mirrored, &mut (0..).step_by(2).take(q.len().min(needed)))?;
    }
    Ok(Some(p.swap_remove(0)))
}
