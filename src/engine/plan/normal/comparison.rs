//! Comparisons of symbols.

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;

use super::case::Split;
use super::class::Congruence;
use super::combination::Atom;
use super::execution::{Execution, Result, pair};
use super::polynomial::Polynomial;
use super::symbol::{MAX_BITS, Symbol};
use crate::engine::plan::IS_COMPLETE;
use crate::lang::builtins::{ISQRT, SQRT};
use crate::lang::program::{Kind, Node};
use crate::lang::value::real::PLAIN_ROOT;
use crate::lang::value::{Comparison, End, Number, Operator, Value};
use crate::math::arithmetic::functions::ArithmeticFunction::{GreatestFactor, LeastFactor};

/// The most congruences that a case excludes.
const MAX_EXCLUDED: usize = 32;

/// Returns Y if the node is a square root of Y, and comparing a natural number with it
/// is the same as comparing that number's square with Y.
fn radicand(node: &Node, sign: Comparison) -> Option<&Node> {
    let Kind::Apply(apply) = &node.kind else { return None };
    let ignores_rounding = matches!(sign, Comparison::LessOrEqual | Comparison::Greater);
    let is_root = apply.function.is(&SQRT) || apply.function.is(&ISQRT) && ignores_rounding;
    (IS_COMPLETE && is_root).then(|| &apply.arguments[0])
}

impl Execution<'_, '_> {
    /// Executes a comparison. `X % M == R` is taken as a whole, since that splits the case in two,
    /// where `X % M` alone would split it in M.
    pub fn comparison(&mut self, sign: Comparison, [left, right]: &[Node; 2]) -> Result<Symbol> {
        for (side, other) in
            [(left, right), (right, left)].into_iter().filter(|_| !sign.needs_order())
        {
            let Some((dividend, modulus)) = self.operands_of_remainder(side)? else { continue };
            let other = self.symbol(other)?;
            if let Some(meets) = self.is_congruent(&dividend, &modulus, &other)? {
                return Ok(Symbol::truth(Some(meets == (sign == Comparison::Equal))));
            }
            let remainder = self.arithmetic(&dividend, Operator::Remainder, &modulus)?;
            let remainder = self.noted(remainder, side.span);
            return self.compare(&remainder, sign, &other);
        }
        for (side, sign, root) in [(left, sign, right), (right, sign.mirrored(), left)] {
            let varies = |_: &_| !self.speculator.is_invariant(root, self.query.frame);
            let Some(radicand) = radicand(root, sign).filter(varies) else { continue };
            let (x, y) = (self.symbol(side)?, self.symbol(radicand)?);
            // Below this bound, no square root is rounded to an integer.
            let is_short = self.bits(&y).is_some_and(|bits| bits <= PLAIN_ROOT.ilog2() as usize);
            if is_short
                && y.as_known().is_none()
                && self.bits(&x).is_some()
                && self.is_at_least(&x, 0)?
                && self.is_at_least(&y, 0)?
            {
                let square = self.arithmetic(&x, Operator::Multiply, &x)?;
                return self.compare(&square, sign, &y);
            }
            let root = self.symbol(root)?;
            return self.compare(&x, sign, &root);
        }
        let (left, right) = (self.symbol(left)?, self.symbol(right)?);
        self.compare(&left, sign, &right)
    }

    fn operands_of_remainder(&mut self, node: &Node) -> Result<Option<(Symbol, Symbol)>> {
        Ok(match &node.kind {
            Kind::Modulo(operands) => {
                Some((self.symbol(&operands[0])?, self.symbol(&operands[1])?))
            }
            Kind::Chain(chain)
                if let [rest @ .., (Operator::Remainder, modulus)] = &chain.rest[..] =>
            {
                Some((self.chain(&chain.first, rest)?, self.symbol(modulus)?))
            }
            _ => None,
        })
    }

