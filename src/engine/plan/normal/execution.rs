//! Executes a loop's body symbolically, in one case. The sibling files add the operators, the
//! built-ins and the sequences.

use std::ops::ControlFlow::{self, Continue};
use std::rc::Rc;

use dashu_int::IBig;

use super::case::{Case, Split};
use super::combination::Combination;
use super::form::{Costs, Detail, Factoring, Leaf, NormalForm};
use super::polynomial::Polynomial;
use super::symbol::{MAX_BITS, Symbol, Times};
use crate::base::error::{Error, Span};
use crate::engine::plan::query::{Goal, Query, Speculator};
use crate::lang::builtins::Fold;
use crate::lang::program::{Clause, Conditional, Kind, Node, Nodes, Recursion};
use crate::lang::value::{Operator, Value};
use crate::math::arithmetic::functions::Factors;

/// The cost of executing one node symbolically.
const COST_PER_NODE: usize = 150;
/// Nodes and clauses are followed this deep, which keeps the execution within the stack's reserve.
pub const MAX_DEPTH: usize = 100;
/// A guess at the cost of a call that cannot be followed.
const COST_OF_RECURSION: f64 = 200.0;
/// The nanoseconds for rearranging a short list, and for tallying one.
pub const COST_TO_REARRANGE: f64 = 50.0;
const COST_TO_TALLY: f64 = 150.0;
/// A guess at the share of the items that pass a condition that cannot be followed.
const SHARE_THAT_PASSES: f64 = 0.3;

pub enum Stop {
    Split(Split),
    Interrupted(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}

pub type Result<T, E = Stop> = std::result::Result<T, E>;

pub struct Execution<'e, 'a> {
    pub query: &'e Query<'e>,
    pub case: &'e Case,
    /// The least and the greatest n.
    pub ends: [IBig; 2],
    pub speculator: &'e mut dyn Speculator<'a>,
    pub form: &'e mut NormalForm,
    pub detail: Detail,
    /// How many more cases the normal form has room for.
    pub room: usize,
    /// Execution gives up once the workspace's cost passes this.
    deadline: u64,
    depth: usize,
    /// The slots of the present frame that have been given symbols.
    pub slots: Vec<(usize, Symbol)>,
    pub open_calls: usize,
    pub may_fail: bool,
    /// Whether a step has relied on a polynomial not being prime, or on n not being in a class.
    pub relies_on_negation: bool,
    /// The share of the case's members that get as far as the present step.
    pub reach: f64,
    pub costs: Costs,
    pub factorings: Vec<Factoring>,
    /// The list that each [`super::combination::FactorLoop`] runs over.
    pub factor_loops: Vec<(Factors, Rc<Polynomial>)>,
}

impl<'e, 'a> Execution<'e, 'a> {
    pub fn new(
        query: &'e Query<'e>,
        case: &'e Case,
        speculator: &'e mut dyn Speculator<'a>,
        form: &'e mut NormalForm,
        budget: u64,
    ) -> Self {
        let ends = [case.class.first(), case.class.last()];
        let variable = match ends[0] == ends[1] {
            true => Symbol::integer(ends[0].clone()),
            false => Polynomial::variable().into(),
        };
        Self {
            deadline: speculator.work().cost() + budget.min(1 << 25),
            slots: vec![(query.slot, variable)],
            query,
            case,
            ends,
            speculator,
            form,
            detail: Detail::default(),
            room: 0,
            depth: 0,
            open_calls: 0,
            may_fail: false,
            relies_on_negation: false,
            reach: 1.0,
            costs: Costs::default(),
            factorings: Vec::new(),
            factor_loops: Vec::new(),
        }
    }

    pub fn allowing(self, detail: Detail, room: usize) -> Self {
        Self { detail, room, ..self }
    }

