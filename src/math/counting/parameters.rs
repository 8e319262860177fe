//! The parameters of Gourdon's algorithm, its cost, and the tables that all its terms share.

use super::limits::MAX_Z;
use crate::math::arithmetic::roots::cube_root;

/// From here on every leaf is at least 5, so the primes that the wheel leaves out lie below all.
pub const MIN_X: u128 = 1 << 14;

/// The choices that change the work but not the result: ∛x < y ≤ z < √x, and 3 ≤ k ≤ π(x*).
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    pub x: u128,
    /// No leaf has a larger prime factor, and the primes are sieved up to x / y.
    pub y: u64,
    /// A leaf is special once its divisor passes z, and the hard ones are sieved up to x / z.
    pub z: u64,
    /// B's primes go a vector at a time up to this one, and singly above it.
    pub largest_in_lanes: u32,
}

impl Parameters {
    /// The fastest plan, by a fit to measurements. The best y is the same for counts and sums, as
    /// sums slow the leaves and the sieves about equally.
    pub fn fitted(x: u128) -> Self {
        let alpha = ((x as f64).log10() / 5.5).powi(3);
        Self::scaled(x, alpha, 1.0)
    }

    /// The legal plan nearest to y = `alpha` ∛x and z = `beta` y.
    pub fn scaled(x: u128, alpha: f64, beta: f64) -> Self {
        let (root, most) = (cube_root(x), MAX_Z.min(x.isqrt() as u64 - 1));
        let y = ((alpha * root as f64) as u64).clamp(root + 1, most);
        let z = ((beta * y as f64) as u64).clamp(y, most);
        Self { x, y, z, largest_in_lanes: u32::MAX }
    }

    /// The largest prime whose leaves may be hard or have a composite cofactor.
    pub fn x_star(&self) -> u64 {
        let (x, y) = (self.x, u128::from(self.y));
        x.isqrt().isqrt().max(x.div_ceil(y * y)).min(y).min((x / y).isqrt()) as u64
    }

    /// `x / divisor`, or `u64::MAX` if that is less.
    pub fn x_over(&self, divisor: impl Into<u128>) -> u64 {
        u64::try_from(self.x / divisor.into()).unwrap_or(u64::MAX)
    }
}
