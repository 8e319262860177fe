//! A sum over several variables, its normal form, and changes of its variables.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;

use super::bounds::Bounds;
use super::expr::{Atom, Expr, Monomial, Operation, Variable};
use super::interval::Interval;

/// Conditions such as `a < b` and `b < a` would narrow each other's bounds for ever, so narrowing
/// stops after this many rounds.
const MAX_ROUNDS: usize = 5;

/// The sum of the weight over the integer points that are within the bounds and pass every
/// condition. The bounds are part of its meaning, so whatever they prove may be relied on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum {
    pub bounds: Bounds,
    pub conditions: BTreeSet<Atom>,
    pub weight: Expr,
}

/// Puts `value` in place of a variable. If there is an `interval`, the variable stays with a new
/// meaning, which is the one that it has in `value`.
pub struct Change {
    pub variable: Variable,
    pub value: Expr,
    pub interval: Option<Interval>,
}

impl Sum {
    pub fn new(bounds: Bounds, weight: Expr) -> Self {
        Self { bounds, conditions: BTreeSet::new(), weight }
    }

    /// The sum of an operation's function over an interval.
    pub fn of_function(function: &Expr, interval: Interval) -> Self {
        let variable = Variable(Variable::FIRST_NEW + 4);
        let bounds = Bounds::default().with(variable, interval);
        let weight = bounds.substitute(function, Variable::ARGUMENT, &variable.into());
        Self::new(bounds, weight)
    }

    /// The variables that are summed over. The user's innermost comes first, and new ones last.
    pub fn variables(&self) -> Vec<Variable> {
        let mut all: Vec<_> = self.bounds.0.keys().copied().filter(|it| it.is_summed()).collect();
        let typed = all.partition_point(|it| it.0 < Variable::FIRST_NEW);
        all[..typed].reverse();
        all
    }

    pub fn only_variable(&self) -> Option<Variable> {
        if let [only] = self.variables()[..] { Some(only) } else { None }
    }

    /// Finds a variable that is not in use, with the given letter or a later one.
    pub fn new_variable(&self, letter: char) -> Option<Variable> {
        let letters = (Variable::FIRST_NEW..).zip(Variable::NEW_LETTERS.chars());
        let mut variables = letters.skip_while(|it| it.1 != letter).map(|it| Variable(it.0));
        variables.find(|it| !self.bounds.0.contains_key(it))
    }

    /// The atoms at any depth. Each comes after those inside it.
    pub fn all_atoms(&self) -> Vec<&Atom> {
        self.conditions.iter().flat_map(Atom::with_inner).chain(self.weight.all_atoms()).collect()
    }

    pub fn size(&self) -> usize {
        let operands = self.conditions.iter().flat_map(Atom::operands);
        self.weight.size() + operands.map(Expr::size).sum::<usize>()
    }

    /// The weight times the conditions.
    pub fn summand(&self) -> Expr {
        &self.weight
            * Expr::from(Monomial::from_iter(self.conditions.iter().map(|it| (it.clone(), 1))))
    }

    pub fn with_weight(&self, weight: Expr) -> Self {
        Self { bounds: self.bounds.clone(), conditions: self.conditions.clone(), weight }
    }

    pub fn with_interval(&self, variable: Variable, interval: Interval) -> Self {
        Self { bounds: self.bounds.with(variable, interval), ..self.clone() }
    }

    pub fn times(mut self, factor: &Expr) -> Self {
        self.weight = self.weight * factor;
        self
    }

    /// Builds the sum afresh within other bounds, with some of its atoms replaced.
    pub fn rebuilt(&self, bounds: Bounds, replace: &dyn Fn(&Atom) -> Option<Expr>) -> Self {
        let tests = self.conditions.iter().map(|it| bounds.rebuild(&it.clone().into(), replace));
        let weight = tests.fold(bounds.rebuild(&self.weight, replace), |all, test| all * test);
        Self::new(bounds, weight).with_tests_as_conditions()
    }

    pub fn replaced(&self, atom: &Atom, value: &Expr) -> Self {
        self.rebuilt(self.bounds.clone(), &|it| (it == atom).then(|| value.clone()))
    }

    fn with_tests_as_conditions(mut self) -> Self {
        let mut tests = self.weight.common();
        tests.retain(|atom, _| atom.is_test());
        self.weight = self.weight.without(&tests);
        self.conditions.extend(tests.into_keys());
        self
    }

