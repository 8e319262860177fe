//! Reads a function of one variable as a combination of multiplicative ones.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest};

use super::algebra::{Expr, Interval, Names, Printer, Sum, Values};
use super::method::{Apart, Weight, compiled, query_of};
use crate::base::error::Result;
use crate::engine::plan::multiplicative::{self, Reading};
use crate::engine::plan::query::Speculator;
use crate::math::sums::dirichlet::{Multiplicative, Prime};

/// The nanoseconds that reading a weight may take.
const BUDGET: f64 = 1e8;
const MAX_DEGREE: u64 = 64;

/// Reads an operation's function from 1 to `limit`, within `budget` nanoseconds.
pub fn terms(
    function: &Expr,
    limit: u64,
    names: &Names,
    budget: f64,
    speculator: &mut dyn Speculator,
) -> Result<Option<Reading>> {
    let sum = Sum::of_function(function, Interval::new(1, limit.max(2)));
    let text = Printer::as_one_item(names, &sum);
    let program = match compiled(&text, names, speculator.work().control) {
        Err(error) if error.is_refusal() => return Ok(None),
        program => program?,
    };
    let Some(query) = query_of(&program) else { return Ok(None) };
    multiplicative::read(&query, 1..=limit.max(2), budget, &mut Apart(speculator))
}

/// As [`terms`], but every term must be multiplicative.
pub fn read(
    function: &Expr,
    limit: u64,
    names: &Names,
    speculator: &mut dyn Speculator,
) -> Result<Option<Weight>> {
    Ok(terms(function, limit, names, BUDGET, speculator)?.and_then(|reading| {
        let terms = reading
            .terms
            .into_iter()
            .map(|it| it.slopes.is_none().then_some((it.coefficient, it.function)));
        Some(Weight {
            terms: terms.collect::<Option<_>>()?,
            denominator: IBig::from(reading.denominator),
        })
    }))
}

/// Bounds the values of a reading. If each factor at p^e is at most p^(e·d), their product is at
/// most n^d. An exceptional prime's factor is bounded by a constant times that.
pub fn bound(reading: &Reading) -> Option<Values> {
    let functions = |term| functions_of(term).flat_map(|it| it.rows());
    let mut degree = 0;
    for (_, row) in
        reading.terms.iter().flat_map(functions).filter(|it| matches!(it.0, Prime::Class(_)))
    {
        for (e, value) in (0u64..).zip(row).skip(1) {
            let size: IBig = value.terms().map(|it| it.1.abs()).sum();
            let bits = (size - 1u8).max(IBig::ZERO).bit_len() as u64;
            degree = degree.max((value.degree() + bits).div_ceil(e));
        }
    }
    (degree <= MAX_DEGREE).then_some(())?;
    let of_term = |term: &'_ multiplicative::Term| {
        let (mut scale, mut primes) = (term.coefficient.clone().abs(), 64u32);
        for (prime, row) in functions_of(term).flat_map(|it| it.rows()) {
            let Prime::Exactly(p) = prime else { continue };
            let power = |e: usize| IBig::from(p).pow(e * degree as usize);
            let excess =
                row.iter().enumerate().map(|(e, it)| (it.at(p).abs() - 1u8) / power(e) + 1u8);
            scale *= excess.fold(IBig::ONE, Ord::max);
            primes += 1;
        }
        // A term with slopes is a sum of such products, one for each prime.
        if term.slopes.is_some() { scale * primes } else { scale }
    };
    let scale = reading.terms.iter().map(of_term).sum::<IBig>();
    Some(Values::AtMost { scale, degree: degree as u32 })
}

fn functions_of(term: &multiplicative::Term) -> impl Iterator<Item = &Multiplicative> {
    [&term.function].into_iter().chain(&term.slopes)
}
