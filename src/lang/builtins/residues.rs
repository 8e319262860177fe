//! The forms of `factorial`, `binomial` and the inverse that work on remainders.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::factors::factorize;
use crate::base::error::Result;
use crate::lang::column::{Column, Scalar};
use crate::lang::value::{Number, Operator};
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::modular::powmod_u64;
use crate::math::residues::binomial::{self, PrimePower};
use crate::math::residues::inverses::{all_inverses, inverse};

/// A longer modulus may take long to factor.
const MAX_FACTORED_BITS: usize = 128;
/// Up to this n, multiplying the factors of n! takes less time than factoring the modulus may.
const SHORT_FACTORIAL: i64 = 1000;
/// Lucas's theorem takes time that is quadratic in the length of n.
const MAX_SPLIT_BITS: usize = 1 << 14;
/// A binomial that would take more nanoseconds than this, which is a day, is refused as too large.
const MAX_COST: f64 = 1e14;

/// Factors the modulus into prime powers, if that is quick and each of them fits a word.
fn prime_powers(work: &mut Workspace, modulus: &Number) -> Result<Option<Vec<PrimePower>>> {
    if modulus.magnitude().bit_len() > MAX_FACTORED_BITS {
        return Ok(None);
    }
    let factors = factorize(work, modulus)?.0;
    Ok(factors.iter().map(|(prime, times)| PrimePower::new(prime.as_u64()?, *times)).collect())
}

pub fn factorial(work: &mut Workspace, arguments: &[Number], modulus: &Number) -> Result<Number> {
    let n = &arguments[0];
    if *n > Number::Small(SHORT_FACTORIAL)
        && n < modulus
        && let Some(powers) = prime_powers(work, modulus)?
    {
        work.charge(n.as_u64().unwrap_or(0).min(1 << 28) as usize)?;
        return Ok(binomial::factorial(&n.magnitude(), &powers, work.control)?.into());
    }
    let mut product = Number::Small(i64::from(n < modulus));
    for factor in 2..=n.as_u64().unwrap_or(u64::MAX) {
        if product.is_zero() {
            break;
        }
        work.charge(20 + 8 * product.heap_bytes())?;
        product = Operator::Multiply.modulo(&product, &factor.into(), modulus);
    }
    Ok(product)
}

/// Returns None if the exact binomial is the better way. `k` is from 0 to half of `n`.
pub fn binomial(
    work: &mut Workspace,
    n: &UBig,
    k: &UBig,
    modulus: &Number,
) -> Result<Option<Number>> {
    let exact_bits = k.to_f64().value() * n.bit_len() as f64;
    let is_short = exact_bits < if modulus.as_u64().is_some() { 256.0 } else { 1e5 };
    if is_short || n.bit_len() > MAX_SPLIT_BITS {
        return Ok(None);
    }
    if let Some(powers) = prime_powers(work, modulus)?
        && let cost @ ..MAX_COST = binomial::cost(n, k, &powers)
    {
        work.charge(1000 + cost.min(1e9) as usize)?;
        return Ok(Some(binomial::binomial(n, k, &powers, work.control)?.into()));
    }
    match (u64::try_from(n), u64::try_from(k)) {
        (Ok(n), Ok(k)) if (n as f64) < MAX_COST.min(1000.0 * k as f64) => {
            work.charge(n.min(1 << 28) as usize)?;
            Ok(Some(binomial::binomial_by_primes(n, k, &modulus.magnitude(), work.control)?.into()))
        }
        _ => Ok(None),
    }
}

/// A negative power modulo a machine integer above zero, if the base has an inverse.
pub fn negative_power(base: i64, exponent: i64, modulus: i64) -> Option<u64> {
    let inverse = inverse(base.rem_euclid(modulus) as u64, modulus as u64)?;
    Some(match exponent {
        -1 => inverse,
        _ => powmod_u64(inverse, exponent.unsigned_abs(), modulus as u64),
    })
}

/// Inverts a column of integers at once, if the modulus is odd and each of them has an inverse.
pub fn inverses(bases: &Column, exponents: &Column, moduli: &Column) -> Option<Column> {
    let (Column::Same(Scalar::Int(-1), _), &Column::Same(Scalar::Int(modulus @ 1..), _)) =
        (exponents, moduli)
    else {
        return None;
    };
    let Column::Ints(residues) = bases.apply(Operator::Remainder, moduli) else { return None };
    (matches!(bases, Column::Ints(_)) && modulus % 2 == 1).then_some(())?;
    let inverses = all_inverses(bytemuck::cast_slice(&residues), modulus as u64)?;
    Some(Column::Ints(inverses.into_iter().map(|it| it as i64).collect()))
}
