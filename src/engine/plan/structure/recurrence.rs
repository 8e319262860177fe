//! Recognises a definition that is linear in its own earlier values.
//!
//! The body is read for a very large n. Each comparison then has a fixed outcome, from some n on.
//! Below the greatest such n, the *threshold*, the function is called in the ordinary way.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::ops::{Abs, BitTest, DivEuclid, Gcd, RemEuclid};
use dashu_int::{IBig, UBig};

use super::reader::{Algebra, MAX_BITS, Reader, Term};
use crate::base::error::Result;
use crate::engine::plan::normal::Polynomial;
use crate::lang::program::Program;
use crate::lang::value::{Comparison, Operator, Value, integer};
use crate::lang::workspace::Workspace;
use crate::math::arithmetic::euclid::gcd_u64;
use crate::math::residues::recurrence;

const MAX_ORDER: usize = 1 << 13;
/// The ordinary calls for more steps than this may nest too deep.
const MAX_CALLED_STEPS: f64 = 50_000.0;
const MAX_DEGREE: usize = 64;

/// A sum of multiples of earlier values and a polynomial in n, whose values are all integers.
#[derive(Clone)]
struct Linear {
    /// The multiple of f(n - lag), for each lag. A zero is kept, since that call is still made.
    multiples: BTreeMap<usize, IBig>,
    polynomial: Polynomial,
    /// If a `%` has been dropped, the sum is only congruent to the true value, modulo this.
    modulus: Option<IBig>,
    /// If the last operation was a `%`, this is its divisor.
    divisor: Option<IBig>,
}

impl Linear {
    fn of(term: Term<Self>) -> Self {
        match term {
            Term::Known(constant) => Self::plain(Polynomial::constant(constant)),
            Term::Open(linear) => linear,
        }
    }

    fn plain(polynomial: Polynomial) -> Self {
        Self { multiples: BTreeMap::new(), polynomial, modulus: None, divisor: None }
    }

    fn as_polynomial(&self) -> Option<&Polynomial> {
        (self.multiples.is_empty() && self.modulus.is_none()).then_some(&self.polynomial)
    }

    fn as_constant(&self) -> Option<IBig> {
        self.as_polynomial().filter(|it| it.degree() == 0).map(|it| it.at(&IBig::ZERO))
    }

    fn plus(mut self, other: Self) -> Self {
        other
            .multiples
            .into_iter()
            .for_each(|(lag, it)| *self.multiples.entry(lag).or_default() += it);
        Self { polynomial: self.polynomial.plus(&other.polynomial), ..self }.modulo(other.modulus)
    }

    /// `other` has no earlier values in it.
    fn times(mut self, other: Self) -> Option<Self> {
        (self.multiples.is_empty() || other.polynomial.degree() == 0).then_some(())?;
        let factor = other.polynomial.at(&IBig::ZERO);
        self.multiples.values_mut().for_each(|it| *it *= &factor);
        let polynomial = self.polynomial.times(&other.polynomial);
        let is_small = polynomial.degree() <= MAX_DEGREE
            && polynomial.bits(0).max(polynomial.denominator().bit_len()) <= MAX_BITS
            && self.multiples.values().all(|it| it.bit_len() <= MAX_BITS);
        is_small.then(|| Self { polynomial, ..self }.modulo(other.modulus))
    }

    fn modulo(self, modulus: Option<IBig>) -> Self {
        let moduli = self.modulus.into_iter().chain(modulus);
        Self { modulus: moduli.reduce(|a, b| a.gcd(b).into()), divisor: None, ..self }
    }
}

struct Linearity<'l> {
    function: usize,
    position: usize,
    arguments: &'l [Value],
    threshold: Option<IBig>,
    /// The lag of every call that the body makes, whether or not its value is used.
    lags: BTreeSet<usize>,
}

