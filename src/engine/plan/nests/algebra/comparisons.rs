//! Builds tests in their simplest form. A result equals the test only within the bounds.

use dashu_int::IBig;
use dashu_int::ops::{Abs, RemEuclid};

use super::bounds::Bounds;
use super::expr::{Atom, Expr, Operation, gcd, shared};
use super::operation::floor;
use crate::math::arithmetic::functions::ArithmeticFunction;

impl Bounds {
    /// Whether `a <= b` is proved.
    pub fn is_at_most(&self, a: &Expr, b: &Expr) -> bool {
        let difference = b - a;
        self.is_never_negative(&difference) || self.rises_with_operands(&difference)
    }

    /// Whether `expr >= 0` is proved. A positive common factor is taken out first, since intervals
    /// alone cannot prove it for `a*b - a`.
    fn is_never_negative(&self, expr: &Expr) -> bool {
        match self.positive_part(expr.common()) {
            common if common.is_empty() => self.of(expr).low >= IBig::ZERO,
            common => self.of(&expr.without(&common)).low >= IBig::ZERO,
        }
    }

    /// Proves that `c + f - g` is not negative, for two quotients or two like roots. Intervals
    /// alone cannot, since f and g move together.
    fn rises_with_operands(&self, expr: &Expr) -> bool {
        let varying = expr.varying();
        let [x, y] = varying.atoms().into_iter().collect::<Vec<_>>()[..] else { return false };
        let is_ordered = |[f, g]: [&Atom; 2]| match (f.parts(), g.parts()) {
            _ if varying != Expr::from(f.clone()) - Expr::from(g.clone()) => false,
            ((Operation::Floor, [a, b]), (Operation::Floor, [c, d])) => {
                self.is_positive(b)
                    && self.is_positive(d)
                    && self.is_never_negative(&(a * d - c * b))
            }
            ((Operation::Root(j), [a]), (Operation::Root(k), [b])) => {
                j == k && self.is_at_most(b, a)
            }
            _ => false,
        };
        expr.offset() >= IBig::ZERO && (is_ordered([x, y]) || is_ordered([y, x]))
    }

    /// The test of `expr >= 0`. It is 0, 1 or a product of tests.
    pub fn not_negative(&self, expr: &Expr) -> Expr {
        let (expr, zero) = (&expr.numerator(), &Expr::constant(0));
        if self.is_at_most(zero, expr) {
            return Expr::constant(1);
        } else if self.is_at_most(&(expr + 1), zero) {
            return Expr::constant(0);
        }
        let varying = expr.varying();
        let content = varying.content();
        if !content.is_one() {
            return self.not_negative(&(varying.over(&content) + &floor(&expr.offset(), &content)));
        }
        let common = self.positive_part(varying.common());
        if let Some(simpler) = self.cancelled(expr, &common).or_else(|| self.unrounded(expr)) {
            return self.not_negative(&simpler);
        }
        for atom in expr.atoms() {
            if let (Operation::Min, [a, b]) = atom.parts()
                && let [rest, scale] = &expr.coefficients(atom)[..]
                && self.is_positive(scale)
            {
                return self.not_negative(&(rest + scale * a))
                    * self.not_negative(&(rest + scale * b));
            }
        }
        self.atom(Operation::NotNegative, vec![expr.clone()])
    }

    /// Gives an expression that is negative exactly where this one is, and lacks its quotient or
    /// root. So `b <= N // a` becomes `a*b <= N`.
    fn unrounded(&self, expr: &Expr) -> Option<Expr> {
        let (atom, sign, rest) = expr.around_rounding()?;
        let is_added = sign.is_one();
        (is_added || (-sign).is_one()).then_some(())?;
        // The test is that the atom reaches the threshold, or else that it does not.
        let threshold = if is_added { -rest } else { rest + 1 };
        let surplus = match atom.parts() {
            (Operation::Floor, [a, b]) if self.is_positive(b) => a - threshold * b,
            (&Operation::Root(k), [a])
                if self.is_positive(&threshold) && threshold.can_raise(k) =>
            {
                a - threshold.power(k)
            }
            _ => return None,
        };
        Some(if is_added { surplus } else { -surplus - 1 })
    }

