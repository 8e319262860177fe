//! The sum of a long series under a modulus, where the terms obey a linear recurrence. The partial
//! sums then obey one too, so their first few determine the rest.
//!
//! A recurrence is given by its polynomial Q(x), the product of 1 - r·x over its roots r.

use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::recurrence;
use crate::base::control::{Control, Interrupt};

/// Every `step`th term of a sequence whose recurrence has the polynomial `q`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subsequence {
    pub q: Arc<[IBig]>,
    pub step: usize,
}

impl Subsequence {
    fn order(&self) -> usize {
        self.q.len() - 1
    }

    /// For each i from 1 to `count`, sums r^(i·step) over the roots r of `q`, by Newton's identities.
    fn power_sums(
        &self,
        count: usize,
        modulus: &IBig,
        control: &Control,
    ) -> Result<Vec<IBig>, Interrupt> {
        let mut sums: Vec<IBig> = Vec::new();
        for power in 1..=count * self.step {
            control.check()?;
            let earlier = self.q[1..].iter().zip(sums.iter().rev()).map(|(a, b)| a * b);
            let last = self.q.get(power).map_or(IBig::ZERO, |it| it * power);
            sums.push(-(earlier.sum::<IBig>() + last) % modulus);
        }
        Ok(sums.into_iter().skip(self.step - 1).step_by(self.step).collect())
    }
}

/// The sequence whose term j is `ratio`^j times term j of each factor.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Product {
    pub ratio: IBig,
    /// They are sorted, so that equal products compare as equal.
    pub factors: Vec<Subsequence>,
}

impl Product {
    pub const ONE: Self = Self::geometric(IBig::ONE);

    pub const fn geometric(ratio: IBig) -> Self {
        Self { ratio, factors: Vec::new() }
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut factors = [&self.factors[..], &other.factors].concat();
        factors.sort();
        Self { ratio: &self.ratio * &other.ratio, factors }
    }

    /// The order of its recurrence. Each root is the ratio times one root of each factor.
    pub fn order(&self) -> usize {
        self.factors.iter().fold(1, |order, it| order.saturating_mul(it.order()))
    }

    /// Estimates the nanoseconds of finding its recurrence.
    pub fn cost(&self) -> f64 {
        let of_factors: usize = self.factors.iter().map(|it| it.step * it.order()).sum();
        100.0 * self.order() as f64 * (self.order() + of_factors) as f64
    }

    /// Finds Q from the power sums of its roots, which are the products of the factors' power sums.
    fn polynomial(&self, modulus: &IBig, control: &Control) -> Result<Vec<IBig>, Interrupt> {
        let order = self.order();
        // Newton's identities divide by each k up to the order, so this works modulo M·order!.
        let wide = (1..=order).fold(modulus.clone(), |wide, k| wide * k);
        let powers = |power: &IBig| Some(power * &self.ratio % &wide);
        let mut sums: Vec<_> =
            std::iter::successors(Some(self.ratio.clone()), powers).take(order).collect();
        for factor in &self.factors {
            for (sum, of_factor) in sums.iter_mut().zip(factor.power_sums(order, &wide, control)?) {
                *sum = &*sum * of_factor % &wide;
            }
        }
        let mut q = vec![IBig::ONE];
        for k in 1..=order {
            control.check()?;
            let multiple: IBig = q.iter().rev().zip(&sums).map(|(a, b)| a * b).sum();
            q.push(-(multiple % &wide) / k);
        }
        Ok(q.into_iter().map(|it| it % modulus).collect())
    }
}

/// A number that is congruent to the sum of `count` terms. Term j is a sum of the `products`, each
/// times a polynomial in j of at most this `degree`. `values` are the first terms, at least degree + 1
/// for each root. Each extra value allows one first term that does not obey the recurrence.
pub fn sum(
    values: &[UBig],
    (products, degree): (&[Product], usize),
    count: &UBig,
    modulus: &UBig,
    control: &Control,
) -> Result<IBig, Interrupt> {
    let (modulus, mut q) = (IBig::from(modulus.clone()), vec![IBig::ZERO; values.len() + 2]);
    // The partial sums obey the terms' recurrence, with one more factor 1 - x.
    (q[0], q[1]) = (IBig::ONE, IBig::NEG_ONE);
    for product in products {
        let product_q = product.polynomial(&modulus, control)?;
        for _ in 0..=degree {
            for at in (0..q.len()).rev() {
                control.check()?;
                let terms = product_q.iter().zip(q[..=at].iter().rev()).map(|(a, b)| a * b);
                q[at] = terms.sum::<IBig>() % &modulus;
            }
        }
    }
    let mut sums = vec![IBig::ZERO];
    values.iter().for_each(|value| sums.push(&sums[sums.len() - 1] + value));
    Ok(recurrence::term(q, &sums, count, Some(&modulus), control)?.expect("residues do not grow"))
}
