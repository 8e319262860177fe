//! The general form of each fold: its state while the items come in.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};

use dashu_int::IBig;

use super::Fold;
use super::common::{Lcm, gcd};
use super::totals::{Multiplication, Sum};
use crate::base::error::{Error, Result};
use crate::lang::column::{Column, Rows, Scalar};
use crate::lang::value::{End, Number, Value, mismatch};
use crate::lang::workspace::Workspace;

pub struct Accumulator {
    pub fold: Fold,
    state: State,
}

enum State {
    Sum(Sum),
    Count {
        small: u64,
        big: IBig,
    },
    Product(Multiplication),
    /// This holds the least, the greatest, the first or the last item so far.
    Item(Option<Value>),
    Gcd(Number),
    Lcm(Lcm),
    Truth(bool),
}

impl Accumulator {
    pub fn new(fold: Fold) -> Self {
        let state = match fold {
            Fold::Sum => State::Sum(Sum::default()),
            Fold::Count => State::Count { small: 0, big: IBig::ZERO },
            Fold::Product => State::Product(Multiplication::default()),
            Fold::Min | Fold::Max | Fold::Pick(_) => State::Item(None),
            Fold::Gcd => State::Gcd(Number::Small(0)),
            Fold::Lcm => State::Lcm(Lcm::default()),
            Fold::All | Fold::Any => State::Truth(fold == Fold::All),
        };
        Self { fold, state }
    }

    /// Says that a real is among the items, so that the integers before it may pass their limit.
    pub fn expect_a_real(&mut self) {
        if let State::Product(product) = &mut self.state {
            product.is_inexact = true;
        }
    }

    /// Whether a sum or a product has become a real, which it then stays.
    pub fn is_inexact(&self) -> bool {
        matches!(
            self.state,
            State::Sum(Sum { is_inexact: true, .. })
                | State::Product(Multiplication { is_inexact: true, .. })
        )
    }

    /// Does [`Self::push`] for the commonest case, a sum of machine integers, or returns false.
    #[inline(always)]
    pub fn takes_word(&mut self, n: i64) -> bool {
        let State::Sum(sum) = &mut self.state else { return false };
        sum.add_word(n);
        true
    }

    /// Breaks once the result is decided.
    #[inline]
    pub fn push(&mut self, work: &mut Workspace, item: Value) -> Result<ControlFlow<()>> {
        match (&mut self.state, item) {
            (State::Count { small, .. }, _) => *small += 1,
            (State::Sum(sum), Value::Number(number)) => sum.add(&number),
            (State::Product(product), Value::Number(number)) => {
                product.multiply(&number)?;
                work.charge(if product.is_inexact && !number.is_integer() { 5 } else { 500 })?;
            }
            (State::Sum(_), other) => return Err(not_a_number("sum", &other)),
            (State::Product(_), other) => return Err(not_a_number("product", &other)),
            (State::Item(Some(best)), item) if matches!(self.fold, Fold::Min | Fold::Max) => {
                if item.compare(best)? == self.fold.improvement() {
                    *best = item;
                }
            }
            (State::Item(kept), item) => {
                *kept = Some(item);
                if self.fold == Fold::Pick(End::First) {
                    return Ok(Break(()));
                }
            }
            (State::Gcd(total), item) => *total = gcd(work, total, &item.into_integer()?)?,
            (State::Lcm(total), item) => total.include(work, &item.into_integer()?)?,
            (State::Truth(so_far), Value::Bool(truth)) => {
                if std::mem::replace(so_far, truth) != truth {
                    return Ok(Break(()));
                }
            }
            (State::Truth(_), other) => {
                let hint = "give it comparisons, as in `all [n > 0 for n in SEQUENCE]`";
                return Err(mismatch("true or false", &other.describe()).help(hint));
            }
        }
        Ok(Continue(()))
    }

