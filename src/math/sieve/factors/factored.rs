//! The factorisations that a sieve has found, looked up by value.

use std::sync::Arc;

use foldhash::HashMap;

use super::hits::Terms;
use super::lists::Lists;
use super::tabulated::Tabulated;
use crate::math::arithmetic::bits::inverse;
use crate::math::arithmetic::functions::ArithmeticFunction;

/// The factorisations of a segment.
pub struct Factored {
    index: Index,
    columns: Vec<(ArithmeticFunction, Vec<i64>)>,
    pub(super) tabulated: Vec<(Arc<Tabulated>, Vec<i64>)>,
    lists: Option<Lists>,
}

enum Index {
    /// The step is 2^`twos` times an odd number, which has this inverse modulo 2^64.
    Progression { terms: Terms, twos: u32, inverse: u64 },
    /// The value at each position, and the position of each value.
    Listed(Vec<u64>, HashMap<u64, u32>),
}

impl Factored {
    pub(super) fn of_progression(
        terms: Terms,
        columns: Vec<(ArithmeticFunction, Vec<i64>)>,
        lists: Option<Lists>,
    ) -> Self {
        let twos = terms.step.trailing_zeros();
        Self {
            index: Index::Progression { terms, twos, inverse: inverse(terms.step >> twos) },
            columns,
            tabulated: Vec::new(),
            lists,
        }
    }

    pub(super) fn of_values(values: Vec<u64>, lists: Lists) -> Self {
        let positions = values.iter().copied().zip(0..).collect();
        let (columns, tabulated) = Default::default();
        Self { index: Index::Listed(values, positions), columns, tabulated, lists: Some(lists) }
    }

    /// The position of a value among the terms, if it is one of them.
    #[inline]
    pub fn position(&self, value: u64) -> Option<usize> {
        match &self.index {
            Index::Progression { terms, twos, inverse } => {
                // This is the quotient by the step if that is exact, and otherwise beyond any term.
                let quotient =
                    value.wrapping_sub(terms.first).wrapping_mul(*inverse).rotate_right(*twos);
                (quotient < terms.len as u64).then_some(quotient as usize)
            }
            Index::Listed(_, positions) => positions.get(&value).map(|&position| position as usize),
        }
    }

    /// The function's value at each position, unless it was not wanted or might not fit. The least
    /// and the greatest factor of 1 are stored as 0.
    pub fn column(&self, function: ArithmeticFunction) -> Option<&[i64]> {
        self.columns.iter().find(|column| column.0 == function).map(|column| &column.1[..])
    }

    /// The function's value at each position, if it was wanted. A value that does not fit is stored
    /// as `i64::MIN`.
    pub fn tabulated(&self, function: &Arc<Tabulated>) -> Option<&[i64]> {
        self.tabulated.iter().find(|it| Arc::ptr_eq(&it.0, function)).map(|it| &it.1[..])
    }

    pub fn has_lists(&self) -> bool {
        self.lists.is_some()
    }

    /// Visits a term's primes in rising order, each as often as it divides. It needs the lists.
    #[inline]
    pub fn each_prime(&self, position: usize, mut visit: impl FnMut(u64)) {
        let value = match &self.index {
            Index::Progression { terms, .. } => terms.at(position),
            Index::Listed(values, _) => values[position],
        };
        (0..value.trailing_zeros()).for_each(|_| visit(2));
        self.lists.as_ref().expect("lists were wanted").each_odd_prime(position, visit);
    }
}
