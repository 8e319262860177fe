//! Sums over the n whose greatest prime p is above √n, equal to it, or below it.
//!
//! Up to N, p is above √n in two ways. Either p is above √N, or else n is m·p for some m below p, and
//! the sum over those m is a polynomial in p.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use dashu_int::IBig;

use super::Rewrite;
use crate::engine::plan::IS_COMPLETE;
use crate::engine::plan::normal::{Case, Class, Polynomial};
use crate::engine::plan::sums::Sum;
use crate::lang::value::Members;

/// The work grows with the square of the class's modulus, and of the weight's degree.
const MAX_MODULUS: u64 = 60;
const MAX_DEGREE: usize = 8;

pub struct LargePrime;

impl Rewrite for LargePrime {
    fn apply(&self, sum: &Sum) -> Option<Vec<Sum>> {
        let order = sum.case.shape.against_root.filter(|_| IS_COMPLETE)?;
        let mut all = sum.clone();
        all.case.shape.against_root = None;
        let class = &sum.case.class;
        let weight = sum.weight.as_plain().filter(|it| it.degree() <= MAX_DEGREE)?;
        (all.case.shape.is_free() && all.case.primality.is_empty() && class.modulus <= MAX_MODULUS)
            .then_some(())?;
        let (low, high) = (u64::try_from(&class.low).ok()?, u64::try_from(&class.high).ok()?);
        let within = |order, weight: &Polynomial| {
            [up_to(high, class, order, weight), up_to(low - 1, class, order, &weight.negated())]
                .concat()
        };
        Some(match order {
            Less => {
                [vec![all], within(Equal, &weight.negated()), within(Greater, &weight.negated())]
                    .concat()
            }
            _ => within(order, weight),
        })
    }

    fn cost(&self) -> f64 {
        20_000.0
    }
}

/// Sums a weight over the n from 2 to `limit` that have the class's remainder, and whose greatest
/// prime is `Equal` to √n or `Greater`.
fn up_to(limit: u64, class: &Class, order: Ordering, weight: &Polynomial) -> Vec<Sum> {
    let (&Class { modulus, residue, .. }, root) = (class, limit.isqrt());
    let part = |members, high: u64, residue, weight: Polynomial| {
        let case = Case::new(members, 2.into(), high.into())
            .with(|it| (it.class.modulus, it.class.residue) = (modulus, residue))?;
        Some(Sum { case, weight: weight.into() })
    };
    // This adds up what p gives, for the p with a remainder from 1 to the modulus.
    let of_prime = |rest: u64| match order {
        Equal if rest * rest % modulus == residue => {
            weight.of(&Polynomial::variable().times(&Polynomial::variable()))
        }
        Equal => Polynomial::ZERO,
        _ => {
            let firsts: Vec<_> = (1..=modulus).filter(|m| m * rest % modulus == residue).collect();
            let at = |turns: u64| {
                let p = rest + modulus * turns;
                let multiples = |&m: &u64| {
                    weight.sum(&(m * p).into(), modulus * p, &(turns + u64::from(m < rest)).into())
                };
                firsts.iter().map(multiples).sum::<IBig>()
            };
            let values = (0..2 * weight.degree() as u64 + 2).map(at).collect();
            Polynomial::through(values).of(&Polynomial::linear(modulus, rest).inverse())
        }
    };
    let of_class = |rest| part(Members::Primes, root, rest % modulus, of_prime(rest));
    let mut sums: Vec<_> = (1..=modulus).filter_map(of_class).collect();
    if order == Greater {
        sums.extend(part(Members::Integers, limit, residue, weight.clone()));
        let mut smooth =
            part(Members::Integers, limit, residue, weight.negated()).filter(|_| root > 1);
        smooth.iter_mut().for_each(|it| it.case.shape.greatest = Some(2..=root));
        sums.extend(smooth);
    }
    sums
}
