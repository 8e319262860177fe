//! Recursion on machine integers, on a register machine with its frames on the heap.
//!
//! The calls of a recursion depend on each other, so they cannot be batched. The machine makes the
//! same calls as the plain evaluator would, and shares its memo. If it meets a value that is
//! neither a machine integer nor a boolean, it gives up, and the plain evaluator makes the call
//! instead.

mod code;
mod compiler;

use code::{Code, Instruction, Register, WINDOW};

use crate::base::error::Result;
use crate::engine::eval::memo::{from_word, is_truth_word, to_word};
use crate::engine::eval::{Evaluator, MAX_CALLS, Operand};
use crate::lang::column::Scalar;
use crate::lang::program::{Node, Program, Recursion};
use crate::lang::value::{Operator, Value};

const COST_PER_CALL: usize = 40;
const COST_PER_STEP: usize = 10;
/// Where each call makes just one more call of itself, only one result in this many is remembered.
/// The rest are quicker to recompute than to fetch from a large table.
const CHECKPOINT_GAP: usize = 8;
/// This many registers take 64 MiB.
const MAX_REGISTERS: usize = 8 << 20;
/// The machine gives up on a longer inner loop, which runs faster in batches.
const LONGEST_LOOP: u64 = 10_000;

pub struct Machine<'p> {
    /// The code of each of the program's functions.
    codes: Vec<Code<'p>>,
    /// For each function, how many calls to decline because the machine gave up on one.
    back_off: Vec<u64>,
    registers: Vec<i64>,
    /// The arguments of each open call, under which its result is remembered.
    keys: Vec<i64>,
    frames: Vec<Frame>,
}

/// An open call, and what is needed to return to its caller.
struct Frame {
    function: u32,
    must_be_truth: bool,
    caller: u32,
    /// How many calls the caller has made, which decides whether its result is worth remembering. A
    /// loop, a tail call or a built-in counts as two.
    caller_calls: u32,
    resume_at: u32,
    caller_base: u32,
    result: Register,
}

/// How the machine makes a call.
#[derive(Clone, Copy)]
pub struct Mode {
    pub remembers: bool,
    /// The machine gives up once the evaluator's cost passes this. A batch sets it, since a batch
    /// may make a speculative call that the program never reaches.
    pub deadline: Option<u64>,
}

impl Mode {
    /// The mode of a call that the program has really reached, so that it is not speculative.
    pub const REACHED: Self = Self { remembers: true, deadline: None };
}

impl<'p> Evaluator<'p> {
    /// Makes a call on the machine. The result is a fallback if the machine gives up.
    #[inline]
    pub(super) fn on_machine(
        &mut self,
        function: usize,
        arguments: &[i64],
        mode: Mode,
    ) -> Result<Scalar> {
        if mode.remembers
            && let Some(word) = self.memo.word(function, arguments)
        {
            return Ok(from_word(word));
        }
        let mut machine = self.machine.take().unwrap_or_else(|| Machine::new(self.program));
        let result = machine.call(self, function, arguments, mode);
        self.machine = Some(machine);
        let word = result?;
        self.statistics.machine_calls += u64::from(word.is_some());
        Ok(word.map_or(Scalar::Fallback, from_word))
    }

    /// Lets the plain evaluator work out a node for the machine, whose slots hold these words.
    #[inline(never)]
    fn evaluate_for_machine(&mut self, node: &Node, slots: &[i64]) -> Result<Option<i64>> {
        let frame = self.stack.len();
        self.stack.extend(slots.iter().map(|&word| Value::from(word)));
        let result = match self.evaluate(node, frame) {
            Ok(Operand::Value(value)) => Ok(to_word(Scalar::of(&value))),
            Err(error) if !error.is_refusal() => Err(error),
            _ => Ok(None),
        };
        self.stack.truncate(frame);
        result
    }
}

impl<'p> Machine<'p> {
    #[cold]
    fn new(program: &'p Program) -> Box<Self> {
        let codes: Vec<_> =
            program.functions.iter().map(|it| compiler::compile(it, program)).collect();
        let (back_off, registers) = (vec![0; codes.len()], vec![0; WINDOW]);
        Box::new(Self { codes, back_off, registers, keys: Vec::new(), frames: Vec::new() })
    }

