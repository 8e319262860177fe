//! Operators on numbers: exact on integers wherever the result is whole.

use std::cmp::Ordering;

use dashu_int::ops::{Abs, BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::real::{self, EXACT_INTEGERS, PLAIN_DIVISION};
use super::{Number, integer};
use crate::base::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }

    pub fn is_upper_bound(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual)
    }

    pub fn is_lower_bound(self) -> bool {
        matches!(self, Self::Greater | Self::GreaterOrEqual)
    }

    pub fn needs_order(self) -> bool {
        self.is_upper_bound() || self.is_lower_bound()
    }
}

impl Operator {
    /// The result on machine integers, if it is one.
    #[inline(always)]
    pub fn on_small(self, a: i64, b: i64) -> Option<i64> {
        let rounded_up = |remainder: i64| remainder != 0 && (remainder ^ b) < 0;
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            // A division is slow, and two is the commonest divisor.
            Self::Divide if b == 2 => (a & 1 == 0).then_some(a >> 1),
            Self::FloorDivide if b == 2 => Some(a >> 1),
            Self::Remainder if b == 2 => Some(a & 1),
            Self::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
            Self::FloorDivide => Some(a.checked_div(b)? - i64::from(rounded_up(a % b))),
            Self::Remainder => a.checked_rem(b).map(|r| if rounded_up(r) { r + b } else { r }),
            Self::Power => a.checked_pow(b.try_into().ok()?),
        }
    }

    /// The result on reals. One that is not finite stands for a refusal.
    #[inline(always)]
    pub fn on_reals(self, a: f64, b: f64) -> f64 {
        let remainder = || match a % b {
            r if r != 0.0 && (r < 0.0) != (b < 0.0) => r + b,
            r => r,
        };
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide => match ((a - remainder()) / b).round() {
                quotient if is_roundable(quotient) => quotient,
                _ => f64::NAN,
            },
            Self::Remainder => remainder(),
            Self::Power => real::power(a, b),
        }
    }

    #[inline(always)]
    pub fn apply(self, a: &Number, b: &Number) -> Result<Number> {
        if let (Number::Small(a), Number::Small(b)) = (a, b)
            && let Some(small) = self.on_small(*a, *b)
        {
            return Ok(Number::Small(small));
        }
        self.apply_in_general(a, b)
    }

    fn apply_in_general(self, a: &Number, b: &Number) -> Result<Number> {
        let by_zero = match self {
            Self::Divide | Self::FloorDivide | Self::Remainder => b.is_zero(),
            Self::Power => a.is_zero() && b.is_negative(),
            _ => false,
        };
        if by_zero {
            return Err(Error::new("division by zero"));
        }
        let is_plain =
            |n: &Number| matches!(n, Number::Small(n) if n.unsigned_abs() < PLAIN_DIVISION);
        // Such a quotient is not whole, or it would have been small.
        if !(self == Self::Divide && is_plain(a) && is_plain(b))
            && let (Some(a), Some(b)) = (a.as_integer(), b.as_integer())
        {
            return self.on_integers(&a, &b);
        }
        match self.on_reals(a.to_f64()?, b.to_f64()?) {
            real if real.is_nan() && self == Self::FloorDivide => Err(not_roundable()),
            real => Number::real(real),
        }
    }

    fn on_integers(self, a: &IBig, b: &IBig) -> Result<Number> {
        match self {
            Self::Add => Number::checked(a + b),
            Self::Subtract => Number::checked(a - b),
            Self::Multiply => Number::checked(a * b),
            Self::Divide => match a.div_rem(b) {
                (quotient, remainder) if remainder.is_zero() => Ok(quotient.into()),
                _ => Number::real(real::quotient(a, b)),
            },
            Self::FloorDivide => Ok(floor_div_rem(a, b).0.into()),
            Self::Remainder => Ok(floor_div_rem(a, b).1.into()),
            Self::Power => integer_power(a, b),
        }
    }
}

