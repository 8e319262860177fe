//! Expands a monomial of n = m·tail as a polynomial in the primes of the tail, whose coefficients
//! depend on m. The sums of powers of primes then add it up over all the tails at once.

use std::collections::BTreeMap;
use std::ops::{Add, Mul};

use dashu_int::IBig;
use indexmap::IndexSet;

use super::query::Monomial;
use crate::math::arithmetic::functions::{Combine, OfPower, Ring};

/// The last part of n. Its primes are above those of m.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    Nothing,
    Prime,
    Square,
    /// The tail is q·p, with q below p.
    Pair,
}

/// A coefficient times a moment, times some additive functions of m.
pub struct Term {
    pub coefficient: i64,
    /// An index into [`Expansion::moments`].
    pub moment: usize,
    /// Indexes into [`Expansions::functions`].
    pub functions: Vec<usize>,
}

/// The sum of the `terms`, times m^`power`, times the `functions` of m.
pub struct Polynomial {
    pub power: u32,
    pub functions: Vec<usize>,
    pub terms: Vec<Term>,
}

pub struct Expansion {
    /// The exponents (a, b) of each *moment* that is needed: the sum of q^a·p^b over the tails.
    pub moments: Vec<(u32, u32)>,
    /// There is one polynomial for each monomial of the query.
    pub polynomials: Vec<Polynomial>,
}

pub struct Expansions {
    /// The distinct functions in the monomials. The search keeps their values at m.
    pub functions: Vec<OfPower>,
    /// Each tail has an expansion for m above 1, and one for m = 1.
    by_tail: [[Expansion; 2]; 4],
}

impl Expansions {
    /// Returns None if a coefficient does not fit a word.
    pub fn new(monomials: &[Monomial]) -> Option<Self> {
        let functions = monomials.iter().flat_map(|it| it.functions.clone()).collect();
        let of = |tail| {
            let expand = |m_is_one| Expansion::new(monomials, &functions, tail, m_is_one);
            Some([expand(false)?, expand(true)?])
        };
        let by_tail = [of(Tail::Nothing)?, of(Tail::Prime)?, of(Tail::Square)?, of(Tail::Pair)?];
        Some(Self { functions: functions.into_iter().collect(), by_tail })
    }

    #[inline(always)]
    pub fn of(&self, tail: Tail, m_is_one: bool) -> &Expansion {
        &self.by_tail[tail as usize][usize::from(m_is_one)]
    }

    /// The powers of p that a tail needs.
    pub fn powers(&self, tail: Tail) -> impl Iterator<Item = u32> {
        self.by_tail[tail as usize].iter().flat_map(|it| &it.moments).map(|&(_, power)| power)
    }
}

impl Expansion {
    fn new(
        all: &[Monomial],
        known: &IndexSet<OfPower>,
        tail: Tail,
        m_is_one: bool,
    ) -> Option<Self> {
        let (q, p) = (Formal::term((1, 0), Vec::new()), Formal::term((0, 1), Vec::new()));
        let prime_powers: &[_] = match tail {
            Tail::Nothing => &[],
            Tail::Prime => &[(&p, 1)],
            Tail::Square => &[(&p, 2)],
            Tail::Pair => &[(&q, 1), (&p, 1)],
        };
        let mut moments = IndexSet::new();
        let expand = |&Monomial { power, ref functions }: &Monomial| {
            let powers =
                prime_powers.iter().map(|(prime, exponent)| prime.raised(exponent * power));
            let (mut product, mut of_m) = (powers.fold(Formal::constant(1), Mul::mul), Vec::new());
            for function in functions {
                let index = known.get_index_of(function)?;
                let mut values = prime_powers.iter().map(|&(prime, e)| function.at(prime, e));
                let factor = match function.function.combine() {
                    // With no tail, every function is a function of m alone.
                    _ if tail == Tail::Nothing => None,
                    Combine::Sum => Some(values.fold(Formal::term((0, 0), vec![index]), Add::add)),
                    Combine::Product => {
                        of_m.push(index);
                        Some(values.fold(Formal::constant(1), Mul::mul))
                    }
                    Combine::Least => values.next().filter(|_| m_is_one),
                    Combine::Greatest => values.next_back(),
                };
                match factor {
                    Some(factor) => product = product * factor,
                    None => of_m.push(index),
                }
            }
            let terms = product.0.into_iter().filter(|(_, coefficient)| !coefficient.is_zero());
            let terms = terms.map(|((exponents, functions), coefficient)| {
                let moment = moments.insert_full(exponents).0;
                Some(Term { coefficient: coefficient.try_into().ok()?, moment, functions })
            });
            Some(Polynomial { power, functions: of_m, terms: terms.collect::<Option<_>>()? })
        };
        let polynomials = all.iter().map(expand).collect::<Option<_>>()?;
        Some(Self { moments: moments.into_iter().collect(), polynomials })
    }
}

/// A polynomial in q, p and the additive functions of m. A key holds the exponents of q and p, and
/// the sorted indexes of the functions.
#[derive(Clone)]
struct Formal(BTreeMap<((u32, u32), Vec<usize>), IBig>);

impl Formal {
    fn term(exponents: (u32, u32), functions: Vec<usize>) -> Self {
        Self([((exponents, functions), IBig::ONE)].into())
    }
}

impl Ring for Formal {
    fn constant(n: i64) -> Self {
        Self([(Default::default(), n.into())].into())
    }
}

impl Add for Formal {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(key, value)| *self.0.entry(key).or_default() += value);
        self
    }
}

impl Mul for Formal {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut product = BTreeMap::new();
        for (((a, b), left), x) in &self.0 {
            for (((c, d), right), y) in &other.0 {
                let mut functions = [&left[..], right].concat();
                functions.sort_unstable();
                *product.entry(((a + c, b + d), functions)).or_default() += x * y;
            }
        }
        Self(product)
    }
}
