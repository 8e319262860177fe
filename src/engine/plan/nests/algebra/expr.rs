//! Polynomials with rational coefficients, whose unknowns are *atoms*: variables, and operations
//! that cannot be multiplied out.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};

use super::written::Written;
use crate::math::arithmetic::functions::ArithmeticFunction;

/// A power is multiplied out only if that gives at most this many terms.
const MAX_EXPANDED: f64 = 400.0;

/// The user's loop variables are numbered from 0, in the order of their `for` clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variable(pub u8);

impl Variable {
    /// The variables that rewrites bring in start here, and have these letters.
    pub const FIRST_NEW: u8 = 32;
    pub const NEW_LETTERS: &str = "gdmqkjstuvwz";
    /// A parameter is a value from outside the sum. It is unknown, and is not summed over.
    pub const FIRST_PARAMETER: u8 = 48;
    /// The variable of a function that an operation holds.
    pub const ARGUMENT: Self = Self(63);

    pub fn bit(self) -> u64 {
        1 << self.0
    }

    pub fn is_summed(self) -> bool {
        self.0 < Self::FIRST_PARAMETER
    }
}

/// Every operation gives an integer for all integer operands, so a rewrite can move it anywhere.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Variable(Variable),
    /// `a // max(b, 1)`.
    Floor,
    /// `iroot(max(a, 0), degree)`.
    Root(u32),
    Min,
    Gcd,
    /// The function's value at the nearest number where it has one.
    Function(ArithmeticFunction),
    /// The function's value at the nearest number in its domain.
    Written(Arc<Written>),
    /// This base to the power of the operand, which is clamped to `0..=MAX_EXPONENT`.
    Power(IBig),
    /// The sum of a function from the first operand to the second.
    Total(Expr),
    /// With the fields f, g and j, the sum of f(d)·g(m) over d^j·m = `max(a, 1)`.
    Convolution(Expr, Expr, u32),
    /// This stands for an inner sum while a query is being read. The fields are its index in the
    /// reader's list, and a bound on its magnitude.
    Inner(usize, IBig),
    /// This and the operations below are *tests*, which give 1 for true and 0 for false.
    NotNegative,
    Zero,
    /// Whether `max(a, 1)` divides `b`.
    Divides,
    Prime,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Atom(Arc<(Operation, Vec<Expr>, u64)>);

impl Atom {
    /// The operands must have integer coefficients.
    pub fn new(operation: Operation, operands: Vec<Expr>) -> Self {
        debug_assert!(operands.iter().all(|it| it.denominator.is_one()));
        let own = if let Operation::Variable(variable) = operation { variable.bit() } else { 0 };
        let variables = operands.iter().fold(own, |all, it| all | it.variables());
        Self(Arc::new((operation, operands, variables)))
    }

    pub fn operation(&self) -> &Operation {
        &self.0.0
    }

    pub fn operands(&self) -> &[Expr] {
        &self.0.1
    }

    pub fn parts(&self) -> (&Operation, &[Expr]) {
        (&self.0.0, &self.0.1)
    }

    /// The set of the variables that it depends on, as their [`Variable::bit`]s.
    pub fn variables(&self) -> u64 {
        self.0.2
    }

    pub fn mentions(&self, variable: Variable) -> bool {
        self.variables() & variable.bit() != 0
    }

    /// Whether it depends on a variable that is summed over.
    pub fn varies(&self) -> bool {
        self.variables().trailing_zeros() < Variable::FIRST_PARAMETER.into()
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.operation(), Operation::Variable(_))
    }

    pub fn is_inner(&self) -> bool {
        matches!(self.operation(), Operation::Inner(..))
    }

    pub fn is_test(&self) -> bool {
        *self.operation() >= Operation::NotNegative
    }
}

impl From<Variable> for Atom {
    fn from(variable: Variable) -> Self {
        Self::new(Operation::Variable(variable), Vec::new())
    }
}

/// The power of each atom in a product.
pub type Monomial = BTreeMap<Atom, u32>;

/// The terms have integer coefficients, and share a denominator. The whole is in lowest terms.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Expr {
    terms: BTreeMap<Monomial, IBig>,
    denominator: IBig,
}

pub fn gcd(a: &IBig, b: &IBig) -> IBig {
    if a.is_zero() && b.is_zero() { IBig::ZERO } else { a.gcd(b).into() }
}

impl Expr {
    pub fn new(terms: impl IntoIterator<Item = (Monomial, IBig)>, denominator: IBig) -> Self {
        let mut sum = BTreeMap::<_, IBig>::new();
        for (monomial, coefficient) in terms {
            *sum.entry(monomial).or_default() += coefficient;
        }
        sum.retain(|_, coefficient| !coefficient.is_zero());
        if denominator.is_one() {
            return Self { terms: sum, denominator };
        }
        let common = sum.values().fold(denominator.clone(), |common, it| gcd(&common, it));
        sum.values_mut().for_each(|coefficient| *coefficient /= &common);
        Self { terms: sum, denominator: denominator / common }
    }

