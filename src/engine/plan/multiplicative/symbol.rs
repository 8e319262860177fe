//! What is known of an expression's value, and the variables that hold such values.

use std::cell::RefCell;
use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::function::{Function, MOST_BITS, Term};
use super::local::Local;
use super::reader::{Reader, Result, Stop, require};
use super::scope::{Exponents, Scope};
use crate::lang::program::Comprehension;
use crate::lang::value::{Number, Value};
use crate::math::arithmetic::functions::Factors;

#[derive(Clone)]
pub enum Symbol<'p> {
    Known(Value),
    Function(Function),
    /// A truth, as a function that is 1 or 0.
    Truth(Function),
    /// The remainder of one function by another that is never zero. How it is read depends on its use.
    Remainder(Function, Function),
    Periodic(Rc<Periodic>),
    /// A power of a root that was rounded down.
    Root {
        of: Exponents,
        degree: u32,
        power: u32,
    },
    /// The greatest or the least of the items that the primes give. There is at least one.
    Extreme {
        is_greatest: bool,
        items: Rc<[Option<Local>]>,
    },
    /// The best exponent so far in each state, of `max` or `min` over divisors.
    Best(Rc<[Option<u32>]>),
    /// Some integer above zero.
    Positive,
    /// A power of the variable k of a loop over a range, where k^`degree` does not divide `of`.
    NonDivisor {
        id: usize,
        of: Exponents,
        degree: u32,
        power: u32,
    },
    /// Some k from 1 to `of` that has this greatest common divisor with it.
    Residue {
        of: Exponents,
        gcd: Exponents,
    },

    Items(Rc<[Symbol<'p>]>),
    Factors(Factors, Exponents),
    Tally(Exponents),
    /// A comprehension that has not run yet. It has to be folded, or its errors would be missed.
    Lazy(&'p Comprehension, Variables<'p>),

    /// In a loop over primes: a value that depends only on the present prime.
    Local(Local),
    /// In a loop over primes: such a value, times the part of a number that is prime to that prime.
    Multiple(Exponents, Local),
    /// In a loop over primes: any number of primes other than the present one.
    OtherPrimes,
}

impl Symbol<'_> {
    pub fn integer(value: impl Into<IBig>) -> Self {
        Self::Known(value.into().into())
    }

    pub fn truth(truth: bool) -> Self {
        Self::Known(Value::Bool(truth))
    }

    pub fn rational(value: &RBig) -> Result<Self> {
        let number = Number::of_ratio(value.clone()).ok().filter(|it| !it.is_real());
        number.map(|it| Self::Known(it.into())).ok_or(Stop::Declined)
    }

    pub fn of_local(local: Local) -> Result<Self> {
        local.as_constant().map_or_else(|| Ok(Self::Local(local.clone())), Self::rational)
    }

    pub fn of_function(function: Function) -> Result<Self> {
        match function.parts() {
            (constant, others) if others.is_empty() => Self::rational(&constant),
            _ => Ok(Self::Function(function)),
        }
    }

    pub fn of_truth(function: Function) -> Self {
        match function.parts() {
            (constant, others) if others.is_empty() => Self::truth(constant.is_one()),
            _ => Self::Truth(function.whole()),
        }
    }

    pub fn as_rational(&self) -> Result<RBig> {
        let Self::Known(Value::Number(number)) = self else { return Err(Stop::Declined) };
        require(!number.is_real() && number.heap_bytes() <= MOST_BITS / 8)?;
        Ok(RBig::clone(&number.to_ratio()))
    }

    /// Returns the value, if it is a known integer of this type.
    pub fn as_integer<T: TryFrom<IBig>>(&self) -> Result<T> {
        let value = self.as_rational()?;
        require(value.is_int())?;
        T::try_from(value.into_parts().0).map_err(|_| Stop::Declined)
    }

    /// Reads the symbol as a value that depends on nothing but the present prime.
    pub fn as_local(&self) -> Result<Local> {
        if let Self::Local(local) = self {
            Ok(local.clone())
        } else {
            self.as_rational().map(Local::of)
        }
    }

    /// Whether the symbol stands for an unknown number of items.
    pub fn is_several(&self) -> bool {
        matches!(self, Self::OtherPrimes)
    }
}

/// A function of a number X. It has `values[X]` within the first period, and gains `step` in each
/// further one. With a step other than 0, the values are exact numbers.
#[derive(Clone)]
pub struct Periodic {
    pub of: Exponents,
    pub values: Vec<Value>,
    pub step: i64,
}

impl Periodic {
    pub fn is_integer(&self) -> bool {
        self.values.iter().all(|it| matches!(it, Value::Number(it) if it.is_integer()))
    }
}

/// The variables of a frame, the latest first.
#[derive(Clone)]
pub struct Variables<'p> {
    latest: Option<Rc<Binding<'p>>>,
    /// Whether this is the loop's own frame, whose other slots the evaluator has.
    pub is_outermost: bool,
}

struct Binding<'p> {
    slot: usize,
    symbol: Symbol<'p>,
    /// The number of scopes that were open when it was made.
    depth: usize,
    /// The symbol in the scope that last read it.
    lifted: RefCell<Option<(Rc<Scope>, Symbol<'p>)>>,
    earlier: Option<Rc<Binding<'p>>>,
}

impl Variables<'_> {
    pub fn new(is_outermost: bool) -> Self {
        Self { latest: None, is_outermost }
    }
}

