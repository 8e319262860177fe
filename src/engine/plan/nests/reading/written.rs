//! Reads an expression that the algebra has no operation for as a *written* function of one argument.
//!
//! That needs one of two things. Either the reader of multiplicative functions proves that the
//! function cannot fail, or the argument has so few values that a [`Trial`] can try them all.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::reader::{Meaning, Reader, Result, Stop, known, require};
use super::writer::{Writer, literal, without_last};
use crate::engine::plan::nests::algebra::{
    ARGUMENT_MARK, Atom, Expr, Interval, Operation, Printer, Values, Variable, Written,
};
use crate::engine::plan::nests::estimate::real;
use crate::engine::plan::nests::trial::Trial;
use crate::engine::plan::nests::weight;
use crate::lang::builtins::{Facts, Fold, Gives};
use crate::lang::program::{self, Clause, Kind, Node, Program, Recursion};
use crate::lang::value::{Operator, Value};
use crate::lang::words;

const MAX_PARTS: usize = 200;
const COST_PER_PART: usize = 4000;
/// A proof is tried for at most this many choices of the argument.
const MAX_PROOFS: usize = 2;
/// The whole reading may take this share of the loops' cost, up to this many nanoseconds.
const SHARE: f64 = 1.0 / 200.0;
const MOST_BUDGET: f64 = 2e8;
/// No function is read once fewer nanoseconds than this are left.
const LEAST_BUDGET: f64 = 1e5;
/// Definitions are followed this deep, to guess what kind of value they give.
const MAX_CALLS: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Guess {
    Integer,
    Truth,
    Other,
}

/// Guesses what kind of value a node has. A wrong guess only makes the proof or the trial fail.
fn guess(program: &Program, node: &Node, calls: u32) -> Guess {
    let of = |it: &Node| guess(program, it, calls);
    match &node.kind {
        Kind::Not(_) | Kind::Logic(..) | Kind::Compare(..) | Kind::Member(_) => Guess::Truth,
        Kind::Fold(Fold::All | Fold::Any, _) | Kind::Constant(Value::Bool(_)) => Guess::Truth,
        Kind::Constant(Value::Number(number)) if !number.is_integer() => Guess::Other,
        Kind::Apply(apply) => match apply.function.facts {
            Facts::Primality => Guess::Truth,
            Facts::PrimeFactors | Facts::Total { gives: Gives::Digits, .. } => Guess::Other,
            _ if apply.function.may_give_a_real() => Guess::Other,
            _ => Guess::Integer,
        },
        Kind::Fold(fold, operand) if *fold != Fold::Count => match &operand.kind {
            Kind::Comprehension(code) => of(&code.item),
            _ => Guess::Integer,
        },
        Kind::Chain(chain) => chain.rest.iter().fold(of(&chain.first), |left, link| match link {
            (Operator::FloorDivide, _) => Guess::Integer,
            (Operator::Divide, by) if !matches!(by.kind, Kind::Constant(_)) => Guess::Other,
            (_, right) => left.max(of(right)),
        }),
        Kind::Conditional(it) => {
            it.arms.iter().map(|arm| of(&arm[1])).fold(of(&it.otherwise), Ord::max)
        }
        Kind::Negate(_) | Kind::Modulo(_) => of(node.kind.operands()[0]),
        Kind::Call(index, _) if calls < MAX_CALLS => {
            guess(program, &program.functions[*index as usize].body, calls + 1)
        }
        _ => Guess::Integer,
    }
}

/// Lists a node and all that is within it. A chain without its last operator is a part too.
fn add_parts(node: &Node, parts: &mut Vec<Node>) -> Result<()> {
    require(parts.len() < MAX_PARTS && node.nesting() < MAX_PARTS)?;
    parts.push(node.clone());
    match &node.kind {
        Kind::Chain(chain) if let Some(left) = without_last(chain) => {
            add_parts(&left, parts)?;
            add_parts(&chain.rest[chain.rest.len() - 1].1, parts)
        }
        _ => node.parts().into_iter().try_for_each(|it| add_parts(it, parts)),
    }
}

/// Lists the definitions that the node calls, directly or not.
fn callees(program: &Program, node: &Node, found: &mut BTreeSet<usize>) {
    if let Kind::Call(index, _) = node.kind
        && found.insert(index as usize)
    {
        stacker::maybe_grow(256 << 10, 1 << 20, || {
            callees(program, &program.functions[index as usize].body, found)
        });
    }
    node.parts().into_iter().for_each(|it| callees(program, it, found));
}

/// Whether two parts of an expression are the same. The span alone does not tell, since a node that
/// the compiler adds has the span of another.
fn is_same(program: &Program, a: &Node, b: &Node) -> bool {
    let slot =
        |it: &Node| if let Kind::Slot(slot) = it.kind { Some(format!("#{slot}")) } else { None };
    let text = |node| Writer::new(program, &slot).operand(node);
    a.span == b.span && text(a).is_some_and(|it| Some(it) == text(b))
}

