//! What becomes of an expression's value: shown, printed or kept in a variable.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::evaluate::Operand;
use super::evaluator::Evaluator;
use super::prime_range::{lower_part, upper_part};
use super::sequence::Sequence;
use crate::event::{Event, Listing};
use crate::fault::{Place, Result};
use crate::primes::sieve::write_lines;
use crate::session::{Strategy, Variable};
use crate::syntax::tree::{Expr, Kind, Part, Word};
use crate::value::{Factorization, Members, Number, Value};

/// A value as it is shown, where `factor N` has a form of its own.
enum Shown<'e> {
    Factors(Factorization),
    Operand(Operand<'e>),
}

impl Evaluator<'_> {
    fn shown<'e>(&mut self, expr: &'e Expr) -> Result<Shown<'e>> {
        match &expr.ungrouped().kind {
            Kind::Word(Word::Factor, n) => {
                Ok(Shown::Factors(Factorization(self.factors(n).at(expr.span)?)))
            }
            _ => self.evaluate(expr).map(Shown::Operand),
        }
    }

    /// Shows an expression statement, and returns its value if that is one number.
    pub fn show(&mut self, expr: Expr) -> Result<Option<Number>> {
        let expr = self.resolve(expr)?;
        match self.shown(&expr)? {
            Shown::Operand(Operand::Single(value)) => {
                self.emit(Event::Value(&value))?;
                return Ok(if let Value::Number(number) = value { Some(number) } else { None });
            }
            Shown::Operand(Operand::Sequence(sequence)) => self.list(sequence)?,
            Shown::Factors(factors) => self.emit(Event::Factors(&factors))?,
        }
        Ok(None)
    }

    fn list(&mut self, mut sequence: Sequence) -> Result<()> {
        let listing = self.sink.listing();
        if let (Listing::Lines, Sequence::Range(range)) = (listing, &sequence)
            && let (Members::Primes, Some((low, high))) = (range.members, lower_part(range))
        {
            write_lines(low, high, self.control, &mut |lines| {
                self.sink.emit(Event::Lines(lines))
            })??;
            let Some(rest) = upper_part(range) else { return Ok(()) };
            sequence = Sequence::Range(Arc::new(rest));
        }
        let mut room = if let Listing::AtMost(room) = listing { room } else { usize::MAX };
        let walk = self.each(&sequence, &mut |evaluator, item| {
            let Some(left) = room.checked_sub(1) else { return Ok(Break(())) };
            room = left;
            evaluator.sink.emit(Event::Item(&item))?;
            evaluator.spend(8 * item.bytes()).map(Continue)
        })?;
        Ok(self.sink.emit(Event::EndOfItems { cut_short: walk.is_break() })?)
    }

    /// Works out every part before it writes any, so that most faults leave no half line.
    pub fn print(&mut self, parts: Vec<Part>) -> Result<()> {
        let resolve = |part| {
            if let Part::Value(expr) = part {
                self.resolve(expr).map(Part::Value)
            } else {
                Ok(part)
            }
        };
        let parts = parts.into_iter().map(resolve).collect::<Result<Vec<_>>>()?;
        let mut values = Vec::new();
        for part in &parts {
            let Part::Value(expr) = part else { continue };
            let shown = self.shown(expr)?;
            self.hold(match &shown {
                Shown::Operand(Operand::Sequence(sequence)) => sequence.unshared_bytes(),
                Shown::Operand(Operand::Single(value)) => value.bytes(),
                Shown::Factors(_) => 0,
            })?;
            values.push(shown);
        }
        let mut values = values.into_iter();
        for part in &parts {
            if let Part::Text(text) = part {
                self.emit(Event::Printed(&text.of(self.text)))?;
            } else if let Some(shown) = values.next() {
                self.print_value(shown)?;
            }
        }
        Ok(self.sink.emit(Event::EndOfPrint)?)
    }

    fn print_value(&mut self, shown: Shown) -> Result<()> {
        match shown {
            Shown::Factors(factors) => self.emit(Event::Printed(&factors)),
            Shown::Operand(Operand::Single(value)) => self.emit(Event::Printed(&value)),
            Shown::Operand(Operand::Sequence(sequence)) => {
                // The walk counts these bytes itself.
                self.held = self.held.saturating_sub(sequence.unshared_bytes());
                self.all(&sequence, |evaluator, item| {
                    evaluator.sink.emit(Event::Printed(&item))?;
                    evaluator.spend(8 * item.bytes())
                })
            }
        }
    }

    /// What `NAME = expr` keeps.
    pub fn variable(&mut self, expr: Expr) -> Result<Variable> {
        if let Kind::Name = expr.kind {
            let name = expr.span.of(self.text);
            if let Some(variable) = self
                .variables
                .get(name)
                .cloned()
                .or_else(|| Strategy::built_in(name).map(Variable::Strategy))
            {
                return Ok(variable);
            }
        }
        let expr = self.resolve(expr)?;
        Ok(Variable::Value(match self.evaluate(&expr)? {
            Operand::Single(value) => value,
            Operand::Sequence(Sequence::Range(range)) => Value::Range(range),
            Operand::Sequence(sequence) => Value::List(self.collect(&sequence).at(expr.span)?),
        }))
    }
}
