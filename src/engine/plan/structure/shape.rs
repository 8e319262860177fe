//! Proves that a summand is congruent to a polynomial, or to a sum of polynomials times geometric
//! sequences and linear recurrences. The polynomials are never written out, so the degree may be in
//! the millions.

use std::collections::BTreeSet;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, RemEuclid, UnsignedAbs};

use super::Recurrence;
use super::reader::{Algebra, MAX_BITS, Term};
use crate::base::control::Control;
use crate::engine::plan::normal;
use crate::lang::program::Program;
use crate::lang::value::{Operator, Value};
use crate::math::arithmetic::euclid::invert;
use crate::math::arithmetic::modular::powmod;
use crate::math::residues::series::{Product, Subsequence};

/// A series may need at most this many of its first items.
pub const MAX_SERIES_ORDER: usize = 512;
const MAX_PRODUCTS: usize = 64;
/// A summand may make this many calls of recurrences.
const MAX_CALLS: usize = 32;
/// A call's index may grow by at most this much from one item to the next.
const MAX_STEP: usize = 64;

/// A sum of [`Product`]s, each times a polynomial in j, where j counts the loop's items from 0. Of the
/// polynomials, only the degree and the size of the denominators are known.
#[derive(Clone)]
pub struct Shape {
    pub degree: usize,
    /// For a plain polynomial, this is just [`Product::ONE`].
    pub products: Vec<Product>,
    /// This many items at the start need not fit the shape, since they are below a recurrence's bases.
    pub irregular_items: usize,
    /// A bound on the bits of the denominators. It is 0 if the coefficients are integers.
    denominator_bits: usize,
    /// Whether the shape is only congruent to the summand, since a `%` was dropped or a ratio reduced.
    is_reduced: bool,
    /// This is `[a, b]` if the value is exactly a·j + b, as an exponent or an index must be.
    line: Option<[IBig; 2]>,
}

impl Shape {
    pub fn of_line(slope: IBig, constant: IBig) -> Self {
        let (degree, line) = (usize::from(!slope.is_zero()), Some([slope, constant]));
        let products = vec![Product::ONE];
        Self { degree, products, irregular_items: 0, denominator_bits: 0, is_reduced: false, line }
    }

    fn of_product(product: Product, is_reduced: bool) -> Self {
        let products = vec![product];
        Self {
            degree: 0,
            products,
            irregular_items: 0,
            denominator_bits: 0,
            is_reduced,
            line: None,
        }
    }

    fn of(term: &Term<Self>) -> Self {
        match term {
            Term::Known(constant) => Self::of_line(IBig::ZERO, constant.clone()),
            Term::Open(shape) => shape.clone(),
        }
    }

    pub fn is_polynomial(&self) -> bool {
        self.products == [Product::ONE] && self.irregular_items == 0
    }

    fn line_with(&self, operator: Operator, other: &Self) -> Option<[IBig; 2]> {
        let ([a, b], [c, d]) = (self.line.as_ref()?, other.line.as_ref()?);
        let line = match operator {
            Operator::Add => [a + c, b + d],
            Operator::Subtract => [a - c, b - d],
            Operator::Multiply if a.is_zero() || c.is_zero() => [a * d + b * c, b * d],
            _ => return None,
        };
        line.iter().all(|it| it.bit_len() <= MAX_BITS).then_some(line)
    }
}

/// Combines the shapes of the parts of a summand, as it is read.
pub struct ShapeAlgebra<'p> {
    modulus: IBig,
    /// The last value of j.
    last: IBig,
    program: &'p Program<'p>,
    /// How many calls of recurrences have been read, and whether a power with j in its exponent has.
    calls: usize,
    has_exponential: bool,
}

/// Drops repeats. Returns None if there are too many products, or one has too high an order.
fn distinct(products: impl IntoIterator<Item = Product>) -> Option<Vec<Product>> {
    let products = BTreeSet::from_iter(products);
    let is_within_limits =
        |it: &Product| it.order() <= MAX_SERIES_ORDER && it.factors.len() <= MAX_CALLS;
    (products.len() <= MAX_PRODUCTS && products.iter().all(is_within_limits))
        .then(|| products.into_iter().collect())
}

fn multiplied(a: &[Product], b: &[Product]) -> Option<Vec<Product>> {
    distinct(a.iter().flat_map(|x| b.iter().map(|y| x.times(y))))
}

impl<'p> ShapeAlgebra<'p> {
    pub fn new(program: &'p Program<'p>, modulus: IBig, last: IBig) -> Self {
        Self { modulus, last, program, calls: 0, has_exponential: false }
    }

    /// Whether the planner has an exact formula for the sum of the shape that was read.
    pub fn has_formula(&self, shape: &Shape) -> bool {
        self.calls == 0
            && !self.has_exponential
            && !shape.is_reduced
            && shape.degree <= normal::MAX_DEGREE
    }