impl<'p> Reader<'p, '_> {
    pub fn bind(
        &self,
        variables: &Variables<'p>,
        slot: usize,
        symbol: Symbol<'p>,
    ) -> Variables<'p> {
        let (depth, earlier) = (self.scopes.len(), variables.latest.clone());
        let binding = Binding { slot, symbol, depth, lifted: RefCell::default(), earlier };
        Variables { latest: Some(Rc::new(binding)), ..*variables }
    }

    pub fn slot(&mut self, variables: &Variables<'p>, slot: usize) -> Result<Symbol<'p>> {
        let mut bindings =
            std::iter::successors(variables.latest.as_ref(), |it| it.earlier.as_ref());
        let Some(binding) = bindings.find(|it| it.slot == slot) else {
            require(variables.is_outermost && self.argument.is_none())?;
            let value = self.speculator.slot(self.query.frame + slot);
            return value.map(Symbol::Known).ok_or(Stop::Declined);
        };
        let (mut lifted, scope) = (binding.lifted.borrow_mut(), self.scope());
        let symbol = match &*lifted {
            Some((of, symbol)) if Rc::ptr_eq(of, &scope) => symbol.clone(),
            _ => {
                let (scopes, mut symbol) = (self.scopes.clone(), binding.symbol.clone());
                for depth in binding.depth..scopes.len() {
                    let inner = self.scopes.split_off(depth + 1);
                    let result = self.lift(&symbol);
                    self.scopes.extend(inner);
                    symbol = result?;
                }
                lifted.insert((scope, symbol)).1.clone()
            }
        };
        if self.at.is_some() { self.localise(symbol) } else { Ok(symbol) }
    }

    /// Carries a symbol of the enclosing scope into the present one.
    fn lift(&mut self, symbol: &Symbol<'p>) -> Result<Symbol<'p>> {
        let scope = self.scope();
        self.spend(10 * scope.states.len())?;
        let mut function = |function: &Function| {
            let term = |it: &Term| Term {
                coefficient: it.coefficient.clone(),
                values: scope.lift(&it.values),
                slopes: it.slopes.as_ref().map(|slopes| scope.lift(slopes)),
            };
            self.function(function.terms.iter().map(term), function.is_whole)
        };
        Ok(match symbol {
            Symbol::Known(_) | Symbol::Positive => symbol.clone(),
            Symbol::Function(it) => Symbol::Function(function(it)?),
            Symbol::Truth(it) => Symbol::of_truth(function(it)?),
            Symbol::Remainder(a, b) => Symbol::Remainder(function(a)?, function(b)?),
            Symbol::Periodic(it) => Symbol::Periodic(Rc::new(Periodic {
                of: scope.lift(&it.of),
                ..Periodic::clone(it)
            })),
            &Symbol::Root { ref of, degree, power } => {
                Symbol::Root { of: scope.lift(of), degree, power }
            }
            &Symbol::NonDivisor { id, ref of, degree, power } => {
                Symbol::NonDivisor { id, of: scope.lift(of), degree, power }
            }
            &Symbol::Extreme { is_greatest, ref items } => {
                Symbol::Extreme { is_greatest, items: scope.lift(items) }
            }
            Symbol::Residue { of, gcd } => {
                Symbol::Residue { of: scope.lift(of), gcd: scope.lift(gcd) }
            }
            Symbol::Factors(list, of) => Symbol::Factors(*list, scope.lift(of)),
            Symbol::Tally(of) => Symbol::Tally(scope.lift(of)),
            Symbol::Items(items) => {
                Symbol::Items(items.iter().map(|it| self.lift(it)).collect::<Result<_>>()?)
            }
            _ => return Err(Stop::Declined),
        })
    }

    /// Reads a number as a function. A loop over primes has no use for one.
    pub fn function_of(&mut self, symbol: &Symbol<'p>) -> Result<Function> {
        require(self.at.is_none())?;
        match symbol {
            Symbol::Function(function) => Ok(function.clone()),
            Symbol::Periodic(periodic) => self.characters(periodic, false),
            Symbol::Remainder(a, b) => self.remainder(a, b).and_then(|it| self.function_of(&it)),
            Symbol::Extreme { is_greatest, items } => self.extreme(*is_greatest, items),
            _ => Ok(self.constant(symbol.as_rational()?)),
        }
    }

    /// Reads a truth as a function that is 1 or 0.
    pub fn indicator_of(&mut self, symbol: &Symbol<'p>) -> Result<Function> {
        match symbol {
            Symbol::Truth(function) => Ok(function.clone()),
            Symbol::Periodic(periodic) => self.characters(periodic, true),
            Symbol::Known(Value::Bool(truth)) => Ok(self.constant(u8::from(*truth))),
            _ => Err(Stop::Declined),
        }
    }

    pub fn exponents_of(&mut self, symbol: &Symbol<'p>) -> Result<Exponents> {
        self.function_of(symbol).and_then(|function| self.exponents(&function))
    }

    /// Whether the symbol is proved to be an integer.
    pub fn is_integer(&mut self, symbol: &Symbol<'p>) -> bool {
        match symbol {
            Symbol::Function(function) => function.is_integer(),
            Symbol::Remainder(a, b) => a.is_integer() && b.is_integer(),
            Symbol::Periodic(periodic) => periodic.is_integer(),
            Symbol::Extreme { items, .. } => items.iter().flatten().all(Local::is_integer),
            Symbol::Local(local) | Symbol::Multiple(_, local) => local.is_integer(),
            _ => symbol.as_integer::<IBig>().is_ok(),
        }
    }
}
