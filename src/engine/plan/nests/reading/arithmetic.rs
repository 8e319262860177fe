//! Reads operators and comparisons, and proves that quotients are whole.

use std::cell::Cell;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::reader::{MAX_BITS, MAX_DEGREE, Meaning, Ratio, Reader, Result, known, require};
use crate::engine::plan::nests::algebra::{Atom, Expr, MAX_EXPONENT, Monomial, Operation};
use crate::lang::builtins::Rounding;
use crate::lang::program::{Chain, Kind};
use crate::lang::value::{Comparison, Number, Operator, Value};

/// A polynomial is tested for whole values at no more than this many points.
const MAX_GRID: usize = 512;

fn ratio_of(number: &Number) -> Result<Ratio> {
    let exact = number.to_ratio();
    require(exact.numerator().bit_len().max(exact.denominator().bit_len()) <= MAX_BITS)?;
    let (top, bottom) = (exact.numerator().clone(), exact.denominator().clone());
    Ok(Ratio { top: Expr::constant(top), bottom: Expr::constant(bottom) })
}

/// Whether a polynomial is whole for all whole values of its atoms. By Newton's differences, it is
/// if it is whole wherever each atom lies from 0 to its degree.
fn is_always_whole(expr: &Expr) -> bool {
    let atoms = expr.atoms().into_iter().map(|atom| (atom, expr.coefficients(atom).len()));
    let atoms: Vec<_> = atoms.collect();
    let points = atoms.iter().fold(1usize, |points, it| points.saturating_mul(it.1));
    let is_whole_at = |point: usize| {
        let rest = Cell::new(point);
        let coordinate =
            |&(atom, size): &(_, usize)| (atom, rest.replace(rest.get() / size) % size);
        let at: Vec<(&Atom, usize)> = atoms.iter().map(coordinate).collect();
        let term = |(monomial, coefficient): (&Monomial, &IBig)| {
            let powers = at
                .iter()
                .filter_map(|(atom, x)| Some(IBig::from(*x).pow(*monomial.get(*atom)? as usize)));
            powers.product::<IBig>() * coefficient
        };
        (expr.terms().map(term).sum::<IBig>() % expr.denominator()).is_zero()
    };
    expr.denominator().is_one() || points <= MAX_GRID && (0..points).all(is_whole_at)
}

impl Meaning {
    fn as_ratio(&self) -> Result<Ratio> {
        match self {
            Self::Exact(ratio) => Ok(ratio.clone()),
            Self::Known(Value::Number(number)) if !number.is_real() => ratio_of(number),
            _ => known(None),
        }
    }

    /// As [`Self::as_ratio`], but a real that has all its whole digits counts as its exact value.
    /// That is how it rounds, and how it compares with an integer.
    fn as_comparable(&self) -> Result<Ratio> {
        match self {
            Self::Known(Value::Number(number)) if !number.is_large_real() => ratio_of(number),
            _ => self.as_ratio(),
        }
    }
}

impl Reader<'_, '_> {
    /// Reads an integer. Its coefficients may be fractions, as those of `n * (n + 1) / 2` are.
    pub fn summand(&self, meaning: &Meaning) -> Result<Expr> {
        let Ratio { top, bottom } = meaning.as_ratio()?;
        known(Some(top.over(&known(bottom.as_constant())?)).filter(is_always_whole))
    }

    /// Reads an integer, with integer coefficients.
    pub fn integer(&self, meaning: &Meaning) -> Result<Expr> {
        let Ratio { top, bottom } = self.summand(meaning)?.into();
        Ok(self.bounds.floor(&top, &bottom))
    }

    pub fn rounded(&self, meaning: &Meaning, rounding: Rounding) -> Result<Expr> {
        match (meaning, rounding) {
            (Meaning::SquareRoot(square), Rounding::Down) => Ok(self.bounds.root(square, 2)),
            (Meaning::SquareRoot(square), Rounding::Up) if self.is_at_least(square, 1) => {
                Ok(self.bounds.root(&(square - 1), 2) + 1)
            }
            _ => {
                let Ratio { top, bottom } = meaning.as_comparable()?;
                match rounding {
                    Rounding::Down => Ok(self.bounds.floor(&top, &bottom)),
                    Rounding::Up => Ok(self.bounds.ceil(&top, &bottom)),
                    Rounding::Nearest => {
                        require(bottom.is_one() || self.is_at_least(&top, 0))?;
                        Ok(self.bounds.floor(&(top * 2 + &bottom), &(bottom * 2)))
                    }
                }
            }
        }
    }

    pub fn arithmetic(&mut self, a: &Meaning, operator: Operator, b: &Meaning) -> Result<Meaning> {
        match a.as_ratio().and_then(|a| self.exactly(a, operator, b.as_ratio()?)) {
            Ok(Ratio { top, bottom }) => {
                Ok(Meaning::Exact(Ratio { top: self.limited(top)?, bottom: self.limited(bottom)? }))
            }
            Err(_) => self.speculate(&[a.clone(), b.clone()], |mut nodes| {
                let rest = vec![(operator, nodes.remove(1))];
                Kind::Chain(Box::new(Chain { first: nodes.remove(0), rest }))
            }),
        }
    }

