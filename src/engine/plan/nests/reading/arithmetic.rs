//! Reads operators and comparisons, and proves that polynomials are whole.

use std::cell::Cell;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::reader::{
    MAX_BITS, MAX_DEGREE, MAX_SQUARE_BITS, Meaning, Ratio, Reader, Result, known, require,
};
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
    pub fn as_ratio(&self) -> Result<Ratio> {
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

    /// As [`Self::summand`], for a caller that only adds and multiplies it.
    pub fn term(&self, meaning: &Meaning) -> Result<Expr> {
        if let Meaning::Congruent(it) = meaning { Ok(it.clone()) } else { self.summand(meaning) }
    }

    /// Reads an integer, with integer coefficients.
    pub fn integer(&self, meaning: &Meaning) -> Result<Expr> {
        let Ratio { top, bottom } = self.summand(meaning)?.into();
        Ok(self.bounds.floor(&top, &bottom))
    }

    pub fn rounded(&self, meaning: &Meaning, rounding: Rounding) -> Result<Expr> {
        let half_up = |twice: Expr| self.bounds.floor(&(twice + 1), &Expr::constant(2));
        match (meaning, rounding) {
            (Meaning::SquareRoot(square), Rounding::Down) => Ok(self.bounds.root(square, 2)),
            (Meaning::SquareRoot(square), Rounding::Up) if self.is_at_least(square, 1) => {
                Ok(self.bounds.root(&(square - 1), 2) + 1)
            }
            (Meaning::SquareRoot(square), Rounding::Nearest) => {
                let square = square * 4;
                require(self.bounds.of(&square).bits() <= MAX_SQUARE_BITS)?;
                Ok(half_up(self.bounds.root(&square, 2)))
            }
            _ => {
                let Ratio { top, bottom } = meaning.as_comparable()?;
                match rounding {
                    Rounding::Down => Ok(self.bounds.floor(&top, &bottom)),
                    Rounding::Up => Ok(self.bounds.ceil(&top, &bottom)),
                    Rounding::Nearest => {
                        // A half is rounded away from 0.
                        let [up, down] = [1, -1].map(|sign| {
                            half_up(self.bounds.floor(&(&top * 2 * sign), &bottom)) * sign
                        });
                        if self.is_at_least(&top, 0) {
                            return Ok(up);
                        }
                        self.limited((up - &down) * self.bounds.not_negative(&top) + down)
                    }
                }
            }
        }
    }

    pub fn arithmetic(&mut self, a: &Meaning, operator: Operator, b: &Meaning) -> Result<Meaning> {
        if [a, b].iter().any(|it| matches!(it, Meaning::Congruent(_))) {
            return self.congruently(self.term(a)?, operator, b).map(Meaning::Congruent);
        }
        let mut result = a.as_ratio().and_then(|a| self.exactly(a, operator, b.as_ratio()?));
        let has_inner = |it: &Ratio| it.top.atoms().into_iter().any(Atom::is_inner);
        let is_wanted = match (operator, &result) {
            (Operator::Divide, Ok(quotient)) => quotient.bottom.as_constant().is_none(),
            (Operator::FloorDivide, Ok(_)) => a.as_ratio().is_ok_and(|it| has_inner(&it)),
            _ => false,
        };
        if is_wanted && let Some(quotient) = self.term_by_term(a, b) {
            result = self.exactly(quotient.into(), operator, Expr::constant(1).into());
        }
        match result {
            Ok(Ratio { top, bottom }) => {
                Ok(Meaning::Exact(Ratio { top: self.limited(top)?, bottom: self.limited(bottom)? }))
            }
            Err(_) => self.speculate(&[a.clone(), b.clone()], |mut nodes| {
                let rest = vec![(operator, nodes.remove(1))];
                Kind::Chain(Box::new(Chain { first: nodes.remove(0), rest }))
            }),
        }
    }

    /// Does the operations that respect congruence.
    fn congruently(&self, a: Expr, operator: Operator, b: &Meaning) -> Result<Expr> {
        self.limited(match operator {
            Operator::Add => a + self.term(b)?,
            Operator::Subtract => a - self.term(b)?,
            Operator::Multiply => a * self.term(b)?,
            Operator::Power => {
                let exponent = Expr::constant(known(self.integer(b)?.as_constant())?);
                let Ratio { top, bottom } = self.power(a.into(), &exponent)?;
                top.over(&bottom.offset())
            }
            Operator::Remainder => {
                let divisor = known(self.integer(b)?.as_constant().filter(|it| !it.is_zero()))?;
                let modulus = known(self.modulus)?;
                require((divisor % modulus).is_zero()).map(|()| a)?
            }
            Operator::Divide | Operator::FloorDivide => return known(None),
        })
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
        let has_function = exponent
            .all_atoms()
            .iter()
            .any(|it| matches!(it.operation(), Operation::Function(_) | Operation::Written(_)));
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
