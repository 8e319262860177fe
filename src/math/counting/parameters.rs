//! The parameters of Gourdon's algorithm, which change the work but not the result.

use super::limits::MAX_Z;
use crate::math::arithmetic::roots::cube_root;

/// The least x for the algorithm. From here on every leaf is at least 5, so it counts all of 2, 3
/// and 5, which have no bit in the wheel's bitmap.
pub const MIN_X: u128 = 1 << 14;

/// Legal parameters have ∛x < y ≤ z < √x. Gourdon's k, the number of primes that the ordinary
/// leaves cover, is always 3.
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    pub x: u128,
    /// No cofactor has a prime factor above y, and the easy leaves need the primes up to x / y.
    pub y: u64,
    /// A leaf x / m is ordinary if m is at most z. The hard leaves need a sieve up to x / z.
    pub z: u64,
    /// x is divided by B's primes a vector at a time up to this one, and by larger ones singly.
    /// Only tests set it below `u32::MAX`.
    pub largest_in_lanes: u32,
}

impl Parameters {
    /// The fastest parameters, by a fit to measurements. The best y is the same for counts and
    /// sums, since sums slow the leaves and the sieves about equally.
    pub fn fitted(x: u128) -> Self {
        let alpha = ((x as f64).log10() / 5.5).powi(3);
        Self::scaled(x, alpha, 1.0)
    }

    /// The legal parameters nearest to y = `alpha` ∛x and z = `beta` y.
    pub fn scaled(x: u128, alpha: f64, beta: f64) -> Self {
        let (root, most) = (cube_root(x), MAX_Z.min(x.isqrt() as u64 - 1));
        let y = ((alpha * root as f64) as u64).clamp(root + 1, most);
        let z = ((beta * y as f64) as u64).clamp(y, most);
        Self { x, y, z, largest_in_lanes: u32::MAX }
    }

    /// Gourdon's x*. The leaves of the primes up to it are in C and D, and those of larger primes
    /// in A.
    pub fn x_star(&self) -> u64 {
        let (x, y) = (self.x, u128::from(self.y));
        x.isqrt().isqrt().max(x.div_ceil(y * y)).min(y).min((x / y).isqrt()) as u64
    }

    /// `x / divisor`, or `u64::MAX` if that is less.
    pub fn x_over(&self, divisor: impl Into<u128>) -> u64 {
        u64::try_from(self.x / divisor.into()).unwrap_or(u64::MAX)
    }
}
