//! The Busche-Ramanujan identity. If f is the convolution of two completely multiplicative
//! functions, then f(a·b) is the sum of h(d)·f(a / d)·f(b / d) over the squarefree d that divide both
//! a and b. Here h is multiplicative, with h(p) = f(p²) − f(p)².
//!
//! It holds exactly if f(p^(e + 1)) = f(p)·f(p^e) + h(p)·f(p^(e − 1)), which is checked for every e
//! with p unknown.

use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest};

use super::convolution::is_of_product;
use super::{Rewrite, Ways};
use crate::base::error::Result;
use crate::engine::plan::nests::algebra::{
    ARGUMENT_MARK, Atom, Bounds, Expr, Interval, Monomial, NAME_MARK, Names, Operation, Printer,
    Sum, Values, Variable, Written,
};
use crate::engine::plan::nests::method::Planning;
use crate::math::arithmetic::functions::{ArithmeticFunction, Combine, Ring};
use crate::math::sums::dirichlet::Prime;
use crate::math::sums::polynomial::Polynomial;

/// The nanoseconds that checking one exponent takes.
const COST_PER_EXPONENT: usize = 30_000;

pub struct Product;

impl Rewrite for Product {
    fn name(&self) -> &'static str {
        "product"
    }

    fn describe(&self) -> &'static str {
        "Split the function of a product by the Busche-Ramanujan identity"
    }

    fn ways<'s>(&self, sum: &'s Sum, planning: &mut dyn Planning) -> Result<Ways<'s>> {
        let (variables, mut ways) = (sum.variables(), Vec::new());
        for (index, &u) in variables.iter().enumerate() {
            for &v in &variables[..index] {
                ways.extend(split(sum, [u, v], planning)?.map(|it| vec![it]));
            }
        }
        Ok(Box::new(ways.into_iter()))
    }
}

impl Ring for Expr {
    fn constant(n: i64) -> Self {
        Self::constant(n)
    }
}

fn split(sum: &Sum, [u, v]: [Variable; 2], planning: &mut dyn Planning) -> Result<Option<Sum>> {
    let ([first, second], summand) = ([u, v].map(|it| &sum.bounds.0[&it]), sum.summand());
    let mut factor = summand.common();
    factor.retain(|atom, _| {
        !matches!(atom.operation(), Operation::Floor | Operation::NotNegative)
            && atom.variables() == u.bit() | v.bit()
            && is_of_product(atom, &[u.into(), v.into()], 1)
    });
    let is_wanted = !factor.is_empty() && first.is_positive() && second.is_positive();
    let Some(d) = sum.new_variable('d').filter(|_| is_wanted) else { return Ok(None) };
    let limit = &first.high * &second.high;
    let products = Bounds::default().with(Variable::ARGUMENT, Interval::new(1, limit.clone()));
    let function = products.rebuild(&factor.clone().into(), &|atom| match *atom.operation() {
        Operation::Variable(it) if it == u => Some(Variable::ARGUMENT.into()),
        Operation::Variable(_) => Some(Expr::constant(1)),
        _ => None,
    });
    let Some(kernel) = kernel(&function, &limit, planning)? else { return Ok(None) };
    let bounds = sum.bounds.with(d, Interval::new(1, (&first.high).min(&second.high).clone()));
    let (d, at) =
        (&Expr::from(d), |f, value: &Expr| bounds.substitute(f, Variable::ARGUMENT, value));
    let part =
        |it: Variable| bounds.divides(d, &it.into()) * at(&function, &bounds.floor(&it.into(), d));
    let weight = summand.without(&factor) * at(&kernel, d) * part(u) * part(v);
    Ok(Some(Sum::new(bounds.clone(), weight)))
}

/// The value at p^e of a multiplicative atom whose values are known for every e.
fn at_prime_power(atom: &Atom, e: u32) -> Option<Expr> {
    let n = &Expr::from(Variable::ARGUMENT);
    match atom.parts() {
        (Operation::Function(it), [argument])
            if argument == n && it.combine() == Combine::Product =>
        {
            Some(if e == 0 { Expr::constant(1) } else { it.at(n, e) })
        }
        _ => atom.as_power_test().map(|k| Expr::constant(e.is_multiple_of(k))),
    }
}

/// Returns h(p) for the values at p^0, p^1 and so on, if they follow the recurrence.
fn second_coefficient(row: &[Expr]) -> Option<Expr> {
    let h = if let [_, f, square, ..] = row { square - f * f } else { Expr::constant(0) };
    let follows = |it: &[Expr]| it[2] == &row[1] * &it[1] + &h * &it[0];
    (row[0].is_one() && row.windows(3).all(follows)).then_some(h)
}