fn floor_div_rem(a: &IBig, b: &IBig) -> (IBig, IBig) {
    let (quotient, remainder) = a.div_rem(b);
    if !remainder.is_zero() && remainder.sign() != b.sign() {
        (quotient - 1, remainder + b)
    } else {
        (quotient, remainder)
    }
}

fn integer_power(base: &IBig, exponent: &IBig) -> Result<Number> {
    let odd = exponent.unsigned_abs().bit(0);
    if base.unsigned_abs() <= UBig::ONE {
        let keeps_base = odd || base.is_zero() && !exponent.is_zero();
        return Ok(if keeps_base { base.clone().into() } else { Number::Small(1) });
    }
    let times = usize::try_from(exponent.unsigned_abs()).unwrap_or(usize::MAX);
    let bits = integer::log2(base) * times as f64;
    if *exponent < IBig::ZERO {
        let vanishes = bits > 1100.0;
        return Number::real(if vanishes {
            0.0
        } else {
            real::quotient(&IBig::ONE, &base.pow(times))
        });
    }
    integer::check_estimate(bits)?;
    Number::checked(base.pow(times))
}

#[inline]
pub fn is_roundable(real: f64) -> bool {
    real.abs() < EXACT_INTEGERS as f64
}

fn not_roundable() -> Error {
    Error::new("a real of 2^53 or more has lost its last digits, so it cannot be rounded")
        .help("stay with integers: use `//` for a quotient and `isqrt` for a root")
}

impl Number {
    pub fn negate(&self) -> Self {
        match self {
            Self::Real(real) => Self::Real(0.0 - real),
            integer => (-integer.floor()).into(),
        }
    }

    pub fn abs(&self) -> Self {
        match self {
            Self::Real(real) => Self::Real(real.abs()),
            integer => integer.floor().abs().into(),
        }
    }

    /// Checks that the number can be rounded, as a bound is.
    #[inline]
    pub fn into_roundable(self) -> Result<Self> {
        match self {
            Self::Real(real) if !is_roundable(real) => Err(not_roundable()),
            _ => Ok(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn number(text: &str) -> Number {
        text.parse::<IBig>().unwrap().into()
    }

    fn integers() -> impl Strategy<Value = String> {
        let near_an_edge =
            (-3i128..3, prop::sample::select(vec![0, 31, 32, 63, 64]), any::<bool>()).prop_map(
                |(step, bits, negative)| {
                    (((1 << bits) + step) * if negative { -1 } else { 1 }).to_string()
                },
            );
        prop_oneof!["-?[1-9][0-9]{0,60}", near_an_edge]
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn integers_agree_with_another_library(a in integers(), b in integers()) {
            let (x, y): (BigInt, BigInt) = (a.parse().unwrap(), b.parse().unwrap());
            let ours = |operator: Operator| operator.apply(&number(&a), &number(&b)).map(|n| n.to_string()).ok();
            prop_assert_eq!(ours(Operator::Add), Some((&x + &y).to_string()));
            prop_assert_eq!(ours(Operator::Subtract), Some((&x - &y).to_string()));
            prop_assert_eq!(ours(Operator::Multiply), Some((&x * &y).to_string()));
            let remainder = (b != "0").then(|| (&x % &y + &y) % &y);
            prop_assert_eq!(ours(Operator::FloorDivide), remainder.as_ref().map(|r| ((&x - r) / &y).to_string()));
            prop_assert_eq!(ours(Operator::Remainder), remainder.map(|r| r.to_string()));
            prop_assert_eq!(number(&a).cmp(&number(&b)), x.cmp(&y));
        }

        #[test]
        fn a_real_reads_back(real in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
            let text = Number::Real(real).to_string();
            prop_assert!(text.contains('.'));
            prop_assert_eq!(text.parse::<f64>().unwrap(), real);
        }
    }
}
