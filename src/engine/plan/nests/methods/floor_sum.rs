//! Sums a polynomial in k and `(a*k + b) // m` by Euclid's reduction.

use dashu_int::IBig;

use super::in_powers;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::plan::nests::algebra::{Interval, Operation, Sum};
use crate::engine::plan::nests::method::{Method, Planning, Runner};
use crate::math::sums::lattice::FloorSum;

pub struct Euclid(FloorSum, f64);

fn floor_sum(sum: &Sum) -> Option<FloorSum> {
    let variable = sum.only_variable().filter(|_| sum.conditions.is_empty())?;
    let quotient = sum.weight.atoms().into_iter().find(|it| !it.is_variable())?;
    let (Operation::Floor, [dividend, divisor]) = quotient.parts() else { return None };
    let [b, a] = &dividend.polynomial_in(variable)?[..] else { return None };
    let (a, b, m) = (a.as_constant()?, b.as_constant()?, divisor.as_constant()?.max(IBig::ONE));
    let Interval { low: first, high: last } = sum.bounds.0[&variable].clone();
    Some(FloorSum {
        a,
        b,
        m,
        first,
        last,
        terms: in_powers(&sum.weight, variable, quotient)?,
        modulus: None,
    })
}

impl Method for Euclid {
    fn name() -> &'static str {
        "floor_sum"
    }

    fn plan(sum: &Sum, _: &mut dyn Planning) -> Result<Option<Self>> {
        Ok(floor_sum(sum).and_then(|it| it.cost().map(|cost| Self(it, cost))))
    }

    fn cost(&self) -> f64 {
        self.1
    }

    fn describe(&self) -> String {
        "Floor sum: it counts the points under a line by Euclid's reduction, in a logarithmic number of steps.".into()
    }

    fn run(&self, _: &mut dyn Runner, modulus: Option<u64>, control: &Control) -> Result<IBig> {
        Ok(FloorSum { modulus, ..self.0.clone() }.run(control)?)
    }
}