    #[inline]
    fn call(
        &mut self,
        evaluator: &mut Evaluator<'p>,
        function: usize,
        arguments: &[i64],
        mode: Mode,
    ) -> Result<Option<i64>> {
        if let Some(left) = self.back_off[function].checked_sub(1).filter(|_| mode.remembers) {
            self.back_off[function] = left;
            return Ok(None);
        }
        let start = evaluator.work.cost();
        self.keys.clear();
        self.frames.clear();
        let result = self.run(evaluator, function, arguments, mode)?;
        if result.is_none() && mode.remembers {
            // The plain evaluator is about to repeat these calls. Decline that many, or each would
            // start the machine again, which would take quadratic time.
            self.back_off[function] = 4 + (evaluator.work.cost() - start) / COST_PER_CALL as u64;
        }
        Ok(result)
    }

    fn run(
        &mut self,
        evaluator: &mut Evaluator<'p>,
        function: usize,
        arguments: &[i64],
        mode: Mode,
    ) -> Result<Option<i64>> {
        let Self { codes, registers, keys, frames, .. } = self;
        let (codes, deadline) = (&codes[..], mode.deadline.unwrap_or(u64::MAX));
        let most_frames = (MAX_CALLS + 1).saturating_sub(evaluator.calls.depth);
        // The outermost call is made from a frame that holds just its arguments.
        let entry = [Instruction::Call(function as u32, 0)];
        let (mut current, mut code, mut at) = (u32::MAX, &entry[..], 0);
        let (mut base, mut top, mut calls) = (0, arguments.len(), 0u32);
        registers.iter_mut().zip(arguments).for_each(|(register, argument)| *register = *argument);

        macro_rules! or_give_up {
            ($option:expr) => {
                match $option {
                    Some(value) => value,
                    None => return Ok(None),
                }
            };
        }
        macro_rules! give_up_unless {
            ($condition:expr) => {
                or_give_up!($condition.then_some(()))
            };
        }
        macro_rules! charge {
            ($cost:expr, counting $calls:expr) => {
                evaluator.work.charge($cost)?;
                give_up_unless!(evaluator.work.cost() <= deadline);
                calls = calls.saturating_add($calls);
            };
        }
        // Starts a function in the frame at `base`, on the arguments from the register at `$from`.
        macro_rules! start {
            ($function:expr, $from:expr) => {
                let Code { instructions, registers: size, arity, .. } = &codes[$function as usize];
                (current, code, at, top) = ($function, &instructions[..], 0, base + size);
                if registers.len() < base + WINDOW {
                    give_up_unless!(base <= MAX_REGISTERS);
                    registers.resize(2 * (base + WINDOW), 0);
                }
                (0..*arity).for_each(|index| registers[base + index] = registers[$from + index]);
            };
        }

        loop {
            let window = or_give_up!(registers[base..].first_chunk_mut());
            let result = match or_give_up!(run_straight(code, &mut at, window)) {
                Instruction::Repeat(variable, last, to) => {
                    charge!(COST_PER_STEP, counting 2);
                    let left = window[usize::from(last)].abs_diff(window[usize::from(variable)]);
                    give_up_unless!(left <= LONGEST_LOOP);
                    if left > 0 {
                        window[usize::from(variable)] += 1;
                        at = to as usize;
                    }
                    continue;
                }
                Instruction::Apply(function, first, count) => {
                    calls = calls.saturating_add(2);
                    let arguments = &mut window[first.into()..][..count.into()];
                    arguments[0] =
                        or_give_up!(to_word(function.on_words(&mut evaluator.work, arguments)?));
                    continue;
                }
                // The plain evaluator has no deadline, so a speculative call must not use it.
                Instruction::Evaluate(node, result) if mode.deadline.is_none() => {
                    charge!(COST_PER_CALL, counting 2);
                    let slots = &window[..codes[current as usize].slots];
                    window[usize::from(result)] =
                        or_give_up!(evaluator.evaluate_for_machine(node, slots)?);
                    continue;
                }
                Instruction::Call(function, first) => {
                    charge!(COST_PER_CALL, counting 1);
                    let Code { arity, recursion, .. } = codes[function as usize];
                    let key = &window[first.into()..][..arity];
                    if recursion != Recursion::None && mode.remembers {
                        if current != u32::MAX
                            && let Some(result) = evaluator.memo.word(function as usize, key)
                        {
                            window[usize::from(first)] = result;
                            continue;
                        }
                        // A worker thread gives up on nested recursion, as in `Evaluator::attempt`.
                        give_up_unless!(
                            recursion == Recursion::Tail || evaluator.work.outside.is_some()
                        );
                        key.iter().for_each(|&word| keys.push(word));
                    }
                    give_up_unless!(frames.len() < most_frames);
                    frames.push(Frame {
                        function,
                        must_be_truth: false,
                        caller: current,
                        caller_calls: std::mem::take(&mut calls),
                        resume_at: at as u32,
                        caller_base: base as u32,
                        result: first,
                    });
                    let from = std::mem::replace(&mut base, top) + usize::from(first);
                    start!(function, from);
                    continue;
                }
                Instruction::TailCall { function, arguments, must_be_truth } => {
                    charge!(COST_PER_STEP, counting 2);
                    or_give_up!(frames.last_mut()).must_be_truth |= must_be_truth;
                    let key = &window[arguments.into()..][..codes[function as usize].arity];
                    let known = if mode.remembers {
                        evaluator.memo.word(function as usize, key)
                    } else {
                        None
                    };
                    let Some(result) = known else {
                        start!(function, base + usize::from(arguments));
                        continue;
                    };
                    result
                }
                Instruction::Return(result) => window[usize::from(result)],
                _ => return Ok(None),
            };
            let frame = or_give_up!(
                frames.pop().filter(|frame| !frame.must_be_truth || is_truth_word(result))
            );
            let Code { arity, recursion, .. } = codes[frame.function as usize];
            if recursion != Recursion::None && mode.remembers {
                let key = keys.len() - arity;
                let is_in_chain = calls <= 1 && frame.caller == frame.function;
                if !is_in_chain || frames.len() % CHECKPOINT_GAP == 0 {
                    let held = evaluator.work.held();
                    evaluator.memo.insert_word(frame.function as usize, &keys[key..], result, held);
                }
                keys.truncate(key);
            }
            if frames.is_empty() {
                return Ok(Some(result));
            }
            (top, base, current, calls) =
                (base, frame.caller_base as usize, frame.caller, frame.caller_calls);
            (code, at) = (&codes[current as usize].instructions, frame.resume_at as usize);
            registers[base + usize::from(frame.result)] = result;
        }
    }
}

