//! Prefix sums of a polynomial times a periodic sign, in closed form.
//!
//! Write the bound as q whole periods and a remainder. The sum is then a polynomial in q, which is
//! kept in the basis of falling factorials (q)_j. There the only division is that of (q)_(j+1) by
//! j + 1, so the formula holds in every ring.

use super::wheel::Wheel;
use crate::base::control::{Interrupt, Meter};
use crate::math::arithmetic::euclid::gcd_u64;
use crate::math::sums::polynomial::{Horner, Polynomial};
use crate::math::sums::word_ring::{Kind, WordRing};

/// [`Terms::period`] does not lengthen a period beyond this.
const LONGEST_CHOSEN_PERIOD: u64 = 210;

/// The terms `signs[n % signs.len()] * polynomial(n)`, for the n on a wheel.
#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    pub polynomial: Polynomial,
    pub signs: Vec<i8>,
    pub wheel: Wheel,
}

impl Terms {
    pub fn of(polynomial: Polynomial) -> Self {
        Self { polynomial, signs: vec![1], wheel: Wheel::All }
    }

    /// Whether every term on the wheel is 1.
    pub fn are_ones(&self) -> bool {
        self.signs == [1]
            && self.polynomial.degree() == 0
            && self.polynomial.coefficient(0).is_one()
    }

    /// The nanoseconds for one term and one prefix sum.
    pub fn cost(&self, kind: Kind) -> f64 {
        let degree = self.polynomial.degree() as f64;
        let products =
            degree + 1.0 + self.polynomial.products() + self.period(kind).1 * degree * degree;
        1.0 + products * kind.product_cost()
    }

    /// The nanoseconds for [`Formula::new`].
    pub fn setup_cost(&self, kind: Kind) -> f64 {
        let width = self.polynomial.degree() as f64 + 3.0;
        300.0 + self.period(kind).0 as f64 * width * width * kind.product_cost()
    }

    /// Returns the period to use, and an estimate of the share of the divisors j + 1 that still
    /// have no inverse in the ring. A prime with no inverse cancels from the formula if it divides
    /// the period, so the period is multiplied by the first few such primes.
    fn period(&self, kind: Kind) -> (u64, f64) {
        let (mut period, mut share) = (self.signs.len() as u64, 0.0);
        let mut modulus = if let Kind::Residues(modulus) = kind { modulus } else { 2 };
        for &p in self.wheel.primes() {
            period *= p / gcd_u64(p, period);
        }
        for p in 2..=self.polynomial.degree() + 1 {
            match modulus.is_multiple_of(p) && !period.is_multiple_of(p) {
                true if period * p <= LONGEST_CHOSEN_PERIOD => period *= p,
                true => share += 1.0 / p as f64,
                false => {}
            }
            while modulus.is_multiple_of(p) {
                modulus /= p;
            }
        }
        (period, share)
    }
}

/// The closed form for the prefix sums of some [`Terms`], over one ring.
pub struct Formula<R: WordRing> {
    pub ring: R,
    pub terms: Terms,
    /// The nanoseconds for one term and one prefix sum.
    pub cost: f64,
    polynomial: Horner<R>,
    period: u64,
    /// The sign for each remainder by the period.
    signs: Vec<R::E>,
    has_signs: bool,
    /// For each remainder of the bound, the coefficients of (q)_0, (q)_1 and so on in the sum.
    rows: Vec<R::E>,
    /// The integers from 0 to one more than the degree.
    nodes: Vec<R::E>,
    /// The terms c·(q)_j / d in which d has no inverse, as (c, j, d).
    fractions: Vec<(R::E, u64, u64)>,
}