    /// Does [`Self::push`] for each lane in turn.
    pub fn push_column(&mut self, work: &mut Workspace, items: &Column) -> Result<ControlFlow<()>> {
        if let Column::Fractions(all) = items
            && self.is_inexact()
        {
            return self.push_column(work, &all.rounded());
        }
        let condensed = match (&mut self.state, items) {
            (State::Count { small, .. }, _) => {
                *small += items.lanes() as u64;
                return Ok(Continue(()));
            }
            (State::Sum(sum), Column::Reals(reals)) => {
                sum.add_reals(reals);
                return Ok(Continue(()));
            }
            (State::Sum(sum), Column::Fractions(all)) if let Some(reals) = all.to_reals() => {
                sum.add_fractions(all, &reals);
                return Ok(Continue(()));
            }
            (State::Sum(sum), Column::MostlyReals(all)) => {
                let mut next = 0;
                for &(lane, item) in &all.exceptions {
                    sum.add_reals(&all.reals[next..lane]);
                    sum.add(&item.number().expect("a sink is given no fallback"));
                    next = lane + 1;
                }
                sum.add_reals(&all.reals[next..]);
                return Ok(Continue(()));
            }
            (State::Sum(sum), Column::Mixed(all)) => {
                for &item in all {
                    match item {
                        Scalar::Real(real) => sum.add_reals(&[real]),
                        Scalar::Int(n) => sum.add_word(n),
                        Scalar::Truth(truth) => {
                            return Err(not_a_number("sum", &Value::Bool(truth)));
                        }
                        _ => sum.add(&item.number().expect("a sink is given no fallback")),
                    }
                }
                return Ok(Continue(()));
            }
            (State::Item(best), Column::Rows(rows))
                if matches!(self.fold, Fold::Min | Fold::Max) =>
            {
                let lane = best_row(self.fold, rows).filter(|_| best.iter().all(is_row_of_numbers));
                lane.map(|lane| items.gather(lane..lane + 1))
            }
            _ => self.fold.condense(items),
        };
        let items = condensed.as_ref().unwrap_or(items);
        for lane in 0..items.lanes() {
            if self.push(work, items.item(lane))?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    /// Adds the sum or the count of some items that the planner has not had to produce.
    pub fn add(&mut self, total: IBig) {
        let (State::Sum(Sum { big, .. }) | State::Count { big, .. }) = &mut self.state else {
            panic!("only a sum or a count has totals")
        };
        *big += total;
    }

    /// The item that `min`, `max`, `first` or `last` holds so far.
    pub fn item(&self) -> Option<&Value> {
        if let State::Item(item) = &self.state { item.as_ref() } else { None }
    }

    /// The memory that the state takes.
    #[inline]
    pub fn bytes(&self) -> usize {
        match &self.state {
            State::Sum(sum) => sum.bytes(),
            State::Product(product) => product.bytes(),
            State::Item(item) => item.as_ref().map_or(0, Value::unshared_bytes),
            State::Gcd(total) => total.heap_bytes(),
            State::Lcm(total) => total.bytes(),
            State::Count { .. } | State::Truth(_) => 0,
        }
    }

    /// Returns None for `min`, `max`, `first` or `last` of no items.
    pub fn finish(self, work: &mut Workspace) -> Result<Option<Value>> {
        Ok(Some(match self.state {
            State::Sum(sum) => sum.finish()?.into(),
            State::Count { small, big } => (big + small).into(),
            State::Product(product) => product.finish()?.into(),
            State::Item(item) => return Ok(item),
            State::Gcd(total) => total.into(),
            State::Lcm(total) => total.finish(work)?.into(),
            State::Truth(truth) => Value::Bool(truth),
        }))
    }
}

fn not_a_number(word: &str, item: &Value) -> Error {
    let found = if item.is_sequence() { "a row".into() } else { item.describe() };
    let hint = "to count where a condition holds, write `count [n for n in SEQUENCE if CONDITION]`";
    Error::new(format!("`{word}` needs numbers, found {found}"))
        .maybe_help(matches!(item, Value::Bool(_)).then(|| hint.into()))
}

fn is_row_of_numbers(item: &Value) -> bool {
    let Value::List(row) = item else { return false };
    row.items().iter().all(|cell| matches!(cell, Value::Number(_)))
}

/// Finds the lane of the least or greatest row, if all the cells are numbers. The first wins a tie.
fn best_row(fold: Fold, rows: &Rows) -> Option<usize> {
    if let Column::Ints(cells) = rows.packed_cells() {
        let row = |&lane: &usize| &cells[rows.extents[lane].positions()];
        let lanes = 0..rows.extents.len();
        return if fold == Fold::Max { lanes.rev().max_by_key(row) } else { lanes.min_by_key(row) };
    }
    let is_number = |cell: Scalar| cell.to_f64().is_some();
    let mut best = None;
    for lane in 0..rows.extents.len() {
        rows.cells(lane).all(is_number).then_some(())?;
        let improves = best.is_none_or(|best| {
            let (row, other) = (rows.cells(lane), rows.cells(best));
            let by_length = row.len().cmp(&other.len());
            let mut orders = row.zip(other).filter_map(|(a, b)| a.order(b));
            orders.find(|&order| order != Ordering::Equal).unwrap_or(by_length)
                == fold.improvement()
        });
        best = if improves { Some(lane) } else { best };
    }
    best
}
