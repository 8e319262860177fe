//! Shows an expression's value, prints it, or stores it in a variable.

use std::ops::ControlFlow::{Break, Continue};

use super::context::{Context, World};
use crate::app::event::{Event, Listing};
use crate::app::session::Variable;
use crate::base::error::{Place, Result};
use crate::engine::eval::{Evaluator, Operand};
use crate::engine::sequence::Sequence;
use crate::lang::builtins::prime_range::{lower_part, upper_part};
use crate::lang::builtins::{FACTOR, Form};
use crate::lang::names::Strategy;
use crate::lang::program::Node;
use crate::lang::syntax::tree::{Expr, Kind};
use crate::lang::value::{Factorization, Members, Number, Value};
use crate::math::sieve::write_lines;

/// A value that is ready to show. The result of `factor N` is shown as a product of powers.
enum Shown<'e> {
    Single(Value),
    Factors(Factorization),
    Sequence(Sequence<'e>),
}

fn shown<'p>(evaluator: &mut Evaluator<'p>, expr: &Expr, node: &'p Node) -> Result<Shown<'p>> {
    let is_factor = matches!(&expr.ungrouped().kind, Kind::Word(word)
        if matches!(word.form, Form::Numbers(function) if function.is(&FACTOR)));
    Ok(match evaluator.evaluate(node, 0)? {
        Operand::Value(Value::List(primes)) if is_factor => {
            Shown::Factors(Factorization::of_primes(primes.items()))
        }
        operand => operand.into_sequence().map_or_else(Shown::Single, Shown::Sequence),
    })
}

impl Context<'_, '_> {
    /// Shows an expression statement, and returns its value if that is one number.
    pub fn show(&mut self, expr: &Expr) -> Result<Option<Number>> {
        let world = self.world;
        self.evaluate(expr, |evaluator, node| match shown(evaluator, expr, node)? {
            Shown::Single(value) => {
                world.emit(Event::Value(&value))?;
                Ok(if let Value::Number(number) = value { Some(number) } else { None })
            }
            Shown::Sequence(sequence) => list(evaluator, sequence, world).map(|()| None),
            Shown::Factors(factors) => world.emit(Event::Factors(&factors)).map(|()| None),
        })
    }

    /// Runs `print`. It evaluates every part before it writes any, so that most errors leave no
    /// half-written line.
    pub fn print(&mut self, parts: &[Expr]) -> Result<()> {
        let world = self.world;
        world.sink.borrow_mut().watch(world.control);
        self.evaluate_all(&parts.iter().collect::<Vec<_>>(), |evaluator, nodes| {
            let mut values = Vec::new();
            for (part, node) in parts.iter().zip(nodes) {
                let shown = shown(evaluator, part, node)?;
                let bytes = match &shown {
                    Shown::Single(value) => value.bytes(),
                    Shown::Sequence(sequence) => sequence.unshared_bytes(),
                    Shown::Factors(_) => 0,
                };
                let mut held = evaluator.work.hold(0);
                held.grow(bytes)?;
                values.push((shown, held));
            }
            for (part, (shown, held)) in parts.iter().zip(values) {
                drop(held);
                print_value(evaluator, shown, world).at(part.span)?;
            }
            world.stream(Event::EndOfPrint)
        })
    }

    /// Describes each variable's value briefly, for `status`.
    pub fn brief_values(&self) -> Result<Vec<String>> {
        let brief = |(_, variable): (_, &Variable)| match variable {
            Variable::Value(value) => Ok(value.brief_unless_stopped(self.control)?),
            Variable::Strategy(strategy) => Ok(strategy.to_string()),
        };
        self.names.variables().map(brief).collect()
    }

    /// Evaluates the right side of `NAME = expr`, which may be a value or a strategy.
    pub fn variable(&mut self, expr: &Expr) -> Result<Variable> {
        if let Kind::Name = expr.kind {
            let name = expr.span.of(self.text);
            let variable = self.names.variable(name).cloned();
            if let Some(variable) =
                variable.or_else(|| Strategy::built_in(name).map(Variable::Strategy))
            {
                return Ok(variable);
            }
        }
        self.evaluate(expr, |evaluator, node| evaluator.kept(node, 0)).map(Variable::Value)
    }
}

fn list(evaluator: &mut Evaluator, mut sequence: Sequence, world: &World) -> Result<()> {
    world.sink.borrow_mut().watch(world.control);
    let listing = world.listing();
    if let (Listing::Lines, Sequence::Range(range)) = (listing, &sequence)
        && let (Members::Primes, Some((low, high))) = (range.members, lower_part(range))
    {
        write_lines(low, high, world.control, &mut |lines| {
            world.sink.borrow_mut().emit(Event::Lines(lines))
        })?;
        let Some(rest) = upper_part(range) else { return Ok(()) };
        sequence = Sequence::range(rest);
    }
    let mut room = if let Listing::AtMost(room) = listing { room } else { usize::MAX };
    let flow = evaluator.each(&sequence, |evaluator, item| {
        let Some(left) = room.checked_sub(1) else { return Ok(Break(())) };
        room = left;
        world.stream(Event::Item(&item))?;
        evaluator.work.charge(8 * item.bytes()).map(Continue)
    })?;
    world.stream(Event::EndOfItems { cut_short: flow.is_break() })
}

fn print_value(evaluator: &mut Evaluator, shown: Shown, world: &World) -> Result<()> {
    match shown {
        Shown::Factors(factors) => world.emit(Event::Printed(&factors)),
        Shown::Single(value) => world.emit(Event::Printed(&value)),
        Shown::Sequence(sequence) => {
            let flow = evaluator.each(&sequence, |evaluator, item| {
                world.stream(Event::Printed(&item))?;
                evaluator.work.charge(8 * item.bytes()).map(Continue)
            });
            flow.map(drop)
        }
    }
}
