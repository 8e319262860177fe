//! The values of operations and expressions at given integers.

use dashu_int::ops::{DivEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::expr::{Atom, Expr, Operation, gcd};
use crate::math::primality::is_prime;

pub const MAX_EXPONENT: u16 = 256;

pub fn floor(dividend: &IBig, divisor: &IBig) -> IBig {
    if *divisor > IBig::ONE { dividend.div_euclid(divisor) } else { dividend.clone() }
}

pub fn root(n: &IBig, degree: u32) -> IBig {
    if *n > IBig::ZERO {
        UBig::nth_root(&n.unsigned_abs(), degree as usize).into()
    } else {
        0.into()
    }
}

pub fn power(base: &IBig, exponent: &IBig) -> IBig {
    let exponent = exponent.clone().clamp(IBig::ZERO, MAX_EXPONENT.into());
    base.pow(usize::try_from(exponent).expect("it is clamped"))
}

impl Operation {
    /// Returns None if the value would take a loop or a factorisation.
    pub fn apply(&self, operands: &[IBig]) -> Option<IBig> {
        Some(match (self, operands) {
            (Self::Floor, [a, b]) => floor(a, b),
            (Self::Root(degree), [a]) => root(a, *degree),
            (Self::Min, [a, b]) => a.min(b).clone(),
            (Self::Gcd, all) => all.iter().fold(IBig::ZERO, |common, it| gcd(&common, it)),
            (Self::Function(function), [a]) if *a <= IBig::ONE => function.of(&[])?,
            (Self::Power(base), [a]) => power(base, a),
            (Self::Total(_), [low, high]) if low > high => IBig::ZERO,
            (Self::NotNegative, [a]) => (*a >= IBig::ZERO).into(),
            (Self::Zero, [a]) => a.is_zero().into(),
            (Self::Divides, [a, b]) => (*a <= IBig::ONE || (b % a).is_zero()).into(),
            (Self::Prime, [a]) => (*a > IBig::ONE && is_prime(a.try_into().ok()?)).into(),
            _ => return None,
        })
    }
}

/// Gives the value of an atom that [`Operation::apply`] leaves open, from those of its operands.
pub type Unknowns<'u> = &'u dyn Fn(&Atom, &[IBig]) -> Option<IBig>;

impl Expr {
    /// The value of the numerator.
    pub fn value(&self, unknowns: Unknowns) -> Option<IBig> {
        let of_atom = |atom: &Atom| {
            let operands = atom.operands().iter().map(|it| it.value(unknowns));
            let operands = operands.collect::<Option<Vec<_>>>()?;
            atom.operation().apply(&operands).or_else(|| unknowns(atom, &operands))
        };
        let mut total = IBig::ZERO;
        for (monomial, coefficient) in self.terms() {
            let mut product = coefficient.clone();
            for (atom, &power) in monomial {
                let value = of_atom(atom)?;
                product *= if power == 1 { value } else { value.pow(power as usize) };
            }
            total += product;
        }
        Some(total)
    }
}
