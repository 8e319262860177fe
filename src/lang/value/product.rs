//! Long products: balanced on integers, and without overflow or underflow on reals.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::integer::{check_digits, check_estimate, log2};
use super::{Number, real};
use crate::base::error::Result;

/// Multiplies integers of like size, so that a long product is not quadratic.
#[derive(Default)]
pub struct Product {
    /// The partial products are kept in falling order of size.
    partial: Vec<IBig>,
    bits: f64,
}

impl Product {
    /// Multiplies by `factor`. If the result would be too large, it fails and leaves the product as
    /// it was.
    pub fn multiply(&mut self, mut factor: IBig) -> Result<()> {
        // After a zero this stays at minus infinity, and no size is refused.
        let bits = self.bits + log2(&factor);
        check_estimate(bits)?;
        self.bits = bits;
        if bits == f64::NEG_INFINITY {
            self.partial = vec![IBig::ZERO];
            return Ok(());
        }
        while let Some(last) =
            self.partial.pop_if(|last| last.bit_len() <= 2 * factor.bit_len() + 64)
        {
            factor *= last;
        }
        self.partial.push(factor);
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        (self.bits / 8.0) as usize
    }

    /// Returns the product, which may be a digit past the limit.
    pub fn unchecked(self) -> IBig {
        self.partial.into_iter().rev().product()
    }

    pub fn finish(self) -> Result<IBig> {
        let product = self.unchecked();
        check_digits(&product)?;
        Ok(product)
    }
}

/// A real with an exponent of 64 bits. It rounds each product just as a plain real does.
#[derive(Clone, Copy)]
pub struct ScaledReal {
    /// The mantissa is zero, or from 1 to 2 in magnitude.
    mantissa: f64,
    exponent: i64,
}

impl ScaledReal {
    pub const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    #[inline]
    pub fn new(real: f64) -> Self {
        const EXPONENT_BITS: u64 = 0x7ff << 52;
        if real == 0.0 {
            return Self { mantissa: 0.0, exponent: 0 };
        }
        let lift = if real.is_subnormal() { 64 } else { 0 };
        let bits = (real * real::power_of_two(lift)).to_bits();
        Self {
            mantissa: f64::from_bits(bits & !EXPONENT_BITS | 1f64.to_bits()),
            exponent: ((bits & EXPONENT_BITS) >> 52) as i64 - 1023 - lift,
        }
    }

    pub fn of_integer(n: &IBig) -> Self {
        let exponent = n.bit_len() as i64;
        let magnitude = real::nearest(&n.unsigned_abs(), false, -exponent).0;
        Self::new(magnitude * n.sign()).times(Self { mantissa: 1.0, exponent })
    }

    /// Converts a fraction, even one that is too large or too small for an `f64`.
    pub fn of_fraction(fraction: &Number) -> Self {
        if let Some(real) = fraction.rounded_fraction() {
            return Self::new(real);
        }
        let ratio = fraction.to_ratio();
        let [a, b] = [ratio.numerator(), ratio.denominator().as_ibig()].map(Self::of_integer);
        Self::new(a.mantissa / b.mantissa)
            .times(Self { mantissa: 1.0, exponent: a.exponent - b.exponent })
    }

    #[inline]
    pub fn times(self, other: Self) -> Self {
        let Self { mantissa, exponent } = Self::new(self.mantissa * other.mantissa);
        Self { mantissa, exponent: exponent + self.exponent + other.exponent }
    }

    pub fn finish(self) -> Result<Number> {
        let mantissa = UBig::from((self.mantissa.abs() * real::power_of_two(52)) as u64);
        Number::real(real::nearest(&mantissa, false, self.exponent - 52).0.copysign(self.mantissa))
    }
}
