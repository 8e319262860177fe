//! The working of a power modulo a number: square and multiply, and the inverse.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, RemEuclid};

use super::euclid::Bezout;
use super::wording::{brief, charge_step, operand};
use crate::app::working::{Part, Steps, Working};
use crate::base::error::Result;
use crate::lang::builtins::power_modulo;
use crate::lang::value::Number;
use crate::lang::workspace::Workspace;

/// An exponent of up to this many bits is written out in binary.
const SHOWN_BITS: usize = 64;

fn residue(n: &IBig, modulus: &IBig) -> IBig {
    n.rem_euclid(modulus).into()
}

pub fn powmod(work: &mut Workspace, arguments: &[Number]) -> Result<Working> {
    let value = power_modulo(work, &arguments[0], &arguments[1], &arguments[2])?;
    let [base, exponent, modulus] = [0, 1, 2].map(|index| arguments[index].floor());
    let mut parts = Vec::new();
    if exponent.is_zero() {
        parts.push(Part::plain("Any number to the power 0 is 1."));
    } else if exponent > IBig::ZERO {
        parts.push(square_and_multiply(work, &base, &exponent, &modulus)?);
    } else {
        let inverse = inverse(work, &base, &modulus, &mut parts)?;
        if exponent != IBig::NEG_ONE {
            parts.push(square_and_multiply(work, &inverse, &(&exponent).abs(), &modulus)?);
        }
    }
    let [base, exponent, modulus] = [&base, &exponent, &modulus].map(brief);
    parts.push(Part::plain(format!("powmod({base}, {exponent}, {modulus}) = {}", value.brief())));
    Ok(Working { of: "powmod", parts, value: Some(value.into()) })
}

/// Finds the inverse of `base`, which must be coprime to the modulus, and adds the working to
/// `parts`.
fn inverse(
    work: &mut Workspace,
    base: &IBig,
    modulus: &IBig,
    parts: &mut Vec<Part>,
) -> Result<IBig> {
    let reduced = residue(base, modulus);
    let Bezout { parts: euclid, pair: [_, multiplier], .. } = Bezout::new(work, modulus, &reduced)?;
    let inverse = residue(&multiplier, modulus);
    let [b, m, r, y, i] = [base, modulus, &reduced, &multiplier, &inverse].map(brief);
    let same = if reduced == *base { String::new() } else { format!(" That of {r} is the same.") };
    parts.push(Part::plain(format!("A negative power needs the inverse of {b} modulo {m}.{same}")));
    parts.extend(euclid);
    let raised = if multiplier == inverse { i } else { format!("{y} + {m} = {i}") };
    parts.push(Part::plain(format!("So {y} * {r} ≡ 1 (mod {m}), and the inverse is {raised}.")));
    Ok(inverse)
}

/// One squaring or multiplication. It takes the power of the base from `before` to `after`.
struct Step {
    /// How many of the exponent's bits are still to come.
    bits_left: usize,
    is_square: bool,
    before: IBig,
    after: IBig,
}

/// Returns the working of left-to-right binary exponentiation. The exponent must be positive.
fn square_and_multiply(
    work: &mut Workspace,
    base: &IBig,
    exponent: &IBig,
    modulus: &IBig,
) -> Result<Part> {
    let (reduced, bits) = (residue(base, modulus), exponent.bit_len());
    let (mut steps, mut power) = (Steps::default(), reduced.clone());
    for bits_left in (0..bits - 1).rev() {
        for is_square in [true, false].into_iter().take(1 + usize::from(exponent.bit(bits_left))) {
            charge_step(work, modulus)?;
            let after = &power * if is_square { &power } else { &reduced } % modulus;
            steps.push(Step { bits_left, is_square, before: power, after: after.clone() });
            power = after;
        }
    }
    let (b, [r, e, m]) = (operand(base), [&reduced, exponent, modulus].map(brief));
    let binary = match bits {
        1 => {
            return Ok(Part::plain(format!(
                "A first power is the base itself: {b} ≡ {r} (mod {m})."
            )));
        }
        ..=SHOWN_BITS => format!("is {exponent:b} in binary"),
        _ => format!("has {bits} binary digits"),
    };
    let start = if reduced == *base { r.clone() } else { format!("{b} ≡ {r}") };
    let text = format!(
        "Square and multiply, modulo {m}. The exponent {e} {binary}. Start from {start}. For each digit after the first, square; if it is 1, also multiply by {r}."
    );
    Ok(steps.under(text, |Step { bits_left, is_square, before, after }| {
        let leading = exponent >> bits_left;
        let reached = if is_square { (leading >> 1) << 1 } else { leading };
        let (before, factor) = (brief(&before), brief(if is_square { &before } else { &reduced }));
        format!("{b}^{} ≡ {before} * {factor} ≡ {}", brief(&reached), brief(&after))
    }))
}