    /// Says whether a linear dividend leaves this remainder. Returns None if that is not known, or
    /// if the operands are of another kind.
    fn is_congruent(
        &mut self,
        dividend: &Symbol,
        modulus: &Symbol,
        remainder: &Symbol,
    ) -> Result<Option<bool>> {
        let small = |symbol: &Symbol| i64::try_from(symbol.as_constant()?).ok();
        let linear = dividend.as_polynomial().filter(|it| it.denominator().is_one());
        let (Some([constant, slope]), Some(modulus @ 3..), Some(remainder)) =
            (linear.as_ref().map(Polynomial::numerators), small(modulus), small(remainder))
        else {
            return Ok(None);
        };
        self.estimate(2.0);
        let reduced = |it: IBig| {
            u64::try_from(it.rem_euclid(IBig::from(modulus))).expect("it is below a word")
        };
        let (slope, residue) = (reduced(slope.clone()), reduced(remainder - constant));
        let solutions = Congruence::solve(slope, residue, modulus as u64);
        let Some(congruence) = solutions.filter(|_| (0..modulus).contains(&remainder)) else {
            return Ok(Some(false));
        };
        let case = self.case;
        if case.excluded.contains(&congruence) {
            self.relies_on_negation = true;
            return Ok(Some(false));
        }
        let meets = case.class.meets(congruence);
        if meets.is_none()
            && case.excluded.len() < MAX_EXCLUDED
            && case.class.narrowed(congruence).is_some()
        {
            self.split_on_classes(2, Split::Congruence(congruence))?;
        }
        Ok(meets)
    }

    /// Says whether the polynomial is negative. Returns None if its sign varies within the case.
    pub fn is_negative(&mut self, polynomial: &Polynomial) -> Result<Option<bool>> {
        let [first, last] = &self.ends;
        match polynomial.sign_changes(first, last, self.speculator.work())?.into_iter().next() {
            Some(change) => self.split(2, || Split::At(change)).map(|()| None),
            None => Ok(Some(polynomial.numerator_at(first) < IBig::ZERO)),
        }
    }

    /// Whether the symbol is proved to be at least `least` throughout the case.
    pub fn is_at_least(&mut self, symbol: &Symbol, least: i64) -> Result<bool> {
        Ok(self.is_less(symbol, &Symbol::integer(least))? == Some(false))
    }

    /// Says whether `a` is less than `b`, if that is known. Both must be numbers, and at least one
    /// an integer.
    pub fn is_less(&mut self, a: &Symbol, b: &Symbol) -> Result<Option<bool>> {
        let rounded = |symbol: &Symbol, round: fn(&Number) -> IBig| match symbol {
            Symbol::Known(Value::Number(number)) => {
                Some(Polynomial::constant(round(number)).into())
            }
            Symbol::Fraction(fraction) => Some(Polynomial::clone(fraction).into()),
            _ => symbol.as_combination(),
        };
        let (Some(a), Some(b)) = (rounded(a, Number::floor), rounded(b, Number::ceil)) else {
            return Ok(None);
        };
        let difference = a.minus(&b);
        let end = match &difference.products[..] {
            [] => return self.is_negative(&difference.plain),
            [(atoms, _)] if let [Atom::Function(only)] = atoms[..] => match only.function {
                LeastFactor => End::First,
                GreatestFactor => End::Last,
                _ => return Ok(None),
            },
            [(atoms, factor)] if IS_COMPLETE => {
                return self.against_root(atoms, factor, &difference.plain);
            }
            _ => return Ok(None),
        };
        let (slope, constant) = (&difference.products[0].1, &difference.plain);
        if slope.degree() > 0 || constant.degree() > 0 {
            return Ok(None);
        }
        let in_the_factor = slope.times(&Polynomial::variable()).plus(constant);
        let (least, most) = self.case.shape.factor(end).into_inner();
        let (least, most) = (IBig::from(least), IBig::from(most).min(self.ends[1].clone()));
        match in_the_factor.sign_changes(&least, &most, self.speculator.work())?.first() {
            Some(change) => {
                let change = u64::try_from(change).expect("it lies between two words");
                self.split(2, || Split::Factor(end, change)).map(|()| None)
            }
            None => Ok(Some(in_the_factor.numerator_at(&least) < IBig::ZERO)),
        }
    }

