//! Follows a loop's body with its variables unknown. The sibling files add the operators, the
//! built-ins and the loops.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};

use super::writer::without_last;
use crate::base::error::{Error, Span};
use crate::engine::plan::nests::algebra::{Atom, Bounds, Expr, Interval, Names, Sum, Variable};
use crate::engine::plan::nests::trial::Trial;
use crate::engine::plan::query::{Query, Speculator};
use crate::lang::builtins::Fold;
use crate::lang::program::{Chain, Kind, Node, Nodes, Recursion};
use crate::lang::value::{Members, Number, Operator, Range, Value};

/// Numbers are followed up to this size, which is within the limits on digits and on denominators.
pub const MAX_BITS: usize = 2048;
pub const MAX_DEGREE: u32 = 24;
/// The real square root of a larger number may have lost its last digits.
pub const MAX_SQUARE_BITS: usize = 100;
const MAX_TERMS: usize = 100;
const MAX_NODES: usize = 1000;
const MAX_DEPTH: usize = 60;
const MAX_WRITTEN_LINKS: usize = 6;
const COST_PER_NODE: usize = 1500;

pub enum Stop {
    /// The query cannot be read. The span is that of the first expression that is in the way.
    Declined(Option<Span>),
    Interrupted(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}

pub type Result<T> = std::result::Result<T, Stop>;

pub fn known<T>(value: Option<T>) -> Result<T> {
    value.ok_or(Stop::Declined(None))
}

pub fn require(condition: bool) -> Result<()> {
    known(condition.then_some(()))
}

/// What an expression is, at every point where it is evaluated.
#[derive(Clone)]
pub enum Meaning {
    Known(Value),
    Exact(Ratio),
    /// An integer of unknown size, which may only be added and multiplied. Under the loop's modulus,
    /// it need only be congruent to the true value.
    Congruent(Expr),
    /// The square root of an integer from 0 to 2^100, which rounds and compares as the true one.
    SquareRoot(Expr),
    /// This is 1 for true and 0 for false.
    Truth(Expr),
    Range(Members, Expr, Expr),
    /// The divisors of a positive integer.
    Divisors(Expr),
}

/// Both parts have integer coefficients, and `bottom` is above 0.
#[derive(Clone)]
pub struct Ratio {
    pub top: Expr,
    pub bottom: Expr,
}

impl From<Expr> for Ratio {
    fn from(expr: Expr) -> Self {
        Self { top: expr.numerator(), bottom: Expr::constant(expr.denominator().clone()) }
    }
}

impl From<Expr> for Meaning {
    fn from(expr: Expr) -> Self {
        Self::Exact(expr.into())
    }
}

/// A loop over a finite range, whose goal is a total.
pub struct Nest<'n> {
    pub query: &'n Query<'n>,
    /// The name of the loop's variable.
    pub name: &'n str,
    pub range: &'n Range,
    /// With a modulus, any number that is congruent to the total will do.
    pub modulus: Option<UBig>,
}

/// A value that a loop takes from outside.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    Low,
    High,
    Slot(usize),
}

impl Input {
    pub fn value(self, query: &Query, range: &Range, speculator: &dyn Speculator) -> Option<Value> {
        match self {
            Self::Low => Some(range.low.clone().into()),
            Self::High => range.high.clone().map(Value::from),
            Self::Slot(slot) => speculator.slot(query.frame + slot),
        }
    }
}

/// The inputs that are read as unknown integers, each within an interval. They are the parameters,
/// in order.
pub type Parameters = BTreeMap<Input, Interval>;

#[derive(Default)]
pub struct Reading {
    /// These add up to the loop's total times the denominator.
    pub sums: Vec<Sum>,
    pub denominator: IBig,
    /// The loop cannot fail if all of these pass.
    pub trials: Vec<Trial>,
    /// Whether a written function recurses, and so gains from the evaluator's memo.
    pub has_memo: bool,
    /// For each `for` clause, a sum that counts the items that the plain loop takes from it.
    pub visits: Vec<Sum>,
    pub names: Names,
    /// The inputs that are not parameters, with the values that the sums rely on.
    pub inputs: BTreeMap<Input, Value>,
}