    pub fn constant(value: impl Into<IBig>) -> Self {
        Self::new([(Monomial::new(), value.into())], IBig::ONE)
    }

    /// The terms of the numerator.
    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&Monomial, &IBig)> + ExactSizeIterator {
        self.terms.iter()
    }

    pub fn denominator(&self) -> &IBig {
        &self.denominator
    }

    pub fn numerator(&self) -> Self {
        Self { terms: self.terms.clone(), denominator: IBig::ONE }
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn is_one(&self) -> bool {
        self.as_constant().is_some_and(|it| it.is_one())
    }

    /// The constant term of the numerator.
    pub fn offset(&self) -> IBig {
        self.terms.get(&Monomial::new()).cloned().unwrap_or_default()
    }

    pub fn as_constant(&self) -> Option<IBig> {
        let is_constant = self.denominator.is_one() && self.terms.keys().all(Monomial::is_empty);
        is_constant.then(|| self.offset())
    }

    /// Returns the monomial and the coefficient, if this is one term with no denominator.
    pub fn as_term(&self) -> Option<(&Monomial, &IBig)> {
        self.terms().next().filter(|_| self.terms.len() == 1 && self.denominator.is_one())
    }

    pub fn as_atom(&self) -> Option<&Atom> {
        let (monomial, coefficient) = self.as_term()?;
        let (atom, &power) = monomial.first_key_value()?;
        (coefficient.is_one() && monomial.len() == 1 && power == 1).then_some(atom)
    }

    pub fn variables(&self) -> u64 {
        self.terms.keys().flat_map(Monomial::keys).fold(0, |all, atom| all | atom.variables())
    }

    pub fn mentions(&self, variable: Variable) -> bool {
        self.variables() & variable.bit() != 0
    }

    /// The atoms of the terms, without those inside them.
    pub fn atoms(&self) -> BTreeSet<&Atom> {
        self.terms.keys().flat_map(Monomial::keys).collect()
    }

    /// The atoms at any depth. Each comes after those inside it.
    pub fn all_atoms(&self) -> Vec<&Atom> {
        self.atoms().into_iter().flat_map(Atom::with_inner).collect()
    }

    /// Counts the operations that evaluating it takes.
    pub fn size(&self) -> usize {
        let of_atom = |atom: &Atom| 1 + atom.operands().iter().map(Self::size).sum::<usize>();
        self.terms.keys().map(|monomial| 1 + monomial.keys().map(of_atom).sum::<usize>()).sum()
    }

    pub fn degree(&self) -> u32 {
        self.terms.keys().map(|monomial| monomial.values().sum()).max().unwrap_or(0)
    }

    /// The gcd of the numerator's coefficients.
    pub fn content(&self) -> IBig {
        self.terms.values().fold(IBig::ZERO, |common, it| gcd(&common, it))
    }

    /// The greatest monomial that divides every term.
    pub fn common(&self) -> Monomial {
        self.terms.keys().cloned().reduce(|a, b| shared(&a, &b)).unwrap_or_default()
    }

    /// Divides by a monomial that divides every term.
    pub fn without(&self, divisor: &Monomial) -> Self {
        let divided = |(monomial, coefficient): (&Monomial, &IBig)| {
            let left = monomial.iter().map(|(atom, power)| {
                (atom.clone(), power - divisor.get(atom).copied().unwrap_or(0))
            });
            (left.filter(|it| it.1 > 0).collect(), coefficient.clone())
        };
        Self::new(self.terms().map(divided), self.denominator.clone())
    }

    /// The divisor must be above 0.
    pub fn over(&self, divisor: &IBig) -> Self {
        Self::new(self.terms.clone(), &self.denominator * divisor)
    }

    pub fn power(&self, exponent: u32) -> Self {
        (0..exponent).fold(Self::constant(1), |product, _| product * self)
    }

    /// Whether this power is small enough to multiply out.
    pub fn can_raise(&self, exponent: u32) -> bool {
        let terms = self.terms.len() as f64;
        (1..=exponent).map(|k| (terms - 1.0) / f64::from(k) + 1.0).product::<f64>() <= MAX_EXPANDED
    }

    /// Sorts the terms into groups. `split` gives a monomial's group, and what is left of it there.
    pub fn grouped<K: Ord>(&self, split: impl Fn(&Monomial) -> (K, Monomial)) -> BTreeMap<K, Self> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (monomial, coefficient) in self.terms() {
            let (key, rest) = split(monomial);
            groups.entry(key).or_default().push((rest, coefficient.clone()));
        }
        let of_group = |(key, terms)| (key, Self::new(terms, self.denominator.clone()));
        groups.into_iter().map(of_group).collect()
    }

    /// Writes it as a polynomial in the chosen atoms, and gives each monomial's coefficient.
    pub fn collected(&self, is_chosen: impl Fn(&Atom) -> bool) -> BTreeMap<Monomial, Self> {
        self.grouped(|monomial| monomial.clone().into_iter().partition(|it| is_chosen(&it.0)))
    }

    /// The coefficient of each power of the atom, from the power 0 to the highest.
    pub fn coefficients(&self, atom: &Atom) -> Vec<Self> {
        let mut all = vec![Self::constant(0)];
        for (monomial, coefficient) in self.collected(|it| it == atom) {
            let power = monomial.values().sum::<u32>() as usize;
            all.resize(all.len().max(power + 1), Self::constant(0));
            all[power] = coefficient;
        }
        all
    }

    /// As [`Self::coefficients`], unless the variable also occurs inside another atom.
    pub fn polynomial_in(&self, variable: Variable) -> Option<Vec<Self>> {
        let all = self.coefficients(&variable.into());
        all.iter().all(|it| !it.mentions(variable)).then_some(all)
    }

    /// Replaces each atom of the terms, but none inside them.
    pub fn map(&self, mut replace: impl FnMut(&Atom) -> Self) -> Self {
        let values: BTreeMap<_, _> = self.atoms().into_iter().map(|it| (it, replace(it))).collect();
        if values.iter().all(|(atom, value)| value.as_atom() == Some(atom)) {
            return self.clone();
        }
        let of_term = |(monomial, coefficient): (&Monomial, &IBig)| {
            let powers = monomial.iter().map(|(atom, &power)| values[atom].power(power));
            powers.fold(Self::constant(coefficient.clone()), Mul::mul)
        };
        self.terms().map(of_term).sum::<Self>().over(&self.denominator)
    }

    /// Drops the terms that are multiples of the modulus.
    pub fn modulo(&self, modulus: &UBig) -> Self {
        let whole = &self.denominator * modulus;
        let kept = self.terms.clone().into_iter().filter(|it| !(&it.1 % &whole).is_zero());
        Self::new(kept, self.denominator.clone())
    }

    fn plus(&self, other: &Self) -> Self {
        [self.clone(), other.clone()].into_iter().sum()
    }

    fn minus(&self, other: &Self) -> Self {
        self.plus(&-other)
    }

    fn times(&self, other: &Self) -> Self {
        let products = self.terms().flat_map(|(a, x)| {
            other.terms().map(move |(b, y)| {
                let mut product = a.clone();
                for (atom, power) in b {
                    let total = product.entry(atom.clone()).or_default();
                    *total = if atom.is_test() { 1 } else { *total + power };
                }
                (product, x * y)
            })
        });
        Self::new(products, &self.denominator * &other.denominator)
    }
}

