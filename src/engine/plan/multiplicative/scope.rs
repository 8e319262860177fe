//! The states that one prime can be in. Each prime is in its state independently of the others.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use super::local::Local;
use crate::math::arithmetic::euclid::{gcd_u64, lcm_u64};
use crate::math::sums::dirichlet::{Multiplicative, Prime};

const MOST_EXCEPTIONAL: usize = 320;

/// A value for each state of a scope.
pub type Table = Rc<[Local]>;
/// A positive integer, given by its exponent in each state of a scope.
pub type Exponents = Rc<[u32]>;

/// How the primes are told apart. Each exceptional prime is a *site*, and so is each class of the
/// others. The primes of the modulus are exceptional.
pub struct Sites {
    /// A bound on n, which is at least 2.
    pub limit: u64,
    pub modulus: u64,
    pub exceptional: BTreeSet<u64>,
}

impl Sites {
    pub fn new(limit: u64) -> Self {
        Self { limit: limit.max(2), modulus: 1, exceptional: BTreeSet::new() }
    }

    /// Tells more primes apart. Returns false if that would make too many sites.
    pub fn refine(&mut self, modulus: u64, primes: Vec<u64>) -> bool {
        self.modulus = lcm_u64(self.modulus, modulus).unwrap_or(u64::MAX);
        self.exceptional.extend(primes);
        self.modulus <= Multiplicative::MOST_CLASSES && self.exceptional.len() <= MOST_EXCEPTIONAL
    }
}

#[derive(Clone, Copy)]
pub struct State {
    pub prime: Prime,
    /// The prime's exponent in n.
    pub exponent: u32,
    /// The state of the enclosing scope that this one is a case of.
    pub parent: usize,
}

impl State {
    pub fn is_exceptional(&self) -> bool {
        matches!(self.prime, Prime::Exactly(_))
    }

    /// The prime to a power, which is a constant if the prime is exceptional.
    pub fn power(&self, exponent: u32) -> Local {
        match self.prime {
            Prime::Exactly(p) => Local::of(dashu_int::IBig::from(p).pow(exponent as usize)),
            Prime::Class(_) => Local::power_of_p(exponent),
        }
    }
}

/// The root scope has a state for each site and each exponent of n. A loop over divisors opens a
/// scope with several cases of each state, and a condition opens one with only some of the states.
pub struct Scope {
    pub states: Vec<State>,
    /// The states of each site, which are adjacent.
    pub sites: Vec<Range<usize>>,
    pub ones: Table,
}

impl Scope {
    pub fn new(states: Vec<State>) -> Self {
        let mut end = 0;
        let range = |site: &[State]| {
            end += site.len();
            end - site.len()..end
        };
        let sites = states.chunk_by(|a, b| a.prime == b.prime).map(range).collect();
        Self { ones: vec![Local::of(1); states.len()].into(), states, sites }
    }

    pub fn root(Sites { limit, modulus, exceptional }: &Sites) -> Self {
        let classes = (0..*modulus).filter(|&rest| gcd_u64(rest, *modulus) == 1);
        let classes = classes.map(|rest| (Prime::Class(rest), 2));
        let sites = exceptional.iter().map(|&p| (Prime::Exactly(p), p)).chain(classes);
        let states = |(prime, least)| {
            (0..=limit.ilog(least)).map(move |exponent| State { prime, exponent, parent: 0 })
        };
        Self::new(sites.flat_map(states).collect())
    }

    pub fn exceptional_sites(&self) -> impl Iterator<Item = Range<usize>> {
        self.sites.iter().filter(|site| self.states[site.start].is_exceptional()).cloned()
    }

    /// The sites that have a state which passes the test.
    pub fn sites_where(&self, test: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        self.sites.iter().filter(|&site| site.clone().any(&test)).cloned().collect()
    }

    /// Carries a table of the enclosing scope into this one.
    pub fn lift<T: Clone>(&self, table: &[T]) -> Rc<[T]> {
        self.states.iter().map(|state| table[state.parent].clone()).collect()
    }
}