    /// Changes variables, none of which may occur in another's value. The caller sees to it that
    /// each point of the sum comes from exactly one new point. An old bound becomes a condition,
    /// unless the other conditions imply it. Returns None if the result would be too large.
    pub fn changed(&self, changes: &[Change]) -> Option<Self> {
        let exprs = self.all_atoms().into_iter().flat_map(Atom::operands).chain([&self.weight]);
        let degree = exprs.map(Expr::degree).max().unwrap_or(0);
        changes.iter().all(|it| it.value.can_raise(degree)).then_some(())?;
        let (mut bounds, mut kept) = (self.bounds.clone(), self.bounds.clone());
        for Change { variable, interval, .. } in changes {
            bounds.0.remove(variable);
            bounds.0.extend(interval.clone().map(|it| (*variable, it)));
        }
        let mut ends = Expr::constant(1);
        for &Change { variable, ref value, .. } in changes {
            let (Interval { low, high }, reach) =
                (self.bounds.0[&variable].clone(), bounds.of(value));
            let is_implied = |beyond: Interval| {
                let bounds = kept.with(variable, beyond.clone());
                !beyond.is_empty() && self.conditions.iter().any(|it| bounds.rules_out(it))
            };
            let mut widened = Interval::new(low.clone(), high.clone());
            match is_implied(Interval::new(reach.low.clone(), &low - 1)) {
                true => widened.low = reach.low,
                false => ends = ends * bounds.not_negative(&(value - &low)),
            }
            match is_implied(Interval::new(&high + 1, reach.high.clone())) {
                true => widened.high = reach.high,
                false => ends = ends * bounds.not_negative(&(-value + &high)),
            }
            kept.0.insert(variable, widened);
        }
        let value_of = |atom: &Atom| {
            let is_for = |it: &&Change| *atom.operation() == Operation::Variable(it.variable);
            changes.iter().find(is_for).map(|it| it.value.clone())
        };
        Some(self.rebuilt(bounds, &value_of).times(&ends))
    }

    /// Narrows the bounds by the conditions, simplifies within them, and drops the variables that
    /// have one value. Returns None if the sum is 0.
    pub fn simplified(mut self) -> Option<Self> {
        self.bounds.0.values().all(|it| !it.is_empty()).then_some(())?;
        for round in 1.. {
            self = self.rebuilt(self.bounds.clone(), &|_| None);
            (!self.weight.is_zero()).then_some(())?;
            self.bounds.0.retain(|_, interval| interval.as_point().is_none());
            self = self.within_support();
            let before = self.bounds.clone();
            if round < MAX_ROUNDS {
                self.conditions.iter().try_for_each(|test| self.bounds.narrow(test))?;
            }
            if self.bounds == before {
                break;
            }
        }
        for test in self.conditions.clone() {
            let implies = |other: &Atom| match (other.parts(), test.parts()) {
                ((Operation::NotNegative, [a]), (Operation::NotNegative, [b])) => {
                    a != b && self.bounds.is_at_most(a, b)
                }
                _ => false,
            };
            if self.conditions.iter().any(implies) {
                self.conditions.remove(&test);
            }
        }
        Some(self).filter(|it| !it.weight.is_zero())
    }

    /// A weight with a factor `N // k` is 0 unless k is at most N, which becomes a condition.
    fn within_support(mut self) -> Self {
        for atom in self.weight.common().into_keys() {
            if let (Operation::Floor, [dividend, _]) = atom.parts()
                && dividend.as_constant() > Some(IBig::ZERO)
            {
                self.weight = self.weight * self.bounds.not_negative(&(Expr::from(atom) - 1));
            }
        }
        self.with_tests_as_conditions()
    }

    /// Simplifies the sums, and adds up those that run over the same points.
    pub fn merged(sums: Vec<Self>) -> Vec<Self> {
        let mut weights = BTreeMap::<_, Vec<_>>::new();
        for Self { bounds, conditions, weight } in sums.into_iter().filter_map(Self::simplified) {
            weights.entry((bounds, conditions)).or_default().push(weight);
        }
        let of_points = |((bounds, conditions), weights): (_, Vec<Expr>)| {
            let is_alone = weights.len() == 1;
            let sum = Self { bounds, conditions, weight: weights.into_iter().sum() };
            if is_alone { Some(sum) } else { sum.simplified() }
        };
        weights.into_iter().filter_map(of_points).collect()
    }
}
