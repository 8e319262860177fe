//! Solves conditions for the ends of one variable.

use dashu_int::IBig;

use super::bounds::Bounds;
use super::expr::{Atom, Expr, Operation, Variable};
use crate::math::arithmetic::euclid::{gcd_u64, invert_u64};

/// Together, the fields say exactly what the conditions and the variable's interval say.
#[derive(Default)]
pub struct Solution {
    /// The variable is at least each of the `lows`, and at most each of the `highs`.
    pub lows: Vec<Expr>,
    pub highs: Vec<Expr>,
    /// The conditions on the variable that could not be solved.
    pub unsolved: Vec<Atom>,
    /// The conditions on other variables alone.
    pub others: Vec<Atom>,
}

impl Bounds {
    pub fn solve(
        &self,
        conditions: impl IntoIterator<Item = Atom>,
        variable: Variable,
    ) -> Solution {
        let mut all = Solution::default();
        for test in conditions {
            let solved = match test.parts() {
                _ if !test.mentions(variable) => {
                    all.others.push(test);
                    continue;
                }
                (Operation::NotNegative, [operand]) => vec![self.inequality(operand, variable)],
                (Operation::Zero, [it]) => {
                    [it, &-it].map(|it| self.inequality(it, variable)).into()
                }
                _ => vec![None],
            };
            match solved.into_iter().collect::<Option<Vec<_>>>() {
                None => all.unsolved.push(test),
                Some(solved) => solved.into_iter().for_each(|it| {
                    all.lows.extend(it.lows);
                    all.highs.extend(it.highs);
                    all.others.extend(it.others);
                }),
            }
        }
        all.lows.push(Expr::constant(self.0[&variable].low.clone()));
        all.highs.push(Expr::constant(self.0[&variable].high.clone()));
        drop_redundant(&mut all.lows, |end, other| self.is_at_most(end, other));
        drop_redundant(&mut all.highs, |end, other| self.is_at_most(other, end));
        all
    }

    /// Solves `expr >= 0`, if it is a quadratic or has just one power of the variable.
    fn inequality(&self, expr: &Expr, variable: Variable) -> Option<Solution> {
        let coefficients = expr.polynomial_in(variable)?;
        let [c, middle @ .., leading] = &coefficients[..] else { return None };
        let rises = self.is_positive(leading);
        let a = &if rises { leading.clone() } else { -leading };
        self.is_positive(a).then_some(())?;
        let low = |end| Solution { lows: vec![end], ..Solution::default() };
        let high = |end| Solution { highs: vec![end], ..Solution::default() };
        let degree = 1 + middle.len() as u32;
        let root = |it: Expr| if degree == 1 { it } else { self.root(&it, degree) };
        if middle.iter().all(Expr::is_zero) && (degree == 1 || self.0[&variable].is_positive()) {
            return Some(match rises {
                true => low(root(self.floor(&(-c - 1), a)) + 1),
                false => high(root(self.floor(c, a))),
            });
        }
        let [b] = middle else { return None };
        (b.can_raise(2) && c.can_raise(2)).then_some(())?;
        // Completing the square gives a condition on |2*leading*x + b|.
        let (discriminant, twice) = (b * b - leading * c * 4, &(a * 2));
        if rises {
            self.is_positive(&(twice * Expr::from(variable) + b)).then_some(())?;
            return Some(low(self.floor(&(root(discriminant - 1) - b), twice) + 1));
        }
        let others = self.not_negative(&discriminant).as_term()?.0.keys().cloned().collect();
        let radius = root(discriminant);
        let (lows, highs) =
            (vec![self.ceil(&(b - &radius), twice)], vec![self.floor(&(b + radius), twice)]);
        Some(Solution { lows, highs, others, unsolved: Vec::new() })
    }

    /// If the test says that the variable is in one residue class, returns the modulus, which is
    /// above 0, and a member of the class.
    pub fn congruence(&self, test: &Atom, variable: Variable) -> Option<(Expr, Expr)> {
        let (Operation::Divides, [modulus, dividend]) = test.parts() else { return None };
        (!modulus.mentions(variable) && self.is_positive(modulus)).then_some(())?;
        let [rest, slope] = dividend.polynomial_in(variable)?.try_into().ok()?;
        let inverse = match slope.as_constant()? {
            unit if unit.is_one() || unit == IBig::NEG_ONE => unit,
            slope => {
                let modulus = u32::try_from(modulus.as_constant()?).ok()?.into();
                let slope = u64::try_from(slope).ok()? % modulus;
                (gcd_u64(slope, modulus) == 1).then(|| invert_u64(slope, modulus))?.into()
            }
        };
        Some((modulus.clone(), -rest * &inverse))
    }
}

/// Drops each end that another one makes redundant, starting from the last.
fn drop_redundant(ends: &mut Vec<Expr>, is_redundant: impl Fn(&Expr, &Expr) -> bool) {
    for index in (0..ends.len()).rev() {
        let end = ends.remove(index);
        if !ends.iter().any(|other| is_redundant(&end, other)) {
            ends.insert(index, end);
        }
    }
}
