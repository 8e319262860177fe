//! Operators on numbers: exact on integers and fractions, and on reals once either operand is one.

use dashu_int::IBig;
use dashu_int::ops::DivRem;
use dashu_ratio::RBig;

use super::Number;
use super::fraction::{Words, narrowed};
use super::power::power;
use super::real::{self, LARGE_REAL};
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

    /// Applies the operator to fractions in lowest terms, if the result is one that fits in words.
    #[inline]
    pub fn on_words(self, (a, b): Words, (c, d): Words) -> Option<Words> {
        let [a, b, c, d] = [a, b, c, d].map(i128::from);
        match self {
            Self::Add | Self::Subtract | Self::Remainder => {
                narrowed(self.on_wide(a * d, c * b)?, b * d)
            }
            Self::Multiply => narrowed(a * c, b * d),
            Self::Divide => narrowed(a * d, b * c),
            Self::FloorDivide => narrowed(self.on_wide(a * d, c * b)?, 1),
            Self::Power if d > 1 => None,
            Self::Power if c < 0 => narrowed(self.on_wide(b, -c)?, self.on_wide(a, -c)?),
            Self::Power => narrowed(self.on_wide(a, c)?, self.on_wide(b, c)?),
        }
    }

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
        if a.is_real() || b.is_real() {
            return self.with_a_real(a, b);
        }
        let keeps_integers = !matches!(self, Self::Divide | Self::Power);
        if keeps_integers && let (Some(a), Some(b)) = (a.as_integer(), b.as_integer()) {
            return self.on_integers(&a, &b);
        }
        match a.as_words().zip(b.as_words()).and_then(|(a, b)| self.on_words(a, b)) {
            Some(words) => Ok(Number::of_words(words)),
            None if self == Self::Power => power(a, b),
            None => self.on_ratios(&a.to_ratio(), &b.to_ratio()),
        }
    }

    fn with_a_real(self, a: &Number, b: &Number) -> Result<Number> {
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
            Self::FloorDivide => Ok(floor_div_rem(a, b).0.into()),
            Self::Remainder => Ok(floor_div_rem(a, b).1.into()),
            _ => Number::checked(self.in_ring(a, b)),
        }
    }

    fn on_ratios(self, x: &RBig, y: &RBig) -> Result<Number> {
        // The divisions cross-multiply, to avoid the gcd of two numerators that may be huge.
        let (a, b) = (|| x.numerator() * y.denominator(), || y.numerator() * x.denominator());
        match self {
            Self::Add => Number::of_ratio(x + y),
            Self::Subtract => Number::of_ratio(x - y),
            Self::Multiply => Number::of_ratio(x * y),
            Self::FloorDivide => Number::checked(floor_div_rem(&a(), &b()).0),
            Self::Remainder => {
                let common = x.denominator() * y.denominator();
                Number::quotient(&floor_div_rem(&a(), &b()).1, common.as_ibig())
            }
            _ => Number::quotient(&a(), &b()),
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

/// Whether a real is below 2^51 in magnitude, so that its floor and its nearest integer can be
/// trusted.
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
            Self::SmallFraction(a, b) if let Some(a) = a.checked_neg() => {
                Self::SmallFraction(a, *b)
            }
            _ => Self::of_ratio(-&*self.to_ratio()).expect("a change of sign passes no limit"),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { self.negate() } else { self.clone() }
    }

    #[inline]
    pub fn is_large_real(&self) -> bool {
        matches!(self, Self::Real(real) if !is_roundable(*real))
    }

    /// Refuses a real that is too large to be rounded to an integer reliably.
    #[inline]
    pub fn into_roundable(self) -> Result<Self> {
        if self.is_large_real() { Err(lost_digits("it cannot be rounded")) } else { Ok(self) }
    }
}
