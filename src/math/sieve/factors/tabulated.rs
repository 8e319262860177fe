//! A function that is given by its values at prime powers, and its column in the factor sieve.
//!
//! Nothing is known of the size of these values, and they may be 0. So all arithmetic is checked, and
//! each prime is multiplied in once, with its whole exponent, where `column.rs` would divide.

use std::array::from_fn;
use std::collections::BTreeMap;

use super::hits::Hits;

/// A sum of terms, divided by a denominator. That division is exact.
#[derive(Debug, PartialEq)]
pub struct Tabulated {
    /// The tables are right for the numbers from 1 to this.
    pub limit: u64,
    pub constant: i128,
    pub terms: Vec<Term>,
    pub denominator: i64,
}

/// A coefficient times the product of the values at all the prime powers of n. With slopes, the
/// product is replaced by a sum over the primes: the slope at one, times the values at the others.
#[derive(Debug, PartialEq)]
pub struct Term {
    pub coefficient: i128,
    pub has_slopes: bool,
    /// An ordinary prime's row is chosen by its remainder modulo the number of classes.
    pub classes: Vec<Row>,
    /// These primes have rows of their own, whose entries for p^0 count too.
    pub exceptions: BTreeMap<u64, Row>,
}

/// The value and the slope at p^0, p^1 and so on. Each is a polynomial in p, highest power first.
pub type Row = Vec<[Vec<i128>; 2]>;

/// An integer type whose least value stands for any result that did not fit.
pub trait Checked: Copy + PartialEq {
    const OVERFLOW: Self;

    fn of(value: i128) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! checked {
    ($($type:ty),*) => {$(
        impl Checked for $type {
            const OVERFLOW: Self = Self::MIN;

            #[inline(always)]
            fn of(value: i128) -> Self {
                value.try_into().unwrap_or(Self::MIN)
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.checked_add(other).filter(|_| self.min(other) != Self::MIN).unwrap_or(Self::MIN)
            }

            /// The least value times anything but 0 gives the least value again.
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.checked_mul(other).unwrap_or(Self::MIN)
            }
        }
    )*};
}

checked!(i64, i128);

/// Multiplies values. If `K` is 2, each has a slope, which follows Leibniz's rule.
#[inline(always)]
fn product<T: Checked, const K: usize>(a: [T; K], b: [T; K]) -> [T; K] {
    from_fn(|k| if k == 0 { a[0].times(b[0]) } else { a[0].times(b[k]).plus(a[k].times(b[0])) })
}

impl Tabulated {
    /// The value at `n`, which has these primes and exponents. Returns None if it does not fit.
    pub fn of(&self, n: u64, factors: &[(u64, u32)]) -> Option<i128> {
        let term = |term: &Term| {
            let cells = factors.iter().map(|&(p, exponent)| term.at(p, exponent));
            let absent = term.exceptions.keys().filter(|&&p| !n.is_multiple_of(p));
            let all: [i128; 2] = cells.chain(absent.map(|&p| term.at(p, 0))).fold([1, 0], product);
            term.coefficient.times(all[usize::from(term.has_slopes)])
        };
        let total = self.terms.iter().map(term).fold(self.constant, i128::plus);
        (total != i128::OVERFLOW).then(|| total / i128::from(self.denominator))
    }

    /// About how many times as many bits as n the values have.
    pub fn degree(&self) -> usize {
        let cells = self.terms.iter().flat_map(|term| &term.classes).flat_map(|row| row.get(1));
        cells.flatten().map(|it| it.len().saturating_sub(1)).max().unwrap_or(0)
    }

    /// The value and the slope of each term at the prime power of each run.
    pub(super) fn at_runs(&self, hits: &Hits) -> Vec<Vec<[i64; 2]>> {
        let cells = |term: &Term| {
            hits.runs.iter().map(|run| term.at(run.prime.into(), run.exponent)).collect()
        };
        self.terms.iter().map(cells).collect()
    }

