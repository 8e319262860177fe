//! The functions of integers that need no primes: roots, modular powers, factorials and binomials.

use std::iter::successors;

use dashu_int::ops::{BitTest, RemEuclid, SquareRoot};
use dashu_int::{IBig, UBig};

use super::function::Parameter::{Integer, IntegerFrom};
use super::function::{Facts, Function, Gives, Machine};
use super::residues;
use crate::base::error::{Error, Result};
use crate::lang::column::{Column, Scalar, kernel};
use crate::lang::value::real::PLAIN_ROOT;
use crate::lang::value::{Number, Operator, Product, Value, integer};
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::euclid::invert;
use crate::math::arithmetic::modular::{powmod, powmod_u64};
use crate::math::arithmetic::roots::floor_root;
use crate::math::sieve::primes_up_to;

pub static ISQRT: Function = Function::new(
    &[IntegerFrom(0, "the argument of `isqrt`")],
    |_, arguments| match &arguments[0] {
        Number::Small(short) if (*short as u64) < PLAIN_ROOT => {
            Ok(((*short as f64).sqrt() as i64).into())
        }
        Number::Small(small) => Ok(small.isqrt().into()),
        big => Ok(big.magnitude().sqrt().into()),
    },
    Machine::Kernel(|_, arguments| {
        let short = |n| (kernel::round_down(kernel::to_real(n).sqrt()), n as u64 >= PLAIN_ROOT);
        let any = |n: Scalar| {
            n.as_i128().and_then(i128::checked_isqrt).map_or(Scalar::Fallback, Scalar::wide)
        };
        Ok(arguments[0].map_ints(short).map_or_else(|| arguments[0].map(any), Column::Ints))
    }),
)
.with(Facts::Total { least: &[Some(0)], gives: Gives::AtMost(0) });

pub static IROOT: Function = Function::new(
    &[Integer, IntegerFrom(1, "the degree of a root")],
    |work, arguments| iroot(work, &arguments[0], &arguments[1]).map(Value::from),
    Machine::General(f64::MAX),
);

fn iroot(work: &mut Workspace, n: &Number, degree: &Number) -> Result<Number> {
    if n.is_negative() && !degree.magnitude().bit(0) {
        return Err(Error::new("a negative number has no real root of an even degree"));
    }
    let (magnitude, degree) = (n.magnitude(), degree.as_u64().unwrap_or(u64::MAX));
    let (root, is_exact) = match u64::try_from(&magnitude) {
        _ if degree == 1 || magnitude <= UBig::ONE => (magnitude, true),
        _ if degree >= magnitude.bit_len() as u64 => (UBig::ONE, false),
        Ok(word) => {
            // The estimate is off by far less than a half.
            let near = (word as f64).powf(1.0 / degree as f64).round() as u64;
            let power = near.checked_pow(degree as u32).filter(|&power| power <= word);
            ((near - u64::from(power.is_none())).into(), power == Some(word))
        }
        Err(_) => floor_root(&magnitude, degree as usize, work.control)?,
    };
    let root = IBig::from(root);
    Ok(if n.is_negative() { -root - u8::from(!is_exact) } else { root }.into())
}

pub static POWMOD: Function = Function::new(
    &[Integer, Integer, IntegerFrom(1, "the modulus")],
    |work, arguments| {
        power_modulo(work, &arguments[0], &arguments[1], &arguments[2]).map(Value::from)
    },
    Machine::Kernel(|work, arguments| {
        let &[bases, exponents, moduli] = arguments else { unreachable!("it takes three") };
        if let Some(inverses) = residues::inverses(bases, exponents, moduli) {
            return work.charge(10 * bases.lanes()).map(|()| inverses);
        }
        let powers = powers_modulo(work, bases, exponents, moduli)?;
        let inverted = |lane| match [bases, exponents, moduli].map(|it| it.scalar(lane)) {
            [Scalar::Int(base), Scalar::Int(exponent @ ..0), Scalar::Int(modulus @ 1..)] => {
                residues::negative_power(base, exponent, modulus).map(|it| Scalar::Int(it as i64))
            }
            _ => Some(powers.scalar(lane)),
        };
        Ok(match powers.fallback_lanes()[..] {
            [] => powers,
            _ => Column::from_dyn(bases.lanes(), &mut |lane| {
                inverted(lane).unwrap_or(Scalar::Fallback)
            }),
        })
    }),
)
.with(Facts::Total { least: &[None, Some(0), Some(1)], gives: Gives::AtMost(2) });