impl<R: WordRing> Formula<R> {
    pub fn new(ring: R, terms: Terms, meter: &mut Meter) -> Result<Self, Interrupt> {
        let (period, width, zero) =
            (terms.period(ring.kind()).0, terms.polynomial.degree() as usize + 2, R::E::default());
        let sign = |n: u64| match terms.wheel.primes().iter().any(|&p| n.is_multiple_of(p)) {
            true => zero,
            false => ring.signed(terms.signs[n as usize % terms.signs.len()].into()),
        };
        let nodes: Vec<_> = (0..width as u64).map(|j| ring.of(j)).collect();
        // First add up the terms at n = m·t + a over the remainders a, where m is the period. Each
        // partial sum is a polynomial in t, written in the basis m^j (t)_j.
        let (m, mut rows, mut whole) = (ring.of(period), Vec::new(), vec![zero; width]);
        for a in 1..=period {
            rows.extend_from_slice(&whole);
            if sign(a) == zero {
                continue;
            }
            let shifts: Vec<_> =
                nodes.iter().map(|&j| ring.add_product(ring.of(a), j, m)).collect();
            let mut row = vec![zero; width];
            for power in (0..width - 1).rev() {
                let mut carried = ring.big(terms.polynomial.coefficient(power as u64));
                for (entry, &shift) in row[..width - 1 - power].iter_mut().zip(&shifts) {
                    (*entry, carried) = (ring.add_product(carried, *entry, shift), *entry);
                }
                meter.charge((width - power) as f64 * ring.kind().product_cost())?;
            }
            for (sum, term) in whole.iter_mut().zip(row) {
                *sum = ring.add_product(*sum, sign(a), term);
            }
        }
        let (mut fractions, mut scale, mut carried) = (Vec::new(), ring.of(1), zero);
        for (j, &coefficient) in whole.iter().enumerate() {
            for entry in rows[j..].iter_mut().step_by(width) {
                *entry = ring.add_product(carried, *entry, scale);
            }
            scale = ring.mul(scale, m);
            // Summing m^j (t)_j over the whole periods gives m^j (q)_(j+1) / (j + 1). That fraction
            // is put in lowest terms before its denominator is inverted.
            let (mut numerator, mut divisor) = (coefficient, j as u64 + 1);
            for _ in 0..j {
                let common = if divisor == 1 { 1 } else { gcd_u64(divisor, period) };
                (numerator, divisor) =
                    (ring.mul(numerator, ring.of(period / common)), divisor / common);
            }
            meter.charge(10.0 * j as f64)?;
            let inverse = ring.inverse(divisor);
            carried = inverse.map_or(zero, |inverse| ring.mul(numerator, inverse));
            if inverse.is_none() && numerator != zero {
                fractions.push((numerator, j as u64 + 1, divisor));
            }
        }
        let (signs, has_signs) = ((0..period).map(sign).collect(), terms.signs != [1]);
        let (polynomial, cost) = (terms.polynomial.in_ring(ring), terms.cost(ring.kind()));

        Ok(Self { ring, terms, cost, polynomial, period, signs, has_signs, rows, nodes, fractions })
    }

    /// The term at one of the wheel's numbers.
    #[inline(always)]
    pub fn term(&self, n: u64) -> R::E {
        let size = self.polynomial.at(self.ring, n);
        if self.has_signs { self.ring.mul(size, self.signs[self.split(n).1]) } else { size }
    }

    /// The sum of the terms up to `bound`.
    #[inline(always)]
    pub fn sum(&self, bound: u64) -> R::E {
        let (ring, width, (periods, rest)) = (self.ring, self.nodes.len(), self.split(bound));
        let (row, q) = (&self.rows[rest * width..][..width], ring.of(periods));
        if let &[constant, slope] = row {
            return ring.add_product(constant, slope, q);
        }
        let lower = row.iter().zip(&self.nodes).rev().skip(1);
        let sum = lower
            .fold(row[width - 1], |high, (&it, &j)| ring.add_product(it, high, ring.sub(q, j)));
        if self.fractions.is_empty() { sum } else { ring.add(sum, self.sum_of_fractions(periods)) }
    }

    #[inline(always)]
    fn split(&self, n: u64) -> (u64, usize) {
        let periods = match self.period {
            1 => n,
            2 => n / 2,
            6 => n / 6,
            period => n / period,
        };
        (periods, (n - periods * self.period) as usize)
    }

    /// Adds up the terms whose divisor has no inverse. The divisor is at most j, so it divides one
    /// of the j consecutive factors of (q)_j exactly.
    fn sum_of_fractions(&self, q: u64) -> R::E {
        let ring = self.ring;
        ring.total(self.fractions.iter().filter(|it| it.1 <= q).map(
            |&(coefficient, j, divisor)| {
                let multiple = q - q % divisor;
                let factors = (q - j + 1..=q).map(|n| if n == multiple { n / divisor } else { n });
                factors.fold(coefficient, |product, n| ring.mul(product, ring.of(n)))
            },
        ))
    }
}