    /// Executes the body. Returns the leaf, or only the costs if the case surely yields nothing.
    pub fn run(mut self) -> Result<Result<Leaf, Costs>> {
        let Query { clauses, goal, .. } = *self.query;
        let leading = clauses.iter().take_while(|it| !matches!(it, Clause::For { .. })).count();
        let (mut proven, mut tested, mut is_sure) = (0, 0, true);
        for (index, clause) in clauses[..leading].iter().enumerate() {
            let (bit, testing) = (1u64.unbounded_shl(index as u32), self.costs.testing);
            match (self.passes(clause)?, clause) {
                (Some(false), _) if !self.may_fail => return Ok(Err(self.costs)),
                (Some(true), Clause::If(_)) if !(self.may_fail || self.relies_on_negation) => {
                    proven |= bit
                }
                (Some(true), _) => {}
                _ => (is_sure, self.reach) = (false, self.reach * SHARE_THAT_PASSES),
            }
            tested |= if self.costs.testing > testing { bit } else { 0 };
        }
        // Further splits only help to find a weight, and only a total needs one.
        if !(is_sure && goal.is_total()) {
            self.room = 0;
        }
        let weight =
            self.weight(&clauses[leading..], if is_sure { Times::Once } else { Times::Unknown })?;
        let Self { case, may_fail, costs, factorings, .. } = self;
        let weight = weight.filter(|_| !may_fail);
        Ok(Ok(Leaf { case: case.clone(), weight, may_fail, proven, tested, costs, factorings }))
    }

    /// What the remaining clauses and the item add to the total, if the goal is a total.
    fn weight(&mut self, clauses: &[Clause], times: Times) -> Result<Option<Combination>> {
        let Query { item, goal, .. } = *self.query;
        let mut weight = Some(Combination::from(Polynomial::ZERO)).filter(|_| goal.is_total());
        let mut add = |it: &mut Self, term: Symbol, times: Times| {
            let term = match times {
                Times::ForEach(inner) if goal.is_total() => it.sum_over(inner, &term)?,
                _ => term,
            };
            let is_small = it.bits(&term).is_some_and(|bits| bits <= MAX_BITS);
            let term = is_small.then(|| term.as_combination()).flatten();
            if term.is_none() && goal.is_total() {
                it.form.obstacle.get_or_insert(item.span);
            }
            let term = term.filter(|_| times != Times::Unknown);
            weight = weight.take().zip(term).map(|(sum, term)| sum.plus(&term));
            Ok(Continue(()))
        };
        let _ = match (copied(clauses, item), goal) {
            (Some(source), Goal::Sum | Goal::Count) => {
                let fold = if goal == Goal::Sum { Fold::Sum } else { Fold::Count };
                let total = self.fold_of_copy(fold, source)?;
                add(self, total, times)
            }
            (_, Goal::Count) => self
                .each(clauses, item, times, &mut |it, _, times| add(it, Symbol::integer(1), times)),
            _ => self.each(clauses, item, times, &mut add),
        }?;
        Ok(weight)
    }

    /// Stops to have the case split, if there is room for that many parts and nothing may have
    /// failed.
    pub fn split(&self, parts: usize, split: impl FnOnce() -> Split) -> Result<()> {
        if parts <= self.room && !self.may_fail { Err(Stop::Split(split())) } else { Ok(()) }
    }

    /// Binds a `for t in [EXPR]`, or tests a condition. Returns None if the outcome is not known.
    pub fn passes(&mut self, clause: &Clause) -> Result<Option<bool>> {
        match clause {
            Clause::If(condition) => self.truth(condition),
            Clause::Let { slot, value } => {
                let value = self.item(value)?;
                self.bind(*slot, value);
                Ok(Some(true))
            }
            Clause::For { .. } => unreachable!("a loop is no step"),
        }
    }

    pub fn bind(&mut self, slot: usize, symbol: Symbol) {
        self.slots.retain(|&(bound, _)| bound != slot);
        self.slots.push((slot, symbol));
    }

    fn slot(&mut self, slot: usize) -> Symbol {
        if let Some((_, symbol)) = self.slots.iter().find(|&&(bound, _)| bound == slot) {
            return symbol.clone();
        }
        if !self.form.reads.contains(&slot) {
            self.form.reads.push(slot);
        }
        self.speculator.slot(self.query.frame + slot).map_or(Symbol::Opaque, Symbol::Known)
    }

    /// Adds to the estimate of the ordinary loop's cost.
    pub fn estimate(&mut self, cost: f64) {
        self.costs.other += self.reach * cost;
    }

    pub fn charge(&mut self, cost: usize) -> Result<()> {
        Ok(self.speculator.work().charge(cost)?)
    }