/// Says which expressions are read as written functions. By default none are.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// Reading them may take these nanoseconds, however short the loop is.
    pub least_budget: Option<f64>,
    /// Whether an inner sum is tried as a written function before it is read as more variables.
    pub folds_first: bool,
}

/// What is known of the items of the sum that is being read.
pub struct Items {
    /// Each of them is an integer over this.
    pub denominator: IBig,
    pub are_congruent: bool,
}

/// The reader's state before a node, to which it returns if the node is declined.
pub struct Mark {
    bounds: Bounds,
    lengths: [usize; 4],
}

pub struct Reader<'r, 'a> {
    pub query: &'r Query<'r>,
    pub modulus: Option<&'r UBig>,
    range: &'r Range,
    parameters: &'r Parameters,
    pub effort: Effort,
    pub speculator: &'r mut dyn Speculator<'a>,
    /// These hold wherever the present expression is evaluated.
    pub bounds: Bounds,
    pub facts: Vec<Atom>,
    /// How many conditions may keep a point within the bounds from reaching the present expression.
    pub guards: usize,
    /// The slots of the present frame that have been given meanings.
    pub slots: Vec<(usize, Meaning)>,
    /// The sums that each [`Operation::Inner`] adds up. Each has the bounds of only its own loops.
    pub inner: Vec<Vec<Sum>>,
    pub items: Items,
    pub reading: Reading,
    pub nodes: usize,
    /// The workspace's cost when the reading began.
    pub start: u64,
    depth: usize,
}

/// Reads a loop, or else names what is in the way.
pub fn read(
    Nest { query, name, range, modulus }: &Nest,
    parameters: &Parameters,
    effort: Effort,
    speculator: &mut dyn Speculator,
) -> crate::base::error::Result<std::result::Result<Reading, Option<Span>>> {
    let (facts, guards, slots, inner, reading, nodes, depth) = Default::default();
    let start = speculator.work().cost();
    let variables = (Variable::FIRST_PARAMETER..).map(Variable);
    let mut reader = Reader {
        query,
        modulus: modulus.as_ref(),
        range,
        parameters,
        effort,
        speculator,
        bounds: Bounds(variables.zip(parameters.values().cloned()).collect()),
        facts,
        guards,
        slots,
        inner,
        items: Items { denominator: IBig::ONE, are_congruent: false },
        reading,
        nodes,
        start,
        depth,
    };
    match reader.whole_loop(name) {
        Ok(sums) => {
            Ok(Ok(Reading { sums, denominator: reader.items.denominator, ..reader.reading }))
        }
        Err(Stop::Declined(obstacle)) => Ok(Err(obstacle)),
        Err(Stop::Interrupted(error)) => Err(error),
    }
}

/// Tries a second way if the first is declined. If that is declined too, the first names the obstacle.
pub fn or_else<T>(first: Result<T>, second: impl FnOnce() -> Result<T>) -> Result<T> {
    let Err(Stop::Declined(obstacle)) = first else { return first };
    second()
        .map_err(|stop| if let Stop::Declined(_) = stop { Stop::Declined(obstacle) } else { stop })
}

impl Reader<'_, '_> {
    /// The query's own range.
    pub fn source(&mut self) -> Result<Meaning> {
        let [low, high] = [Input::Low, Input::High].map(|end| self.input(end));
        Ok(Meaning::Range(self.range.members, self.integer(&low?)?, self.integer(&high?)?))
    }

    fn input(&mut self, input: Input) -> Result<Meaning> {
        if let Some(index) = self.parameters.keys().position(|it| *it == input) {
            return Ok(Expr::from(Variable(Variable::FIRST_PARAMETER + index as u8)).into());
        }
        let value = known(input.value(self.query, self.range, self.speculator))?;
        self.reading.inputs.insert(input, value.clone());
        Ok(Meaning::Known(value))
    }