    fn exactly(&self, a: Ratio, operator: Operator, b: Ratio) -> Result<Ratio> {
        Ok(match operator {
            Operator::Add if a.bottom == b.bottom => self.reduced(a.top + b.top, a.bottom),
            Operator::Add => {
                self.reduced(a.top * &b.bottom + b.top * &a.bottom, a.bottom * b.bottom)
            }
            Operator::Subtract => self.exactly(a, Operator::Add, Ratio { top: -b.top, ..b })?,
            Operator::Multiply => self.reduced(a.top * b.top, a.bottom * b.bottom),
            Operator::Divide => {
                let sign = if self.is_at_least(&b.top, 1) { 1 } else { -1 };
                require(self.is_at_least(&(&b.top * sign), 1))?;
                self.reduced(a.top * b.bottom * sign, a.bottom * b.top * sign)
            }
            Operator::FloorDivide => {
                let quotient = Meaning::Exact(self.exactly(a, Operator::Divide, b)?);
                self.summand(&quotient).or_else(|_| self.rounded(&quotient, Rounding::Down))?.into()
            }
            Operator::Remainder => {
                let quotient = self.exactly(a.clone(), Operator::FloorDivide, b.clone())?;
                self.exactly(a, Operator::Subtract, self.exactly(quotient, Operator::Multiply, b)?)?
            }
            Operator::Power => self.power(a, &self.integer(&Meaning::Exact(b))?)?,
        })
    }

    /// Makes a ratio, and does the division if it is proved to come out whole.
    fn reduced(&self, top: Expr, bottom: Expr) -> Ratio {
        if let Some(constant) = bottom.as_constant() {
            return top.over(&constant).into();
        }
        let of_gcd =
            bottom.as_atom().filter(|it| *it.operation() == Operation::Gcd).map(Atom::operands);
        let of_facts = self.facts.iter().filter_map(|fact| match fact.parts() {
            (Operation::Divides, [divisor, multiple]) if *divisor == bottom => Some(multiple),
            _ => None,
        });
        let mut multiples = of_gcd.unwrap_or_default().iter().chain(of_facts).chain([&bottom]);
        let divides_top = |it: &Expr| {
            *it == top || self.bounds.is_positive(it) && self.bounds.divides(it, &top).is_one()
        };
        let is_whole = multiples.any(divides_top);
        drop(multiples);
        if is_whole { self.bounds.floor(&top, &bottom).into() } else { Ratio { top, bottom } }
    }

    fn power(&self, base: Ratio, exponent: &Expr) -> Result<Ratio> {
        if let Some(exponent) = exponent.as_constant() {
            let exponent = known(u16::try_from(exponent).ok())?.into();
            let raised = |it: &Expr| -> Result<_> {
                let is_small = self.bounds.of(it).bits() * exponent as usize <= MAX_BITS;
                require(
                    is_small && it.degree() * exponent <= MAX_DEGREE && it.can_raise(exponent),
                )?;
                Ok(it.power(exponent))
            };
            return Ok(Ratio { top: raised(&base.top)?, bottom: raised(&base.bottom)? });
        }
        let base = known(base.top.as_constant().filter(|_| base.bottom.is_one()))?;
        let has_function =
            exponent.all_atoms().iter().any(|it| matches!(it.operation(), Operation::Function(_)));
        if base == IBig::NEG_ONE && !has_function {
            return Ok(
                (self.bounds.floor(exponent, &Expr::constant(2)) * 4 - exponent * 2 + 1).into()
            );
        }
        let is_small = self.bounds.of(exponent).high <= MAX_EXPONENT.into() && base.bit_len() <= 64;
        require(is_small && self.is_at_least(exponent, 0))?;
        Ok(self.bounds.apply(Operation::Power(base), vec![exponent.clone()]).into())
    }

    pub fn comparison(&self, sign: Comparison, a: &Meaning, b: &Meaning) -> Result<Expr> {
        let squared = |it: &Meaning| -> Result<_> {
            match it {
                Meaning::SquareRoot(square) => Ok(square.clone()),
                _ => {
                    let root = self.integer(it)?;
                    require(self.is_at_least(&root, 0) && root.can_raise(2))?;
                    Ok(root.power(2))
                }
            }
        };
        let is_root = |it: &Meaning| matches!(it, Meaning::SquareRoot(_));
        let excess = if is_root(a) != is_root(b) {
            squared(a)? - squared(b)?
        } else {
            // A fraction that meets a real is rounded to one, so only an integer may meet a real.
            let side = |it: &Meaning, other: &Meaning| match other.as_ratio() {
                Ok(other) if other.bottom.is_one() => it.as_comparable(),
                _ => it.as_ratio(),
            };
            let (a, b) = (side(a, b)?, side(b, a)?);
            a.top * b.bottom - b.top * a.bottom
        };
        let bounds = &self.bounds;
        self.limited(match sign {
            Comparison::Equal => bounds.zero(&excess),
            Comparison::NotEqual => bounds.not(&bounds.zero(&excess)),
            Comparison::Less => bounds.not_negative(&(-excess - 1)),
            Comparison::LessOrEqual => bounds.not_negative(&-excess),
            Comparison::Greater => bounds.not_negative(&(excess - 1)),
            Comparison::GreaterOrEqual => bounds.not_negative(&excess),
        })
    }
}