/// Returns μ²·h as a function, if the identity is proved for the products up to `limit`.
fn kernel(function: &Expr, limit: &IBig, planning: &mut dyn Planning) -> Result<Option<Expr>> {
    let value = |e: u32| {
        let (monomial, _) = function.as_term().filter(|it| it.1.is_one())?;
        let times = |all: Expr, (atom, &power): (&Atom, &u32)| {
            Some(at_prime_power(atom, e)?)
                .filter(|it| it.can_raise(power))
                .map(|it| all * it.power(power))
        };
        monomial.iter().try_fold(Expr::constant(1), times)
    };
    let row = |exponents: usize| (0..exponents as u32).map(value).collect::<Option<Vec<_>>>();
    // Most functions fail at p^3, which is quick to find.
    if row(4).is_some_and(|it| second_coefficient(&it).is_none()) {
        return Ok(None);
    }
    planning.speculator().work().charge(COST_PER_EXPONENT * limit.bit_len())?;
    if let Some(row) = row(limit.bit_len()) {
        return Ok(second_coefficient(&row).map(|h| on_squarefree(&[(Prime::Class(0), h)], 1)));
    }
    let weight = u64::try_from(limit).ok().map(|limit| planning.weight(function, limit));
    let Some(weight) = weight.transpose()?.flatten() else { return Ok(None) };
    let [(coefficient, f)] = &weight.terms[..] else { return Ok(None) };
    let mut values = Vec::new();
    for (prime, row) in f.rows() {
        let cell = |it: &Polynomial| match prime {
            Prime::Exactly(p) => Expr::constant(it.at(p)),
            Prime::Class(_) => {
                let power =
                    |k| Monomial::from_iter((k > 0).then(|| (Variable::ARGUMENT.into(), k as u32)));
                Expr::new(
                    it.terms().map(|(k, coefficient)| (power(k), coefficient.clone())),
                    IBig::ONE,
                )
            }
        };
        planning.speculator().work().charge(COST_PER_EXPONENT * row.len())?;
        let h = second_coefficient(&row.iter().map(cell).collect::<Vec<_>>());
        let Some(h) = h.filter(|_| *coefficient == weight.denominator) else { return Ok(None) };
        values.push((prime, h));
    }
    Ok(Some(on_squarefree(&values, f.modulus())))
}

/// Makes the multiplicative function that has these values at the primes, and is 0 at their higher
/// powers. The classes come first among the values.
fn on_squarefree(values: &[(Prime, Expr)], modulus: u64) -> Expr {
    let (n, bounds) = (
        Expr::from(Variable::ARGUMENT),
        Bounds::default().with(Variable::ARGUMENT, Interval::new(1, u64::MAX)),
    );
    let (mu, usual) = (bounds.function(ArithmeticFunction::Moebius, &n), &values[0].1);
    let differs = |(prime, value): &&(Prime, Expr)| match *prime {
        Prime::Exactly(p) => {
            modulus > 1
                || *value != bounds.substitute(usual, Variable::ARGUMENT, &Expr::constant(p))
        }
        Prime::Class(_) => value != usual,
    };
    let others: Vec<_> = values.iter().rev().filter(differs).collect();
    match usual.as_term() {
        None if others.is_empty() && usual.is_zero() => return bounds.not_negative(&(-n + 1)),
        Some((_, one)) if others.is_empty() && one.is_one() => return mu.power(2) * usual,
        Some((_, one)) if others.is_empty() && (-one).is_one() => return mu * -usual,
        _ => {}
    }
    let p = &format!("p{NAME_MARK}");
    let text_of = |value: &Expr| Printer::of_function(&Names::default(), &bounds, p, value);
    let arm = |(prime, value): &&'_ (Prime, Expr)| match prime {
        Prime::Exactly(it) => format!("{} if {p} == {it} else ", value.offset()),
        Prime::Class(it) => format!("{} if {p} % {modulus} == {it} else ", text_of(value)),
    };
    let item = others.iter().map(arm).collect::<String>() + &text_of(usual);
    let size = |it: &Expr| it.terms().map(|it| it.1.abs()).sum::<IBig>().bit_len() as u32;
    let degree = values.iter().map(|it| it.1.degree() + size(&it.1)).max().unwrap_or(0);
    let product = Written {
        text: format!("product([({item}) for {p} in factor({ARGUMENT_MARK})])"),
        domain: Interval::new(1, u64::MAX),
        values: Values::AtMost { scale: IBig::ONE, degree },
        is_proved: true,
        cost: 200,
        has_range: false,
    };
    mu.power(2) * bounds.apply(Operation::Written(Arc::new(product)), vec![n])
}