impl<'l> Linearity<'l> {
    fn new(function: usize, position: usize, arguments: &'l [Value]) -> Self {
        Self { function, position, arguments, threshold: None, lags: BTreeSet::new() }
    }
}

impl Algebra for Linearity<'_> {
    type Open = Linear;

    fn apply(&mut self, a: Term<Linear>, operator: Operator, b: Term<Linear>) -> Option<Linear> {
        let (a, b) = (Linear::of(a), Linear::of(b));
        let divisor = || b.as_constant().filter(|it| !it.is_zero());
        match operator {
            Operator::Add => Some(a.plus(b)),
            Operator::Subtract => Some(a.plus(b.times(Linear::of(Term::Known(IBig::NEG_ONE)))?)),
            Operator::Multiply if b.multiples.is_empty() => a.times(b),
            Operator::Multiply if a.multiples.is_empty() => b.times(a),
            Operator::Power if a.multiples.is_empty() => {
                let exponent =
                    usize::try_from(b.as_constant()?).ok().filter(|&it| it <= MAX_DEGREE)?;
                (0..exponent)
                    .try_fold(Linear::of(Term::Known(IBig::ONE)), |it, _| it.times(a.clone()))
            }
            Operator::Divide | Operator::FloorDivide => {
                let quotient = a.as_polynomial()?.over(&divisor()?);
                // A polynomial that is whole at degree + 1 integers in a row is whole at all of them.
                let is_whole =
                    |n| (quotient.numerator_at(&IBig::from(n)) % quotient.denominator()).is_zero();
                (0..=quotient.degree()).all(is_whole).then(|| Linear::plain(quotient.clone()))
            }
            Operator::Remainder => {
                Some(Linear { divisor: divisor(), ..a.modulo(Some(divisor()?.abs())) })
            }
            Operator::Multiply | Operator::Power => None,
        }
    }

    fn decide(&mut self, difference: Linear, sign: Comparison) -> Option<bool> {
        let leading = match difference.as_polynomial()?.numerators() {
            [] => &IBig::ZERO,
            [constant] => constant,
            [constant, slope] => {
                // The root is rounded down. The outcome is constant after it, and may agree at it too.
                let root = (-constant * slope.signum()).div_euclid(slope.clone().abs());
                let outcome = |value: &IBig| sign.holds(value.cmp(&IBig::ZERO));
                let differs_at_root = outcome(&(constant + slope * &root)) != outcome(slope);
                self.threshold = self.threshold.take().max(Some(root + u8::from(differs_at_root)));
                slope
            }
            _ => return None,
        };
        Some(sign.holds(leading.cmp(&IBig::ZERO)))
    }

    fn recur(&mut self, function: usize, mut arguments: Vec<Term<Linear>>) -> Option<Linear> {
        (function == self.function).then_some(())?;
        let index = Linear::of(arguments.remove(self.position));
        let others = self.arguments.iter().enumerate().filter(|&(at, _)| at != self.position);
        let is_unchanged = arguments.into_iter().zip(others).all(|(term, (_, value))| match term {
            Term::Known(known) => Value::from(known) == *value,
            _ => false,
        });
        is_unchanged.then_some(())?;
        let lag = Linear::plain(Polynomial::variable().plus(&index.as_polynomial()?.negated()));
        let lag =
            usize::try_from(lag.as_constant()?).ok().filter(|it| (1..1 << 30).contains(it))?;
        self.lags.insert(lag);
        Some(Linear { multiples: [(lag, IBig::ONE)].into(), ..Linear::plain(Polynomial::ZERO) })
    }
}

/// From the threshold on, f(n) is a sum of multiples of earlier values and a polynomial in n.
pub struct Recurrence {
    /// Which argument is n. The others are passed on unchanged.
    pub position: usize,
    pub threshold: IBig,
    /// The lags are all multiples of this, so f(n) needs only the n of one residue class.
    stride: usize,
    /// Each lag is counted in strides, and comes with its multiple. They are in rising order.
    lags: Vec<(usize, IBig)>,
    polynomial: Polynomial,
    modulus: Option<IBig>,
    divisor: Option<IBig>,
}

