//! Compiles a function's body to instructions on registers that hold machine integers.

use super::code::Instruction::{self, *};
use super::code::{Code, Orderings, Register, Target, WINDOW};
use crate::engine::eval::memo::truth_word;
use crate::lang::builtins::Fold;
use crate::lang::program::{Clause, Comprehension, Kind, Node, Program, UserFunction};
use crate::lang::value::{Comparison, Number, Operator, Value};

/// A larger or deeper body is left to the plain evaluator.
const MAX_INSTRUCTIONS: usize = 10_000;
const MAX_DEPTH: usize = 100;

pub fn compile<'p>(function: &'p UserFunction, program: &'p Program) -> Code<'p> {
    let (cycle, next) = (function.cycle, function.slots);
    let mut writer =
        Writer { program, cycle, code: Vec::new(), labels: Vec::new(), next, most: next, depth: 0 };
    writer.tail(&function.body, false);
    let Writer { mut code, labels, most, .. } = writer;
    for instruction in &mut code {
        if let Jump(to) | Branch(.., to) | BranchOn(.., to) | Repeat(.., to) = instruction {
            *to = labels[*to as usize];
        }
    }
    let (arity, slots, recursion) =
        (function.definition.parameters.len(), function.slots, function.recursion);
    match code.len() <= MAX_INSTRUCTIONS && most < WINDOW {
        true => Code { instructions: code, registers: most, slots, arity, recursion },
        false => Code { instructions: vec![GiveUp], registers: arity, slots, arity, recursion },
    }
}

struct Writer<'p> {
    program: &'p Program<'p>,
    cycle: usize,
    code: Vec<Instruction<'p>>,
    labels: Vec<Target>,
    /// The first free register, and the greatest that it has been.
    next: usize,
    most: usize,
    depth: usize,
}

/// Whether the node's type is known only at run time, when it may be an integer or a boolean.
fn may_be_truth(node: &Node) -> bool {
    matches!(node.kind, Kind::Call(..) | Kind::Apply(_) | Kind::Index(_))
        || is_for_the_plain_evaluator(node)
}

fn is_word_fold(fold: Fold) -> bool {
    fold == Fold::Count || fold.takes_several()
}

/// Whether the node should become an `Evaluate` instruction. It must need more than machine
/// integers on the way to its result, as `sum digits(n)` and `floor(sqrt(n))` do, and must call
/// neither a user's function nor `random`.
fn is_for_the_plain_evaluator(node: &Node) -> bool {
    let has_link = |kind: &Kind, test: fn(&(Operator, Node)) -> bool| match kind {
        Kind::Chain(chain) => chain.rest.iter().any(test),
        _ => false,
    };
    let is_high_power = |kind: &Kind| {
        has_link(kind, |link| link.0 == Operator::Power && link.1.small_constant() != Some(2))
    };
    let is_not_a_word = |kind: &Kind| match kind {
        Kind::Constant(Value::Number(number)) => !matches!(number, Number::Small(_)),
        Kind::Apply(apply) => apply.function.may_give_a_real(),
        _ => has_link(kind, |link| link.0 == Operator::Divide),
    };
    let is_over_a_range = |clause: &Clause| match clause {
        Clause::For { source, .. } => matches!(source.kind, Kind::Range(_)),
        Clause::Let { .. } | Clause::If(_) => true,
    };
    let needs_more = match &node.kind {
        Kind::Apply(apply) => apply.arguments.iter().any(|it| it.contains(&is_not_a_word)),
        Kind::Compare(_, sides) => sides.iter().any(|it| it.contains(&is_not_a_word)),
        Kind::Modulo(operands) => operands[0].contains(&is_high_power),
        Kind::Index(parts) => !matches!(parts.0[0].kind, Kind::Constant(Value::List(_))),
        Kind::Fold(fold, operand) if is_word_fold(*fold) => match &operand.kind {
            Kind::List(_) => false,
            Kind::Comprehension(code) => !code.clauses.iter().all(is_over_a_range),
            _ => true,
        },
        Kind::Fold(..) | Kind::Special(_) | Kind::Member(_) | Kind::Undigits(_) => true,
        _ => false,
    };
    needs_more && !node.contains(&|kind| matches!(kind, Kind::Call(..) | Kind::Random(_)))
}

impl<'p> Writer<'p> {
    fn registers(&mut self, count: usize) -> Register {
        let first = self.next;
        self.next += count.max(1);
        self.most = self.most.max(self.next);
        // If this cast wraps, `compile` discards the code for having too many registers.
        first as Register
    }

    fn label(&mut self) -> Target {
        self.labels.push(0);
        self.labels.len() as Target - 1
    }

    fn place(&mut self, label: Target) {
        self.labels[label as usize] = self.code.len() as Target;
    }

