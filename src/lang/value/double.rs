//! Double-double arithmetic, for series whose result must be right to the last bit of a real.

/// An unevaluated sum of two reals, which carries about 106 bits.
#[derive(Clone, Copy)]
pub struct Double(pub f64, pub f64);

impl Double {
    /// Adds two reals exactly. `high` must be the larger in magnitude.
    fn normalised(high: f64, low: f64) -> Self {
        let sum = high + low;
        Self(sum, low - (sum - high))
    }

    pub fn plus(self, other: Self) -> Self {
        let (large, small) =
            if self.0.abs() > other.0.abs() { (self, other) } else { (other, self) };
        let Self(high, low) = Self::normalised(large.0, small.0);
        Self::normalised(high, low + large.1 + small.1)
    }

    pub fn times(self, other: Self) -> Self {
        let high = self.0 * other.0;
        let error = self.0.mul_add(other.0, -high);
        Self::normalised(high, error + (self.0 * other.1 + self.1 * other.0))
    }

    pub fn over(self, other: Self) -> Self {
        let high = self.0 / other.0;
        let back = other.times(Self(high, 0.0));
        Self::normalised(high, (self.0 - back.0 + (self.1 - back.1)) / other.0)
    }

    /// Returns 1 minus the number, which must be below 1.
    pub fn complement(self) -> Self {
        let Self(high, low) = Self::normalised(1.0, -self.0);
        Self::normalised(high, low - self.1)
    }
}
