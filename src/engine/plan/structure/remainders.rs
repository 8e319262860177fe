//! Drops each `% M` from a summand whose sum is wanted only modulo M, or a divisor of it. That changes
//! the summand by a whole multiple of M, as long as nothing but integers multiplies the change.

use dashu_int::IBig;

use super::reader::{Algebra, Reader, Slots, Term};
use crate::engine::plan::query::Query;
use crate::lang::builtins::{FACTORIAL, Facts, Fold, Gives};
use crate::lang::program::{Chain, Clause, Kind, Node, Program};
use crate::lang::value::{Operator, Value};

const MAX_STEPS: usize = 10_000;
const MAX_CALLS: usize = 4;

/// The algebra that has nothing but known integers.
struct Constants;

impl Algebra for Constants {
    type Open = ();

    fn apply(&mut self, _: Term<()>, _: Operator, _: Term<()>) -> Option<()> {
        None
    }
}

struct Dropper<'d> {
    program: &'d Program<'d>,
    modulus: &'d IBig,
    frame: Slots<'d>,
    /// The slots that the loop binds, and whether each is sure to hold an integer.
    bound: Vec<(usize, bool)>,
    steps: usize,
    open_calls: usize,
    has_dropped: bool,
}

impl Dropper<'_> {
    fn constant(&self, node: &Node) -> Option<IBig> {
        let mut reader = Reader::new(Constants, self.program, self.frame);
        self.bound.iter().for_each(|&(slot, _)| reader.bind(slot, None));
        reader.integer(node)
    }

    fn is_multiple(&self, node: &Node) -> bool {
        self.constant(node).is_some_and(|it| !it.is_zero() && (it % self.modulus).is_zero())
    }

    fn bind(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            let binding = match clause {
                Clause::For { slot, source, .. } => (*slot, self.has_integers(source)),
                Clause::Let { slot, value } => (*slot, self.is_integer(value)),
                Clause::If(_) => continue,
            };
            self.bound.push(binding);
        }
    }

    fn has_integers(&mut self, sequence: &Node) -> bool {
        match &sequence.kind {
            Kind::Range(_) | Kind::Primes(..) | Kind::Divisors(_) => true,
            Kind::Constant(value) => matches!(value, Value::Range(_)),
            Kind::Apply(apply) => apply.function.facts == Facts::PrimeFactors,
            Kind::Unique(inner) => self.has_integers(inner),
            Kind::List(items) => items.0.iter().all(|item| self.is_integer(item)),
            Kind::Comprehension(code) => {
                self.bind(&code.clauses);
                self.is_integer(&code.item)
            }
            _ => false,
        }
    }

    /// Whether the node is sure to be an integer, unless it fails.
    fn is_integer(&mut self, node: &Node) -> bool {
        let is_integer = |value: &Value| matches!(value, Value::Number(it) if it.is_integer());
        self.steps += 1;
        match &node.kind {
            _ if self.steps > MAX_STEPS => false,
            Kind::Constant(value) => is_integer(value),
            Kind::Slot(slot) => match self.bound.iter().find(|it| it.0 == *slot) {
                Some(&(_, is_integer)) => is_integer,
                None => (self.frame)(*slot).as_ref().is_some_and(is_integer),
            },
            Kind::Negate(inner) => self.is_integer(inner),
            Kind::Modulo(operands) => operands.iter().all(|it| self.is_integer(it)),
            Kind::Chain(chain) => {
                let mut keeps = |(operator, operand): &(Operator, Node)| match operator {
                    Operator::Divide => false,
                    Operator::Power => {
                        matches!(operand.kind, Kind::Fold(Fold::Count, _))
                            || self.constant(operand) >= Some(IBig::ZERO)
                    }
                    _ => self.is_integer(operand),
                };
                chain.rest.iter().all(&mut keeps) && self.is_integer(&chain.first)
            }
            Kind::Apply(apply) => match apply.function.facts {
                Facts::Arithmetic(_) | Facts::Binomial | Facts::Valuation => true,
                Facts::Total { gives: Gives::AtMost(_), .. } => true,
                _ => apply.function.is(&FACTORIAL),
            },
            Kind::Fold(Fold::Count | Fold::Gcd | Fold::Lcm, _) => true,
            Kind::Fold(_, sequence) => self.has_integers(sequence),
            Kind::Call(function, arguments) if self.open_calls < MAX_CALLS => {
                let inside = arguments.0.iter().map(|it| self.is_integer(it)).enumerate().collect();
                let outside = std::mem::replace(&mut self.bound, inside);
                self.open_calls += 1;
                let is_integer = self.is_integer(&self.program.functions[*function as usize].body);
                (self.bound, self.open_calls) = (outside, self.open_calls - 1);
                is_integer
            }
            _ => false,
        }
    }

    fn drop_from(&mut self, node: &mut Node) {
        let is_integer = matches!(node.kind, Kind::Chain(_)) && self.is_integer(node);
        match &mut node.kind {
            Kind::Modulo(operands) if self.is_multiple(&operands[1]) => {
                *node = operands[0].clone();
                self.has_dropped = true;
                self.drop_from(node);
            }
            Kind::Negate(inner) => self.drop_from(inner),
            Kind::Conditional(conditional) => {
                conditional.arms.iter_mut().for_each(|[_, value]| self.drop_from(value));
                self.drop_from(&mut conditional.otherwise);
            }
            Kind::Fold(Fold::Sum, operand) => {
                let Kind::Comprehension(code) = &mut operand.kind else { return };
                self.bind(&code.clauses);
                self.drop_from(&mut code.item);
            }
            Kind::Chain(chain) => {
                self.drop_from_chain(chain, is_integer);
                if chain.rest.is_empty() {
                    *node = chain.first.clone();
                }
            }
            _ => {}
        }
    }

    /// Goes back from the last link, for as long as the links keep congruence.
    fn drop_from_chain(&mut self, Chain { first, rest }: &mut Chain, is_integer: bool) {
        for index in (0..rest.len()).rev() {
            match &mut rest[index] {
                (Operator::Add | Operator::Subtract, operand) => self.drop_from(operand),
                (Operator::Multiply, operand) if is_integer => self.drop_from(operand),
                (Operator::Power, _) if is_integer => {}
                (Operator::Remainder, divisor) if self.is_multiple(divisor) => {
                    rest.remove(index);
                    self.has_dropped = true;
                }
                _ => return,
            }
        }
        self.drop_from(first);
    }
}

/// The loop's item with no needless `%`, if it had any. Only a sum of exact numbers may use it, since
/// a real would be rounded differently.
pub fn without_remainders(query: &Query, modulus: &IBig, frame: Slots) -> Option<Node> {
    let Query { program, slot, clauses, item, cost, .. } = *query;
    let (bound, mut item) = (vec![(slot, true)], (cost < MAX_STEPS).then(|| item.clone())?);
    let (steps, open_calls, has_dropped) = Default::default();
    let mut dropper = Dropper { program, modulus, frame, bound, steps, open_calls, has_dropped };
    dropper.bind(clauses);
    dropper.drop_from(&mut item);
    dropper.has_dropped.then_some(item)
}
