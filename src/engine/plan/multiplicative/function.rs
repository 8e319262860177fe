//! Sums of multiplicative terms, and their algebra.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use dashu_int::ops::{BitTest, Gcd};
use dashu_ratio::RBig;

use super::local::Local;
use super::reader::{Reader, Result, Stop, require};
use super::scope::{Exponents, Scope, State, Table};
use crate::lang::value::fraction::MAX_DENOMINATOR_BITS;

const MOST_TERMS: usize = 64;
pub const MOST_BITS: usize = 1 << 16;
const MOST_DEGREE: u64 = 1 << 24;
/// The nanoseconds for one cell of a table, and for one product of two coefficients.
pub const CELL_COST: usize = 40;
const PRODUCT_COST: usize = 60;

/// A term's value is its coefficient times the product, over all primes, of the cell of `values`
/// for the state that the prime is in. If it has slopes, each cell is value + ε·slope, and the term
/// takes the coefficient of ε in the product. So if the values are all 1, the term is the sum of
/// the slopes, which is additive. An ordinary prime that does not divide n has the value 1 and the
/// slope 0.
#[derive(Clone)]
pub struct Term {
    pub coefficient: RBig,
    pub values: Table,
    pub slopes: Option<Table>,
}

impl Term {
    pub fn of(values: Table) -> Self {
        Self { coefficient: RBig::ONE, values, slopes: None }
    }

    pub fn is_constant(&self) -> bool {
        self.slopes.is_none() && self.values.iter().all(Local::is_one)
    }

    fn tables(&self) -> impl Iterator<Item = &Table> {
        [&self.values].into_iter().chain(&self.slopes)
    }

    /// Whether the term is plainly an integer for every n.
    pub fn is_integer(&self) -> bool {
        self.coefficient.is_int() && self.tables().all(|it| it.iter().all(Local::is_integer))
    }

    /// Makes the values at each exceptional prime coprime integers, the first of them positive, so
    /// that terms which are proportional have equal tables. Returns None for a term that is zero.
    fn normalised(mut self, scope: &Scope) -> Option<Self> {
        if self.slopes.as_ref().is_some_and(|slopes| slopes.iter().all(Local::is_zero)) {
            return None;
        }
        for site in scope.exceptional_sites() {
            let constants = self.values[site.clone()].iter().filter_map(Local::as_constant);
            match content(constants) {
                None if self.slopes.is_none() => return None,
                Some(content) if !content.is_one() => {
                    let inverse = Local::of(RBig::ONE / &content);
                    for table in [&mut self.values].into_iter().chain(&mut self.slopes) {
                        let cells = &mut Rc::make_mut(table)[site.clone()];
                        cells.iter_mut().for_each(|cell| *cell = cell.times(&inverse));
                    }
                    self.coefficient *= content;
                }
                _ => {}
            }
        }
        Some(self).filter(|it| !it.coefficient.is_zero())
    }

    /// The sum of two terms, if that is a term. It is not normalised.
    fn merged(&self, other: &Self, scope: &Scope) -> Option<Self> {
        let coefficient = content([&self.coefficient, &other.coefficient].into_iter())?;
        let [x, y] = [self, other].map(|it| Local::of(&it.coefficient / &coefficient));
        let mixed = |a: &Table, b: &Table, cells: Range<usize>| {
            let mix = |i| {
                if cells.contains(&i) { a[i].times(&x).plus(&b[i].times(&y)) } else { a[i].clone() }
            };
            (0..a.len()).map(mix).collect::<Table>()
        };
        let differs =
            |site: &&Range<usize>| self.values[(*site).clone()] != other.values[(*site).clone()];
        let mut sites = scope.sites.iter().filter(differs);
        match (&self.slopes, &other.slopes, sites.next()) {
            (None, None, None) => {
                Some(Self { coefficient: &self.coefficient + &other.coefficient, ..self.clone() })
            }
            (None, None, Some(site))
                if scope.states[site.start].is_exceptional() && sites.next().is_none() =>
            {
                let values = mixed(&self.values, &other.values, site.clone());
                Some(Self { coefficient, values, slopes: None })
            }
            (Some(a), Some(b), None) => {
                Some(Self { coefficient, slopes: Some(mixed(a, b, 0..a.len())), ..self.clone() })
            }
            _ => None,
        }
    }
}

/// The greatest rational that divides each of these a whole number of times. It has the sign of the
/// first that is not zero.
fn content<'r>(numbers: impl Iterator<Item = &'r RBig>) -> Option<RBig> {
    let mut numbers = numbers.filter(|it| !it.is_zero());
    let first = numbers.next()?;
    let (above, below) = numbers.fold(first.clone().into_parts(), |(above, below), it| {
        let common = (&below).gcd(it.denominator());
        (above.signum() * above.gcd(it.numerator()), below / common * it.denominator())
    });
    Some(RBig::from_parts(above, below))
}