    /// Appends the values of the current block. A cofactor is 1, or a prime that no hit covers.
    pub(super) fn append(
        &self,
        hits: &Hits,
        at_runs: &[Vec<[i64; 2]>],
        cofactors: &[i64],
        values: &mut Vec<i64>,
    ) {
        let start = values.len();
        values.resize(start + cofactors.len(), i64::of(self.constant));
        let totals = &mut values[start..];
        for (term, at_runs) in self.terms.iter().zip(at_runs) {
            match term.has_slopes {
                false => term.add_to::<1>(totals, hits, at_runs, cofactors),
                true => term.add_to::<2>(totals, hits, at_runs, cofactors),
            }
        }
        if self.denominator > 1 {
            let fitting = totals.iter_mut().filter(|it| **it != i64::OVERFLOW);
            fitting.for_each(|total| *total /= self.denominator);
        }
    }
}

impl Term {
    fn at<T: Checked, const K: usize>(&self, p: u64, exponent: u32) -> [T; K] {
        cell(self.exceptions.get(&p).unwrap_or_else(|| self.class_of(p)), p, exponent)
    }

    #[inline(always)]
    fn class_of(&self, p: u64) -> &Row {
        let classes = self.classes.len() as u64;
        &self.classes
            [if classes.is_power_of_two() { p & (classes - 1) } else { p % classes } as usize]
    }

    fn add_to<const K: usize>(
        &self,
        totals: &mut [i64],
        hits: &Hits,
        mut at_runs: &[[i64; 2]],
        cofactors: &[i64],
    ) {
        let (len, one) = (totals.len(), from_fn::<i64, K, _>(|k| (k == 0).into()));
        let last_exception = self.exceptions.keys().last().copied().unwrap_or(0);
        let at_cofactor = |&cofactor: &i64| match cofactor as u64 {
            p if p <= last_exception && p > 1 => self.at(p, 1),
            p => std::hint::select_unpredictable(p > 1, cell(self.class_of(p), p, 1), one),
        };
        let mut products: Vec<_> = cofactors.iter().map(at_cofactor).collect();
        // The runs of a prime's higher powers note how far its exponent is above 1.
        let mut excesses = vec![0u8; len];
        for runs in hits.runs.chunk_by(|a, b| a.prime == b.prime) {
            let cells = at_runs.split_off(..runs.len()).expect("each run has a cell");
            runs[1..].iter().for_each(|run| run.each(&mut excesses, |excess| *excess += 1));
            for position in runs[0].positions(len) {
                let cell = cells[usize::from(std::mem::take(&mut excesses[position]))];
                products[position] = product(products[position], from_fn(|k| cell[k]));
            }
        }
        for powers in hits.bucket.chunk_by(|_, next| next.exponent > 1) {
            let value = &mut products[usize::from(powers[0].position)];
            *value = product(*value, self.at(powers[0].prime.into(), powers.len() as u32));
        }
        for (&p, row) in self.exceptions.iter().filter(|(_, row)| row[0] != [vec![1], vec![]]) {
            let absent = cell(row, p, 0);
            for position in (0..len).filter(|&it| !hits.block.at(it).is_multiple_of(p)) {
                products[position] = product(products[position], absent);
            }
        }
        let coefficient = i64::of(self.coefficient);
        for (total, value) in totals.iter_mut().zip(products) {
            *total = total.plus(coefficient.times(value[K - 1]));
        }
    }
}

/// Evaluates a row at a power of p. A power past the row's end counts as an overflow.
#[inline(always)]
fn cell<T: Checked, const K: usize>(row: &Row, p: u64, exponent: u32) -> [T; K] {
    let Some(polynomials) = row.get(exponent as usize) else { return [T::OVERFLOW; K] };
    let step = |high: T, &it: &i128| high.times(T::of(p.into())).plus(T::of(it));
    from_fn(|k| polynomials[k].iter().fold(T::of(0), step))
}