/// The three arguments must be integers, and the modulus must be above zero.
pub fn power_modulo(
    work: &mut Workspace,
    base: &Number,
    exponent: &Number,
    modulus: &Number,
) -> Result<Number> {
    work.charge(300 + 1000 * (exponent.heap_bytes() + modulus.heap_bytes()))?;
    if let (Some(base), Some(exponent), Some(modulus)) =
        (base.as_u64(), exponent.as_u64(), modulus.as_u64())
    {
        return Ok(powmod_u64(base, exponent, modulus).into());
    }
    if let (&Number::Small(base), &Number::Small(exponent @ ..0), &Number::Small(modulus)) =
        (base, exponent, modulus)
        && let Some(power) = residues::negative_power(base, exponent, modulus)
    {
        return Ok(power.into());
    }
    let mut residue = base.floor().rem_euclid(modulus.floor());
    if exponent.is_negative() {
        let inverse = invert(residue, modulus.magnitude(), &mut || work.control.check())?;
        residue = inverse.map_err(|common| {
            let [base, modulus, common] = [base, modulus, &common.into()].map(Number::brief);
            Error::new(format!(
                "{base} has no inverse modulo {modulus}: they share the factor {common}"
            ))
        })?;
    }
    Ok(powmod(&residue, &exponent.magnitude(), &modulus.magnitude(), work.control)?.into())
}

/// A lane with a negative exponent is a fallback.
pub fn powers_modulo(
    work: &mut Workspace,
    bases: &Column,
    exponents: &Column,
    moduli: &Column,
) -> Result<Column> {
    work.charge(200 * bases.lanes())?;
    let residues = bases.apply(Operator::Remainder, moduli);
    Ok(Column::from_dyn(bases.lanes(), &mut |lane| match [&residues, exponents, moduli]
        .map(|column| column.scalar(lane).as_u64())
    {
        [Some(base), Some(exponent), Some(modulus @ 1..)] => {
            Scalar::wide(powmod_u64(base, exponent, modulus).into())
        }
        _ => Scalar::Fallback,
    }))
}

pub static FACTORIAL: Function = Function {
    modular: Some(residues::factorial),
    ..Function::new(
        &[IntegerFrom(0, "the argument of `factorial`")],
        |work, arguments| {
            let n = arguments[0].as_u64().unwrap_or(u64::MAX);
            // n! is at least (n / e)^n.
            integer::check_estimate(n as f64 * (n as f64 / std::f64::consts::E).log2())?;
            product_of(work, (2..=n).map(IBig::from)).map(Value::from)
        },
        Machine::Kernel(|_, arguments| {
            let mut product = 1;
            // 33! is the last factorial that fits in 128 bits.
            let factorials: [i128; 34] = std::array::from_fn(|n| {
                product *= n.max(1) as i128;
                product
            });
            let of = |n: Scalar| factorials.get(usize::try_from(n.as_u64()?).ok()?).copied();
            Ok(arguments[0].map(|n| of(n).map_or(Scalar::Fallback, Scalar::wide)))
        }),
    )
};

fn product_of(work: &mut Workspace, factors: impl Iterator<Item = IBig>) -> Result<IBig> {
    let mut product = Product::default();
    for factor in factors {
        work.charge(100 + product.bytes() / 64)?;
        product.multiply(factor)?;
    }
    product.finish()
}

