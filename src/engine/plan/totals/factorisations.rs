//! A total over the n whose factorisations have some shape, by the walk over factorisations.
//!
//! One walk covers the n from 2 to a limit whose primes all lie in a range. A case is an interval
//! of n, of its least factor and of its greatest, so it is a signed sum of up to eight walks.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use dashu_int::{IBig, UBig};

use crate::base::control::{Control, Interrupt};
use crate::engine::plan::Terms;
use crate::engine::plan::normal::{Case, Combination};
use crate::engine::plan::wording::Wording;
use crate::lang::value::End;
use crate::math::arithmetic::euclid::lcm_u64;
use crate::math::sums::min25::{Monomial, Query, Signature};

/// What one case takes from a walk's totals. Signatures and monomials are indexes into its query.
struct Share {
    signatures: Vec<usize>,
    modulus: u64,
    residue: u64,
    /// Each with a denominator.
    polynomials: Vec<(Vec<(usize, IBig)>, IBig)>,
}

pub struct Walk {
    query: Query,
    shares: Vec<Share>,
    pub cost: f64,
}

/// Gives each distinct key the next index.
struct Numbering<K>(HashMap<K, usize>);

impl<K: Hash + Eq> Numbering<K> {
    fn index(&mut self, key: K) -> usize {
        let next = self.0.len();
        *self.0.entry(key).or_insert(next)
    }

    fn keys(self) -> Vec<K> {
        let mut keys: Vec<_> = self.0.into_iter().collect();
        keys.sort_unstable_by_key(|&(_, index)| index);
        keys.into_iter().map(|(key, _)| key).collect()
    }
}

/// None if a case assumes that anything but n itself is prime, or a walk is out of reach.
pub(super) fn walks(cases: &[(&Case, &Combination)], terms: Terms) -> Option<Vec<Walk>> {
    let mut corners = BTreeMap::<_, Vec<_>>::new();
    for &(case, weight) in cases {
        case.primality.iter().all(|(polynomial, _)| polynomial.is_variable()).then_some(())?;
        let (low, high) =
            (u64::try_from(&case.class.low).ok()?, u64::try_from(&case.class.high).ok()?);
        let (least, greatest) = (case.shape.factor(End::First), case.shape.factor(End::Last));
        for (limit, a) in [(high, 1), (low - 1, -1)] {
            for (from, b) in [(*least.start(), 1), (least.end().saturating_add(1), -1)] {
                for (to, c) in [(*greatest.end(), 1), (greatest.start() - 1, -1)] {
                    if from <= to.min(limit) {
                        corners.entry((limit, from, to.min(limit))).or_default().push((
                            case,
                            weight,
                            a * b * c,
                        ));
                    }
                }
            }
        }
    }
    let walk =
        |((limit, from, to), cases): (_, Vec<_>)| Walk::new(limit, from..=to, &cases, terms.memory);
    corners.into_iter().map(walk).collect()
}

impl Walk {
    /// Each case comes with its weight and its sign.
    fn new(
        limit: u64,
        primes: std::ops::RangeInclusive<u64>,
        cases: &[(&Case, &Combination, i32)],
        memory: usize,
    ) -> Option<Self> {
        let (mut signatures, mut monomials) =
            (Numbering(HashMap::new()), Numbering(HashMap::new()));
        let (mut modulus, mut shares, mut all) = (1, Vec::new(), None);
        for &(case, weight, sign) in cases {
            let possible = case.shape.signatures.as_ref().unwrap_or_else(|| {
                all.get_or_insert_with(|| crate::math::sums::min25::signatures(limit).into())
            });
            let is_allowed = |it: &&Signature| {
                case.primality.iter().all(|&(_, is_prime)| is_prime == (it[..] == [1]))
            };
            let polynomials = weight.terms().map(|(features, polynomial)| {
                let powers =
                    polynomial.numerators().iter().zip(0..).filter(|(it, _)| !it.is_zero());
                let term = |(coefficient, power)| {
                    (
                        monomials.index(Monomial { power, features: features.into() }),
                        sign * coefficient,
                    )
                };
                (powers.map(term).collect(), polynomial.denominator().clone())
            });
            shares.push(Share {
                polynomials: polynomials.collect(),
                signatures: possible
                    .iter()
                    .filter(is_allowed)
                    .map(|it| signatures.index(it.clone()))
                    .collect(),
                modulus: case.class.modulus,
                residue: case.class.residue,
            });
            modulus = lcm_u64(modulus, case.class.modulus)?;
        }
        let query = Query {
            limit,
            primes,
            modulus,
            signatures: signatures.keys(),
            monomials: monomials.keys(),
        };
        Some(Self { cost: query.cost(memory)?, query, shares })
    }

    pub fn run(&self, memory: usize, control: &Control) -> Result<IBig, Interrupt> {
        let (totals, mut total) = (self.query.run(memory, control)?, IBig::ZERO);
        for Share { signatures, modulus, residue, polynomials } in &self.shares {
            control.check()?;
            let sum_of = |monomial| -> UBig {
                let residues = (*residue..self.query.modulus).step_by(*modulus as usize);
                let groups =
                    residues.flat_map(|residue| signatures.iter().map(move |&it| (it, residue)));
                groups.map(|(signature, residue)| totals.get(signature, residue, monomial)).sum()
            };
            for (terms, denominator) in polynomials {
                let terms =
                    terms.iter().map(|(monomial, coefficient)| coefficient * sum_of(*monomial));
                total += terms.sum::<IBig>() / denominator;
            }
        }
        Ok(total)
    }

    pub fn describe(&self, wording: &Wording) -> String {
        wording.walk(self.query.limit, &self.query.primes)
    }
}
