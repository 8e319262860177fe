//! Sums arithmetic functions of n, under conditions on its factorisation, with the Min_25 sieve.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use dashu_int::IBig;
use indexmap::IndexSet;

use crate::base::control::{Control, Interrupt, Steps};
use crate::engine::plan::method::{Limits, Method, Run, Task};
use crate::engine::plan::normal::Atom;
use crate::engine::plan::sums::Sum;
use crate::engine::plan::wording::Wording;
use crate::lang::value::End;
use crate::math::arithmetic::euclid::lcm_u64;
use crate::math::sums::min25::{self, Monomial, Query, Signature, Totals};

pub struct Min25 {
    passes: Vec<Pass>,
    memory: usize,
}

/// One run of the sieve, which serves all the sums that have its limit and its range of primes.
struct Pass {
    query: Query,
    shares: Vec<Share>,
    cost: f64,
}

/// What one sum takes from the totals of a pass. Signatures and monomials are indexes into its query.
struct Share {
    signatures: Vec<usize>,
    modulus: u64,
    residue: u64,
    /// Each polynomial is a list of monomials with their coefficients, and a denominator.
    polynomials: Vec<(Vec<(usize, IBig)>, IBig)>,
}

impl Method for Min25 {
    fn name() -> &'static str {
        "factor_walk"
    }

    fn plan(task: Task, limits: Limits) -> Option<Self> {
        let Task::Factorisations(sums) = task else { return None };
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for sum @ Sum { case, .. } in sums {
            // The signature of n says whether n is prime, and nothing about any other polynomial.
            case.primality.iter().all(|(polynomial, _)| polynomial.is_variable()).then_some(())?;
            let limit = u64::try_from(&case.class.high).ok()?;
            let (least, greatest) = (case.shape.factor(End::First), case.shape.factor(End::Last));
            groups
                .entry((limit, *least.start(), limit.min(*greatest.end())))
                .or_default()
                .push(sum);
        }
        let memory = limits.memory;
        let pass =
            |((limit, from, to), sums): (_, Vec<_>)| Pass::new(limit, from..=to, &sums, memory);
        Some(Self { passes: groups.into_iter().map(pass).collect::<Option<_>>()?, memory })
    }

    fn cost(&self) -> f64 {
        self.passes.iter().map(|pass| pass.cost).sum()
    }

    fn describe(&self, wording: &Wording) -> String {
        let costliest = self.passes.iter().max_by(|a, b| a.cost.total_cmp(&b.cost));
        let bound = match costliest.map(|pass| (*pass.query.primes.end(), pass.query.limit)) {
            Some((most, limit)) if most < limit => format!(" It uses no prime above {most}."),
            _ => String::new(),
        };
        let name = wording.0;
        format!(
            "Min_25 sieve: it writes {name} as m times its largest prime, visits each m, and takes all the primes for that m at once from tables.{bound}"
        )
    }

    fn run(self: Box<Self>, run: &mut Run, control: &Control) -> Result<(), Interrupt> {
        let mut steps = Steps::new(control, self.cost());
        for Pass { query, shares, cost } in &self.passes {
            let totals = query.run(self.memory, &steps.next(*cost))?;
            for share in shares {
                control.check()?;
                run.total += share.of(&totals, query.modulus);
            }
        }
        Ok(())
    }
}

impl Pass {
    fn new(limit: u64, primes: RangeInclusive<u64>, sums: &[&Sum], memory: usize) -> Option<Self> {
        let (mut signatures, mut monomials) = (IndexSet::new(), IndexSet::new());
        let (mut modulus, mut shares, mut all) = (1, Vec::new(), None);
        for Sum { case, weight } in sums {
            let possible = case.shape.signatures.as_ref();
            let possible = possible
                .unwrap_or_else(|| all.get_or_insert_with(|| min25::signatures(limit).into()));
            let is_allowed = |it: &&Signature| {
                case.primality.iter().all(|&(_, is_prime)| is_prime == (it[..] == [1]))
            };
            let allowed = possible.iter().filter(is_allowed);
            let polynomials = weight.terms().map(|(atoms, polynomial)| {
                let function =
                    |atom: &Atom| if let Atom::Function(it) = atom { Some(*it) } else { None };
                let functions: Vec<_> = atoms.iter().map(function).collect::<Option<_>>()?;
                let powers = (0..).zip(polynomial.numerators()).filter(|(_, it)| !it.is_zero());
                let terms = powers.map(|(power, coefficient)| {
                    let monomial = Monomial { power, functions: functions.clone() };
                    (monomials.insert_full(monomial).0, coefficient.clone())
                });
                Some((terms.collect(), polynomial.denominator().clone()))
            });
            shares.push(Share {
                polynomials: polynomials.collect::<Option<_>>()?,
                signatures: allowed.map(|it| signatures.insert_full(it.clone()).0).collect(),
                modulus: case.class.modulus,
                residue: case.class.residue,
            });
            modulus = lcm_u64(modulus, case.class.modulus)?;
        }
        let (signatures, monomials) = (Vec::from_iter(signatures), Vec::from_iter(monomials));
        let query = Query { limit, primes, modulus, signatures, monomials };
        Some(Self { cost: query.cost(memory)?, query, shares })
    }
}

impl Share {
    /// Picks the sum out of totals that are kept by their residue modulo `modulus`.
    fn of(&self, totals: &Totals, modulus: u64) -> IBig {
        let sum_of = |monomial| -> IBig {
            let residues = (self.residue..modulus).step_by(self.modulus as usize);
            let groups =
                residues.flat_map(|residue| self.signatures.iter().map(move |&it| (it, residue)));
            groups.map(|(signature, residue)| totals.get(signature, residue, monomial)).sum()
        };
        let of_polynomial = |(terms, denominator): &(Vec<(usize, IBig)>, IBig)| {
            let terms = terms.iter().map(|(monomial, coefficient)| coefficient * sum_of(*monomial));
            terms.sum::<IBig>() / denominator
        };
        self.polynomials.iter().map(of_polynomial).sum()
    }
}
