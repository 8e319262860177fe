//! Follows an expression, node by node. Whatever is not understood, or might fail, is declined.

use dashu_int::IBig;

use super::parts::is_same;
use super::reader::{COST_PER_NODE, Reader, Result, Stop, attempt, require};
use super::symbol::{Symbol, Variables};
use super::terms::Reading;
use crate::engine::plan::query::{Goal, Query};
use crate::lang::builtins::{Fold, POWMOD};
use crate::lang::program::{Cell, Kind, Node, Nodes, Recursion};
use crate::lang::value::{Comparison, End, Members, Operator, Value};
use crate::math::arithmetic::functions::Factors;

impl<'p> Reader<'p, '_> {
    /// Reads what one n adds to the total.
    pub fn body(&mut self, members: Members) -> Result<Reading> {
        let Query { slot, clauses, item, goal, .. } = *self.query;
        let exponents = self.table(|_, _, state| Ok(state.exponent))?;
        let n = Symbol::Function(self.number(&exponents)?);
        let variables = self.bind(&Variables::new(true), slot, n);
        let fold = if goal == Goal::Sum { Fold::Sum } else { Fold::Count };
        let total = self.fold_loop(fold, clauses, item, &variables)?;
        let mut total = self.function_of(&total)?;
        if members != Members::Integers {
            total =
                self.primality(&exponents).and_then(|is_prime| self.times(&total, &is_prime))?;
        }
        self.reading(total)
    }

    /// Reads the exact value of a node.
    pub fn symbol(&mut self, node: &'p Node, variables: &Variables<'p>) -> Result<Symbol<'p>> {
        self.modulo(None, |it| it.congruent(node, variables))
    }

    /// Reads a value that differs from the node's by a multiple of the modulus, if there is one.
    pub fn congruent(&mut self, node: &'p Node, variables: &Variables<'p>) -> Result<Symbol<'p>> {
        self.deeper(|it| it.operation(node, variables))
    }

    pub fn symbols(
        &mut self,
        nodes: &'p [Node],
        variables: &Variables<'p>,
    ) -> Result<Vec<Symbol<'p>>> {
        nodes.iter().map(|node| self.stored(node, variables)).collect()
    }

    /// Reads a value that the evaluator works out in full, to keep it.
    pub fn stored(&mut self, node: &'p Node, variables: &Variables<'p>) -> Result<Symbol<'p>> {
        let symbol = self.symbol(node, variables)?;
        match &symbol {
            Symbol::Lazy(..) => return Err(Stop::Declined),
            Symbol::Factors(Factors::Divisors, of) => self.check_listed(of)?,
            _ => {}
        }
        Ok(symbol)
    }

    /// Reads an item of a list. If it is a sequence itself, it must be fit to be a row.
    pub fn item(&mut self, node: &'p Node, variables: &Variables<'p>) -> Result<Symbol<'p>> {
        let symbol = self.congruent(node, variables)?;
        require(match &symbol {
            Symbol::Lazy(..) | Symbol::Tally(_) | Symbol::Known(Value::Range(_)) => false,
            Symbol::Known(Value::List(row)) => row.check_row().is_ok(),
            Symbol::Items(cells) => cells.iter().all(|cell| match cell {
                Symbol::Known(value) => !value.is_sequence(),
                cell => !matches!(cell, Symbol::Items(_) | Symbol::Factors(..)),
            }),
            Symbol::Factors(Factors::Divisors, of) => self.check_listed(of).map(|()| true)?,
            _ => true,
        })?;
        Ok(symbol)
    }

    fn operation(&mut self, node: &'p Node, variables: &Variables<'p>) -> Result<Symbol<'p>> {
        match &node.kind {
            Kind::Constant(value) => Ok(Symbol::Known(value.clone())),
            _ if variables.is_outermost && self.argument.is_some_and(|it| is_same(it, node)) => {
                self.slot(variables, self.query.slot)
            }
            Kind::Slot(slot) => self.slot(variables, *slot),
            Kind::Negate(inner) => {
                let inner = self.congruent(inner, variables)?;
                self.arithmetic(&inner, Operator::Multiply, &Symbol::integer(-1))
            }
            Kind::Not(inner) => self.symbol(inner, variables).and_then(|it| self.not(&it)),
            Kind::Chain(chain) => self.chain(&chain.first, &chain.rest, variables),
            Kind::Modulo(operands) => self.remainder_of(&operands[0], &[], &operands[1], variables),
            Kind::Logic(decisive, operands) => self.logic(*decisive, &operands.0, variables),
            Kind::Compare(sign, sides) => {
                let (a, b) =
                    (self.symbol(&sides[0], variables)?, self.symbol(&sides[1], variables)?);
                self.compare(&a, *sign, &b)
            }
            Kind::Conditional(it) => self.conditional(&it.arms, &it.otherwise, variables),
            Kind::Member(operands) => {
                let (x, sequence) = (self.stored(&operands[0], variables)?, &operands[1]);
                let differs = |it: &mut Self, item: Symbol<'p>| {
                    it.compare(&x, Comparison::NotEqual, &item).map(Some)
                };
                // Only a list's items are in the same scope as the value that they are compared with.
                let list = self.symbol(sequence, variables)?;
                require(matches!(list, Symbol::Known(Value::List(_)) | Symbol::Items(_)))?;
                let is_absent = self.each_of(Fold::All, list, &differs)?;
                self.not(&is_absent.unwrap_or(Symbol::truth(true)))
            }
            Kind::Range(_) | Kind::From(_) | Kind::Primes(..) => {
                self.known_range(&node.kind, variables)
            }
            Kind::List(items) => {
                let items =
                    items.0.iter().map(|item| self.modulo(None, |it| it.item(item, variables)));
                Ok(Symbol::Items(items.collect::<Result<_>>()?))
            }
            Kind::Comprehension(code) => Ok(Symbol::Lazy(code, variables.clone())),
            Kind::Apply(apply) => {
                let arguments = self.symbols(&apply.arguments, variables)?;
                match &arguments[..] {
                    [base, exponent, modulus]
                        if apply.function.is(&POWMOD) && !self.are_known(&arguments) =>
                    {
                        require(self.is_integer(base))?;
                        exponent.as_integer::<u32>()?;
                        require(modulus.as_integer::<IBig>()? > IBig::ZERO)?;
                        let power = self.arithmetic(base, Operator::Power, exponent)?;
                        match self.drops(modulus) {
                            true => Ok(power),
                            false => self.arithmetic(&power, Operator::Remainder, modulus),
                        }
                    }
                    _ => self.apply(apply.function, &arguments),
                }
            }
            Kind::Fold(fold, operand) => self.fold(*fold, operand, variables),
            Kind::Divisors(of) => {
                self.symbol(of, variables).and_then(|of| self.factors(Factors::Divisors, &of))
            }
            Kind::Unique(operand) | Kind::Tally(operand) | Kind::Sort(operand) => {
                let operand = self.stored(operand, variables)?;
                self.rearranged(&node.kind, operand)
            }
            Kind::Cell(cell) => {
                let Cell { row, index, width } = &**cell;
                match self.symbol(row, variables)? {
                    Symbol::Items(row) if row.len() == *width && !row[0].is_several() => {
                        Ok(row[*index].clone())
                    }
                    Symbol::Known(Value::List(row)) if row.items().len() == *width => {
                        Ok(Symbol::Known(row.items()[*index].clone()))
                    }
                    _ => Err(Stop::Declined),
                }
            }
            Kind::Index(parts) => {
                self.symbols(&parts.0, variables).and_then(|it| self.indexed(&it))
            }
            Kind::Call(function, arguments) => self.call(*function, &arguments.0, variables),
            _ => Err(Stop::Declined),
        }
    }

    fn are_known(&self, symbols: &[Symbol]) -> bool {
        symbols.iter().all(|it| matches!(it, Symbol::Known(_)))
    }

    /// Whether a remainder by this divisor may be dropped. If so, that is counted.
    fn drops(&mut self, divisor: &Symbol) -> bool {
        let drops = self.modulus.is_some_and(|modulus| {
            divisor.as_integer::<u64>().is_ok_and(|it| it > 0 && it.is_multiple_of(modulus))
        });
        self.dropped += usize::from(drops);
        drops
    }

    fn remainder_of(
        &mut self,
        first: &'p Node,
        rest: &'p [(Operator, Node)],
        divisor: &'p Node,
        variables: &Variables<'p>,
    ) -> Result<Symbol<'p>> {
        let divisor = self.symbol(divisor, variables)?;
        if self.drops(&divisor) {
            let dividend = self.chain(first, rest, variables)?;
            return require(self.is_integer(&dividend)).map(|()| dividend);
        }
        let dividend = self.modulo(None, |it| it.chain(first, rest, variables))?;
        self.arithmetic(&dividend, Operator::Remainder, &divisor)
    }

    fn chain(
        &mut self,
        first: &'p Node,
        rest: &'p [(Operator, Node)],
        variables: &Variables<'p>,
    ) -> Result<Symbol<'p>> {
        let [earlier @ .., (operator, last)] = rest else {
            return self.congruent(first, variables);
        };
        let (before, modulus) =
            (self.dropped, self.modulus.filter(|_| operator.respects_congruence()));
        if *operator == Operator::Remainder {
            return self.deeper(|it| it.remainder_of(first, earlier, last, variables));
        }
        let a = self.modulo(modulus, |it| it.deeper(|it| it.chain(first, earlier, variables)))?;
        let b = self.modulo(modulus, |it| it.congruent(last, variables))?;
        require(self.dropped == before || self.is_integer(&a) && self.is_integer(&b))?;
        self.arithmetic(&a, *operator, &b)
    }

    fn indexed(&mut self, parts: &[Symbol<'p>]) -> Result<Symbol<'p>> {
        match (parts, parts[1].as_integer::<isize>()) {
            ([Symbol::Items(items), _], Ok(position))
                if !items.first().is_some_and(Symbol::is_several) =>
            {
                let at = if position > 0 { position - 1 } else { position + items.len() as isize };
                items.get(at as usize).cloned().ok_or(Stop::Declined)
            }
            ([list @ Symbol::Factors(..), _], Ok(position @ (1 | -1))) => {
                let end = if position == 1 { End::First } else { End::Last };
                self.fold_of(Fold::Pick(end), list.clone())
            }
            _ => self.speculate(parts, |nodes| Kind::Index(Box::new(Nodes(nodes.into())))),
        }
    }

    fn call(
        &mut self,
        index: u32,
        arguments: &'p [Node],
        variables: &Variables<'p>,
    ) -> Result<Symbol<'p>> {
        let function = &self.query.program.functions[index as usize];
        let arguments = self.symbols(arguments, variables)?;
        if function.recursion != Recursion::None || self.are_known(&arguments) {
            let call = |nodes: Vec<_>| Kind::Call(index, Box::new(Nodes(nodes.into())));
            if let Some(result) = attempt(self.speculate(&arguments, call))? {
                return Ok(result);
            }
            // Only in a loop over primes is every condition decided, so that a recursion ends.
            require(function.recursion == Recursion::None || self.at.is_some())?;
        }
        let bind = |variables, (slot, symbol)| self.bind(&variables, slot, symbol);
        let frame = arguments.into_iter().enumerate().fold(Variables::new(false), bind);
        self.congruent(&function.body, &frame)
    }

    /// Has the evaluator do an operation on operands that are known, or known for each remainder.
    pub fn speculate(
        &mut self,
        operands: &[Symbol<'p>],
        operation: impl Fn(Vec<Node>) -> Kind,
    ) -> Result<Symbol<'p>> {
        self.pointwise(operands, |it, values| {
            it.spend(COST_PER_NODE)?;
            it.speculator.operate(values.into_iter().map(Some), &operation)?.ok_or(Stop::Declined)
        })
    }
}