/// A number that depends on n, and on the variables of any open loops over divisors.
#[derive(Clone)]
pub struct Function {
    pub terms: Rc<[Term]>,
    /// Whether the operations that made it prove that it is an integer, though its terms may not
    /// be.
    pub is_whole: bool,
    /// The exponents, once it has been proved to be a product of prime powers.
    pub exponents: Rc<OnceCell<Exponents>>,
}

impl Function {
    fn new(terms: Rc<[Term]>, is_whole: bool) -> Self {
        Self { terms, is_whole, exponents: Rc::default() }
    }

    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    pub fn is_integer(&self) -> bool {
        self.is_whole || self.terms.iter().all(Term::is_integer)
    }

    /// Returns the only term, if it has no slopes.
    pub fn as_term(&self) -> Result<&Term> {
        match &*self.terms {
            [term @ Term { slopes: None, .. }] => Ok(term),
            _ => Err(Stop::Declined),
        }
    }

    /// Splits off the constant term.
    pub fn parts(&self) -> (RBig, Vec<&Term>) {
        let (constants, others): (Vec<_>, _) = self.terms.iter().partition(|it| it.is_constant());
        (constants.into_iter().fold(RBig::ZERO, |sum, it| sum + &it.coefficient), others)
    }

    pub fn scaled(&self, by: &RBig) -> Self {
        let scale = |it: &Term| Term { coefficient: &it.coefficient * by, ..it.clone() };
        let terms = self.terms.iter().filter(|_| !by.is_zero()).map(scale);
        Self::new(terms.collect(), self.is_whole && by.is_int())
    }
}

impl Reader<'_, '_> {
    /// Makes a table in the present scope.
    pub fn table<T>(
        &mut self,
        mut cell: impl FnMut(&mut Self, usize, &State) -> Result<T>,
    ) -> Result<Rc<[T]>> {
        let scope = self.scope();
        self.spend(CELL_COST * scope.states.len())?;
        scope.states.iter().enumerate().map(|(index, state)| cell(self, index, state)).collect()
    }

    pub fn constant(&self, value: impl Into<RBig>) -> Function {
        let value: RBig = value.into();
        Function::new([Term::of(self.scope().ones.clone())].into(), true).scaled(&value)
    }

    /// The function that is 1 where every prime is in a state that passes the test, and otherwise 0.
    pub fn indicator(
        &mut self,
        mut test: impl FnMut(&mut Self, usize) -> Result<bool>,
    ) -> Result<Function> {
        let cells = [Local::of(0), Local::of(1)];
        let values = self.table(|it, index, _| Ok(cells[usize::from(test(it, index)?)].clone()))?;
        self.function([Term::of(values)], true)
    }

    /// Adds up terms, merging all that can be merged.
    pub fn function(
        &mut self,
        terms: impl IntoIterator<Item = Term>,
        is_whole: bool,
    ) -> Result<Function> {
        let (scope, mut done) = (self.scope(), Vec::<Term>::new());
        for term in terms {
            let mut next = term.normalised(&scope);
            while let Some(term) = next.take() {
                self.spend((10 + done.len()) * (scope.sites.len() * 10 + scope.states.len()))?;
                let merge = |(at, it): (usize, &Term)| Some((at, it.merged(&term, &scope)?));
                if let Some((at, sum)) = done.iter().enumerate().find_map(merge) {
                    done.remove(at);
                    next = sum.normalised(&scope);
                } else {
                    require(Local::of(term.coefficient.clone()).bits() <= MOST_BITS)?;
                    done.push(term);
                }
            }
            require(done.len() <= MOST_TERMS)?;
        }
        let function = Function::new(done.into(), is_whole);
        require(function.is_integer() || self.stays_exact(&function))?;
        Ok(function)
    }

    /// Whether the function's values for one n have a common denominator within the language's
    /// limit. Past that limit, the evaluator would turn a fraction into a real.
    fn stays_exact(&self, function: &Function) -> bool {
        let (scope, limit) = (self.scope(), self.sites.limit.ilog2() as usize + 1);
        let of_table = |table: &Table| {
            let (mut cells, mut fixed, mut per_bit) = (table.iter(), 0, 0);
            for states in
                scope.states.chunk_by(|a, b| (a.prime, a.exponent) == (b.prime, b.exponent))
            {
                let degree: usize =
                    cells.by_ref().take(states.len()).map(Local::denominator_degree).sum();
                match states[0].exponent {
                    0 => fixed += degree,
                    exponent => per_bit = per_bit.max(degree.div_ceil(exponent as usize)),
                }
            }
            fixed + per_bit * limit
        };
        let of_term = |term: &Term| {
            term.coefficient.denominator().bit_len() + term.tables().map(of_table).sum::<usize>()
        };
        function.terms.iter().map(of_term).sum::<usize>() < MAX_DENOMINATOR_BITS - 1
    }