    /// Does the work one level deeper. Returns None if that is too deep, or the budget is spent.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.charge(COST_PER_NODE)?;
        if self.depth == MAX_DEPTH || self.speculator.work().cost() > self.deadline {
            self.may_fail = true;
            return Ok(None);
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result.map(Some)
    }

    pub fn symbol(&mut self, node: &Node) -> Result<Symbol> {
        self.estimate(0.5);
        let symbol = self.deeper(|it| it.operation(node))?.unwrap_or(Symbol::Opaque);
        Ok(self.noted(symbol, node.span))
    }

    /// Records whether the symbol is an obstacle to planning, and whether it may fail.
    pub fn noted(&mut self, symbol: Symbol, span: Span) -> Symbol {
        if matches!(symbol, Symbol::Opaque | Symbol::Integer(_) | Symbol::Truth) {
            self.form.obstacle.get_or_insert(span);
        }
        self.may_fail |= matches!(symbol, Symbol::Opaque);
        symbol
    }

    fn operation(&mut self, node: &Node) -> Result<Symbol> {
        if let Some(symbol) = self.respelled(node)? {
            return Ok(symbol);
        }
        match &node.kind {
            Kind::Constant(value) => Ok(Symbol::Known(value.clone())),
            Kind::Slot(slot) => Ok(self.slot(*slot)),
            Kind::Negate(inner) => match self.symbol(inner)? {
                Symbol::Known(Value::Number(number)) => Ok(Symbol::Known(number.negate().into())),
                other => self.arithmetic(&Symbol::integer(0), Operator::Subtract, &other),
            },
            Kind::Not(inner) => Ok(Symbol::truth(self.truth(inner)?.map(|truth| !truth))),
            Kind::Chain(chain) => self.chain(&chain.first, &chain.rest),
            Kind::Modulo(operands) => {
                let modulus = self.symbol(&operands[1])?;
                let dividend = self.symbol(&operands[0])?;
                self.arithmetic(&dividend, Operator::Remainder, &modulus)
            }
            Kind::Logic(decisive, operands) => self.logic(*decisive, &operands.0),
            Kind::Compare(sign, sides) => self.comparison(*sign, sides),
            Kind::Conditional(conditional) => self.conditional(conditional),
            Kind::Range(ends) => self.range(ends),
            Kind::Primes(members, bounds) => self.primes(*members, bounds),
            Kind::List(_) | Kind::Comprehension(_) => self.list(node),
            Kind::Apply(apply) => self.apply(apply),
            Kind::Fold(fold, operand) => self.fold(*fold, operand),
            Kind::Take(end, operands) => {
                let operands = self.symbols(&operands[..])?;
                self.speculate(&operands, |nodes| Kind::Take(*end, pair(nodes)))
            }
            Kind::Divisors(n) => self.divisors(n),
            Kind::Sort(operand) => self.rearranged(operand, false),
            Kind::Unique(operand) => self.rearranged(operand, true),
            Kind::Index(parts) => self.indexed(&parts.0),
            Kind::Call(function, arguments) => self.call(*function, &arguments.0),
            Kind::Special(special) => {
                self.estimate(special.form.cost() as _);
                Ok(Symbol::Opaque)
            }
            Kind::From(low) => self.endless_range(low),
            Kind::Member(operands) => self.membership(operands),
            Kind::Cell(cell) => self.cell(cell),
            Kind::Reverse(operand) => self.of_known(operand, Kind::Reverse, COST_TO_REARRANGE),
            Kind::Tally(operand) => self.of_known(operand, Kind::Tally, COST_TO_TALLY),
            Kind::Join(parts) => {
                let parts = self.symbols(&parts.0)?;
                self.speculate(&parts, |nodes| Kind::Join(Box::new(Nodes(nodes.into()))))
            }
            Kind::Undigits(operands) => {
                let operands = self.symbols(&operands[..])?;
                self.speculate(&operands, |nodes| Kind::Undigits(pair(nodes)))
            }
            Kind::Random(_) | Kind::Read(_) | Kind::Rows(_) | Kind::Fail(_) => Ok(Symbol::Opaque),
        }
    }

