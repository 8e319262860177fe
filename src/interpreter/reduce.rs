//! The words that consume a sequence: `sum`, `count`, `product`, `min`, `max`, `first` and `last`.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use dashu_int::IBig;

use super::evaluator::Evaluator;
use super::sequence::Sequence;
use crate::fault::{Fault, Place, Result};
use crate::syntax::tree::{End, Expr, Kind, Word};
use crate::value::integer::Product;
use crate::value::{MAX_ITEMS, Members, Number, Operator, Range, Value, too_many_items};

fn not_a_number(word: &str, item: &Value) -> Fault {
    match item {
        Value::Bool(_) => Fault::new(format!("`{word}` needs numbers, found {}", item.describe()))
            .help("to count where a condition holds, write `count [n for n in SEQUENCE if CONDITION]`"),
        _ => Fault::new(format!("`{word}` needs numbers, found a row")),
    }
}

fn empty() -> Fault {
    Fault::new("this sequence is empty")
}

impl Evaluator<'_> {
    /// A finite sequence, as a plain range where it is one.
    fn consumable<'e>(&mut self, operand: &'e Expr) -> Result<Sequence<'e>> {
        let sequence = self.finite(operand)?;
        self.narrow(sequence)
    }

    pub fn sum(&mut self, operand: &Expr) -> Result<Number> {
        if let Kind::Word(Word::Divisors, n) = &operand.ungrouped().kind {
            return self.divisor_sum(n);
        }
        let sequence = self.consumable(operand)?;
        if let Sequence::Range(range) = &sequence {
            return match (range.members, range.width()) {
                (Members::Integers, Some(width)) => {
                    Number::checked((&range.low * 2 + &width - 1) * width / 2)
                }
                _ => self.prime_total(range, true),
            };
        }
        // 128 bits cannot overflow in fewer than 2^64 steps.
        let (mut small, mut big, mut real) = (0i128, IBig::ZERO, None);
        self.all(&sequence, |_, item| {
            match item {
                Value::Number(Number::Small(n)) => small += i128::from(n),
                Value::Number(Number::Big(n)) => big += &*n,
                Value::Number(Number::Real(x)) => *real.get_or_insert(0.0) += x,
                other => return Err(not_a_number("sum", &other).at(operand.span)),
            }
            Ok(())
        })?;
        let exact = Number::checked(big + small)?;
        real.map_or(Ok(exact.clone()), |real| Operator::Add.apply(&exact, &Number::real(real)?))
    }

    pub fn count(&mut self, operand: &Expr) -> Result<Number> {
        if let Kind::Word(Word::Divisors, n) = &operand.ungrouped().kind {
            return self.divisor_count(n);
        }
        match self.consumable(operand)? {
            Sequence::List(list) => Ok((list.items().len() as u64).into()),
            Sequence::Range(range) => match (range.members, range.width()) {
                (Members::Integers, Some(width)) => Number::checked(width),
                _ => self.prime_total(&range, false),
            },
            lazy => {
                let mut count = 0u64;
                self.all(&lazy, |_, _| {
                    count += 1;
                    Ok(())
                })?;
                Ok(count.into())
            }
        }
    }

    pub fn product(&mut self, operand: &Expr) -> Result<Number> {
        let sequence = self.finite(operand)?;
        // The factors before the zero may well pass the limit on digits.
        if let Sequence::Range(range) = &sequence
            && range.members == Members::Integers
            && range.low <= IBig::ZERO
            && range.high >= Some(IBig::ZERO)
        {
            return Ok(Number::Small(0));
        }
        let (mut exact, mut real) = (Product::default(), None);
        self.all(&sequence, |evaluator, item| {
            match item {
                Value::Number(Number::Real(x)) => *real.get_or_insert(1.0) *= x,
                Value::Number(integer) => exact.multiply(integer.floor())?,
                other => return Err(not_a_number("product", &other).at(operand.span)),
            }
            evaluator.spend(500)
        })?;
        let exact = Number::from(exact.finish()?);
        real.map_or(Ok(exact.clone()), |real| {
            Operator::Multiply.apply(&exact, &Number::real(real)?)
        })
    }

    pub fn extreme(&mut self, operand: &Expr, greatest: bool) -> Result<Value> {
        let sequence = self.consumable(operand)?;
        let mut best: Option<Value> = None;
        if let Sequence::Range(_) = sequence {
            best = self.end_item(if greatest { End::Last } else { End::First }, &sequence)?;
        } else {
            self.all(&sequence, |_, item| {
                let order =
                    best.as_ref().map(|best| item.compare(best)).transpose().at(operand.span)?;
                if order.is_none_or(|order| if greatest { order.is_gt() } else { order.is_lt() }) {
                    best = Some(item);
                }
                Ok(())
            })?;
        }
        best.ok_or_else(empty).at(operand.span)
    }

    pub fn pick(&mut self, end: End, operand: &Expr) -> Result<Value> {
        let sequence =
            if end == End::First { self.sequence(operand)? } else { self.consumable(operand)? };
        self.end_item(end, &sequence)?.ok_or_else(empty).at(operand.span)
    }

    pub fn end_item(&mut self, end: End, sequence: &Sequence) -> Result<Option<Value>> {
        match (end, sequence) {
            (_, Sequence::Range(range)) if range.members != Members::Integers => {
                self.end_prime(range, end)
            }
            (End::Last, Sequence::Range(range)) => {
                Ok(range.high.clone().filter(|high| *high >= range.low).map(Value::from))
            }
            (End::Last, Sequence::List(list)) => Ok(list.items().last().cloned()),
            _ => {
                let mut found = None;
                let _ = self.each(sequence, &mut |_, item| {
                    found = Some(item);
                    Ok(if end == End::First { Break(()) } else { Continue(()) })
                })?;
                Ok(found)
            }
        }
    }

    /// `first N SEQUENCE` or `last N SEQUENCE`.
    pub fn take<'e>(&mut self, end: End, [number, operand]: &'e [Expr; 2]) -> Result<Sequence<'e>> {
        let n = self.integer_from(number, 0, "the number of items")?;
        let sequence =
            if end == End::First { self.sequence(operand)? } else { self.consumable(operand)? };
        if let Sequence::Range(range) = &sequence
            && let Range { members: Members::Integers, low, high: Some(high) } = &**range
        {
            let (low, high) = match end {
                End::First => (low.clone(), (low + n.floor() - IBig::ONE).min(high.clone())),
                End::Last => ((high - n.floor() + IBig::ONE).max(low.clone()), high.clone()),
            };
            return Ok(Sequence::Range(Arc::new(Range {
                members: Members::Integers,
                low,
                high: Some(high),
            })));
        }
        let n = n.as_u64().unwrap_or(u64::MAX);
        match sequence {
            _ if end == End::First || n == 0 => Ok(Sequence::First(n, Box::new(sequence))),
            Sequence::Range(range) => self.last_primes(n, &range),
            _ => self.last_items(n, &sequence),
        }
    }

    fn last_primes<'e>(&mut self, mut n: u64, range: &Range) -> Result<Sequence<'e>> {
        let mut low = range.low.clone();
        if range.width().is_some_and(|width| width > IBig::from(n)) {
            let _ = self.each_prime(range, End::Last, &mut |_, prime| {
                n -= 1;
                let (0, Value::Number(prime)) = (n, prime) else { return Ok(Continue(())) };
                low = prime.floor();
                Ok(Break(()))
            })?;
        }
        Ok(Sequence::Range(Arc::new(Range { low, ..range.clone() })))
    }

    fn last_items<'e>(&mut self, n: u64, sequence: &Sequence) -> Result<Sequence<'e>> {
        if n.min(sequence.least_length()) > MAX_ITEMS as u64 {
            return Err(too_many_items());
        }
        let (mut kept, mut allowance) = (VecDeque::new(), self.allowance());
        self.all(sequence, |_, item| {
            if kept.len() as u64 == n
                && let Some(oldest) = kept.pop_front()
            {
                allowance.give_back(&oldest);
            }
            allowance.take(&item)?;
            kept.push_back(item);
            Ok(())
        })?;
        self.list_of(kept).map(Sequence::List)
    }
}
