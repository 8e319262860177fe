//! A built-in function of numbers: what it accepts, how it runs on values and on columns, and what
//! the planner knows about it.

use crate::base::error::{Error, Result};
use crate::lang::column::{Column, Scalar};
use crate::lang::value::{Number, Value, mismatch};
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::functions::ArithmeticFunction;

/// The most parameters that a function has.
const MAX_PARAMETERS: usize = 4;

pub struct Function {
    pub parameters: &'static [Parameter],
    /// The number of parameters that must be given.
    pub required: usize,
    pub degrees: Degrees,
    /// The function on any values, which defines it. Its arguments have passed their checks.
    pub general: General,
    pub machine: Machine,
    /// Gives an integer congruent to the result, for a function whose results grow too large.
    /// The modulus, which is above zero, is its last argument.
    pub modular: Option<Modular>,
    pub facts: Facts,
}

/// What the planner may rely on about a function. With no facts, it assumes that a call may fail.
#[derive(Clone, Copy, PartialEq)]
pub enum Facts {
    None,
    /// The function keeps an integer as it is, and rounds any other number in this way.
    Rounds(Rounding),
    /// The function is this row of the table of arithmetic functions.
    Arithmetic(ArithmeticFunction),
    /// The function cannot fail if each argument is an integer of at least its entry in `least`.
    Total {
        least: &'static [Option<i64>],
        gives: Gives,
    },
    AbsoluteValue,
    Binomial,
    Primality,
    PrimeFactors,
    Valuation,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Down,
    Up,
    /// Halves go away from zero.
    Nearest,
}

/// What a function that cannot fail returns.
#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    /// The result is an integer that is no larger in magnitude than the argument with this index.
    AtMost(usize),
    /// The result is a list of integers below the second argument, or below 10 if there is none.
    Digits,
}

pub type General = fn(&mut Workspace, &[Number]) -> Result<Value>;

pub type Modular = fn(&mut Workspace, &[Number], &Number) -> Result<Number>;

pub enum Machine {
    /// The function has its own loop over columns. It must leave any lane that the general form
    /// would refuse to the plain evaluator.
    Kernel(fn(&mut Workspace, &[&Column]) -> Result<Column>),
    /// The general form runs on each lane. That is quick while no argument is above this magnitude.
    General(f64),
}

/// What a `°` after the first argument does.
#[derive(Clone, Copy)]
pub enum Degrees {
    Refused,
    /// It changes nothing, since the argument is in degrees anyway.
    Implied,
    Selects(&'static Function),
}

#[derive(Clone, Copy)]
pub enum Parameter {
    Number,
    /// A number that has not lost the digits that rounding it needs.
    Roundable,
    /// An integer or a fraction.
    Exact,
    Integer,
    /// An integer of at least this value. The text names the argument in the error.
    IntegerFrom(i64, &'static str),
    /// A setting of the cannon, and its check.
    Setting(fn(f64) -> Result<f64>),
}

impl Parameter {
    #[inline]
    pub fn accept(self, number: Number) -> Result<Number> {
        match number {
            Number::Small(n) if self.accepts_word(n) => Ok(Number::Small(n)),
            _ => self.accept_in_general(number),
        }
    }

    #[inline(always)]
    fn accepts_word(self, n: i64) -> bool {
        match self {
            Self::IntegerFrom(least, _) => n >= least,
            _ => !matches!(self, Self::Setting(_)),
        }
    }

    fn accept_in_general(self, number: Number) -> Result<Number> {
        match self {
            Self::Number => Ok(number),
            Self::Roundable => number.into_roundable(),
            Self::Exact if number.is_real() => {
                Err(mismatch("an integer or a fraction", &format!("the real number {number}"))
                    .help("a real is only near the true value, so it has no lowest terms"))
            }
            Self::Exact => Ok(number),
            Self::Integer => Value::from(number).into_integer(),
            Self::IntegerFrom(least, what) => match Value::from(number).into_integer()? {
                integer if integer >= Number::Small(least) => Ok(integer),
                integer => Err(Error::new(format!(
                    "{what} must be {least} or more, found {}",
                    integer.brief()
                ))),
            },
            Self::Setting(check) => Ok(Number::Real(check(number.to_f64()?)?)),
        }
    }
}

impl Function {
    /// Makes a function that needs all its parameters and takes no degrees.
    pub const fn new(parameters: &'static [Parameter], general: General, machine: Machine) -> Self {
        assert!(parameters.len() <= MAX_PARAMETERS);
        let (required, degrees) = (parameters.len(), Degrees::Refused);
        Self { parameters, required, degrees, general, machine, modular: None, facts: Facts::None }
    }