    pub fn chain(&mut self, first: &Node, rest: &[(Operator, Node)]) -> Result<Symbol> {
        let mut total = self.symbol(first)?;
        for (operator, operand) in rest {
            let operand = self.symbol(operand)?;
            total = self.arithmetic(&total, *operator, &operand)?;
            self.may_fail |= matches!(total, Symbol::Opaque);
        }
        Ok(total)
    }

    pub fn symbols(&mut self, nodes: &[Node]) -> Result<Vec<Symbol>> {
        nodes.iter().map(|node| self.symbol(node)).collect()
    }

    pub fn truth(&mut self, node: &Node) -> Result<Option<bool>> {
        let symbol = self.symbol(node)?;
        Ok(self.truth_of(&symbol))
    }

    pub fn truth_of(&mut self, symbol: &Symbol) -> Option<bool> {
        self.may_fail |= !symbol.is_truth();
        if let Symbol::Known(Value::Bool(truth)) = symbol { Some(*truth) } else { None }
    }

    /// Has the evaluator do an operation whose operands are all known. Any other one is opaque.
    pub fn speculate(
        &mut self,
        operands: &[Symbol],
        operation: impl FnOnce(Vec<Node>) -> Kind,
    ) -> Result<Symbol> {
        let operands = operands.iter().map(|it| it.as_known().cloned());
        Ok(self.speculator.operate(operands, operation)?.map_or(Symbol::Opaque, Symbol::Known))
    }

    /// Folds in one operand of `and` or `or`, and breaks if it has the `decisive` truth.
    pub fn decide(
        so_far: &mut Option<bool>,
        decisive: bool,
        next: Option<bool>,
    ) -> ControlFlow<()> {
        if next != Some(!decisive) {
            *so_far = next;
        }
        if next == Some(decisive) { ControlFlow::Break(()) } else { Continue(()) }
    }

    pub fn logic(&mut self, decisive: bool, operands: &[Node]) -> Result<Symbol> {
        let mut result = Some(!decisive);
        for operand in operands {
            let truth = self.truth(operand)?;
            if Self::decide(&mut result, decisive, truth).is_break() {
                break;
            }
        }
        Ok(Symbol::truth(result))
    }

    fn conditional(&mut self, Conditional { arms, otherwise }: &Conditional) -> Result<Symbol> {
        let (mut possible, mut last) = (Vec::new(), otherwise);
        for [condition, value] in arms {
            match self.truth(condition)? {
                Some(false) => {}
                None => possible.push(self.symbol(value)?),
                Some(true) => {
                    last = value;
                    break;
                }
            }
        }
        let (last, bits) = (self.symbol(last)?, self.case.class.bits());
        Ok(possible.iter().fold(last, |any, symbol| any.either(symbol, bits)))
    }

    fn call(&mut self, index: u32, arguments: &[Node]) -> Result<Symbol> {
        let function = &self.query.program.functions[index as usize];
        let arguments = self.symbols(arguments)?;
        // An argument has to be stored, and that fails for a sequence that is too long.
        self.may_fail |= arguments.iter().any(|it| matches!(it, Symbol::Many(..)));
        if function.recursion != Recursion::None {
            self.estimate(COST_OF_RECURSION);
            return self
                .speculate(&arguments, |nodes| Kind::Call(index, Box::new(Nodes(nodes.into()))));
        }
        self.in_call(arguments, |it| it.symbol(&function.body))
    }

    /// Does the work in the frame of a call with these arguments.
    pub fn in_call<T>(&mut self, arguments: Vec<Symbol>, work: impl FnOnce(&mut Self) -> T) -> T {
        let slots = std::mem::replace(&mut self.slots, arguments.into_iter().enumerate().collect());
        self.open_calls += 1;
        let result = work(self);
        (self.slots, self.open_calls) = (slots, self.open_calls - 1);
        result
    }
}

/// Returns S if the clauses and the item are those of `[x for x in S]`.
pub fn copied<'n>(clauses: &'n [Clause], item: &Node) -> Option<&'n Node> {
    match (clauses, &item.kind) {
        ([Clause::For { slot, source, .. }], Kind::Slot(it)) if it == slot => Some(source),
        _ => None,
    }
}

pub fn pair(nodes: Vec<Node>) -> Box<[Node; 2]> {
    nodes.into_boxed_slice().try_into().unwrap_or_else(|_| unreachable!("there are two operands"))
}
