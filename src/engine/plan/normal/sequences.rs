//! Sequences as symbols. A short inner loop is unrolled.

use std::ops::ControlFlow::{self, Continue};
use std::rc::Rc;
use std::sync::Arc;

use dashu_int::ops::BitTest;

use super::combination::{Atom, Combination, FactorLoop};
use super::execution::{COST_TO_REARRANGE, Execution, Result, pair};
use super::polynomial::Polynomial;
use super::symbol::{MAX_BITS, Symbol, Times};
use crate::lang::builtins::Fold;
use crate::lang::program::{Bounds, Cell, Clause, Kind, Node, Nodes};
use crate::lang::value::{Comparison, End, Members, Number, Operator, Range, Value};
use crate::math::arithmetic::functions::{ArithmeticFunction, Factors};

const MAX_UNROLLED: usize = 64;
/// A guess at the length of an inner loop that is not unrolled.
const TYPICAL_LENGTH: f64 = 8.0;
/// The nanoseconds for listing one divisor.
const COST_OF_DIVISOR: f64 = 8.0;

type Flow = Result<ControlFlow<()>>;
/// A visitor takes an item, and how often it comes.
type Visit<'v, 'e, 'a> = &'v mut dyn FnMut(&mut Execution<'e, 'a>, Symbol, Times) -> Flow;

impl<'e, 'a> Execution<'e, 'a> {
    /// Visits the items that the clauses yield.
    pub fn each(
        &mut self,
        clauses: &[Clause],
        item: &Node,
        times: Times,
        visit: Visit<'_, 'e, 'a>,
    ) -> Flow {
        let flow = self.deeper(|it| match clauses {
            [] => {
                let item = it.item(item)?;
                visit(it, item, times)
            }
            [Clause::For { slot, source, .. }, rest @ ..] => {
                it.each_of(source, &mut |it, value, inner| {
                    it.bind(*slot, value);
                    it.each(rest, item, times.and(inner), visit)
                })
            }
            [step, rest @ ..] => match it.passes(step)? {
                Some(false) => Ok(Continue(())),
                Some(true) => it.each(rest, item, times, visit),
                None => it.each(rest, item, Times::Unknown, visit),
            },
        })?;
        Ok(flow.unwrap_or(ControlFlow::Break(())))
    }