    /// Does the work one level deeper, unless the query is too large to read.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.speculator.work().charge(COST_PER_NODE)?;
        (self.nodes, self.depth) = (self.nodes + 1, self.depth + 1);
        require(self.nodes <= MAX_NODES && self.depth <= MAX_DEPTH)?;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn mark(&self) -> Mark {
        let Reading { trials, visits, names, .. } = &self.reading;
        let lengths = [self.slots.len(), trials.len(), visits.len(), names.loops.len()];
        Mark { bounds: self.bounds.clone(), lengths }
    }

    pub fn return_to(&mut self, Mark { bounds, lengths: [slots, trials, visits, names] }: &Mark) {
        self.bounds = bounds.clone();
        self.slots.truncate(*slots);
        self.reading.trials.truncate(*trials);
        self.reading.visits.truncate(*visits);
        self.reading.names.loops.truncate(*names);
    }

    /// Reads a node, and converts its meaning. If either step is declined, the node is tried as a
    /// written function.
    pub fn read<T>(
        &mut self,
        node: &Node,
        convert: impl Fn(&Self, &Meaning) -> Result<T>,
    ) -> Result<T> {
        let mark = self.mark();
        let meaning = self.deeper(|it| it.operation(node));
        let result = or_else(meaning.and_then(|it| convert(self, &it)), || {
            self.return_to(&mark);
            self.written(node, false).and_then(|it| convert(self, &it))
        });
        match result {
            Err(Stop::Declined(None)) => Err(Stop::Declined(Some(node.span))),
            result => result,
        }
    }

    /// Reads a chain of operators. Its start may be a written function, as in `3^q // 2 * k`.
    fn chain(&mut self, chain: &Chain) -> Result<Meaning> {
        let mark = self.mark();
        let mut total = self.meaning(&chain.first);
        for (index, (operator, node)) in chain.rest.iter().enumerate() {
            if index > 0 {
                total = or_else(total, || {
                    self.return_to(&mark);
                    require(index <= MAX_WRITTEN_LINKS)?;
                    let start =
                        Chain { first: chain.first.clone(), rest: chain.rest[..=index].into() };
                    self.written(&known(without_last(&start))?, false)
                });
            }
            total = total.and_then(|total| {
                let operand = self.meaning(node)?;
                self.arithmetic(&total, *operator, &operand)
            });
        }
        total
    }

    pub fn meaning(&mut self, node: &Node) -> Result<Meaning> {
        self.read(node, |_, meaning| Ok(meaning.clone()))
    }

    pub fn meanings(&mut self, nodes: &[Node]) -> Result<Vec<Meaning>> {
        nodes.iter().map(|node| self.meaning(node)).collect()
    }

    pub fn truth(&mut self, node: &Node) -> Result<Expr> {
        self.read(node, |_, meaning| meaning.as_truth())
    }