impl Recurrence {
    /// Reads the function as a recurrence in any one of its arguments.
    pub fn of(program: &Program, function: usize, arguments: &[Value]) -> Option<Self> {
        let definition = &program.functions[function];
        let is_integer = |it: &Value| matches!(it, Value::Number(number) if number.is_integer());
        (!definition.has_effect && arguments.iter().all(is_integer)).then_some(())?;
        let frame = |slot: usize| arguments.get(slot).cloned();
        (0..arguments.len()).find_map(|position| {
            let mut reader =
                Reader::new(Linearity::new(function, position, arguments), program, &frame);
            reader.bind(position, Some(Term::Open(Linear::plain(Polynomial::variable()))));
            let Linear { multiples, polynomial, modulus, divisor } =
                Linear::of(reader.term(&definition.body)?);
            // A call whose value is not used may still fail, at an argument that is not a base.
            (multiples.len() == reader.algebra.lags.len()).then_some(())?;
            let stride = multiples.keys().map(|&lag| lag as u64).reduce(gcd_u64)? as usize;
            let lags: Vec<_> = multiples.into_iter().map(|(lag, it)| (lag / stride, it)).collect();
            let divisor = divisor.filter(|it| Some(it.clone().abs()) == modulus);
            let threshold = reader.algebra.threshold?;
            Some(Self { position, threshold, stride, lags, polynomial, modulus, divisor })
                .filter(|it| it.order() <= MAX_ORDER)
        })
    }

    pub fn order(&self) -> usize {
        self.lags[self.lags.len() - 1].0
    }

    /// The divisor of the `%` that the body ends with, if every other `%` in it can be dropped.
    pub fn divisor(&self) -> Option<&IBig> {
        self.divisor.as_ref()
    }

    /// Whether the recurrence gives the values modulo this number, or with None the exact ones.
    pub fn holds_modulo(&self, modulus: Option<&IBig>) -> bool {
        self.modulus.as_ref().is_none_or(|own| modulus.is_some_and(|it| (own % it).is_zero()))
    }

    /// Returns the *bases* of f(n): the arguments below the threshold that its recursion ends at.
    /// Returns None if n is so low that it may not need them all.
    pub fn bases(&self, n: &IBig) -> Option<Vec<IBig>> {
        let (order, stride) = (self.order(), IBig::from(self.stride));
        // By Schur's bound on the Frobenius number, the lags add up to every distance past this.
        let enough = (self.lags[0].0 + 1) * order;
        (n - &self.threshold >= &stride * enough).then_some(())?;
        let lowest = &self.threshold - &stride * order;
        let start = IBig::from((n - &lowest).rem_euclid(&stride)) + lowest;
        Some((0..order).map(|at| &start + &stride * at).collect())
    }

    /// Returns the lowest base, and the denominator Q(x) of the generating function from there on.
    /// Returns None unless f is an integer at each base, found without recursion.
    pub fn as_sequence(
        &self,
        program: &Program,
        function: usize,
        arguments: &[Value],
        most_bases: usize,
    ) -> Option<(IBig, Vec<IBig>)> {
        let bases = Some(self.order() * self.stride).filter(|&it| it <= most_bases)?;
        let (lowest, frame) = (&self.threshold - bases, |slot: usize| arguments.get(slot).cloned());
        let algebra = Linearity::new(function, self.position, arguments);
        let mut reader = Reader::new(algebra, program, &frame);
        for base in 0..bases {
            reader.bind(self.position, Some(Term::Known(&lowest + base)));
            reader.integer(&program.functions[function].body)?;
        }
        let lags: Vec<_> =
            self.lags.iter().map(|(lag, it)| (lag * self.stride, it.clone())).collect();
        Some((lowest, recurrence::denominator(&lags, self.polynomial.numerators().len())))
    }

