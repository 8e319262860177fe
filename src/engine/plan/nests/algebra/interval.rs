//! Interval arithmetic on integers.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest};

/// Both ends are included.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval {
    pub low: IBig,
    pub high: IBig,
}

impl Interval {
    pub fn new(low: impl Into<IBig>, high: impl Into<IBig>) -> Self {
        Self { low: low.into(), high: high.into() }
    }

    pub fn point(value: IBig) -> Self {
        Self::new(value.clone(), value)
    }

    /// The least interval that holds all the values.
    pub fn around<const N: usize>(mut values: [IBig; N]) -> Self {
        values.sort_unstable();
        Self::new(values[0].clone(), values[N - 1].clone())
    }

    pub fn as_point(&self) -> Option<&IBig> {
        (self.low == self.high).then_some(&self.low)
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    pub fn contains(&self, value: &IBig) -> bool {
        (&self.low..=&self.high).contains(&value)
    }

    pub fn is_positive(&self) -> bool {
        self.low > IBig::ZERO
    }

    pub fn width(&self) -> IBig {
        (&self.high - &self.low + IBig::ONE).max(IBig::ZERO)
    }

    pub fn magnitude(&self) -> IBig {
        (&self.low).abs().max((&self.high).abs())
    }

    pub fn bits(&self) -> usize {
        self.magnitude().bit_len()
    }

    /// The values of `max(x, least)`.
    pub fn at_least(&self, least: u8) -> Self {
        Self::new(self.low.clone().max(least.into()), self.high.clone().max(least.into()))
    }

    pub fn times(&self, other: &Self) -> Self {
        let (a, b) = (self, other);
        if a.low >= IBig::ZERO && b.low >= IBig::ZERO {
            return Self::new(&a.low * &b.low, &a.high * &b.high);
        }
        Self::around([&a.low * &b.low, &a.low * &b.high, &a.high * &b.low, &a.high * &b.high])
    }

    pub fn power(self, exponent: u32) -> Self {
        if exponent == 1 {
            return self;
        }
        let [low, high] = [&self.low, &self.high].map(|end| end.pow(exponent as usize));
        match self.contains(&IBig::ZERO) {
            true => Self::around([low, high, IBig::ZERO]),
            false => Self::around([low, high]),
        }
    }
}
