//! The tables that all the terms of Gourdon's algorithm read.

use super::cofactors::{Batch, COFACTOR_COST, Cofactors};
use super::parameters::Parameters;
use super::prime_table::{PrimeTable, TABLE_COST};
use crate::base::control::{Interrupt, Meter};
use crate::base::cpu::Cpu;
use crate::math::sieve::wheel::WHEEL_PRIMES;

/// The parameters of a run, and the tables for them.
pub struct Tables {
    pub params: Parameters,
    pub cpu: Cpu,
    /// The primes up to z.
    pub primes: Vec<u32>,
    /// The count and the sum of the primes up to any bound up to z.
    pub pi: PrimeTable,
    pub cofactors: Cofactors,
}

impl Tables {
    pub fn new(params: Parameters, cpu: Cpu, meter: &mut Meter) -> Result<Self, Interrupt> {
        let mut pi = PrimeTable::default();
        pi.extend(params.z as u32, meter)?;
        let primes = pi.primes(params.z, meter)?;
        let cofactors = Cofactors::new(&primes[WHEEL_PRIMES.len()..], params.y, params.z, meter)?;
        Ok(Self { params, cpu, primes, pi, cofactors })
    }

    /// The nanoseconds that [`Tables::new`] takes.
    pub fn cost(params: Parameters) -> f64 {
        params.z as f64 * (2.0 * TABLE_COST + COFACTOR_COST)
    }

    /// The primes in `(above, most]`, where `most` is at most z.
    #[inline]
    pub fn primes_in(&self, above: u64, most: u64) -> &[u32] {
        if above >= most { &[] } else { &self.primes[self.pi.count(above)..self.pi.count(most)] }
    }

    /// The primes in `(above, most]`, as `u64`.
    pub fn each_prime(&self, above: u64, most: u64) -> impl ExactSizeIterator<Item = u64> {
        self.primes_in(above, most).iter().map(|&p| p.into())
    }

    /// Calls `visit` with the cofactors of `p` in `(above, most]`, as [`Cofactors::visit`] does.
    /// `above` must be at least `p`, and `most` at most z.
    #[inline]
    pub fn visit_cofactors(
        &self,
        p: u64,
        (above, most): (u64, u64),
        batch: &mut Batch,
        mut visit: impl FnMut([&[u32]; 2]),
    ) {
        // A number up to p² whose prime factors all exceed p is a prime.
        if most <= p * p {
            visit([self.primes_in(above, most.min(self.params.y)), &[]]);
        } else if above < most {
            self.cofactors.visit(self.cpu, p, (above, most), batch, visit);
        }
    }
}
