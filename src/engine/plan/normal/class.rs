//! The members of a residue class that lie in an interval.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, RemEuclid};

use super::polynomial::Polynomial;
use crate::math::arithmetic::euclid::{gcd_u64, invert_u64, lcm_u64};

/// The integers that leave `residue` modulo `modulus`, which is below 2^63.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Congruence {
    pub modulus: u64,
    pub residue: u64,
}

impl Congruence {
    /// The n for which `slope * n` leaves `residue` modulo `modulus`, if there are any.
    pub fn solve(slope: u64, residue: u64, modulus: u64) -> Option<Self> {
        let common = gcd_u64(slope % modulus, modulus);
        let modulus = modulus / common;
        let inverse = if modulus == 1 { 0 } else { invert_u64(slope / common, modulus) };
        let solution = u128::from(residue / common) * u128::from(inverse) % u128::from(modulus);
        residue.is_multiple_of(common).then_some(Self { modulus, residue: solution as u64 })
    }
}

/// The integers from `low` to `high` that leave `residue` modulo `modulus`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class {
    pub low: IBig,
    pub high: IBig,
    pub modulus: u64,
    pub residue: u64,
}

impl Class {
    pub fn first(&self) -> IBig {
        &self.low + (self.residue - &self.low).rem_euclid(IBig::from(self.modulus))
    }

    pub fn last(&self) -> IBig {
        &self.high - (&self.high - self.residue).rem_euclid(IBig::from(self.modulus))
    }

    pub fn len(&self) -> IBig {
        ((self.last() - self.first()) / self.modulus + IBig::ONE).max(IBig::ZERO)
    }

    /// The member that comes k steps after the first, as a polynomial in k.
    pub fn member(&self) -> Polynomial {
        Polynomial::linear(self.modulus, self.first())
    }

    /// The bits of whichever end is larger in magnitude.
    pub fn bits(&self) -> usize {
        self.low.bit_len().max(self.high.bit_len())
    }

    /// Says whether all the members meet the congruence, or none does. Returns None if only some
    /// do.
    pub fn meets(&self, Congruence { modulus, residue }: Congruence) -> Option<bool> {
        let common = gcd_u64(self.modulus, modulus);
        let agrees = self.residue % common == residue % common;
        (!agrees || common == modulus).then_some(agrees)
    }

    /// Keeps the members that meet a congruence, by the Chinese remainder theorem. Some member must
    /// meet it. Returns None if the new modulus does not fit.
    pub fn narrowed(&self, Congruence { modulus, residue }: Congruence) -> Option<Self> {
        let finer = lcm_u64(self.modulus, modulus)?;
        let distance = (residue + modulus - self.residue % modulus) % modulus;
        let steps = Congruence::solve(self.modulus, distance, modulus)?.residue;
        Some(Self { modulus: finer, residue: self.residue + steps * self.modulus, ..self.clone() })
    }
}
