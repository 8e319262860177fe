//! Operators on symbols.

use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, RemEuclid, UnsignedAbs};

use super::case::Split;
use super::combination::{Atom, Combination};
use super::execution::{Execution, Result};
use super::polynomial::Polynomial;
use super::symbol::{MAX_BITS, Symbol};
use crate::lang::value::fraction::MAX_DENOMINATOR_BITS;
use crate::lang::value::{Comparison, Operator, Value};
use crate::math::arithmetic::euclid::lcm_u64;
use crate::math::arithmetic::functions::Factors;

pub const MAX_DEGREE: usize = 64;
const MAX_PRODUCTS: usize = 32;
const COST_OF_POWER: f64 = 200.0;
const COST_OF_FRACTION: f64 = 3.0;

impl Execution<'_, '_> {
    pub fn bits(&self, symbol: &Symbol) -> Option<usize> {
        symbol.bits(self.case.class.bits())
    }

    pub fn arithmetic(&mut self, a: &Symbol, operator: Operator, b: &Symbol) -> Result<Symbol> {
        self.estimate(0.5);
        let is_not_integer =
            |it: &Symbol| matches!(it, Symbol::Known(Value::Number(x)) if !x.is_integer());
        let size = |it: &Symbol| match it {
            Symbol::Known(Value::Number(x)) if !x.is_integer() => Some(64 + 8 * x.heap_bytes()),
            _ => self.bits(it),
        };
        let size = |it| size(it).filter(|&bits| bits <= MAX_BITS);
        let (Some(left), Some(right)) = (size(a), size(b)) else { return Ok(Symbol::Opaque) };
        let exponent = b.as_constant().and_then(|it| usize::try_from(it).ok());
        let bits = match operator {
            Operator::Add | Operator::Subtract => left.max(right) + 1,
            Operator::Multiply => left + right,
            Operator::Divide | Operator::FloorDivide => left + 1,
            Operator::Remainder => right,
            Operator::Power if a.as_constant() == Some(IBig::NEG_ONE) && exponent.is_none() => {
                return self.alternating_sign(b);
            }
            Operator::Power if is_not_integer(a) || is_not_integer(b) => 64,
            Operator::Power => exponent.map_or(usize::MAX, |it| it.saturating_mul(left).max(1)),
        };
        if bits > MAX_BITS {
            // A power with a varying exponent is slow if it outgrows two words.
            let greatest = b.as_polynomial().map(|it| it.at(&self.ends[1]));
            if greatest.is_some_and(|it| it * left > IBig::from(128)) {
                self.estimate(COST_OF_POWER);
            }
            return Ok(Symbol::Opaque);
        }
        self.charge(bits / 8)?;
        if bits > 64 {
            self.estimate(if bits < 128 { 5.0 } else { 100.0 });
        }
        if let (Symbol::Known(Value::Number(a)), Symbol::Known(Value::Number(b))) = (a, b) {
            return Ok(operator.apply(a, b).map_or(Symbol::Opaque, |it| Symbol::Known(it.into())));
        }
        if is_not_integer(a) || is_not_integer(b) {
            return Ok(Symbol::Opaque);
        }
        let exact = match (operator, a.as_combination(), b.as_combination()) {
            (Operator::Divide | Operator::FloorDivide | Operator::Remainder, ..) => {
                return self.division(a, operator, b, bits);
            }
            (Operator::Add, Some(a), Some(b)) => Some(a.plus(&b)),
            (Operator::Subtract, Some(a), Some(b)) => Some(a.minus(&b)),
            (Operator::Multiply, Some(a), Some(b)) => self.product([&a, &b].into_iter())?,
            (Operator::Power, Some(base), _) if let Some(exponent) = exponent => {
                self.product(std::iter::repeat_n(&base, exponent))?
            }
            _ => None,
        };
        Ok(exact.map_or(Symbol::Integer(bits), Symbol::from))
    }