    /// Visits the items of a sequence.
    pub fn each_of(&mut self, sequence: &Node, visit: Visit<'_, 'e, 'a>) -> Flow {
        let items = match &sequence.kind {
            Kind::Comprehension(code) => {
                return self.each(&code.clauses, &code.item, Times::Once, visit);
            }
            // A loop works out its whole list before it starts.
            Kind::List(items) => {
                items.0.iter().map(|item| self.item(item)).collect::<Result<_>>()?
            }
            _ => match self.symbol(sequence)? {
                symbol if let Some(items) = self.short_items(&symbol)? => items,
                symbol => {
                    let (any, times) = self.variable_over(&symbol);
                    let (any, before) = (self.noted(any, sequence.span), self.costs.other);
                    let flow = visit(self, any, times);
                    let (length, listing) = match &symbol {
                        // A number has about as many divisors as its natural logarithm.
                        Symbol::Factors(Factors::Divisors, of) => {
                            (0.69 * of.bits(self.case.class.bits()) as f64, COST_OF_DIVISOR)
                        }
                        _ => (TYPICAL_LENGTH, 0.0),
                    };
                    self.costs.other += length * (self.costs.other - before + self.reach * listing);
                    return flow;
                }
            },
        };
        for item in items {
            if visit(self, item, Times::Once)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn short_items(&mut self, sequence: &Symbol) -> Result<Option<Vec<Symbol>>> {
        Ok(match sequence {
            Symbol::Items(items) => Some(items.to_vec()),
            Symbol::Known(Value::List(list)) if list.items().len() <= MAX_UNROLLED => {
                Some(list.items().iter().cloned().map(Symbol::Known).collect())
            }
            Symbol::Known(Value::Range(range))
                if range.width().is_some_and(|it| it <= (4 * MAX_UNROLLED).into()) =>
            {
                let list = self.rearrange_known(sequence.clone(), false)?;
                return self.short_items(&list);
            }
            _ => None,
        })
    }

    /// The symbol for the variable of a loop that is not unrolled, and how often the loop passes.
    fn variable_over(&mut self, sequence: &Symbol) -> (Symbol, Times) {
        let Symbol::Factors(list, of) = sequence else {
            return (self.any_item(sequence), Times::Unknown);
        };
        let (index, bits) = (self.factor_loops.len(), of.bits(self.case.class.bits()));
        self.factor_loops.push((*list, of.clone()));
        let inner = FactorLoop { index, bits };
        let variable = Combination::term(&[Atom::Factor(inner)], &Polynomial::constant(1));
        (variable.into(), Times::ForEach(inner))
    }

    /// A symbol that covers every item of a finite sequence.
    fn any_item(&self, sequence: &Symbol) -> Symbol {
        let bits = self.case.class.bits();
        match sequence {
            Symbol::Many(item, _) => item.either(item, bits),
            Symbol::Items(items) => {
                items.iter().fold(items[0].clone(), |any, it| any.either(it, bits))
            }
            Symbol::Known(Value::Range(range)) if range.machine_bounds().is_some() => {
                Symbol::Integer(64)
            }
            _ => Symbol::Opaque,
        }
    }

    /// Executes an item of a list. An item that is itself a sequence must be short enough to store.
    pub fn item(&mut self, node: &Node) -> Result<Symbol> {
        let symbol = match self.symbol(node)? {
            Symbol::Known(Value::List(list))
                if list.items().len() > MAX_UNROLLED || list.check_row().is_err() =>
            {
                Symbol::Opaque
            }
            range @ Symbol::Known(Value::Range(_)) => {
                self.short_items(&range)?.map_or(Symbol::Opaque, Symbol::list)
            }
            Symbol::Many(..) => Symbol::Opaque,
            symbol => symbol,
        };
        Ok(self.noted(symbol, node.span))
    }

    /// Executes a list or a comprehension.
    pub fn list(&mut self, node: &Node) -> Result<Symbol> {
        let (mut items, mut counts) = (Vec::new(), Vec::new());
        let flow = self.each_of(node, &mut |_, item, times| {
            counts.push(times);
            items.push(item);
            Ok(Continue(()))
        })?;
        Ok(match (&items[..], &counts[..]) {
            _ if flow.is_break() || !items.iter().all(Symbol::is_single) => Symbol::Opaque,
            _ if counts.iter().all(|&times| times == Times::Once) => Symbol::list(items),
            ([item], &[times @ Times::ForEach(_)]) if self.bits(item).is_some() => {
                Symbol::Many(Rc::new(item.clone()), times)
            }
            _ => Symbol::Many(Rc::new(self.any_item(&Symbol::Items(items.into()))), Times::Unknown),
        })
    }

    /// Executes one end of a range. Returns its value if that is known, and otherwise a bound on
    /// its bits.
    fn bound(&mut self, node: &Node) -> Result<Result<Number, Option<usize>>> {
        Ok(match self.symbol(node)? {
            Symbol::Known(Value::Number(number)) => number.into_roundable().map_err(|_| None),
            other => Err(self.bits(&other)),
        })
    }

    pub fn range(&mut self, [low, high]: &[Node; 2]) -> Result<Symbol> {
        Ok(match [self.bound(low)?, self.bound(high)?] {
            [Ok(low), Ok(high)] => known_range(Range::integers(low.ceil(), high.floor())),
            ends => some_range(
                ends.map(|end| end.map_or_else(|bits| bits, |it| Some(it.floor().bit_len()))),
            ),
        })
    }

    pub fn endless_range(&mut self, low: &Node) -> Result<Symbol> {
        Ok(self
            .bound(low)?
            .map_or(Symbol::Opaque, |low| known_range(Range::integers_from(low.ceil()))))
    }

    /// Executes an operation that is followed only if its operand is known.
    pub fn of_known(
        &mut self,
        operand: &Node,
        operation: fn(Box<Node>) -> Kind,
        cost: f64,
    ) -> Result<Symbol> {
        let operand = self.symbol(operand)?;
        self.estimate(cost);
        self.speculate(&[operand], |mut nodes| operation(Box::new(nodes.remove(0))))
    }

    pub fn cell(&mut self, Cell { row, index, width }: &Cell) -> Result<Symbol> {
        let row = self.symbol(row)?;
        let cells = self.short_items(&row)?.filter(|cells| cells.len() == *width);
        Ok(cells.map_or(Symbol::Opaque, |mut cells| cells.swap_remove(*index)))
    }

    /// Executes `X in SEQUENCE` as the comparisons and the tests of primality that it stands for.
    pub fn membership(&mut self, [item, sequence]: &[Node; 2]) -> Result<Symbol> {
        let (x, sequence) = (self.symbol(item)?, self.symbol(sequence)?);
        let (Some(bits), None) = (self.bits(&x).filter(|&it| it <= MAX_BITS), x.as_known()) else {
            return self.speculate(&[x, sequence], |nodes| Kind::Member(pair(nodes)));
        };
        let Symbol::Known(Value::Range(range)) = &sequence else {
            let Some(items) = self.short_items(&sequence)? else { return Ok(Symbol::Opaque) };
            let mut is_found = Some(false);
            for item in &items {
                let is_equal = self.compare(&x, Comparison::Equal, item)?;
                if Self::decide(&mut is_found, true, self.truth_of(&is_equal)).is_break() {
                    break;
                }
            }
            return Ok(Symbol::truth(is_found));
        };
        let mut is_member = Some(true);
        for step in 0..4 {
            let holds = match (step, &range.high, range.members) {
                (0, ..) => self.compare(
                    &x,
                    Comparison::GreaterOrEqual,
                    &Symbol::integer(range.low.clone()),
                )?,
                (1, Some(high), _) => {
                    self.compare(&x, Comparison::LessOrEqual, &Symbol::integer(high.clone()))?
                }
                (2, _, Members::Primes | Members::TwinPrimes) => self.primality(&x, bits)?,
                (3, _, Members::TwinPrimes) => {
                    let twin = self.arithmetic(&x, Operator::Add, &Symbol::integer(2))?;
                    self.primality(&twin, bits + 1)?
                }
                _ => continue,
            };
            if Self::decide(&mut is_member, false, self.truth_of(&holds)).is_break() {
                break;
            }
        }
        Ok(Symbol::truth(is_member))
    }

    pub fn primes(&mut self, members: Members, bounds: &Bounds) -> Result<Symbol> {
        Ok(match bounds {
            Bounds::None => known_range(Range::primes(members)),
            Bounds::One(sign, bound) => match self.bound(bound)? {
                Ok(bound) => known_range(Range::primes(members).bounded(*sign, &bound)),
                Err(bits) if sign.is_upper_bound() => some_range([bits; 2]),
                Err(_) => Symbol::Opaque,
            },
            Bounds::Within(within) => match self.symbol(within)? {
                Symbol::Known(Value::Range(range)) if range.members == Members::Integers => {
                    known_range(Range { members, ..Range::clone(&range) })
                }
                many @ Symbol::Many(..) if matches!(within.kind, Kind::Range(_)) => many,
                _ => Symbol::Opaque,
            },
        })
    }

    /// Executes `unique` if `is_unique` is set, and otherwise `sort`.
    pub fn rearranged(&mut self, operand: &Node, is_unique: bool) -> Result<Symbol> {
        self.estimate(COST_TO_REARRANGE);
        Ok(match self.symbol(operand)? {
            Symbol::Factors(Factors::Primes, of) if is_unique => {
                Symbol::Factors(Factors::DistinctPrimes, of)
            }
            sorted @ Symbol::Factors(..) => sorted,
            other => self.rearrange_known(other, is_unique)?,
        })
    }

    fn rearrange_known(&mut self, sequence: Symbol, is_unique: bool) -> Result<Symbol> {
        let operation = if is_unique { Kind::Unique } else { Kind::Sort };
        self.speculate(&[sequence], |mut nodes| operation(Box::new(nodes.remove(0))))
    }

    pub fn indexed(&mut self, parts: &[Node]) -> Result<Symbol> {
        let parts = self.symbols(parts)?;
        let position = parts[1].as_constant().and_then(|it| isize::try_from(it).ok());
        match (&parts[..], position) {
            ([Symbol::Items(items), _], Some(position)) => {
                let at = if position > 0 { position - 1 } else { position + items.len() as isize };
                Ok(items.get(at as usize).cloned().unwrap_or(Symbol::Opaque))
            }
            ([factors @ Symbol::Factors(..), _], Some(1)) => {
                self.fold_of(Fold::Pick(End::First), factors)
            }
            ([Symbol::Factors(Factors::Divisors, of), _], Some(2)) => {
                self.value_of(ArithmeticFunction::LeastFactor, &Polynomial::clone(of).into())
            }
            ([factors @ Symbol::Factors(..), _], Some(-1)) => {
                self.fold_of(Fold::Pick(End::Last), factors)
            }
            _ => self.speculate(&parts, |nodes| Kind::Index(Box::new(Nodes(nodes.into())))),
        }
    }
}

fn known_range(range: Range) -> Symbol {
    Symbol::Known(Value::Range(Arc::new(range)))
}

/// The symbol for a range whose ends have at most so many bits. Above 64 bits, counting its primes
/// might be refused.
fn some_range(bits: [Option<usize>; 2]) -> Symbol {
    match bits {
        [Some(..=64), Some(..=64)] => Symbol::Many(Rc::new(Symbol::Integer(64)), Times::Unknown),
        _ => Symbol::Opaque,
    }
}
