//! Reads one part of a body as a function of its argument, in the form that the factor sieve takes.

use std::collections::BTreeMap;

use dashu_int::IBig;

use super::reader::{Reader, Result, Stop, attempt, require};
use super::symbol::{Symbol, Variables};
use super::terms::{Reading, Term};
use crate::engine::plan::tabulation::Outcome;
use crate::lang::program::{Kind, Node, Program};
use crate::lang::value::{Number, Value};
use crate::math::sieve::factors::{self, Checked, Tabulated};
use crate::math::sums::dirichlet::Prime;
use crate::math::sums::polynomial::Polynomial;

/// Each term is a pass over the sieve, so with more than this the parts of the node serve better.
const MOST_TERMS: usize = 4;
/// A fraction is multiplied by at most this power of the argument, to make it an integer.
const HIGHEST_POWER: u8 = 2;

/// A node that may read its `argument` and the `assumed` slots, and no other variable.
pub struct Part<'p> {
    pub program: &'p Program<'p>,
    pub node: &'p Node,
    pub argument: &'p Node,
    pub assumed: &'p [(usize, i64)],
}

/// Whether the nodes are one, or are the same arithmetic on the same variables.
pub fn is_same(a: &Node, b: &Node) -> bool {
    use {Kind::Constant, Number::Small};
    match (&a.kind, &b.kind) {
        (Kind::Slot(a), Kind::Slot(b)) => a == b,
        (Constant(Value::Number(Small(a))), Constant(Value::Number(Small(b)))) => a == b,
        (Kind::Chain(a), Kind::Chain(b)) => {
            a.rest.len() == b.rest.len()
                && is_same(&a.first, &b.first)
                && a.rest.iter().zip(&b.rest).all(|(a, b)| a.0 == b.0 && is_same(&a.1, &b.1))
        }
        _ => std::ptr::eq(a, b),
    }
}

impl<'p> Reader<'p, '_> {
    pub fn part(&mut self, part: &Part<'p>) -> Result<(Tabulated, Outcome)> {
        self.argument = Some(part.argument);
        let exponents = self.table(|_, _, state| Ok(state.exponent))?;
        let n = self.number(&exponents)?;
        let assume =
            |all, &(slot, value): &(usize, i64)| self.bind(&all, slot, Symbol::integer(value));
        let variables = part.assumed.iter().fold(Variables::new(true), assume);
        let variables = self.bind(&variables, self.query.slot, Symbol::Function(n.clone()));
        let symbol = self.symbol(part.node, &variables)?;
        require(self.has_met_loop)?;
        let (function, outcome) = match attempt(self.indicator_of(&symbol))? {
            Some(truth) => (truth, Outcome::Truth),
            None => {
                let (mut function, mut power) = (self.function_of(&symbol)?, 0);
                while !function.is_integer() && power < HIGHEST_POWER {
                    (function, power) = (self.times(&function, &n)?, power + 1);
                }
                (function, Outcome::Over(power))
            }
        };
        require(function.is_integer() && function.parts().1.len() <= MOST_TERMS)?;
        let Reading { terms, denominator, .. } = self.reading(function)?;
        let (constants, terms): (Vec<_>, _) = terms.iter().partition(|it| is_constant(it));
        let function = Tabulated {
            limit: self.sites.limit,
            constant: word(&constants.iter().map(|it| &it.coefficient).sum()),
            terms: terms.into_iter().map(in_words).collect(),
            denominator: denominator.try_into().map_err(|_| Stop::Declined)?,
        };
        Ok((function, outcome))
    }
}

fn is_constant(term: &Term) -> bool {
    let one = Polynomial::constant(1);
    term.slopes.is_none() && term.function.rows().all(|(_, row)| row.iter().all(|it| *it == one))
}

fn word(value: &IBig) -> i128 {
    value.try_into().unwrap_or(i128::OVERFLOW)
}

fn coefficients(polynomial: &Polynomial) -> Vec<i128> {
    match polynomial.degree() {
        _ if polynomial.is_zero() => Vec::new(),
        degree @ ..128 => (0..=degree).rev().map(|it| word(polynomial.coefficient(it))).collect(),
        // No prime's power of this degree fits.
        _ => vec![i128::OVERFLOW; 128],
    }
}

fn in_words(Term { coefficient, function, slopes }: &Term) -> factors::Term {
    let (mut classes, mut exceptions) =
        (vec![Vec::new(); function.modulus() as usize], BTreeMap::new());
    let mut rows_of_slopes = slopes.iter().flat_map(|it| it.rows());
    for (prime, values) in function.rows() {
        let slopes = rows_of_slopes.next();
        let slope = |e: usize| slopes.map(|(_, row)| coefficients(&row[e])).unwrap_or_default();
        let row = values.iter().enumerate().map(|(e, it)| [coefficients(it), slope(e)]).collect();
        match prime {
            Prime::Class(rest) => classes[rest as usize] = row,
            Prime::Exactly(p) => _ = exceptions.insert(p, row),
        }
    }
    factors::Term {
        coefficient: word(coefficient),
        has_slopes: slopes.is_some(),
        classes,
        exceptions,
    }
}