    /// Runs `write` one level deeper, and then frees the registers that it allocated.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH || self.code.len() > MAX_INSTRUCTIONS {
            return self.code.push(GiveUp);
        }
        let (next, depth) = (self.next, self.depth);
        self.depth += 1;
        write(self);
        (self.next, self.depth) = (next, depth);
    }

    /// Writes code that returns the node's value.
    fn tail(&mut self, node: &'p Node, must_be_truth: bool) {
        self.nested(|it| match &node.kind {
            Kind::Conditional(conditional) => {
                for [condition, value] in &conditional.arms {
                    let next = it.label();
                    it.jump_if(condition, false, next);
                    it.tail(value, must_be_truth);
                    it.place(next);
                }
                it.tail(&conditional.otherwise, must_be_truth);
            }
            Kind::Logic(decisive, operands) if let [others @ .., last] = &*operands.0 => {
                let decided = it.label();
                others.iter().for_each(|operand| it.jump_if(operand, *decisive, decided));
                it.tail(last, true);
                it.place(decided);
                it.return_truth(*decisive);
            }
            &Kind::Call(function, ref arguments)
                if it.program.functions[function as usize].cycle == it.cycle =>
            {
                let arguments = it.consecutive(&arguments.0);
                it.code.push(TailCall { function, arguments, must_be_truth });
            }
            Kind::Compare(..) | Kind::Not(_) | Kind::Constant(Value::Bool(_)) => {
                it.return_condition(node)
            }
            _ if must_be_truth => it.return_condition(node),
            _ if may_be_truth(node) => {
                let result = it.result_of(node);
                it.code.push(Return(result));
            }
            _ => {
                let result = it.integer(node);
                it.code.extend([Expect(result, false), Return(result)]);
            }
        });
    }

    fn return_condition(&mut self, node: &'p Node) {
        let is_true = self.label();
        self.jump_if(node, true, is_true);
        self.return_truth(false);
        self.place(is_true);
        self.return_truth(true);
    }

    fn return_truth(&mut self, truth: bool) {
        let result = self.registers(1);
        self.code.extend([Set(result, truth_word(truth)), Return(result)]);
    }

    fn jump_if(&mut self, condition: &'p Node, truth: bool, to: Target) {
        self.nested(|it| match &condition.kind {
            Kind::Constant(Value::Bool(constant)) => {
                it.code.extend((*constant == truth).then_some(Jump(to)))
            }
            Kind::Not(inner) => it.jump_if(inner, !truth, to),
            Kind::Compare(sign, sides) if !is_for_the_plain_evaluator(condition) => {
                let (orders, left) = (Orderings::of(*sign, truth), it.integer(&sides[0]));
                let branch = match sides[1].small_constant() {
                    Some(right) => BranchOn(orders, left, right, to),
                    None => Branch(orders, left, it.integer(&sides[1]), to),
                };
                it.code.push(branch);
            }
            Kind::Logic(decisive, operands) => {
                let decided = if *decisive == truth { to } else { it.label() };
                operands.0.iter().for_each(|operand| it.jump_if(operand, *decisive, decided));
                if *decisive != truth {
                    it.code.push(Jump(to));
                    it.place(decided);
                }
            }
            _ => {
                let (result, equal) =
                    (it.result_of(condition), Orderings::of(Comparison::Equal, true));
                it.code
                    .extend([Expect(result, true), BranchOn(equal, result, truth_word(truth), to)]);
            }
        });
    }

    /// Writes code for a node whose result may be an integer or a boolean, and returns the result's
    /// register.
    fn result_of(&mut self, node: &'p Node) -> Register {
        let (first, instruction) = match &node.kind {
            _ if is_for_the_plain_evaluator(node) => {
                let result = self.registers(1);
                (result, Evaluate(node, result))
            }
            Kind::Call(function, arguments) => {
                let first = self.consecutive(&arguments.0);
                (first, Call(*function, first))
            }
            Kind::Apply(apply) => {
                let first = self.consecutive(&apply.arguments);
                (first, Apply(apply.function, first, apply.arguments.len() as u8))
            }
            Kind::Index(parts)
                if let (Kind::Constant(table), 2..=3) = (&parts.0[0].kind, parts.0.len()) =>
            {
                let first = self.consecutive(&parts.0[1..]);
                (first, Index(table, first, parts.0.len() as u8 - 1))
            }
            _ => (self.registers(1), GiveUp),
        };
        self.code.push(instruction);
        first
    }

    fn consecutive(&mut self, nodes: &'p [Node]) -> Register {
        let first = self.registers(nodes.len());
        (first..=Register::MAX).zip(nodes).for_each(|(register, node)| self.put(register, node));
        first
    }

    /// Writes code for an integer, and returns its register. That may be a slot, so it must not be
    /// changed.
    fn integer(&mut self, node: &'p Node) -> Register {
        match node.kind {
            Kind::Slot(slot) => slot as Register,
            _ if may_be_truth(node) => {
                let result = self.result_of(node);
                self.code.push(Expect(result, false));
                result
            }
            _ => {
                let result = self.registers(1);
                self.put(result, node);
                result
            }
        }
    }

    /// Writes code that puts an integer in `result`, which the node must not read.
    fn put(&mut self, result: Register, node: &'p Node) {
        self.nested(|it| match &node.kind {
            _ if let Some(n) = node.small_constant() => it.code.push(Set(result, n)),
            _ if matches!(node.kind, Kind::Slot(_)) || may_be_truth(node) => {
                let value = it.integer(node);
                it.code.push(Copy(result, value));
            }
            Kind::Negate(inner) => {
                let value = it.integer(inner);
                it.code.push(ArithmeticWith(Operator::Multiply, result, value, -1));
            }
            Kind::Chain(chain) => {
                let (operator, second) = &chain.rest[0];
                let commutes = matches!(operator, Operator::Add | Operator::Multiply);
                let [first, second] = match commutes && chain.first.small_constant().is_some() {
                    true => [second, &chain.first],
                    false => [&chain.first, second],
                };
                let first = it.integer(first);
                it.apply(*operator, result, first, second);
                for (operator, operand) in &chain.rest[1..] {
                    it.apply(*operator, result, result, operand);
                }
            }
            Kind::Modulo(operands) => match &operands[0].kind {
                Kind::Chain(chain) if let [(Operator::Multiply, factor)] = &chain.rest[..] => {
                    let [a, b, modulus] =
                        [&chain.first, factor, &operands[1]].map(|node| it.integer(node));
                    it.code.push(ProductModulo([result, a, b, modulus]));
                }
                _ => {
                    let dividend = it.integer(&operands[0]);
                    it.apply(Operator::Remainder, result, dividend, &operands[1]);
                }
            },
            Kind::Conditional(conditional) => {
                let end = it.label();
                for [condition, value] in &conditional.arms {
                    let next = it.label();
                    it.jump_if(condition, false, next);
                    it.put(result, value);
                    it.code.push(Jump(end));
                    it.place(next);
                }
                it.put(result, &conditional.otherwise);
                it.place(end);
            }
            &Kind::Fold(fold, ref operand) if is_word_fold(fold) => it.fold(fold, result, operand),
            _ => it.code.push(GiveUp),
        });
    }

    fn apply(&mut self, operator: Operator, result: Register, left: Register, right: &'p Node) {
        let instruction = match right.small_constant() {
            Some(right) if operator == Operator::Add => AddWith(result, left, right),
            Some(right @ 0..) if operator == Operator::Subtract => AddWith(result, left, -right),
            Some(right) => ArithmeticWith(operator, result, left, right),
            None => Arithmetic(operator, result, left, self.integer(right)),
        };
        self.code.push(instruction);
    }

    fn fold(&mut self, fold: Fold, total: Register, operand: &'p Node) {
        // The total starts at the fold's identity. If `min` or `max` still has that value at the
        // end, the sequence may have been empty, so the code gives up.
        let start = match fold {
            Fold::Min => i64::MAX,
            Fold::Max => i64::MIN,
            Fold::Product | Fold::Lcm => 1,
            _ => 0,
        };
        if let Kind::List(items) = &operand.kind
            && let [a, b] = &*items.0
            && fold != Fold::Count
        {
            let [a, b] = [a, b].map(|item| self.integer(item));
            return self.code.push(Combine(fold, total, a, b));
        }
        self.code.push(Set(total, start));
        match &operand.kind {
            Kind::List(items) => {
                items.0.iter().for_each(|item| self.clauses(fold, total, &[], item))
            }
            Kind::Comprehension(code) => {
                let Comprehension { clauses, item, .. } = &**code;
                self.clauses(fold, total, clauses, item);
            }
            _ => self.code.push(GiveUp),
        }
        if matches!(fold, Fold::Min | Fold::Max) {
            let found = self.label();
            self.code.extend([
                BranchOn(Orderings::of(Comparison::Equal, false), total, start, found),
                GiveUp,
            ]);
            self.place(found);
        }
    }

    fn clauses(&mut self, fold: Fold, total: Register, clauses: &'p [Clause], item: &'p Node) {
        let end = self.label();
        self.nested(|it| match *clauses {
            [] => {
                let item = it.integer(item);
                it.code.push(match fold {
                    Fold::Count => AddWith(total, total, 1),
                    _ => Combine(fold, total, total, item),
                });
            }
            [Clause::If(ref condition), ref rest @ ..] => {
                it.jump_if(condition, false, end);
                it.clauses(fold, total, rest, item);
            }
            [Clause::Let { slot, ref value }, ref rest @ ..] => {
                it.put(slot as Register, value);
                it.clauses(fold, total, rest, item);
            }
            [
                Clause::For { slot, source: Node { kind: Kind::Range(ref ends), .. }, .. },
                ref rest @ ..,
            ] => {
                let (variable, again) = (slot as Register, it.label());
                it.put(variable, &ends[0]);
                let last = it.integer(&ends[1]);
                it.code.push(Branch(Orderings::of(Comparison::Greater, true), variable, last, end));
                it.place(again);
                it.clauses(fold, total, rest, item);
                it.code.push(Repeat(variable, last, again));
            }
            _ => it.code.push(GiveUp),
        });
        self.place(end);
    }
}
