//! An interval for each variable, and what follows from them for any expression. Every proof of a
//! sign rests on this.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest};

use super::expr::{Atom, Expr, Operation, Variable};
use super::interval::Interval;
use super::operation::{floor, power, root};
use crate::math::arithmetic::functions::{ArithmeticFunction, Combine};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bounds(pub BTreeMap<Variable, Interval>);

/// The least argument that the function takes.
pub fn least_argument(function: ArithmeticFunction) -> u8 {
    1 + u8::from(matches!(function.combine(), Combine::Least | Combine::Greatest))
}

fn of_function(function: ArithmeticFunction, argument: &Interval) -> Interval {
    use ArithmeticFunction::*;
    let most = argument.at_least(2).high;
    match function {
        Moebius => Interval::new(-1, 1),
        FactorCount | DistinctCount => Interval::new(0, most.bit_len()),
        FactorSum | DistinctSum => Interval::new(0, most),
        Totient | DivisorCount | Radical | LeastFactor | GreatestFactor => Interval::new(1, most),
        DivisorSum | DivisorSquareSum => Interval::new(1, most.pow(3)),
    }
}

impl Bounds {
    pub fn with(&self, variable: Variable, interval: Interval) -> Self {
        let mut bounds = self.clone();
        bounds.0.insert(variable, interval);
        bounds
    }

    /// An interval that holds every value of the expression.
    pub fn of(&self, expr: &Expr) -> Interval {
        let mut sum = Interval::new(0, 0);
        for (monomial, coefficient) in expr.terms() {
            let powers = monomial.iter().map(|(atom, &power)| self.of_atom(atom).power(power));
            let term = powers.fold(Interval::point(coefficient.clone()), |a, b| a.times(&b));
            sum = Interval::new(sum.low + term.low, sum.high + term.high);
        }
        match expr.denominator() {
            one if one.is_one() => sum,
            other => Interval::new(floor(&sum.low, other), -floor(&-sum.high, other)),
        }
    }

    pub fn of_atom(&self, atom: &Atom) -> Interval {
        if let Operation::Variable(variable) = atom.operation() {
            return self.0[variable].clone();
        }
        let operands: Vec<_> = atom.operands().iter().map(|it| self.of(it)).collect();
        let points: Option<Vec<_>> = operands.iter().map(|it| it.as_point().cloned()).collect();
        let value = points.and_then(|points| atom.operation().apply(&points));
        value.map_or_else(|| Self::of_operation(atom, &operands), Interval::point)
    }

    /// Bounds an operation from the intervals of its operands, without ever evaluating it.
    fn of_operation(atom: &Atom, operands: &[Interval]) -> Interval {
        let within = |most: IBig| Interval::new(-&most, most);
        let of_function_on = |function: &Expr, arguments: &Interval| {
            Self::default().with(Variable::ARGUMENT, arguments.clone()).of(function)
        };
        let zero = &IBig::ZERO;
        match (atom.operation(), operands) {
            (Operation::Floor, [a, b]) => Interval::around(
                [(&a.low, &b.low), (&a.low, &b.high), (&a.high, &b.low), (&a.high, &b.high)]
                    .map(|(a, b)| floor(a, b)),
            ),
            (&Operation::Root(k), [a]) => Interval::new(root(&a.low, k), root(&a.high, k)),
            (Operation::Min, [a, b]) => {
                // The lesser of x and -x is never above 0, which is how `abs` is written.
                let is_opposite = atom.operands()[0] == -&atom.operands()[1];
                let high = (&a.high).min(&b.high);
                let high = if is_opposite { high.min(zero) } else { high };
                Interval::new((&a.low).min(&b.low).clone(), high.clone())
            }
            (Operation::Gcd, all) => {
                let nonzero = all.iter().filter(|it| !it.contains(zero));
                match nonzero.map(Interval::magnitude).min() {
                    Some(most) => Interval::new(1, most),
                    None => Interval::new(0, all.iter().map(Interval::magnitude).sum::<IBig>()),
                }
            }
            (&Operation::Function(function), [a]) => of_function(function, a),
            (Operation::Written(function), [a]) => function.interval(a),
            (Operation::Power(base), [a]) if *base > IBig::ZERO => {
                Interval::new(power(base, &a.low), power(base, &a.high))
            }
            (Operation::Power(base), [a]) => within(power(&base.abs().max(IBig::ONE), &a.high)),
            (Operation::Total(function), [low, high]) => {
                match Interval::new(low.low.clone(), high.high.clone()) {
                    reach if reach.is_empty() => Interval::new(0, 0),
                    reach => {
                        of_function_on(function, &reach).times(&Interval::new(0, reach.width()))
                    }
                }
            }
            (Operation::Convolution(f, g, _), [a]) => {
                let divisors = Interval::new(1, a.at_least(1).high);
                let [f, g] = [f, g].map(|it| of_function_on(it, &divisors).magnitude());
                within(f * g * divisors.high)
            }
            (Operation::Inner(_, most), _) => within(most.clone()),
            (Operation::NotNegative, [a]) => Interval::new(a.low >= *zero, a.high >= *zero),
            (Operation::Zero, [a]) => Interval::new(0, a.contains(zero)),
            (Operation::Divides, [a, b]) => {
                Interval::new(0, b.contains(zero) || a.low <= b.magnitude())
            }
            (Operation::Prime, [a]) => Interval::new(0, a.high > IBig::ONE),
            _ => unreachable!("each operation has its number of operands"),
        }
    }

    pub fn is_positive(&self, expr: &Expr) -> bool {
        self.of(expr).is_positive()
    }

    /// Whether the intervals of its operands prove that the test fails. Primality is never
    /// evaluated here, so a range of primes keeps its ends, even if they are not prime.
    pub fn rules_out(&self, test: &Atom) -> bool {
        let operands: Vec<_> = test.operands().iter().map(|it| self.of(it)).collect();
        Self::of_operation(test, &operands).high.is_zero()
    }

    /// Cuts off the ends of each summed variable's interval where the test cannot hold, by
    /// bisection. Returns None if it can hold nowhere.
    pub fn narrow(&mut self, test: &Atom) -> Option<()> {
        let variables = self.0.keys().copied().filter(|&it| it.is_summed() && test.mentions(it));
        for variable in variables.collect::<Vec<_>>() {
            for is_upper in [true, false] {
                (!self.rules_out(test)).then_some(())?;
                let Interval { low, high } = self.0[&variable].clone();
                let (end, far) = if is_upper { (high, low) } else { (low, high) };
                let mut fails_as_far_as = |value: &IBig| {
                    self.0.insert(variable, Interval::around([end.clone(), value.clone()]));
                    self.rules_out(test)
                };
                let mut kept = end.clone();
                if fails_as_far_as(&end) {
                    let mut failed = std::mem::replace(&mut kept, far.clone());
                    while (&kept - &failed).abs() > IBig::ONE {
                        let middle = (&kept + &failed) >> 1;
                        *(if fails_as_far_as(&middle) { &mut failed } else { &mut kept }) =
                            middle.clone();
                    }
                }
                self.0.insert(variable, Interval::around([kept, far]));
            }
        }
        (!self.rules_out(test)).then_some(())
    }
}
