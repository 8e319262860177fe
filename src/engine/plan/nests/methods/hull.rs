//! Counts the lattice points under a hyperbola or an ellipse, by following their convex hull.

use dashu_int::IBig;

use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::plan::nests::algebra::{Expr, Operation, Sum};
use crate::engine::plan::nests::method::{Method, Planning, Runner};
use crate::math::sums::lattice::{Columns, Curve};

pub struct Hull(Curve, Columns);

fn hull(sum: &Sum) -> Option<Hull> {
    let variable = sum.only_variable().filter(|_| sum.conditions.is_empty())?;
    let columns =
        Some(&sum.bounds.0[&variable]).filter(|it| it.is_positive() && it.bits() <= 100)?;
    let curve = match sum.weight.as_atom()?.parts() {
        (Operation::Floor, [n, x]) if *x == variable.into() => {
            Curve::Hyperbola { n: n.as_constant()?.try_into().ok()? }
        }
        (Operation::Root(2), [square]) => {
            let (top, b) =
                sum.bounds.as_quotient(square).unwrap_or((square.clone(), Expr::constant(1)));
            let [n, linear, a] = &top.polynomial_in(variable)?[..] else { return None };
            let word = |it: &Expr| u64::try_from(it.as_constant()?).ok();
            let n = n.as_constant().filter(|_| linear.is_zero())?.try_into().ok()?;
            Curve::Ellipse { n, a: word(&-a)?, b: word(&b)? }
        }
        _ => return None,
    };
    let [first, last] = [&columns.low, &columns.high].map(|it| u128::try_from(it).ok());
    Some(Hull(curve, Columns::new(curve, first?..=last?)?))
}

impl Method for Hull {
    fn name() -> &'static str {
        "hull"
    }

    fn plan(sum: &Sum, _: &mut dyn Planning) -> Result<Option<Self>> {
        Ok(hull(sum))
    }

    fn cost(&self) -> f64 {
        self.1.cost()
    }

    fn describe(&self) -> String {
        let curve =
            if matches!(self.0, Curve::Hyperbola { .. }) { "a hyperbola" } else { "an ellipse" };
        format!(
            "Convex hull: it counts the lattice points under {curve} an edge of their hull at a time."
        )
    }

    fn run(&self, _: &mut dyn Runner, _: Option<u64>, control: &Control) -> Result<IBig> {
        Ok(self.1.run(control)?.into())
    }
}
