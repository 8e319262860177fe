//! Builds atoms in their simplest form. A result equals the operation only within the bounds.

use dashu_int::IBig;
use dashu_int::ops::DivRem;

use super::bounds::Bounds;
use super::expr::{Atom, Expr, Monomial, Operation, Variable, gcd, shared};
use super::operation::floor;
use crate::math::arithmetic::functions::ArithmeticFunction;

impl Expr {
    /// The terms that are not constant.
    pub fn varying(&self) -> Self {
        self - &self.offset()
    }

    /// Divides by a term as far as that goes, and returns the quotient and the remainder.
    pub(super) fn divided(&self, (divisor, scale): (&Monomial, &IBig)) -> (Self, Self) {
        let multiples = self.terms().filter(|it| shared(it.0, divisor) == *divisor);
        let multiples = multiples.map(|(monomial, it)| (monomial.clone(), it.div_rem(scale).0));
        let multiples = Self::new(multiples, IBig::ONE);
        (multiples.without(divisor), self - multiples * scale)
    }

    /// The only quotient or root among the terms, with its coefficient and the other terms.
    pub(super) fn around_rounding(&self) -> Option<(&Atom, Self, Self)> {
        let rounds = |it: &&Atom| matches!(it.operation(), Operation::Floor | Operation::Root(_));
        let [atom] = self.atoms().into_iter().filter(rounds).collect::<Vec<_>>()[..] else {
            return None;
        };
        let [rest, coefficient] = self.coefficients(atom).try_into().ok()?;
        Some((atom, coefficient, rest))
    }
}

impl Bounds {
    pub fn apply(&self, operation: Operation, operands: Vec<Expr>) -> Expr {
        match (&operation, &operands[..]) {
            (Operation::Floor, [a, b]) => self.floor(a, b),
            (Operation::Min, [a, b]) => self.min(a, b),
            (Operation::Gcd, _) => self.gcd(operands),
            (Operation::Convolution(f, g, 1), [a]) => self.convolution(f, g, a),
            (Operation::NotNegative, [a]) => self.not_negative(a),
            (Operation::Zero, [a]) => self.zero(a),
            (Operation::Divides, [a, b]) => self.divides(a, b),
            _ => self.atom(operation, operands),
        }
    }

    /// Makes the atom as it is, unless it has only one value.
    pub(super) fn atom(&self, operation: Operation, operands: Vec<Expr>) -> Expr {
        let atom = Atom::new(operation, operands);
        self.of_atom(&atom).as_point().map_or_else(|| atom.into(), |it| Expr::constant(it.clone()))
    }

    /// Builds the expression afresh, with the atoms at any depth that `replace` has a value for.
    pub fn rebuild(&self, expr: &Expr, replace: &dyn Fn(&Atom) -> Option<Expr>) -> Expr {
        expr.map(|atom| {
            replace(atom).unwrap_or_else(|| {
                let operands = atom.operands().iter().map(|it| self.rebuild(it, replace));
                self.apply(atom.operation().clone(), operands.collect())
            })
        })
    }

    pub fn substitute(&self, expr: &Expr, variable: Variable, value: &Expr) -> Expr {
        self.rebuild(expr, &|it| {
            (*it.operation() == Operation::Variable(variable)).then(|| value.clone())
        })
    }

    /// Turns an expression in one variable into a function that an operation can hold.
    pub fn function_of(&self, expr: &Expr, variable: Variable) -> Expr {
        let bounds = self.with(Variable::ARGUMENT, self.0[&variable].clone());
        bounds.substitute(expr, variable, &Variable::ARGUMENT.into())
    }

    /// Keeps the atoms of the monomial that are above 0.
    pub fn positive_part(&self, mut monomial: Monomial) -> Monomial {
        monomial.retain(|atom, _| self.of_atom(atom).is_positive());
        monomial
    }

    /// Returns `expr // divisor`, if the divisor divides all but the constant term, and that term's
    /// quotient is the same throughout the bounds.
    pub(super) fn cancelled(&self, expr: &Expr, divisor: &Monomial) -> Option<Expr> {
        let operands = vec![Expr::constant(expr.offset()), divisor.clone().into()];
        let offset = self.atom(Operation::Floor, operands).as_constant()?;
        (!divisor.is_empty()).then(|| expr.varying().without(divisor) + &offset)
    }

    /// Writes `r + a // b` as one quotient.
    pub fn as_quotient(&self, expr: &Expr) -> Option<(Expr, Expr)> {
        let (atom, coefficient, rest) = expr.around_rounding()?;
        let (Operation::Floor, [a, b]) = atom.parts() else { return None };
        (coefficient.is_one() && self.is_positive(b)).then(|| (rest * b + a, b.clone()))
    }

