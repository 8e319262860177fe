//! Turns what was read into multiplicative functions with integer values, which methods can sum.

use std::collections::BTreeMap;
use std::ops::Range;

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};

use super::function::{self, Function};
use super::local::Local;
use super::reader::{Reader, Result, Stop, require};
use super::scope::{Scope, Table};
use crate::lang::value::fraction::is_within_limit;
use crate::math::sums::dirichlet::{Multiplicative, Prime};
use crate::math::sums::polynomial::Polynomial;

/// If at most this many primes have a slope, an additive term is written as one multiplicative term
/// for each of them.
const FEW_PRIMES: usize = 8;

/// What a loop adds for each n: the sum of the terms, divided by the denominator.
pub struct Reading {
    pub terms: Vec<Term>,
    pub denominator: UBig,
    /// Whether that division is exact. It is, unless the query allows a fraction.
    pub is_whole: bool,
}

pub struct Term {
    pub coefficient: IBig,
    pub function: Multiplicative,
    /// If there are slopes, the term is a sum over the primes: the slope at one prime times the
    /// function's values at all the others. That covers additive functions.
    pub slopes: Option<Multiplicative>,
}

/// A copy of a table with other cells at one site.
fn with_site(table: &Table, site: &Range<usize>, cell: impl Fn(usize) -> Local) -> Table {
    (0..table.len()).map(|i| if site.contains(&i) { cell(i) } else { table[i].clone() }).collect()
}

impl Reader<'_, '_> {
    pub fn reading(&mut self, function: Function) -> Result<Reading> {
        let is_whole = function.is_integer();
        require(is_whole || self.query.allows_fraction && self.dropped == 0)?;
        let (scope, mut terms) = (self.scope(), Vec::new());
        for term in &*function.terms {
            let sites =
                term.slopes.as_ref().map(|it| (it, scope.sites_where(|i| !it[i].is_zero())));
            match sites {
                Some((slopes, sites))
                    if sites.len() <= FEW_PRIMES
                        && sites.iter().all(|it| scope.states[it.start].is_exceptional()) =>
                {
                    let part = |site| function::Term {
                        values: with_site(&term.values, site, |i| slopes[i].clone()),
                        slopes: None,
                        ..term.clone()
                    };
                    terms.extend(sites.iter().map(part));
                }
                _ => terms.push(term.clone()),
            }
        }
        let terms = self.function(terms, true)?.terms.to_vec();
        let denominators = terms.iter().map(|it| it.coefficient.denominator());
        let denominator = denominators.fold(UBig::ONE, |all, it| &all / (&all).gcd(it) * it);
        require(is_whole || is_within_limit(&denominator))?;
        let term = |term: function::Term| {
            let tables: Vec<_> = [&term.values].into_iter().chain(&term.slopes).collect();
            let mut functions = self.functions(&scope, &tables)?.into_iter();
            let coefficient = (term.coefficient * &denominator).into_parts().0;
            Ok(Term {
                coefficient,
                function: functions.next().ok_or(Stop::Declined)?,
                slopes: functions.next(),
            })
        };
        Ok(Reading {
            terms: terms.into_iter().map(term).collect::<Result<_>>()?,
            denominator,
            is_whole,
        })
    }

    /// Converts tables, and tells primes apart only where one of the tables does.
    fn functions(&mut self, scope: &Scope, tables: &[&Table]) -> Result<Vec<Multiplicative>> {
        let (mut classes, mut exceptions) = (BTreeMap::new(), BTreeMap::new());
        for site in &scope.sites {
            let cells =
                site.clone().flat_map(|index| tables.iter().map(move |table| &table[index]));
            self.spend(cells.clone().map(|cell| 200 * cell.length()).sum())?;
            let row: Vec<_> =
                cells.map(Local::as_polynomial).collect::<Option<_>>().ok_or(Stop::Declined)?;
            match scope.states[site.start].prime {
                Prime::Class(rest) => classes.insert(rest, row),
                Prime::Exactly(p) => exceptions.insert(p, row),
            };
        }
        let are_alike = |modulus: u64| {
            let mut rows = BTreeMap::new();
            classes.iter().all(|(rest, row)| *rows.entry(rest % modulus).or_insert(row) == row)
        };
        let whole = self.sites.modulus;
        let modulus =
            (1..whole).find(|&it| whole.is_multiple_of(it) && are_alike(it)).unwrap_or(whole);
        let classes: BTreeMap<_, _> =
            classes.into_iter().map(|(rest, row)| (rest % modulus, row)).collect();
        let is_ordinary = |p: u64, row: &[Polynomial]| {
            let agrees = |(own, it): (&Polynomial, &Polynomial)| {
                it.degree() < 1 << 10 && it.at(p) == own.at(p)
            };
            classes.get(&(p % modulus)).is_some_and(|class| row.iter().zip(class).all(agrees))
        };
        exceptions.retain(|&p, row| !is_ordinary(p, row));
        let primes: Vec<_> = exceptions.keys().copied().collect();
        let function = |index: usize| {
            let function = Multiplicative::new(self.sites.limit, modulus, &primes, |prime, e| {
                let rows = if let Prime::Class(_) = prime { &classes } else { &exceptions };
                rows[&prime.representative()][e as usize * tables.len() + index].clone()
            });
            exceptions.iter().fold(function, |it, (&p, row)| it.with_absent(p, row[index].clone()))
        };
        Ok((0..tables.len()).map(function).collect())
    }
}