    pub fn plus(&mut self, a: &Function, b: &Function) -> Result<Function> {
        self.function(a.terms.iter().chain(&*b.terms).cloned(), a.is_integer() && b.is_integer())
    }

    pub fn minus(&mut self, a: &Function, b: &Function) -> Result<Function> {
        self.plus(a, &b.scaled(&RBig::NEG_ONE))
    }

    /// Returns 1 - `function`.
    pub fn complement(&mut self, function: &Function) -> Result<Function> {
        self.minus(&self.constant(1), function)
    }

    pub fn times(&mut self, a: &Function, b: &Function) -> Result<Function> {
        let mut terms = Vec::new();
        for (x, y) in a.terms.iter().flat_map(|x| b.terms.iter().map(move |y| (x, y))) {
            let slopes = match (&x.slopes, &y.slopes) {
                (None, None) => None,
                (Some(slopes), None) => Some(self.product_of_tables(slopes, &y.values)?),
                (None, Some(slopes)) => Some(self.product_of_tables(slopes, &x.values)?),
                (Some(_), Some(_)) => return Err(Stop::Declined),
            };
            let values = self.product_of_tables(&x.values, &y.values)?;
            terms.push(Term { coefficient: &x.coefficient * &y.coefficient, values, slopes });
        }
        self.function(terms, a.is_integer() && b.is_integer())
    }

    fn product_of_tables(&mut self, a: &Table, b: &Table) -> Result<Table> {
        match &self.scope().ones {
            ones if Rc::ptr_eq(a, ones) => Ok(b.clone()),
            ones if Rc::ptr_eq(b, ones) => Ok(a.clone()),
            _ => self.table(|it, index, _| it.product(&a[index], &b[index])),
        }
    }

    pub fn product(&mut self, a: &Local, b: &Local) -> Result<Local> {
        let bits = a.bits() + b.bits();
        require(bits <= MOST_BITS && a.degree() + b.degree() <= MOST_DEGREE)?;
        self.spend((a.length() * b.length()).saturating_mul(PRODUCT_COST + bits / 8))?;
        Ok(a.times(b))
    }

    pub fn sum(&mut self, a: &Local, b: &Local) -> Result<Local> {
        let (x, y, has_fraction) = (a.length(), b.length(), a.below().or(b.below()).is_some());
        self.spend(if has_fraction { (x * y).saturating_mul(PRODUCT_COST) } else { 20 * (x + y) })?;
        Ok(a.plus(b))
    }

    pub fn power(&mut self, base: &Local, exponent: u32) -> Result<Local> {
        let Some(top) = exponent.checked_ilog2() else { return Ok(Local::of(1)) };
        (0..top).rev().try_fold(base.clone(), |power, bit| {
            let square = self.product(&power, &power)?;
            if exponent >> bit & 1 == 1 { self.product(&square, base) } else { Ok(square) }
        })
    }

    /// Writes an additive function as a constant and a table of what each prime adds. A term that
    /// depends on just one exceptional prime is additive too.
    pub fn additive(&mut self, function: &Function) -> Result<(RBig, Table)> {
        let (scope, (mut constant, terms)) = (self.scope(), function.parts());
        let mut sums = vec![Local::of(0); scope.states.len()];
        for Term { coefficient, values, slopes } in terms {
            let (table, cells) = match (slopes, &scope.sites_where(|i| !values[i].is_one())[..]) {
                (Some(slopes), []) => (slopes, 0..sums.len()),
                (None, [site]) if scope.states[site.start].is_exceptional() => {
                    (values, site.clone())
                }
                _ => return Err(Stop::Declined),
            };
            for index in cells {
                let cell = self.product(&table[index], &Local::of(coefficient.clone()))?;
                sums[index] = sums[index].plus(&cell);
            }
        }
        for site in scope.exceptional_sites() {
            let first = sums[site.start].clone();
            constant += first.as_constant().ok_or(Stop::Declined)?;
            sums[site].iter_mut().for_each(|cell| *cell = cell.minus(&first));
        }
        Ok((constant, sums.into()))
    }
}