    /// Says whether `factor` times the atoms, plus `rest`, is negative. That must be a constant times
    /// p² - n, where p is the greatest prime of n.
    fn against_root(
        &mut self,
        atoms: &[Atom],
        factor: &Polynomial,
        rest: &Polynomial,
    ) -> Result<Option<bool>> {
        let is_greatest =
            |it: &Atom| matches!(it, Atom::Function(it) if it.function == GreatestFactor);
        if !(atoms.len() == 2
            && atoms.iter().all(is_greatest)
            && factor.degree() == 0
            && factor.times(&Polynomial::variable()).plus(rest).is_zero())
        {
            return Ok(None);
        }
        let negative = factor.numerator_at(&IBig::ZERO).cmp(&IBig::ZERO).reverse();
        match self.case.shape.against_root {
            Some(order) => Ok(Some(order == negative)),
            None => self.split(3, || Split::Root).map(|()| None),
        }
    }

    pub fn compare(&mut self, a: &Symbol, sign: Comparison, b: &Symbol) -> Result<Symbol> {
        let is_integer = |it: &Symbol| self.bits(it).is_some_and(|bits| bits <= MAX_BITS);
        let is_number = |it: &Symbol| match it {
            _ if is_integer(it) => true,
            Symbol::Fraction(_) => true,
            Symbol::Known(Value::Number(x)) => !x.is_integer() && x.heap_bytes() < MAX_BITS / 8,
            _ => false,
        };
        match (a, b) {
            (Symbol::Known(a @ Value::Number(_)), Symbol::Known(b @ Value::Number(_))) => {
                return Ok(sign
                    .on_values(a, b)
                    .map_or(Symbol::Opaque, |it| Symbol::truth(Some(it))));
            }
            (Symbol::Known(_), Symbol::Known(_)) => {
                return self
                    .speculate(&[a.clone(), b.clone()], |nodes| Kind::Compare(sign, pair(nodes)));
            }
            _ if a.is_truth() && b.is_truth() && !sign.needs_order() => return Ok(Symbol::Truth),
            _ if !(is_number(a) && is_number(b)) => return Ok(Symbol::Opaque),
            (Symbol::Known(Value::Number(x)), Symbol::Fraction(_))
            | (Symbol::Fraction(_), Symbol::Known(Value::Number(x)))
                if x.is_large_real() =>
            {
                return Ok(Symbol::Opaque);
            }
            _ if !(is_integer(a) || is_integer(b)) => return Ok(Symbol::Truth),
            _ => {}
        }
        // Comparing a large real with an integer fails, unless it is an order and the two differ.
        let is_large =
            |it: &Symbol| matches!(it, Symbol::Known(Value::Number(x)) if x.is_large_real());
        if (is_large(a) || is_large(b))
            && !(sign.needs_order()
                && (self.is_less(a, b)? == Some(true) || self.is_less(b, a)? == Some(true)))
        {
            return Ok(Symbol::Opaque);
        }
        let not = |truth: Option<bool>| truth.map(|truth| !truth);
        Ok(Symbol::truth(match sign {
            Comparison::Less => self.is_less(a, b)?,
            Comparison::Greater => self.is_less(b, a)?,
            Comparison::GreaterOrEqual => not(self.is_less(a, b)?),
            Comparison::LessOrEqual => not(self.is_less(b, a)?),
            Comparison::Equal | Comparison::NotEqual => {
                let differ = match self.is_less(a, b)? {
                    Some(false) => self.is_less(b, a)?,
                    is_less => is_less,
                };
                if sign == Comparison::Equal { not(differ) } else { differ }
            }
        }))
    }
}
