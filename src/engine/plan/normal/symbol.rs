//! What is known of an expression's value throughout a case.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::{Combination, Polynomial};
use crate::lang::value::{List, Value};

#[derive(Clone)]
pub enum Symbol {
    /// The same value for every n.
    Known(Value),
    /// An integer that varies with n.
    Exact(Rc<Combination>),
    /// A quotient that may not be whole, and is small enough to round as the true one does.
    Fraction(Rc<Polynomial>),
    /// Some integer of at most this many bits.
    Integer(usize),
    /// True or false.
    Truth,
    /// A short list of single values.
    Items(Rc<[Symbol]>),
    /// A list that is made from the factorisation of a polynomial, which is at least 1.
    Factors(Factors, Rc<Polynomial>),
    /// Some finite sequence of such items.
    Many(Rc<Symbol>),
    /// Anything at all. Working it out may fail.
    Opaque,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Factors {
    Primes,
    DistinctPrimes,
    Divisors,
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

    /// None is a truth that is not known.
    pub fn truth(truth: Option<bool>) -> Self {
        truth.map_or(Self::Truth, |truth| Self::Known(Value::Bool(truth)))
    }

    /// The items are single values.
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
        let Value::Number(number) = self.as_known()? else { return None };
        number.as_integer().map(|integer| integer.into_owned())
    }

    pub fn as_combination(&self) -> Option<Combination> {
        match self {
            Self::Exact(combination) => Some(Combination::clone(combination)),
            _ => self.as_constant().map(|constant| Polynomial::constant(constant).into()),
        }
    }

    pub fn as_polynomial(&self) -> Option<Polynomial> {
        self.as_combination().filter(|it| it.featured.is_empty()).map(|it| it.plain)
    }

    /// For an integer, a bound on its bits.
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
            Self::Items(_) | Self::Factors(..) | Self::Many(_) | Self::Opaque => false,
        }
    }

    /// A symbol that covers both.
    pub fn either(&self, other: &Self, variable_bits: usize) -> Self {
        match (self.bits(variable_bits), other.bits(variable_bits)) {
            (Some(a), Some(b)) => Self::Integer(a.max(b)),
            _ if self.is_truth() && other.is_truth() => Self::Truth,
            _ => Self::Opaque,
        }
    }
}
