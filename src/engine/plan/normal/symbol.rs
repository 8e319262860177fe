//! What is known of an expression's value throughout a case.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::combination::{Combination, FactorLoop};
use super::polynomial::Polynomial;
use crate::lang::value::{List, Value};
use crate::math::arithmetic::functions::Factors;

/// Integers are followed up to this size. It is far below the limit on digits, so none can fail.
pub const MAX_BITS: usize = 1 << 16;

#[derive(Clone)]
pub enum Symbol {
    /// The same value for every n.
    Known(Value),
    /// An integer that varies with n.
    Exact(Rc<Combination>),
    /// An exact quotient that may not be whole.
    Fraction(Rc<Polynomial>),
    /// Some integer of at most this many bits.
    Integer(usize),
    /// Either true or false.
    Truth,
    /// A short list of single values.
    Items(Rc<[Symbol]>),
    /// The primes or the divisors of a polynomial, whose value is at least 1.
    Factors(Factors, Rc<Polynomial>),
    /// A finite sequence whose items this symbol covers.
    Many(Rc<Symbol>, Times),
    /// Anything at all. Working it out may fail.
    Opaque,
}

/// How often an item comes in a sequence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Times {
    Once,
    /// The item comes once in each pass of this loop, and may depend on the loop's variable.
    ForEach(FactorLoop),
    Unknown,
}

impl Times {
    /// How often an item comes if it comes `inner` times in each pass of a loop.
    pub fn and(self, inner: Self) -> Self {
        match (self, inner) {
            (Self::Once, times) | (times, Self::Once) => times,
            _ => Self::Unknown,
        }
    }
}

impl From<Combination> for Symbol {
    fn from(combination: Combination) -> Self {
        match combination.as_plain() {
            Some(plain) if plain.degree() == 0 => Self::integer(plain.at(&IBig::ZERO)),
            _ => Self::Exact(Rc::new(combination)),
        }
    }
}

impl From<Polynomial> for Symbol {
    fn from(polynomial: Polynomial) -> Self {
        Combination::from(polynomial).into()
    }
}

impl Symbol {
    pub fn integer(value: impl Into<IBig>) -> Self {
        Self::Known(value.into().into())
    }

    /// Makes a symbol for a truth value, where None stands for an unknown one.
    pub fn truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::Truth, |truth| Self::Known(Value::Bool(truth)))
    }

    /// Makes a symbol for a list of single values.
    pub fn list(items: Vec<Self>) -> Self {
        match items.iter().map(|item| item.as_known().cloned()).collect() {
            Some(values) => Self::Known(Value::List(List::short(values))),
            None => Self::Items(items.into()),
        }
    }

    pub fn as_known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    pub fn as_constant(&self) -> Option<IBig> {
        self.as_known()?.to_integer()
    }

    pub fn as_combination(&self) -> Option<Combination> {
        match self {
            Self::Exact(combination) => Some(Combination::clone(combination)),
            _ => self.as_constant().map(|constant| Polynomial::constant(constant).into()),
        }
    }

    pub fn as_polynomial(&self) -> Option<Polynomial> {
        self.as_combination().filter(|it| it.products.is_empty()).map(|it| it.plain)
    }

    /// A bound on the bits of the value. Returns None unless it is an integer.
    pub fn bits(&self, variable_bits: usize) -> Option<usize> {
        match self {
            Self::Exact(combination) => Some(combination.bits(variable_bits)),
            Self::Integer(bits) => Some(*bits),
            Self::Known(Value::Number(number)) => number.as_integer().map(|it| it.bit_len()),
            _ => None,
        }
    }

    pub fn is_truth(&self) -> bool {
        matches!(self, Self::Truth | Self::Known(Value::Bool(_)))
    }

    pub fn is_single(&self) -> bool {
        match self {
            Self::Known(value) => !value.is_sequence(),
            Self::Exact(_) | Self::Fraction(_) | Self::Integer(_) | Self::Truth => true,
            Self::Items(_) | Self::Factors(..) | Self::Many(..) | Self::Opaque => false,
        }
    }

    /// Returns a symbol that covers the values of both.
    pub fn either(&self, other: &Self, variable_bits: usize) -> Self {
        match (self.bits(variable_bits), other.bits(variable_bits)) {
            (Some(a), Some(b)) => Self::Integer(a.max(b)),
            _ if self.is_truth() && other.is_truth() => Self::Truth,
            _ => Self::Opaque,
        }
    }
}