    fn operation(&mut self, node: &Node) -> Result<Meaning> {
        let zero = || Meaning::Known(0i64.into());
        match &node.kind {
            Kind::Constant(value) => Ok(Meaning::Known(value.clone())),
            Kind::Slot(slot) => match self.slots.iter().rev().find(|it| it.0 == *slot) {
                Some((_, meaning)) => Ok(meaning.clone()),
                None => self.input(Input::Slot(*slot)),
            },
            Kind::Negate(inner) => {
                let inner = self.meaning(inner)?;
                self.arithmetic(&zero(), Operator::Subtract, &inner)
            }
            Kind::Chain(chain) => self.chain(chain),
            Kind::Modulo(operands) => {
                let operands = self.meanings(&operands[..])?;
                self.arithmetic(&operands[0], Operator::Remainder, &operands[1])
            }
            Kind::Not(inner) => self.truth(inner).map(|it| Meaning::Truth(self.bounds.not(&it))),
            Kind::Logic(decisive, operands) => {
                self.logic(*decisive, &operands.0).map(Meaning::Truth)
            }
            Kind::Compare(sign, sides) => {
                let sides = self.meanings(&sides[..])?;
                self.comparison(*sign, &sides[0], &sides[1]).map(Meaning::Truth)
            }
            Kind::Conditional(it) => self.conditional(it, 0),
            Kind::Member(operands) => self.membership(operands).map(Meaning::Truth),
            Kind::Range(ends) => self.range(ends),
            Kind::Primes(members, bounds) => self.primes(*members, bounds),
            Kind::Divisors(n) => self.read(n, |it, n| it.factored(n, 1)).map(Meaning::Divisors),
            Kind::Apply(apply) => self.apply(apply),
            Kind::Fold(fold @ (Fold::Sum | Fold::Count), operand)
                if self.effort.folds_first && matches!(operand.kind, Kind::Comprehension(_)) =>
            {
                or_else(self.written(node, true), || self.fold(*fold, operand))
            }
            Kind::Fold(fold, operand) => self.fold(*fold, operand),
            Kind::Index(parts) => {
                let parts = self.meanings(&parts.0)?;
                self.speculate(&parts, |nodes| Kind::Index(Box::new(Nodes(nodes.into()))))
            }
            &Kind::Call(index, ref arguments) => {
                match self.query.program.functions[index as usize].recursion {
                    Recursion::None => self.call(index, &arguments.0, Self::meaning),
                    _ => {
                        let arguments = self.meanings(&arguments.0)?;
                        self.speculate(&arguments, |nodes| {
                            Kind::Call(index, Box::new(Nodes(nodes.into())))
                        })
                    }
                }
            }
            // Any other node may fail or have an effect.
            _ => Err(Stop::Declined(None)),
        }
    }

    /// Reads the body of a definition that does not recurse.
    pub fn call<T>(
        &mut self,
        index: u32,
        arguments: &[Node],
        read: impl FnOnce(&mut Self, &Node) -> Result<T>,
    ) -> Result<T> {
        let function = &self.query.program.functions[index as usize];
        require(function.recursion == Recursion::None)?;
        let frame = self.meanings(arguments)?.into_iter().enumerate().collect();
        let outer = std::mem::replace(&mut self.slots, frame);
        let result = read(self, &function.body);
        self.slots = outer;
        result
    }

    /// Has the evaluator do an operation whose operands are all constants.
    pub fn speculate(
        &mut self,
        operands: &[Meaning],
        operation: impl FnOnce(Vec<Node>) -> Kind,
    ) -> Result<Meaning> {
        let node = |kind| Node { span: Span::default(), kind };
        let constant = |it: &Meaning| Some(node(Kind::Constant(it.as_value()?)));
        let nodes = known(operands.iter().map(constant).collect())?;
        known(self.speculator.speculate(&node(operation(nodes)))?).map(Meaning::Known)
    }

    /// Declines an expression that is too long or too large to follow.
    pub fn limited(&self, expr: Expr) -> Result<Expr> {
        require(self.bounds.of(&expr).bits() <= MAX_BITS)?;
        short(expr)
    }
}

pub fn short(expr: Expr) -> Result<Expr> {
    let is_short = expr.terms().len() <= MAX_TERMS && expr.size() <= 10 * MAX_TERMS;
    require(is_short && expr.degree() <= MAX_DEGREE).map(|()| expr)
}

impl Meaning {
    pub fn as_truth(&self) -> Result<Expr> {
        match self {
            Self::Truth(truth) => Ok(truth.clone()),
            Self::Known(Value::Bool(truth)) => Ok(Expr::constant(*truth)),
            _ => Err(Stop::Declined(None)),
        }
    }

    pub fn as_value(&self) -> Option<Value> {
        match self {
            Self::Known(value) => Some(value.clone()),
            Self::Exact(Ratio { top, bottom }) => {
                Some(Number::quotient(&top.as_constant()?, &bottom.as_constant()?).ok()?.into())
            }
            Self::Truth(truth) => Some(Value::Bool(truth.as_constant()?.is_one())),
            _ => None,
        }
    }
}