    pub const fn with(self, facts: Facts) -> Self {
        Self { facts, ..self }
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    pub fn may_give_a_real(&self) -> bool {
        matches!(self.parameters[0], Parameter::Number | Parameter::Setting(_))
            && !matches!(self.facts, Facts::Rounds(_) | Facts::AbsoluteValue)
    }

    /// Returns an array with room for the arguments of any function.
    pub fn no_arguments() -> [Number; MAX_PARAMETERS] {
        [const { Number::Small(0) }; MAX_PARAMETERS]
    }

    /// Applies the function to each lane. It fails only if the statement must stop.
    pub fn on_columns(&self, work: &mut Workspace, arguments: &[&Column]) -> Result<Column> {
        let lanes = arguments[0].lanes();
        if lanes > 1 && arguments.iter().all(|column| matches!(column, Column::Same(..))) {
            let ones: Vec<_> = arguments.iter().map(|column| column.gather(0..1)).collect();
            let one = self.on_columns(work, &ones.iter().collect::<Vec<_>>())?;
            return Ok(match one {
                Column::Rows(_) => one.gather(std::iter::repeat_n(0, lanes)),
                _ => Column::Same(one.scalar(0), lanes),
            });
        }
        match self.machine {
            Machine::Kernel(kernel) => kernel(work, arguments),
            Machine::General(_) => each_lane(lanes, |lane| {
                self.on_scalars(work, arguments.iter().map(|column| column.scalar(lane)))
            }),
        }
    }

    /// Does [`Self::on_scalars`] on machine integers, with a short cut for a lone one.
    #[inline]
    pub fn on_words(&self, work: &mut Workspace, arguments: &[i64]) -> Result<Scalar> {
        match (arguments, self.facts, &self.machine) {
            (&[n], Facts::Rounds(_), _) => Ok(Scalar::Int(n)),
            (&[n], Facts::AbsoluteValue, _) => Ok(Scalar::wide(n.unsigned_abs().into())),
            (&[n], _, Machine::Kernel(_)) if self.parameters[0].accepts_word(n) => {
                to_scalar((self.general)(work, &[Number::Small(n)]))
            }
            _ => self.on_scalars(work, arguments.iter().map(|&n| Scalar::Int(n))),
        }
    }

    /// Runs the general form on machine numbers. The result is a fallback if the function refuses
    /// them or would be slow on them, so this fails only if the statement must stop.
    #[inline]
    fn on_scalars(
        &self,
        work: &mut Workspace,
        arguments: impl ExactSizeIterator<Item = Scalar>,
    ) -> Result<Scalar> {
        work.charge(20)?;
        let (mut numbers, count) = (Self::no_arguments(), arguments.len());
        let is_quick = |scalar: Scalar| match self.machine {
            Machine::General(most) => scalar.to_f64().is_some_and(|real| real.abs() <= most),
            Machine::Kernel(_) => true,
        };
        for ((place, scalar), parameter) in numbers.iter_mut().zip(arguments).zip(self.parameters) {
            match scalar.number().filter(|_| is_quick(scalar)).map(|it| parameter.accept(it)) {
                Some(Ok(number)) => *place = number,
                _ => return Ok(Scalar::Fallback),
            }
        }
        to_scalar((self.general)(work, &numbers[..count]))
    }
}

#[inline(always)]
fn to_scalar(result: Result<Value>) -> Result<Scalar> {
    match result {
        Ok(Value::Number(Number::Small(n))) => Ok(Scalar::Int(n)),
        Err(error) if error.is_refusal() => Ok(Scalar::Fallback),
        result => result.map(|value| Scalar::of(&value)),
    }
}

/// Builds a column lane by lane, and stops at the first interrupt.
#[inline]
pub fn each_lane(lanes: usize, mut scalar: impl FnMut(usize) -> Result<Scalar>) -> Result<Column> {
    let mut interrupt = None;
    let column =
        Column::from_dyn(lanes, &mut |lane| match interrupt.is_none().then(|| scalar(lane)) {
            Some(Ok(scalar)) => scalar,
            Some(Err(error)) => {
                interrupt = Some(error);
                Scalar::Fallback
            }
            None => Scalar::Fallback,
        });
    interrupt.map_or(Ok(column), Err)
}

/// Makes a form on columns that applies a function to each lane, unless a vector kernel serves.
macro_rules! lanewise {
    ($function:expr $(, |$column:ident| $vectorised:expr)?) => {
        Machine::Kernel(|_, arguments| {
            $(
                let $column = arguments[0];
                if let Some(results) = $vectorised {
                    return Ok(results);
                }
            )?
            Ok(arguments[0].map($function))
        })
    };
}
pub(super) use lanewise;

/// Applies a function of any number to one lane.
#[inline(never)]
pub fn in_general(x: Scalar, function: impl Fn(&Number) -> Result<Number>) -> Scalar {
    x.number().and_then(|x| function(&x).ok()).map_or(Scalar::Fallback, |y| Scalar::of(&y.into()))
}