    /// Estimates the nanoseconds of [`Self::value`] under a modulus.
    pub fn cost(&self, n: &IBig) -> f64 {
        recurrence::cost(self.order() + self.polynomial.numerators().len() + 2, n.bit_len())
    }

    /// Whether Bostan and Mori's halving beats ordinary calls that would have `distance` to go.
    /// Ordinary calls remember their results, so they take over once halving has `spent` as much as
    /// they would cost.
    pub fn pays(&self, n: &IBig, distance: f64, spent: f64) -> bool {
        let steps = distance / self.stride as f64;
        let of_calls = 50.0 * steps * self.lags.len() as f64;
        steps > MAX_CALLED_STEPS || steps > 100.0 && spent + self.cost(n) < of_calls
    }

    /// Appends the next term to those from the argument `start` on.
    fn extend(&self, terms: &mut Vec<IBig>, start: &IBig, modulus: Option<&IBig>) {
        let earlier = self.lags.iter().map(|(lag, multiple)| multiple * &terms[terms.len() - lag]);
        let n = start + IBig::from(self.stride) * terms.len();
        let term = earlier.sum::<IBig>() + self.polynomial.at(&n);
        terms.push(if let Some(modulus) = modulus { term % modulus } else { term });
    }

    /// Finds f(n), or with a modulus a congruent number. `terms` are the values at the bases, of which
    /// `start` is the first. Returns None if the numbers on the way are too large.
    pub fn value(
        &self,
        work: &mut Workspace,
        n: &IBig,
        (start, mut terms): (&IBig, Vec<IBig>),
        modulus: Option<&IBig>,
    ) -> Result<Option<IBig>> {
        work.charge(self.cost(n).min(1e9) as usize)?;
        let position = UBig::try_from((n - start) / self.stride).expect("n is past the bases");
        let doubles = || self.lags.iter().map(|it| &it.1).sum::<IBig>() > IBig::ONE;
        if modulus.is_none()
            && doubles()
            && self.lower_bound(n, start, terms.clone()) > Some(IBig::ZERO)
        {
            let later = position.to_f64().value() - self.terms_to_bound() as f64;
            integer::check_estimate(later / self.order() as f64 - 2.0)?;
        }
        let forcing = self.polynomial.numerators().len();
        (0..forcing).for_each(|_| self.extend(&mut terms, start, modulus));
        let denominator = recurrence::denominator(&self.lags, forcing);
        Ok(recurrence::term(denominator, &terms, &position, modulus, work.control)?)
    }

    fn terms_to_bound(&self) -> usize {
        (70 * self.order()).min(2 * MAX_ORDER)
    }

    /// A lower bound on a distant f(n), if nothing in the recurrence is negative. The least of the
    /// latest terms then never falls.
    pub fn lower_bound(&self, n: &IBig, start: &IBig, mut terms: Vec<IBig>) -> Option<IBig> {
        let (order, multiples) = (self.order(), self.lags.iter().map(|it| &it.1));
        let shifted = self.polynomial.of(&Polynomial::linear(1, self.threshold.clone()));
        let mut parts = multiples.clone().chain(shifted.numerators()).chain(&terms);
        let is_natural = parts.all(|it| *it >= IBig::ZERO) && multiples.sum::<IBig>() > IBig::ZERO;
        let is_distant = n - start > IBig::from(self.stride) * self.terms_to_bound();
        (is_natural && is_distant && self.modulus.is_none()).then_some(())?;
        // Cutting each term down keeps it short, and keeps the bound true.
        while terms.len() < self.terms_to_bound() {
            self.extend(&mut terms, start, None);
            let latest = terms.pop()?.min(i64::MAX.into());
            terms.push(latest);
        }
        terms.into_iter().rev().take(order).min()
    }
}
