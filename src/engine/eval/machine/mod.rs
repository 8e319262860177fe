//! Recursion on machine integers, on a register machine with its frames on the heap.
//!
//! Each call of a long recursion needs the result of another, so there is no batch to make. The
//! machine makes the calls that the plain evaluator would, and shares its memo. At anything but a
//! machine integer or a truth it gives up, and the plain evaluator makes that call.

mod code;

use code::{Code, Instruction, Register, WINDOW};

use crate::base::error::Result;
use crate::engine::eval::memo::{Memo, from_word, is_truth_word, to_word};
use crate::engine::eval::plain::MAX_CALLS;
use crate::lang::column::{Column, Scalar};
use crate::lang::program::{Program, Recursion};
use crate::lang::value::{Operator, Value};
use crate::lang::workspace::Workspace;

const COST_PER_CALL: usize = 40;
const COST_PER_STEP: usize = 10;
/// In a chain of calls that each make one other, only every so many are remembered. The rest are
/// quicker to redo than to fetch from a large table.
const CHECKPOINT_GAP: usize = 8;
/// 64 MiB.
const MAX_REGISTERS: usize = 8 << 20;
/// A longer inner loop is better run in batches.
const LONGEST_LOOP: u64 = 10_000;

#[derive(Default)]
pub struct Machine<'p> {
    /// For each function, once one has been called.
    codes: Vec<Code<'p>>,
    /// For each function, the calls to leave alone since it last gave up.
    rests: Vec<u64>,
    registers: Vec<i64>,
    /// The arguments of each open call, under which its result is remembered.
    keys: Vec<i64>,
    frames: Vec<Frame>,
}

/// An open call, and where its caller goes on.
struct Frame {
    function: u32,
    must_be_truth: bool,
    caller: u32,
    /// The calls that the caller has made. A loop, a tail call or a function counts as several.
    caller_calls: u32,
    resume_at: u32,
    caller_base: u32,
    result: Register,
}

/// What a run of the machine draws on.
pub struct Setting<'s, 'p> {
    pub program: &'p Program<'p>,
    pub work: &'s mut Workspace<'p>,
    pub memo: &'s mut Memo<'p>,
    pub open_calls: usize,
    /// The cost at which to give up.
    pub deadline: u64,
}

impl<'p> Machine<'p> {
    /// Makes a call whose result is not remembered yet. None if it gives up.
    pub fn call(
        &mut self,
        setting: &mut Setting<'_, 'p>,
        function: usize,
        arguments: &[i64],
    ) -> Result<Option<Scalar>> {
        let program = setting.program;
        if self.codes.is_empty() {
            self.codes =
                program.functions.iter().map(|function| code::compile(function, program)).collect();
            self.rests = vec![0; self.codes.len()];
        }
        if let Some(rest) = self.rests[function].checked_sub(1) {
            self.rests[function] = rest;
            return Ok(None);
        }
        let start = setting.work.cost();
        self.keys.clear();
        self.frames.clear();
        let result = self.run(setting, function, arguments)?;
        if result.is_none() {
            // The plain evaluator is about to make the same calls, and must not start again at each.
            self.rests[function] = 4 + (setting.work.cost() - start) / COST_PER_CALL as u64;
        }
        Ok(result.map(from_word))
    }

    fn run(
        &mut self,
        setting: &mut Setting<'_, 'p>,
        function: usize,
        arguments: &[i64],
    ) -> Result<Option<i64>> {
        let Self { codes, registers, keys, frames, .. } = self;
        let Setting { work, memo, open_calls, deadline, .. } = setting;
        let (codes, most_frames) = (&codes[..], (MAX_CALLS + 1).saturating_sub(*open_calls));
        // The outermost call is made from a frame that holds just its arguments.
        let entry = [Instruction::Call(function as u32, 0)];
        let (mut current, mut code, mut at) = (u32::MAX, &entry[..], 0);
        let (mut base, mut top, mut calls) = (0, arguments.len(), 0u32);
        registers.resize(registers.len().max(WINDOW), 0);
        registers.iter_mut().zip(arguments).for_each(|(register, argument)| *register = *argument);

        macro_rules! or_give_up {
            ($option:expr) => {
                match $option {
                    Some(value) => value,
                    None => return Ok(None),
                }
            };
        }
        macro_rules! spend {
            ($cost:expr, counting $calls:expr) => {
                work.charge($cost)?;
                or_give_up!((work.cost() <= *deadline).then_some(()));
                calls = calls.saturating_add($calls);
            };
        }
        // Starts a function in the frame at `base`, on the arguments from the register at `$from`.
        macro_rules! start {
            ($function:expr, $from:expr) => {
                let Code { instructions, registers: size, arity, .. } = &codes[$function as usize];
                (current, code, at, top) = ($function, &instructions[..], 0, base + size);
                if registers.len() < base + WINDOW {
                    or_give_up!((base <= MAX_REGISTERS).then_some(()));
                    registers.resize(2 * (base + WINDOW), 0);
                }
                (0..*arity).for_each(|index| registers[base + index] = registers[$from + index]);
            };
        }

        loop {
            let window = or_give_up!(registers[base..].first_chunk_mut());
            let result = match or_give_up!(run_straight(code, &mut at, window)) {
                Instruction::Repeat(variable, last, to) => {
                    spend!(COST_PER_STEP, counting 2);
                    let left = window[usize::from(last)].abs_diff(window[usize::from(variable)]);
                    or_give_up!((left <= LONGEST_LOOP).then_some(()));
                    if left > 0 {
                        window[usize::from(variable)] += 1;
                        at = to as usize;
                    }
                    continue;
                }
                Instruction::Apply(function, first, count) => {
                    spend!(COST_PER_CALL, counting 2);
                    let arguments = &mut window[first.into()..][..count.into()];
                    let columns: Vec<_> =
                        arguments.iter().map(|&n| Column::Same(Scalar::Int(n), 1)).collect();
                    let result = function.on_columns(work, &columns.iter().collect::<Vec<_>>())?;
                    arguments[0] = or_give_up!(to_word(result.scalar(0)));
                    continue;
                }
                Instruction::Call(function, first) => {
                    spend!(COST_PER_CALL, counting 1);
                    let Code { arity, recursion, .. } = codes[function as usize];
                    let key = &window[first.into()..][..arity];
                    if recursion != Recursion::None {
                        if current != u32::MAX
                            && let Some(result) = memo.word(function as usize, key)
                        {
                            window[usize::from(first)] = result;
                            continue;
                        }
                        // Only the leader's memo decides how deep a call goes.
                        or_give_up!(
                            (recursion == Recursion::Tail || work.outside.is_some()).then_some(())
                        );
                        key.iter().for_each(|&word| keys.push(word));
                    }
                    or_give_up!((frames.len() < most_frames).then_some(()));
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
                    spend!(COST_PER_STEP, counting 2);
                    or_give_up!(frames.last_mut()).must_be_truth |= must_be_truth;
                    let key = &window[arguments.into()..][..codes[function as usize].arity];
                    let Some(result) = memo.word(function as usize, key) else {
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
            if recursion != Recursion::None {
                let key = keys.len() - arity;
                let is_link = calls <= 1 && frame.caller == frame.function;
                if !is_link || frames.len() % CHECKPOINT_GAP == 0 {
                    memo.insert_word(frame.function as usize, &keys[key..], result, work.held);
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
/// None if one gives up.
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

/// The word at these positions in a list or a table.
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