impl Atom {
    /// The atoms inside this one, and then itself.
    pub fn with_inner(&self) -> Vec<&Self> {
        self.operands().iter().flat_map(Expr::all_atoms).chain([self]).collect()
    }
}

/// The greatest monomial that divides both.
pub fn shared(a: &Monomial, b: &Monomial) -> Monomial {
    a.iter().filter_map(|(atom, &power)| Some((atom.clone(), power.min(*b.get(atom)?)))).collect()
}

impl From<Monomial> for Expr {
    fn from(monomial: Monomial) -> Self {
        Self::new([(monomial, IBig::ONE)], IBig::ONE)
    }
}

impl From<Atom> for Expr {
    fn from(atom: Atom) -> Self {
        Monomial::from([(atom, 1)]).into()
    }
}

impl From<Variable> for Expr {
    fn from(variable: Variable) -> Self {
        Atom::from(variable).into()
    }
}

impl std::iter::Sum for Expr {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let parts: Vec<_> = parts.collect();
        let lcm = |lcm: IBig, it: &Self| &it.denominator / gcd(&lcm, &it.denominator) * lcm;
        let denominator = parts.iter().fold(IBig::ONE, lcm);
        let scaled = |part: Self| {
            let scale = &denominator / part.denominator;
            part.terms.into_iter().map(move |(monomial, it)| (monomial, it * &scale))
        };
        Self::new(parts.into_iter().flat_map(scaled), denominator.clone())
    }
}

impl Neg for &Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        let mut negated = self.clone();
        negated.terms.values_mut().for_each(|coefficient| *coefficient = -&*coefficient);
        negated
    }
}

impl Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}

/// Defines an operator for an expression or a reference on the left, and either or an integer on
/// the right.
macro_rules! operator {
    ($trait:ident, $name:ident, $method:ident) => {
        operator!($trait, $name, $method, Expr);
        operator!($trait, $name, $method, &Expr);
    };
    ($trait:ident, $name:ident, $method:ident, $left:ty) => {
        operator!($trait, $name, $method, $left, Expr, |it| &it);
        operator!($trait, $name, $method, $left, &Expr, |it| it);
        operator!($trait, $name, $method, $left, i32, |it| &Expr::constant(it));
        operator!($trait, $name, $method, $left, &IBig, |it| &Expr::constant(it.clone()));
    };
    ($trait:ident, $name:ident, $method:ident, $left:ty, $right:ty, |$it:ident| $other:expr) => {
        impl $trait<$right> for $left {
            type Output = Expr;

            fn $name(self, $it: $right) -> Expr {
                self.$method($other)
            }
        }
    };
}
operator!(Add, add, plus);
operator!(Sub, sub, minus);
operator!(Mul, mul, times);
