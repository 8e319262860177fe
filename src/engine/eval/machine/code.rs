//! The instruction set of the register machine.

use std::cmp::Ordering;

use crate::lang::builtins::{Fold, Function};
use crate::lang::program::{Node, Recursion};
use crate::lang::value::{Comparison, Operator, Value};

/// An index in a call's frame. The function's slots come first, and then the temporaries.
pub type Register = u8;
/// A frame always has this many registers allocated, so no register needs a bounds check.
pub const WINDOW: usize = 256;
/// A jump's target is a label's number while the code is being written, and then an index in the
/// code.
pub type Target = u32;

/// An instruction that has a result puts it in its first register.
#[derive(Clone, Copy)]
pub enum Instruction<'p> {
    Set(Register, i64),
    Copy(Register, Register),
    Arithmetic(Operator, Register, Register, Register),
    ArithmeticWith(Operator, Register, Register, i64),
    AddWith(Register, Register, i64),
    /// Applies a fold, such as `gcd` or `max`, to the last two registers.
    Combine(Fold, Register, Register, Register),
    /// Sets the first register to the product of the second and the third, modulo the fourth.
    ProductModulo([Register; 4]),
    Jump(Target),
    /// Jumps if the two registers compare in one of these ways. `BranchOn` compares a register with
    /// a constant.
    Branch(Orderings, Register, Register, Target),
    BranchOn(Orderings, Register, i64, Target),
    /// Increments a loop's variable and jumps back, unless the variable equals the second register.
    Repeat(Register, Register, Target),
    /// Calls a function. The arguments are in consecutive registers, the first of which gets the
    /// result. `Index` and `Apply` take their operands in the same way.
    Call(u32, Register),
    TailCall {
        function: u32,
        arguments: Register,
        must_be_truth: bool,
    },
    Index(&'p Value, Register, u8),
    Apply(&'p Function, Register, u8),
    /// Leaves a node that makes no call to the plain evaluator.
    Evaluate(&'p Node, Register),
    /// Gives up unless the register holds the right type: a boolean if the flag is set, and
    /// otherwise an integer.
    Expect(Register, bool),
    Return(Register),
    /// Abandons the whole call, which the plain evaluator then makes.
    GiveUp,
}

/// A set of orderings, with one bit for each.
#[derive(Clone, Copy)]
pub struct Orderings(u8);

impl Orderings {
    pub fn of(sign: Comparison, holds: bool) -> Self {
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        Self(
            orders
                .iter()
                .rev()
                .fold(0, |bits, &order| bits << 1 | u8::from(sign.holds(order) == holds)),
        )
    }

    #[inline(always)]
    pub fn hold(self, a: i64, b: i64) -> bool {
        self.0 >> (a.cmp(&b) as i8 + 1) & 1 == 1
    }
}

/// The compiled form of one function.
pub struct Code<'p> {
    pub instructions: Vec<Instruction<'p>>,
    pub registers: usize,
    pub slots: usize,
    pub arity: usize,
    pub recursion: Recursion,
}