    /// Multiplies the factors. Returns None if the product grows too large to follow.
    fn product<'c>(
        &mut self,
        factors: impl Iterator<Item = &'c Combination>,
    ) -> Result<Option<Combination>> {
        let mut product = Combination::from(Polynomial::constant(1));
        for factor in factors {
            let size = |it: &Combination| (it.degree() + 1) * (it.products.len() + 1);
            self.charge(30 * size(&product) * size(factor))?;
            product = product.times(factor);
            if product.degree() > MAX_DEGREE || product.products.len() > MAX_PRODUCTS {
                return Ok(None);
            }
        }
        Ok(Some(product))
    }

    /// Executes (-1)^exponent.
    fn alternating_sign(&mut self, exponent: &Symbol) -> Result<Symbol> {
        let Some(exponent) = exponent.as_polynomial() else { return Ok(Symbol::Opaque) };
        let parity = self.remainder(&exponent, &2.into())?;
        Ok(parity.map_or(Symbol::Integer(1), |parity| Symbol::integer(1 - 2 * parity)))
    }

    /// Executes `/`, `//` or `%` on integers. The result has at most `bits` bits.
    fn division(
        &mut self,
        a: &Symbol,
        operator: Operator,
        b: &Symbol,
        bits: usize,
    ) -> Result<Symbol> {
        let is_fraction = operator == Operator::Divide && b.as_known().is_none();
        self.estimate(if is_fraction { COST_OF_FRACTION } else { 1.0 });
        if let Some(cofactor) = self.cofactor(a, b) {
            return Ok(if operator == Operator::Remainder { Symbol::integer(0) } else { cofactor });
        }
        if self.compare(b, Comparison::NotEqual, &Symbol::integer(0))?.as_known()
            != Some(&Value::Bool(true))
        {
            return Ok(Symbol::Opaque);
        }
        let unknown =
            if operator == Operator::Divide { Symbol::Opaque } else { Symbol::Integer(bits) };
        let (Some(dividend), Some(divisor)) = (a.as_polynomial(), b.as_constant()) else {
            return Ok(unknown);
        };
        Ok(match (operator, self.remainder(&dividend, &divisor)?) {
            (Operator::Remainder, Some(remainder)) => Symbol::integer(remainder),
            (Operator::FloorDivide, Some(remainder)) => {
                dividend.shifted(-remainder).over(&divisor).into()
            }
            (_, Some(remainder)) if remainder.is_zero() => dividend.over(&divisor).into(),
            (Operator::Divide, _) if divisor.bit_len() < MAX_DENOMINATOR_BITS => {
                Symbol::Fraction(Rc::new(dividend.over(&divisor)))
            }
            _ => unknown,
        })
    }

    /// Returns X / d, if `d` is the variable of a loop over the divisors of `x`.
    fn cofactor(&self, x: &Symbol, d: &Symbol) -> Option<Symbol> {
        let (Symbol::Exact(d), one) = (d, &Polynomial::constant(1)) else { return None };
        let [(atoms, coefficient)] = &d.products[..] else { return None };
        let [Atom::Factor(inner)] = atoms[..] else { return None };
        let (list, of) = &self.factor_loops[inner.index];
        let is_variable = d.plain.is_zero() && coefficient == one;
        (is_variable && *list == Factors::Divisors && x.as_polynomial()? == **of)
            .then(|| Combination::term(&[Atom::Cofactor(inner)], one).into())
    }

    /// The remainder, which has the sign of the divisor, if it is the same throughout the case.
    pub fn remainder(&mut self, dividend: &Polynomial, divisor: &IBig) -> Result<Option<IBig>> {
        let (step, magnitude) = (self.case.class.modulus, IBig::from(divisor.unsigned_abs()));
        self.charge(50 * dividend.degree().pow(2))?;
        let residue =
            |k| dividend.at(&(&self.ends[0] + IBig::from(step) * k)).rem_euclid(&magnitude);
        // If degree + 1 values in a row agree, then all the differences are multiples of the
        // divisor.
        let first = residue(0);
        if (1..=dividend.degree()).all(|k| residue(k) == first) {
            let is_positive = *divisor > IBig::ZERO || first.is_zero();
            return Ok(Some(if is_positive { first.into() } else { first + divisor }));
        }
        self.split_by_period(&(magnitude * dividend.denominator()))?;
        Ok(None)
    }

    pub fn split_by_period(&mut self, period: &IBig) -> Result<()> {
        let modulus = self.case.class.modulus;
        let finer = u64::try_from(period).ok().and_then(|period| lcm_u64(modulus, period));
        let Some(finer) = finer.filter(|&finer| finer > modulus) else { return Ok(()) };
        let parts = usize::try_from(finer / modulus).unwrap_or(usize::MAX);
        self.split_on_classes(parts, Split::Modulus(finer))
    }

    pub fn split_on_classes(&mut self, parts: usize, split: Split) -> Result<()> {
        match self.split(parts, || split) {
            Err(_) if !self.detail.classes => self.form.missed.classes = true,
            outcome => outcome?,
        }
        Ok(())
    }
}
