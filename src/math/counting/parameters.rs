//! The parameters of Gourdon's algorithm, its cost, and the tables that all its terms share.

use super::cofactors::{Batch, COFACTOR_COST, Cofactors};
use super::limits::MAX_Z;
use super::prime_table::{PrimeTable, TABLE_COST};
use super::weight::Weight;
use crate::base::control::{Interrupt, Meter};
use crate::base::cpu::Cpu;
use crate::math::arithmetic::roots::cube_root;
use crate::math::sieve::wheel::WHEEL_PRIMES;

/// From here on every leaf is at least 5, so the primes that the wheel leaves out lie below all.
pub const MIN_X: u128 = 1 << 14;

/// The primes that have no bit, and so the least `k`.
pub const WHEEL: usize = WHEEL_PRIMES.len();

/// The choices that change the work but not the result: ∛x < y ≤ z < √x, and 3 ≤ k ≤ π(x*).
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    pub x: u128,
    /// No leaf has a larger prime factor, and the primes are sieved up to x / y.
    pub y: u64,
    /// A leaf is special once its divisor passes z, and the hard ones are sieved up to x / z.
    pub z: u64,
    /// The primes that the ordinary leaves account for.
    pub k: usize,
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
        Self { x, y, z, k: WHEEL, largest_in_lanes: u32::MAX }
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

    /// The nanoseconds that [`Tables::new`] takes.
    pub fn tables_cost(&self) -> f64 {
        self.z as f64 * (2.0 * TABLE_COST + COFACTOR_COST)
    }
}

/// The estimated nanoseconds that one thread takes for `x`, on the scale of the sieve's estimate.
pub fn cost<W: Weight>(x: u128) -> f64 {
    if x < MIN_X {
        return f64::INFINITY;
    }
    // Past 1e20 the sieves have ever more primes that miss a segment, and at last y stops growing.
    let leaves = (x as f64).powf(0.6) * (x as f64 / 1e20).max(1.0).powf(0.12);
    250_000.0 + leaves * if W::SUMS { 1.1 } else { 0.75 }
}

/// A plan, and everything that its jobs read.
pub struct Tables {
    pub parameters: Parameters,
    pub cpu: Cpu,
    /// The primes up to z.
    pub primes: Vec<u32>,
    /// Covers z.
    pub pi: PrimeTable,
    pub cofactors: Cofactors,
}

impl Tables {
    pub fn new(parameters: Parameters, cpu: Cpu, meter: &mut Meter) -> Result<Self, Interrupt> {
        let mut pi = PrimeTable::default();
        pi.extend(parameters.z as u32, meter)?;
        let primes = pi.primes(parameters.z, meter)?;
        let cofactors = Cofactors::new(&primes[WHEEL..], parameters.y, parameters.z, meter)?;
        Ok(Self { parameters, cpu, primes, pi, cofactors })
    }

    /// The primes in `(above, most]`, where `most` is at most z.
    #[inline]
    pub fn primes_in(&self, above: u64, most: u64) -> &[u32] {
        if above >= most { &[] } else { &self.primes[self.pi.count(above)..self.pi.count(most)] }
    }

    /// Each prime in `(above, most]`, widened.
    pub fn each_prime(&self, above: u64, most: u64) -> impl ExactSizeIterator<Item = u64> {
        self.primes_in(above, most).iter().map(|&p| p.into())
    }

    /// The `k`th prime: the special leaves belong to those above it.
    pub fn last_ordinary(&self) -> u64 {
        self.primes[self.parameters.k - 1].into()
    }

    /// Visits the cofactors of `p` in `(above, most]`, by sign as [`Cofactors::visit`] does.
    /// `above` is at least `p`, and `most` at most z.
    #[inline]
    pub fn visit_cofactors(
        &self,
        p: u64,
        (above, most): (u64, u64),
        batch: &mut Batch,
        mut visit: impl FnMut([&[u32]; 2]),
    ) {
        if most <= p * p {
            visit([self.primes_in(above, most.min(self.parameters.y)), &[]]);
        } else if above < most {
            self.cofactors.visit(self.cpu, p, (above, most), batch, visit);
        }
    }
}
