//! The list of methods for rewritten sums.

mod floor_sum;
mod hull;
mod loops;
mod prefix_sums;
mod quotient_sum;
mod quotient_tables;

use super::algebra::{Atom, Expr, Sum, Variable};
use super::method::{Method, Planning};
use crate::base::error::Result;
use crate::math::sums::polynomial::Polynomial;

/// The last method applies to every sum, and the search relies on its place. It is the slowest to
/// plan, so it comes after the others have set a cost to beat.
pub const METHODS: &[Entry] = &[
    entry::<floor_sum::Euclid>(),
    entry::<hull::Hull>(),
    entry::<quotient_sum::Quotients>(),
    entry::<quotient_tables::QuotientTables>(),
    entry::<loops::Loops>(),
];

type Planned = Result<Option<Box<dyn Method>>>;

pub struct Entry {
    pub name: fn() -> &'static str,
    pub plan: fn(&Sum, &mut dyn Planning) -> Planned,
}

const fn entry<M: Method + 'static>() -> Entry {
    Entry {
        name: M::name,
        plan: |sum, planning| Ok(M::plan(sum, planning)?.map(|it| Box::new(it) as _)),
    }
}

/// Writes a weight as powers of the variable, each times a polynomial in the quotient.
fn in_powers(weight: &Expr, variable: Variable, quotient: &Atom) -> Option<Vec<(u32, Polynomial)>> {
    let powers = (0..).zip(weight.coefficients(&variable.into())).filter(|it| !it.1.is_zero());
    let of_power = |(power, factor): (u32, Expr)| {
        let coefficients = factor
            .coefficients(quotient)
            .iter()
            .map(Expr::as_constant)
            .collect::<Option<Vec<_>>>()?;
        Some((power, Polynomial::new((0..).zip(coefficients))))
    };
    powers.map(of_power).collect()
}