/// Runs the instructions that need nothing but the frame, and returns the first that needs more.
/// Returns None if one gives up.
#[inline(always)]
fn run_straight<'p>(
    code: &[Instruction<'p>],
    at: &mut usize,
    window: &mut [i64; WINDOW],
) -> Option<Instruction<'p>> {
    macro_rules! register {
        ($index:expr) => {
            window[usize::from($index)]
        };
    }
    loop {
        *at += 1;
        match code[*at - 1] {
            Instruction::Set(to, n) => register!(to) = n,
            Instruction::Copy(to, from) => register!(to) = register!(from),
            Instruction::AddWith(to, a, b) => register!(to) = register!(a).checked_add(b)?,
            Instruction::Arithmetic(operator, to, a, b) => {
                register!(to) = operator.on_small(register!(a), register!(b))?
            }
            Instruction::ArithmeticWith(operator, to, a, b) => {
                register!(to) = operator.on_small(register!(a), b)?
            }
            Instruction::Combine(fold, to, a, b) => {
                register!(to) = fold.of_words(register!(a), register!(b))?
            }
            Instruction::ProductModulo([to, a, b, modulus]) => {
                let [a, b, modulus] = [a, b, modulus].map(|index| Scalar::Int(register!(index)));
                register!(to) =
                    a.apply(Operator::Multiply, b).apply(Operator::Remainder, modulus).as_i128()?
                        as i64;
            }
            Instruction::Jump(to) => *at = to as usize,
            Instruction::Branch(orders, a, b, to) if orders.hold(register!(a), register!(b)) => {
                *at = to as usize
            }
            Instruction::BranchOn(orders, a, b, to) if orders.hold(register!(a), b) => {
                *at = to as usize
            }
            Instruction::Branch(..) | Instruction::BranchOn(..) => {}
            Instruction::Index(table, first, count) => {
                register!(first) = item(table, &window[first.into()..][..count.into()])?
            }
            Instruction::Expect(result, is_truth) => {
                (is_truth_word(register!(result)) == is_truth).then_some(())?
            }
            other => return Some(other),
        }
    }
}

/// Returns the word at these positions in a list or a table.
fn item(mut value: &Value, positions: &[i64]) -> Option<i64> {
    for &position in positions {
        let Value::List(list) = value else { return None };
        let offset = if position > 0 {
            position - 1
        } else {
            (list.items().len() as i64).checked_add(position)?
        };
        value = list.items().get(usize::try_from(offset).ok()?)?;
    }
    to_word(Scalar::of(value))
}