pub static BINOMIAL: Function = Function {
    modular: Some(|work, arguments, modulus| {
        binomial(work, &arguments[0], &arguments[1], Some(modulus))
    }),
    facts: Facts::Binomial,
    ..Function::new(
        &[IntegerFrom(0, "the first argument of `binomial`"), Integer],
        |work, arguments| binomial(work, &arguments[0], &arguments[1], None).map(Value::from),
        Machine::Kernel(|work, arguments| {
            work.charge(50 * arguments[0].lanes())?;
            Ok(Column::from_dyn(arguments[0].lanes(), &mut |lane| match (
                arguments[0].scalar(lane),
                arguments[1].scalar(lane),
            ) {
                (Scalar::Int(n @ 0..), Scalar::Int(k)) if k < 0 || k > n => Scalar::Int(0),
                (Scalar::Int(n @ 0..), Scalar::Int(k)) => {
                    short_binomial(n as u64, k.min(n - k) as u64)
                        .map_or(Scalar::Fallback, Scalar::wide)
                }
                _ => Scalar::Fallback,
            }))
        }),
    )
};

/// Returns the binomial, or None if a step overflows. k is at most n / 2, so the result at least
/// doubles at each step, and any overflow comes within 130 steps.
fn short_binomial(n: u64, k: u64) -> Option<i128> {
    (0..k).try_fold(1, |last: i128, i| Some(last.checked_mul((n - i).into())? / i128::from(i + 1)))
}

/// With a modulus, the result need only be congruent to the binomial.
fn binomial(
    work: &mut Workspace,
    n: &Number,
    k: &Number,
    modulus: Option<&Number>,
) -> Result<Number> {
    if k.is_negative() || k > n {
        return Ok(Number::Small(0));
    }
    let lesser = k.clone().min(Operator::Subtract.apply(n, k)?);
    let k = lesser.as_u64().unwrap_or(u64::MAX);
    if let Some(short) = n.as_u64().and_then(|n| short_binomial(n, k)) {
        return Ok(short.into());
    }
    if let Some(modulus) = modulus
        && let Some(residue) =
            residues::binomial(work, &n.magnitude(), &lesser.magnitude(), modulus)?
    {
        return Ok(residue);
    }
    // It is at least (n / k)^k, and n / k is at least 2, so k is now below 2^22.
    let n = n.floor();
    integer::check_estimate(k as f64 * (integer::log2(&n) - (k.max(1) as f64).log2()).max(1.0))?;
    // Cancelling k! from the factors n, n - 1, ... keeps every product below the result. The
    // multiples of a prime power q among them are at least as many as those in 1..k.
    let mut factors: Vec<_> = (0..k).map(|i| &n - i).collect();
    for prime in primes_up_to(k as u32, work.control)?.into_iter().map(u64::from) {
        let powers = successors(Some(prime), |power| Some(power * prime));
        for power in powers.take_while(|&power| power <= k) {
            let (first, times) = ((&n % power) as usize, (k / power) as usize);
            work.charge(50 * times)?;
            let multiples = factors[first..].iter_mut().step_by(power as usize);
            multiples.take(times).for_each(|factor| *factor /= prime);
        }
    }
    product_of(work, factors.into_iter()).map(Number::from)
}

pub static VALUATION: Function = Function::new(
    &[Integer, IntegerFrom(2, "the second argument of `valuation`")],
    |work, arguments| {
        work.charge(50)?;
        let times = arguments[0].magnitude().remove(&arguments[1].magnitude());
        let times =
            times.ok_or_else(|| Error::new("0 has no valuation: every power divides it"))?;
        Ok((times as u64).into())
    },
    Machine::Kernel(|work, arguments| {
        work.charge(10 * arguments[0].lanes())?;
        Ok(Column::from_dyn(arguments[0].lanes(), &mut |lane| match [0, 1]
            .map(|index| arguments[index].scalar(lane))
        {
            [Scalar::Int(n), Scalar::Int(p @ 2..)] if n != 0 => {
                let quotients = successors(Some(n), |n| (n % p == 0).then(|| n / p));
                Scalar::Int(quotients.count() as i64 - 1)
            }
            _ => Scalar::Fallback,
        }))
    }),
)
.with(Facts::Valuation);