/// The parts of an expression that use none of its own variables, with what they mean.
type Inputs = Vec<(Node, Meaning)>;

impl Reader<'_, '_> {
    /// Reads a node as a written function. With `needs_proof`, a trial will not do.
    pub fn written(&mut self, node: &Node, needs_proof: bool) -> Result<Meaning> {
        let is_operation = matches!(
            node.kind,
            Kind::Chain(_)
                | Kind::Modulo(_)
                | Kind::Apply(_)
                | Kind::Fold(..)
                | Kind::Call(..)
                | Kind::Compare(..)
                | Kind::Member(_)
                | Kind::Conditional(_)
                | Kind::Index(_)
                | Kind::Undigits(_)
        );
        require(is_operation && self.budget()? >= LEAST_BUDGET)?;
        let (program, mut parts, mut called) = (self.query.program, Vec::new(), BTreeSet::new());
        add_parts(node, &mut parts)?;
        self.speculator.work().charge(COST_PER_PART * parts.len())?;
        callees(program, node, &mut called);
        let called: Vec<_> = called.into_iter().map(|it| &program.functions[it]).collect();
        if !called.is_empty() {
            // The text of a rewritten sum calls built-ins, which no definition may then hide.
            require(program.captured.definitions.keys().all(|it| words::find(it).is_none()))?;
            self.reading.names.captured = Arc::new(program.captured.clone());
        }
        let has = |test: fn(&Kind) -> bool| {
            node.contains(&test) || called.iter().any(|it| it.body.contains(&test))
        };
        let recurses = |how| called.iter().any(|it| it.recursion == how);
        let has_memo = recurses(Recursion::Nested);
        let may_not_end = recurses(Recursion::Tail)
            || has(|it| match it {
                Kind::Primes(_, bounds) => !matches!(**bounds, program::Bounds::Within(_)),
                _ => matches!(it, Kind::From(_)),
            });
        // A trial runs in an evaluator of its own, so a recursion through this loop would lose its memo.
        let within = self.query.item.span.definition().map(|it| &program.functions[it]);
        let is_in_cycle = within.is_some_and(|own| called.iter().any(|it| it.cycle == own.cycle));
        let kind = guess(program, node, 0);
        let mut function = Written {
            text: String::new(),
            domain: Interval::new(0, 0),
            values: if kind == Guess::Truth { Values::ZeroOrOne } else { Values::Unbounded },
            is_proved: false,
            cost: 150 + 10 * parts.len() + called.iter().map(|it| 3 * it.cost).sum::<usize>(),
            has_range: has(|it| matches!(it, Kind::Range(_))),
        };
        let inputs = self.inputs_of(parts)?;
        let mut texts = Vec::new();
        for argument in self.arguments_among(&inputs) {
            // The user's own spelling is best, since the reader of multiplicative functions knows it.
            let text =
                [false, true].into_iter().find_map(|it| self.text_of(node, &inputs, &argument, it));
            texts.extend(text.map(|it| match kind {
                Guess::Truth => (format!("(1 if {it} else 0)"), argument),
                _ => (it, argument),
            }));
        }
        let mut found = None;
        for (text, argument) in texts.iter().take(MAX_PROOFS) {
            function.text = text.clone();
            if let Some(proved) = self.proved(&function, argument)? {
                found = Some((Arc::new(proved), argument));
                break;
            }
        }
        if found.is_none() && !needs_proof && kind != Guess::Other && !is_in_cycle {
            let trials = texts.iter().filter_map(|(text, argument)| {
                let (text, domain) = (text.clone(), self.bounds.of(argument));
                let function = Arc::new(Written { text, domain, ..function.clone() });
                let trial = Trial::new(&function, argument, &self.bounds)?;
                (!may_not_end || trial.is_of_a_variable).then_some((trial, argument))
            });
            let (trial, argument) = known(trials.min_by(|a, b| a.0.cost().total_cmp(&b.0.cost())))?;
            // A trial must not spend long on an argument that the loop never reaches.
            require(self.guards == 0 || !(may_not_end || has_memo || function.has_range))?;
            found = Some((trial.function.clone(), argument));
            self.reading.trials.push(trial);
        }
        let (function, argument) = known(found)?;
        self.reading.has_memo |= has_memo;
        let values = function.values.clone();
        let value = self.bounds.apply(Operation::Written(function), vec![argument.clone()]);
        Ok(match values {
            Values::ZeroOrOne => Meaning::Truth(value),
            Values::AtMost { .. } => self.limited(value)?.into(),
            Values::Unbounded => Meaning::Congruent(value),
        })
    }

    /// The nanoseconds that are left for reading written functions.
    fn budget(&mut self) -> Result<f64> {
        let least = known(self.effort.least_budget)?;
        let points: f64 = self.bounds.0.values().map(|it| real(&it.width())).product();
        let whole = (points * self.query.cost as f64 * SHARE).max(least).min(MOST_BUDGET);
        Ok(whole - (self.speculator.work().cost() - self.start) as f64)
    }

