//! Operators on numbers: exact on integers wherever the result is whole.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::real::{self, LARGE_REAL, PLAIN_DIVISION};
use super::{Number, Value, integer};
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

    /// Compares two single values. It refuses where the answer turns on whether a large real equals
    /// an exact number.
    pub fn on_values(self, a: &Value, b: &Value) -> Result<bool> {
        let order = a.compare(b)?;
        if let (Value::Number(a), Value::Number(b)) = (a, b)
            && a.is_real() != b.is_real()
            && (a.is_large_real() || b.is_large_real())
            && (order.is_eq() || !self.needs_order())
        {
            return Err(lost_digits("it cannot be told whether it equals an exact number"));
        }
        Ok(self.holds(order))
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

/// Defines the operators on one width of machine integer.
macro_rules! on_machine_integers {
    ($name:ident, $int:ty) => {
        /// Returns the result, if it is an integer of the same width.
        #[inline(always)]
        pub fn $name(self, a: $int, b: $int) -> Option<$int> {
            let rounded_up = |remainder: $int| remainder != 0 && (remainder ^ b) < 0;
            match self {
                Self::Add => a.checked_add(b),
                Self::Subtract => a.checked_sub(b),
                Self::Multiply => a.checked_mul(b),
                // A division is slow, and two is the commonest divisor.
                Self::Divide if b == 2 => (a & 1 == 0).then_some(a >> 1),
                Self::FloorDivide if b == 2 => Some(a >> 1),
                Self::Remainder if b == 2 => Some(a & 1),
                Self::Divide => a.checked_div(b).filter(|quotient| quotient * b == a),
                Self::FloorDivide => {
                    a.checked_div(b).map(|q| q - <$int>::from(rounded_up(a - q * b)))
                }
                Self::Remainder => a.checked_rem(b).map(|r| if rounded_up(r) { r + b } else { r }),
                Self::Power => a.checked_pow(b.try_into().ok()?),
            }
        }
    };
}

impl Operator {
    on_machine_integers!(on_small, i64);
    on_machine_integers!(on_wide, i128);

    /// Applies the operator to reals. A result that is not finite stands for an error.
    #[inline(always)]
    pub fn on_reals(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide | Self::Remainder if !is_roundable(b) => f64::NAN,
            Self::FloorDivide | Self::Remainder => self.divide_reals(a, b),
            Self::Power => real::power(a, b),
        }
    }

    /// Does `//` or `%`. The result is NaN if it would depend on digits that a real has lost.
    #[inline(always)]
    fn divide_reals(self, a: f64, b: f64) -> f64 {
        let remainder = match a % b {
            r if r != 0.0 && (r < 0.0) != (b < 0.0) => r + b,
            r => r,
        };
        let result =
            if self == Self::Remainder { remainder } else { ((a - remainder) / b).round() };
        if is_roundable(a) && is_roundable(result) { result } else { f64::NAN }
    }

    /// Adds, subtracts or multiplies two integers, and returns a result congruent to the true one.
    /// It is smaller in magnitude than the modulus, which is above zero.
    #[inline]
    pub fn modulo(self, a: &Number, b: &Number, modulus: &Number) -> Number {
        if let (Number::Small(a), Number::Small(b), Number::Small(modulus)) = (a, b, modulus)
            && let Some(wide) = self.on_wide((*a).into(), (*b).into())
        {
            return (wide % i128::from(*modulus)).into();
        }
        let modulus = modulus.floor();
        (self.in_ring(&(a.floor() % &modulus), &(b.floor() % &modulus)) % modulus).into()
    }

    fn in_ring(self, a: &IBig, b: &IBig) -> IBig {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            _ => unreachable!("the other operators do not respect congruence"),
        }
    }

    /// Whether congruent operands give congruent results.
    pub fn respects_congruence(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply)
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
        if !matches!(self, Self::FloorDivide | Self::Remainder) {
            return Number::real(self.on_reals(a.to_f64()?, b.to_f64()?));
        }
        match self.divide_reals(a.to_f64()?, b.to_f64()?) {
            real if real.is_nan() || b.is_large_real() => {
                Err(lost_digits("`//` and `%` cannot be done on it"))
            }
            real => Number::real(real),
        }
    }

    fn on_integers(self, a: &IBig, b: &IBig) -> Result<Number> {
        match self {
            Self::Add | Self::Subtract | Self::Multiply => Number::checked(self.in_ring(a, b)),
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
    real.abs() < LARGE_REAL
}

pub fn lost_digits(consequence: &str) -> Error {
    Error::new(format!("a real of 2^51 or more has lost its last digits, so {consequence}")).help(
        "stay with integers: use `//` for a quotient, `isqrt` or `iroot` for a root, and `isqrt(n)^2 == n` to test for a square",
    )
}

impl Number {
    pub fn negate(&self) -> Self {
        match self {
            Self::Real(real) => Self::Real(0.0 - real),
            Self::Small(small) => (-i128::from(*small)).into(),
            Self::Big(big) => (-&**big).into(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { self.negate() } else { self.clone() }
    }

    #[inline]
    pub fn is_large_real(&self) -> bool {
        matches!(self, Self::Real(real) if !is_roundable(*real))
    }

    /// Checks that the number can be rounded, as a bound is.
    #[inline]
    pub fn into_roundable(self) -> Result<Self> {
        match self {
            _ if self.is_large_real() => Err(lost_digits("it cannot be rounded")),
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
