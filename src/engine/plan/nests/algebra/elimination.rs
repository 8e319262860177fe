//! Sums over one variable, which leaves sums over the others.

use dashu_int::IBig;

use super::bounds::Bounds;
use super::expr::{Atom, Expr, Monomial, Operation, Variable};
use super::solve::Solution;
use super::sum::Sum;

/// Each choice of the greatest lower end and the least upper one makes a sum of its own, and there
/// may be at most this many.
const MAX_CHOICES: usize = 9;

/// Sums the polynomial with these coefficients from 1 to `end`. The difference of two such sums
/// serves any ends. Returns None if the formula would be too large.
fn sum_to(coefficients: &[Expr], end: &Expr) -> Option<Expr> {
    (end + 1).can_raise(coefficients.len() as u32).then_some(())?;
    let (mut sums, mut power) = (Vec::<Expr>::new(), Expr::constant(1));
    for k in 1..=coefficients.len() {
        // The sum of (t + 1)^k - t^k telescopes, which gives that of t^(k - 1) from the lower ones.
        power = power * (end + 1);
        let mut binomial = IBig::ONE;
        let lower = sums.iter().enumerate().map(|(j, sum)| {
            let term = sum * &binomial;
            binomial = &binomial * (k - j) / (j + 1);
            term
        });
        let lower: Expr = lower.sum();
        sums.push((&power - 1 - lower).over(&k.into()));
    }
    Some(sums.iter().zip(coefficients).map(|(sum, it)| sum * it).sum())
}

impl Sum {
    /// Sums a polynomial in the variable by a formula, over an interval or a residue class in it.
    pub fn in_closed_form(&self, variable: Variable) -> Option<Vec<Self>> {
        let degree = self.weight.polynomial_in(variable)?.len() as u32;
        let (bounds, solution) = (&self.bounds, self.solution(variable));
        let (step, start) = match &solution.unsolved[..] {
            [] => (Expr::constant(1), Expr::constant(0)),
            [test] => bounds.congruence(test, variable)?,
            _ => return None,
        };
        let member = &step * Expr::from(variable) + &start;
        member.can_raise(degree).then_some(())?;
        let is_variable = |atom: &Atom| *atom.operation() == Operation::Variable(variable);
        let weight =
            self.weight.map(|it| if is_variable(it) { member.clone() } else { it.clone().into() });
        let coefficients = weight.coefficients(&variable.into());
        let up_to = |end: &Expr| sum_to(&coefficients, &bounds.floor(&(end - &start), &step));
        self.between_ends(variable, &solution, |low, high| Some(up_to(high)? - up_to(&(low - 1))?))
    }

    /// Sums over a variable whose part of each term depends on no other. That part becomes the
    /// function of a [`Operation::Total`].
    pub fn as_totals(&self, variable: Variable) -> Option<Vec<Self>> {
        let solution = self.solution(variable);
        let tests =
            Expr::from(Monomial::from_iter(solution.unsolved.iter().map(|it| (it.clone(), 1))));
        let mut functions = Vec::new();
        for (own, coefficient) in self.weight.collected(|atom| atom.mentions(variable)) {
            let own = Expr::from(own) * &tests;
            (own.variables() & !variable.bit() == 0).then_some(())?;
            functions.push((self.bounds.function_of(&own, variable), coefficient));
        }
        self.between_ends(variable, &solution, |low, high| {
            let total = |(function, coefficient): &(Expr, Expr)| {
                Some(coefficient * self.bounds.total(function, low, high)?)
            };
            functions.iter().map(total).sum()
        })
    }

    fn solution(&self, variable: Variable) -> Solution {
        self.bounds.solve(self.conditions.iter().cloned(), variable)
    }

    /// Makes a sum for each choice of ends. `total` gives its weight, for a range that is not empty.
    fn between_ends(
        &self,
        variable: Variable,
        Solution { lows, highs, others, .. }: &Solution,
        total: impl Fn(&Expr, &Expr) -> Option<Expr>,
    ) -> Option<Vec<Self>> {
        (lows.len() * highs.len() <= MAX_CHOICES).then_some(())?;
        let (mut bounds, mut sums) = (self.bounds.clone(), Vec::new());
        bounds.0.remove(&variable);
        // Of two equal ends, the earlier is the one that counts.
        let is_tightest = |ends: &[Expr], index: usize, sign: i32| {
            let margins = ends.iter().enumerate().map(|(at, other)| {
                bounds.not_negative(&((other - &ends[index]) * sign - i32::from(at < index)))
            });
            margins.fold(Expr::constant(1), |all, test| all * test)
        };
        for (i, low) in lows.iter().enumerate() {
            for (j, high) in highs.iter().enumerate() {
                let is_chosen = is_tightest(lows, i, -1) * is_tightest(highs, j, 1);
                let weight = total(low, high)? * is_chosen * bounds.not_negative(&(high - low));
                let conditions = others.iter().cloned().collect();
                sums.push(Self { bounds: bounds.clone(), conditions, weight });
            }
        }
        Some(sums)
    }
}

impl Atom {
    /// If this function tests whether its argument is a kth power, returns k.
    pub fn as_power_test(&self) -> Option<u32> {
        let (Operation::Zero, [excess]) = self.parts() else { return None };
        let n = &Expr::from(Variable::ARGUMENT);
        excess.atoms().into_iter().find_map(|root| {
            let (&Operation::Root(k), [argument]) = root.parts() else { return None };
            let shortfall = n - Expr::from(root.clone()).power(k);
            (argument == n && (*excess == shortfall || *excess == -shortfall)).then_some(k)
        })
    }
}

impl Bounds {
    /// The sum of a function over a range that is not empty. A polynomial has a formula, and so has
    /// the count of the kth powers.
    pub fn total(&self, function: &Expr, low: &Expr, high: &Expr) -> Option<Expr> {
        if let Some(k) = function.as_atom().and_then(Atom::as_power_test)
            && self.is_positive(low)
        {
            return Some(self.root(high, k) - self.root(&(low - 1), k));
        }
        let Some(coefficients) = function.polynomial_in(Variable::ARGUMENT) else {
            let operation = Operation::Total(function.clone());
            return Some(self.apply(operation, vec![low.clone(), high.clone()]));
        };
        Some(sum_to(&coefficients, high)? - sum_to(&coefficients, &(low - 1))?)
    }
}