    /// The first of the parts is the whole expression.
    fn inputs_of(&mut self, parts: Vec<Node>) -> Result<Inputs> {
        let mut own = BTreeSet::new();
        for part in &parts {
            let Kind::Comprehension(code) = &part.kind else { continue };
            own.extend(code.clauses.iter().filter_map(Clause::slot));
        }
        let is_in_the_way = |kind: &Kind| match kind {
            Kind::Slot(slot) => own.contains(slot),
            _ => matches!(kind, Kind::Comprehension(_) | Kind::Range(_) | Kind::Divisors(_)),
        };
        let (mut inputs, budget, mark) = (Vec::new(), self.effort.least_budget.take(), self.mark());
        let nodes = self.nodes;
        for part in parts.into_iter().skip(1).filter(|it| !it.contains(&is_in_the_way)) {
            match self.meaning(&part) {
                Ok(meaning) => inputs.push((part, meaning)),
                Err(Stop::Declined(_)) => {}
                Err(interrupted) => return Err(interrupted),
            }
            self.return_to(&mark);
            self.nodes = nodes;
        }
        self.effort.least_budget = budget;
        Ok(inputs)
    }

    /// Reads an integer that has no inner sum in it.
    fn plain_integer(&self, meaning: &Meaning) -> Option<Expr> {
        self.integer(meaning).ok().filter(|it| !it.all_atoms().into_iter().any(Atom::is_inner))
    }

    /// Lists the expressions that the function might be one of. The longest comes first.
    fn arguments_among(&self, inputs: &Inputs) -> Vec<Expr> {
        let mut all = BTreeSet::new();
        for expr in inputs.iter().filter_map(|it| self.plain_integer(&it.1)) {
            all.extend(expr.all_atoms().into_iter().cloned().map(Expr::from));
            all.insert(expr);
        }
        let mut all: Vec<_> = all.into_iter().filter(|it| it.variables() != 0).collect();
        all.sort_by_key(|it| std::cmp::Reverse(it.size()));
        all
    }

    /// Writes the node, if the loops' variables reach it only through the argument. With `respells`,
    /// each input is written as the algebra has it, so `ceil(N / k)` is a function of `(N - 1) // k`.
    fn text_of(
        &self,
        node: &Node,
        inputs: &Inputs,
        argument: &Expr,
        respells: bool,
    ) -> Option<String> {
        let bounds = self.bounds.with(Variable::ARGUMENT, self.bounds.of(argument));
        let text_of_input = |part: &Node| {
            let (_, meaning) = inputs.iter().find(|it| is_same(self.query.program, &it.0, part))?;
            let expr = self.plain_integer(meaning);
            if expr.as_ref() == Some(argument) {
                return Some(ARGUMENT_MARK.into());
            }
            (respells || matches!(part.kind, Kind::Slot(_))).then_some(())?;
            if let Some(value) = meaning.as_value() {
                return literal(&value);
            }
            let in_place =
                |it: &Atom| (argument.as_atom() == Some(it)).then(|| Variable::ARGUMENT.into());
            let function = bounds.rebuild(&expr?, &in_place);
            // The names within another written function could capture the argument.
            let is_written = |it: &Atom| matches!(it.operation(), Operation::Written(_));
            (!function.all_atoms().into_iter().any(is_written)).then_some(())?;
            (function.variables() == Variable::ARGUMENT.bit()).then(|| {
                format!(
                    "({})",
                    Printer::of_function(&self.reading.names, &bounds, ARGUMENT_MARK, &function)
                )
            })
        };
        Writer::new(self.query.program, &text_of_input).operand(node)
    }

    /// Has the reader of multiplicative functions prove that the function always gives an integer.
    fn proved(&mut self, function: &Written, argument: &Expr) -> Result<Option<Written>> {
        let most = self.bounds.of(argument).high;
        if !self.is_at_least(argument, 1) || most > u64::MAX.into() {
            return Ok(None);
        }
        // A sum over k of f(k)·(N // k) needs the sums of f up to N, which may be up to k squared.
        let limit = u64::try_from(most.pow(2)).unwrap_or(u64::MAX).max(2);
        let function =
            Written { domain: Interval::new(1, limit), is_proved: true, ..function.clone() };
        let atom = Atom::new(
            Operation::Written(Arc::new(function.clone())),
            vec![Variable::ARGUMENT.into()],
        );
        let budget = self.budget()?.max(0.0) / 2.0;
        let reading =
            weight::terms(&atom.into(), limit, &self.reading.names, budget, self.speculator)?;
        Ok(reading.and_then(|reading| match function.values {
            Values::ZeroOrOne => Some(function),
            _ => Some(Written { values: weight::bound(&reading)?, ..function }),
        }))
    }
}