    /// The opposite of a truth.
    pub fn not(&self, truth: &Expr) -> Expr {
        match truth.as_atom().map(Atom::parts) {
            Some((Operation::NotNegative, [operand])) => self.not_negative(&(-operand - 1)),
            _ => -truth + 1,
        }
    }

    pub fn zero(&self, expr: &Expr) -> Expr {
        let (expr, values) = (&expr.numerator(), self.of(expr));
        let between = || self.not_negative(expr) * self.not_negative(&-expr);
        if expr.as_constant().is_some() || !values.contains(&IBig::ZERO) {
            return Expr::constant(expr.is_zero());
        } else if let Some(test) = self.remainder_is(expr) {
            return test;
        } else if values.low.is_zero() || values.high.is_zero() {
            return between();
        }
        let is_last_negative = expr.terms().next_back().is_some_and(|it| *it.1 < IBig::ZERO);
        let expr = if is_last_negative { -expr } else { expr.clone() }.over(&expr.content());
        let expr = expr.without(&self.positive_part(expr.common()));
        match expr.as_atom().map(Atom::operation) {
            Some(Operation::Function(ArithmeticFunction::Moebius)) => -expr.power(2) + 1,
            _ if self.unrounded(&expr).is_some() => between(),
            _ => self.atom(Operation::Zero, vec![expr]),
        }
    }

    /// `r == k*b * (a // b)` holds if k*b divides r, and `k*a - r` lies from 0 to below k*b. This is
    /// how `a % b == c` comes to be a test of divisibility.
    fn remainder_is(&self, expr: &Expr) -> Option<Expr> {
        expr.atoms().into_iter().find_map(|atom| {
            let (Operation::Floor, [a, b]) = atom.parts() else { return None };
            let [rest, scale] = expr.coefficients(atom).try_into().ok()?;
            let k = (scale.content() / b.content().max(IBig::ONE)).abs();
            let modulus = b * &k;
            (self.is_positive(b) && !k.is_zero() && !modulus.is_one()).then_some(())?;
            let r = if scale == modulus { -rest } else { (scale == -&modulus).then_some(rest)? };
            let excess = a * &k - &r;
            let is_within =
                self.not_negative(&excess) * self.not_negative(&(&modulus - excess - 1));
            Some(is_within * self.divides(&modulus, &r))
        })
    }

    pub fn divides(&self, divisor: &Expr, dividend: &Expr) -> Expr {
        let atom = |a: &Expr, b: &Expr| self.atom(Operation::Divides, vec![a.clone(), b.clone()]);
        if divisor.is_one() || dividend.is_zero() {
            return Expr::constant(1);
        } else if !self.is_positive(divisor) {
            return atom(divisor, dividend);
        } else if let Some(modulus) = divisor.as_constant() {
            let terms = dividend.terms().map(|(it, k)| (it.clone(), k.rem_euclid(&modulus).into()));
            let dividend = Expr::new(terms, IBig::ONE);
            return match gcd(&modulus, &dividend.varying().content()) {
                common if common.is_one() => atom(divisor, &dividend),
                common if !(dividend.offset() % &common).is_zero() => Expr::constant(0),
                common => self.divides(&divisor.over(&common), &dividend.over(&common)),
            };
        }
        let common = self.positive_part(shared(&divisor.common(), &dividend.common()));
        match divisor.as_term().map(|term| dividend.divided(term)) {
            Some((whole, rest)) if !whole.is_zero() => self.divides(divisor, &rest),
            _ if common.is_empty() => atom(divisor, dividend),
            _ => self.divides(&divisor.without(&common), &dividend.without(&common)),
        }
    }

    pub fn prime(&self, operand: &Expr) -> Expr {
        self.atom(Operation::Prime, vec![operand.clone()])
    }
}