    pub fn floor(&self, dividend: &Expr, divisor: &Expr) -> Expr {
        if divisor.is_one() {
            return dividend.clone();
        } else if !self.is_positive(divisor) {
            return self.atom(Operation::Floor, vec![dividend.clone(), divisor.clone()]);
        } else if let Some((a, b)) = self.as_quotient(dividend)
            && (dividend.as_atom().is_some() || b.as_constant().is_some())
        {
            return self.floor(&a, &(b * divisor));
        }
        let varying = dividend.varying();
        let content = gcd(&varying.content(), &divisor.content());
        if !content.is_one() {
            let dividend = varying.over(&content) + &floor(&dividend.offset(), &content);
            return self.floor(&dividend, &divisor.over(&content));
        }
        let common = self.positive_part(shared(&varying.common(), &divisor.common()));
        if let Some(dividend) = self.cancelled(dividend, &common) {
            return self.floor(&dividend, &divisor.without(&common));
        }
        match divisor.as_term().map(|term| dividend.divided(term)) {
            Some((whole, rest)) if !whole.is_zero() => whole + self.floor(&rest, divisor),
            _ if let Some(quotient) = self.in_two_steps(dividend, divisor) => quotient,
            _ => self.atom(Operation::Floor, vec![dividend.clone(), divisor.clone()]),
        }
    }

    /// Writes `(n + c*x) // (m*x)` as `(n // x + c) // m`, which sees x only through a quotient.
    fn in_two_steps(&self, dividend: &Expr, divisor: &Expr) -> Option<Expr> {
        let (x, m) = divisor.as_term().filter(|it| !it.0.is_empty() && *it.1 > IBig::ONE)?;
        let (c, n) = dividend.divided((x, &IBig::ONE));
        (!c.as_constant()?.is_zero() && n.as_constant().is_some()).then_some(())?;
        Some(self.floor(&(self.floor(&n, &x.clone().into()) + c), &Expr::constant(m.clone())))
    }

    pub fn ceil(&self, dividend: &Expr, divisor: &Expr) -> Expr {
        self.floor(&(dividend - 1), divisor) + 1
    }

    pub fn root(&self, operand: &Expr, degree: u32) -> Expr {
        self.atom(Operation::Root(degree), vec![operand.clone()])
    }

    pub fn min(&self, a: &Expr, b: &Expr) -> Expr {
        match [a.min(b), a.max(b)] {
            [a, b] | [b, a] if self.is_at_most(a, b) => a.clone(),
            both => self.atom(Operation::Min, both.map(Expr::clone).into()),
        }
    }

    pub fn gcd(&self, operands: Vec<Expr>) -> Expr {
        let flattened = operands.into_iter().flat_map(|it| match it.as_atom().map(Atom::parts) {
            Some((Operation::Gcd, inner)) => inner.to_vec(),
            _ if self.of(&it).high <= IBig::ZERO => vec![-it],
            _ => vec![it],
        });
        let mut operands: Vec<_> = flattened.filter(|it| !it.is_zero()).collect();
        operands.sort_unstable();
        operands.dedup();
        for (i, j) in (0..operands.len()).flat_map(|i| (0..operands.len()).map(move |j| (i, j))) {
            if let Some(shorter) = self.reduced_by(&operands[i], &operands[j]).filter(|_| i != j) {
                operands[i] = shorter;
                return self.gcd(operands);
            }
        }
        let common = operands.iter().map(Expr::common).reduce(|a, b| shared(&a, &b));
        match (&operands[..], self.positive_part(common.unwrap_or_default())) {
            ([only], _) => -self.min(only, &-only),
            (_, common) if common.is_empty() => self.atom(Operation::Gcd, operands),
            (_, common) => {
                self.gcd(operands.iter().map(|it| it.without(&common)).collect())
                    * Expr::from(common)
            }
        }
    }

    /// A step of Euclid's algorithm: subtracts a multiple of `other`, if that leaves fewer terms. So
    /// gcd(N - a, a) becomes gcd(N, a). The bounds must still prove that the gcd is not 0.
    fn reduced_by(&self, operand: &Expr, other: &Expr) -> Option<Expr> {
        let (last, scale) = other.terms().next_back().filter(|it| !it.0.is_empty())?;
        let rest = operand - other * &(operand.terms().find(|it| it.0 == last)?.1 / scale);
        let is_nonzero = [&rest, other].iter().any(|it| !self.of(it).contains(&IBig::ZERO));
        (is_nonzero && rest.terms().len() < operand.terms().len()).then_some(rest)
    }

    pub fn function(&self, function: ArithmeticFunction, argument: &Expr) -> Expr {
        self.atom(Operation::Function(function), vec![argument.clone()])
    }

    /// A convolution of 1, n and μ that has a name of its own is given by that name.
    fn convolution(&self, f: &Expr, g: &Expr, argument: &Expr) -> Expr {
        use ArithmeticFunction::{DivisorCount, DivisorSum, Moebius, Totient};
        let (one, n) = (&Expr::constant(1), &Expr::from(Variable::ARGUMENT));
        let mu = &Atom::new(Operation::Function(Moebius), vec![n.clone()]).into();
        let is = |a, b| [f, g] == [a, b] || [f, g] == [b, a];
        let named = [(one, one, DivisorCount), (one, n, DivisorSum), (mu, n, Totient)];
        match named.into_iter().find(|&(a, b, _)| is(a, b)) {
            Some((.., function)) => self.function(function, argument),
            None if is(mu, one) => self.not_negative(&(one - argument)),
            None => {
                let operation = Operation::Convolution(f.max(g).clone(), f.min(g).clone(), 1);
                self.atom(operation, vec![argument.clone()])
            }
        }
    }
}