    /// The shape of base^(slope·j + start). The ratio base^slope stays exact if it fits in `MAX_BITS`,
    /// since a reduced shape cannot be divided.
    fn exponential(&self, base: &IBig, [slope, start]: &[IBig; 2]) -> Option<Shape> {
        // A negative exponent would make a fraction.
        (*start >= IBig::ZERO && start + slope * &self.last >= IBig::ZERO).then_some(())?;
        let small_slope =
            usize::try_from(slope).ok().filter(|it| it.saturating_mul(base.bit_len()) <= MAX_BITS);
        let ratio = match small_slope {
            Some(slope) => base.pow(slope),
            None => self.power(base, slope)?,
        };
        Some(Shape::of_product(Product::geometric(ratio), small_slope.is_none()))
    }

    /// A residue of the power. Returns None if the exponent is negative and the base has no inverse.
    fn power(&self, base: &IBig, exponent: &IBig) -> Option<IBig> {
        // The operands have at most `MAX_BITS` bits, so nothing here is long enough to cancel.
        let (control, modulus) = (&Control::default(), (&self.modulus).unsigned_abs());
        let mut residue = base.rem_euclid(&self.modulus);
        if *exponent < IBig::ZERO {
            residue = invert(residue, modulus.clone(), &mut || control.check()).ok()?.ok()?;
        }
        powmod(&residue, &exponent.unsigned_abs(), &modulus, control).ok().map(IBig::from)
    }
}

impl Algebra for ShapeAlgebra<'_> {
    type Open = Shape;

    fn apply(&mut self, a: Term<Shape>, operator: Operator, b: Term<Shape>) -> Option<Shape> {
        let (x, y) = (Shape::of(&a), Shape::of(&b));
        let mut shape = Shape {
            denominator_bits: x.denominator_bits + y.denominator_bits,
            irregular_items: x.irregular_items.max(y.irregular_items),
            is_reduced: x.is_reduced || y.is_reduced,
            line: x.line_with(operator, &y),
            ..x.clone()
        };
        let are_polynomials = x.is_polynomial() && y.is_polynomial();
        match (&a, operator, &b) {
            (_, Operator::Add | Operator::Subtract, _) => {
                shape.degree = x.degree.max(y.degree);
                if !are_polynomials {
                    shape.products = distinct(x.products.into_iter().chain(y.products))?;
                }
            }
            (_, Operator::Multiply, _) => {
                shape.degree = x.degree.checked_add(y.degree)?;
                if !are_polynomials {
                    shape.products = multiplied(&x.products, &y.products)?;
                }
            }
            (_, Operator::Power, Term::Known(exponent)) => {
                let exponent = usize::try_from(exponent).ok()?;
                shape.degree = x.degree.checked_mul(exponent)?;
                shape.denominator_bits = x.denominator_bits.checked_mul(exponent)?;
                if !are_polynomials {
                    (exponent <= MAX_PRODUCTS).then_some(())?;
                    let times_x = |power: Vec<_>, _| multiplied(&power, &x.products);
                    shape.products = (0..exponent).try_fold(vec![Product::ONE], times_x)?;
                }
            }
            (Term::Known(base), Operator::Power, _) if self.modulus.bit_len() <= MAX_BITS => {
                shape = self.exponential(base, &y.line?)?;
                self.has_exponential = true;
            }
            (_, Operator::Divide, Term::Known(divisor)) if !divisor.is_zero() => {
                shape.denominator_bits += divisor.bit_len();
            }
            (_, Operator::Remainder, Term::Known(it))
                if !it.is_zero() && (it % &self.modulus).is_zero() =>
            {
                shape.is_reduced = true;
            }
            _ => return None,
        }
        for oversized in shape.products.iter_mut().filter(|it| it.ratio.bit_len() > MAX_BITS) {
            oversized.ratio %= &self.modulus;
            shape.is_reduced = true;
        }
        // Congruence holds only among integers, so a reduced shape may have no denominator. Any other
        // has a limit, since the evaluator turns a fraction with a huge denominator into a real.
        let most_bits = if shape.is_reduced { 0 } else { MAX_BITS };
        (shape.denominator_bits <= most_bits).then_some(shape)
    }

    /// Reads a call of a linear recurrence whose index rises evenly, as in `fib(2*k + 1)`.
    fn recur(&mut self, function: usize, arguments: Vec<Term<Shape>>) -> Option<Shape> {
        self.calls += 1;
        (self.calls <= MAX_CALLS).then_some(())?;
        let lines = arguments.iter().map(|it| Shape::of(it).line).collect::<Option<Vec<_>>>()?;
        let first_call: Vec<_> =
            lines.iter().map(|[_, start]| Value::from(start.clone())).collect();
        let recurrence = Recurrence::of(self.program, function, &first_call)?;
        let varying = lines.iter().filter(|[slope, _]| !slope.is_zero()).count();
        (varying == 1 && recurrence.holds_modulo(Some(&self.modulus))).then_some(())?;
        let [slope, start] = &lines[recurrence.position];
        let step = usize::try_from(slope).ok().filter(|it| (1..=MAX_STEP).contains(it))?;
        let (lowest, q) =
            recurrence.as_sequence(self.program, function, &first_call, MAX_SERIES_ORDER)?;
        let irregular_items =
            usize::try_from((lowest - start).max(IBig::ZERO)).ok()?.div_ceil(step);
        let product =
            Product { ratio: IBig::ONE, factors: vec![Subsequence { q: q.into(), step }] };
        Some(Shape {
            irregular_items,
            ..Shape::of_product(product, !recurrence.holds_modulo(None))
        })
    }
}
