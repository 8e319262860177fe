//! Operators and functions on numbers: exact on integers wherever the result is whole.

use dashu_int::ops::{Abs, BitTest, DivRem, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Number, integer};
use crate::fault::{Fault, Result};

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
pub enum Rounding {
    Down,
    Up,
    Nearest,
}

/// From here on, reals no longer tell neighbouring integers apart.
const EXACT_REALS: f64 = (1u64 << 53) as f64;

impl Operator {
    /// The result on machine integers, if it is one.
    #[inline(always)]
    pub fn on_small(self, a: i64, b: i64) -> Option<i64> {
        let rounded_up = |remainder: i64| remainder != 0 && (remainder ^ b) < 0;
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => (a.checked_rem(b)? == 0).then(|| a / b),
            Self::FloorDivide => Some(a.checked_div(b)? - i64::from(rounded_up(a % b))),
            Self::Remainder => a.checked_rem(b).map(|r| if rounded_up(r) { r + b } else { r }),
            Self::Power => a.checked_pow(b.try_into().ok()?),
        }
    }

    pub fn apply(self, a: &Number, b: &Number) -> Result<Number> {
        if let (Number::Small(a), Number::Small(b)) = (a, b)
            && let Some(small) = self.on_small(*a, *b)
        {
            return Ok(Number::Small(small));
        }
        let by_zero = match self {
            Self::Divide | Self::FloorDivide | Self::Remainder => b.is_zero(),
            Self::Power => a.is_zero() && b.is_negative(),
            _ => false,
        };
        if by_zero {
            return Err(Fault::new("division by zero"));
        }
        let is_exact_real =
            |n: &Number| matches!(n, Number::Small(n) if (n.unsigned_abs() as f64) < EXACT_REALS);
        match (a.as_integer(), b.as_integer()) {
            // Not whole, or it would have been small; and one division rounds it correctly.
            _ if self == Self::Divide && is_exact_real(a) && is_exact_real(b) => {
                self.on_reals(a.to_f64()?, b.to_f64()?)
            }
            (Some(a), Some(b)) => self.on_integers(&a, &b),
            _ => self.on_reals(a.to_f64()?, b.to_f64()?),
        }
    }

    fn on_integers(self, a: &IBig, b: &IBig) -> Result<Number> {
        match self {
            Self::Add => Number::checked(a + b),
            Self::Subtract => Number::checked(a - b),
            Self::Multiply => Number::checked(a * b),
            Self::Divide => match a.div_rem(b) {
                (quotient, remainder) if remainder.is_zero() => Ok(quotient.into()),
                _ => Number::real(ratio(a, b)),
            },
            Self::FloorDivide => Ok(floor_div_rem(a, b).0.into()),
            Self::Remainder => Ok(floor_div_rem(a, b).1.into()),
            Self::Power => integer_power(a, b),
        }
    }

    fn on_reals(self, a: f64, b: f64) -> Result<Number> {
        let remainder = || match a % b {
            r if r != 0.0 && (r < 0.0) != (b < 0.0) => r + b,
            r => r,
        };
        Number::real(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide => roundable(((a - remainder()) / b).round())?,
            Self::Remainder => remainder(),
            Self::Power => a.powf(b),
        })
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

/// The real nearest to a / b, even where a or b is itself too large for a real.
fn ratio(a: &IBig, b: &IBig) -> f64 {
    let sign = if a.sign() == b.sign() { 1.0 } else { -1.0 };
    let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
    let shift = 66 + b.bit_len() as isize - a.bit_len() as isize;
    let (quotient, remainder) = match shift {
        0.. => (a << shift.unsigned_abs()).div_rem(b),
        _ => a.div_rem(b << shift.unsigned_abs()),
    };
    // The lowest bit stands for the remainder, so that a near tie rounds the right way.
    let scaled = (quotient | UBig::from(!remainder.is_zero())).to_f64().value();
    // Two steps, since 2^shift alone may be out of range.
    let half = (-shift / 2) as i32;
    sign * scaled * 2f64.powi(half) * 2f64.powi(-shift as i32 - half)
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
        return Number::real(if vanishes { 0.0 } else { ratio(&IBig::ONE, &base.pow(times)) });
    }
    integer::check_estimate(bits)?;
    Number::checked(base.pow(times))
}

fn roundable(real: f64) -> Result<f64> {
    if real.abs() < EXACT_REALS {
        return Ok(real);
    }
    Err(Fault::new("a real of 2^53 or more has lost its last digits, so it cannot be rounded")
        .help("stay with integers: use `//` for a quotient and `isqrt` for a root"))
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

    pub fn round(&self, rounding: Rounding) -> Result<Self> {
        let Self::Real(real) = *self else { return Ok(self.clone()) };
        let real = roundable(real)?;
        Ok(Self::Small(match rounding {
            Rounding::Down => real.floor(),
            Rounding::Up => real.ceil(),
            Rounding::Nearest => real.round(),
        } as i64))
    }

    /// Checks that the number can be a bound, which is rounded inward.
    pub fn into_bound(self) -> Result<Self> {
        if let Self::Real(real) = self {
            roundable(real)?;
        }
        Ok(self)
    }

    pub fn sqrt(&self) -> Result<Self> {
        if self.is_negative() {
            return Err(Fault::new("a negative number has no real square root"));
        }
        let Some(square) = self.as_integer().map(|n| n.into_owned().unsigned_abs()) else {
            return Self::real(self.to_f64()?.sqrt());
        };
        let root = square.sqrt();
        if root.sqr() == square {
            return Ok(root.into());
        }
        // Past the range of reals, the root's fraction is far below their precision.
        Self::real(self.to_f64().map_or_else(|_| root.to_f64().value(), f64::sqrt))
    }

    pub fn ln(&self) -> Result<Self> {
        if *self <= Self::Small(0) {
            return Err(Fault::new("`ln` needs a number above zero"));
        }
        let of_huge = |_| integer::log2(&self.floor()) * std::f64::consts::LN_2;
        Self::real(self.to_f64().map_or_else(of_huge, f64::ln))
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
        fn a_ratio_is_the_nearest_real(a: i32, b in 1..i32::MAX, scale in 0usize..2000) {
            let scaled = |n: i32| IBig::from(n) * IBig::from(3).pow(scale);
            prop_assume!(a != 0);
            prop_assert_eq!(ratio(&scaled(a), &scaled(b)), f64::from(a) / f64::from(b));
        }

        #[test]
        fn a_real_reads_back(real in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
            let text = Number::Real(real).to_string();
            prop_assert!(text.contains('.'));
            prop_assert_eq!(text.parse::<f64>().unwrap(), real);
        }
    }
}
