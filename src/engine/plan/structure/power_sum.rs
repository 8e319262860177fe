//! Proves that a summand is congruent to a polynomial, or to a sum of polynomials times geometric
//! sequences, so that its first few values determine the total. The polynomials are never written
//! out, so the degree may be in the millions.

use dashu_int::ops::{BitTest, RemEuclid};
use dashu_int::{IBig, UBig};

use super::Technique;
use super::progression::{Progression, progression};
use super::reader::{Algebra, MAX_BITS, Reader, Slots, Term};
use crate::base::control::{Control, Interrupt};
use crate::engine::plan::query::Query;
use crate::lang::program::Clause;
use crate::lang::value::{Members, Number, Operator, Range};
use crate::math::residues::{interpolation, recurrence};

/// Interpolation keeps four residues for each point, within this much memory.
const MAX_BYTES: usize = 256 << 20;
const MAX_RATIOS: usize = 64;
const MAX_SERIES_ORDER: usize = 512;

/// A sum of terms p(j) * r^j, where j counts the loop's items from 0. Of the polynomials p, only the
/// degree and the size of the denominators are known.
#[derive(Clone)]
struct Shape {
    degree: usize,
    /// The residue of each ratio r, in rising order. A polynomial has the one ratio 1.
    ratios: Vec<IBig>,
    /// A bound on the bits of the denominators. It is 0 if the coefficients are integers.
    denominator_bits: usize,
    /// Whether the sum is only congruent to the value, since a `%` was dropped or a ratio reduced.
    is_reduced: bool,
    /// The slope and the constant, if the value is exactly linear in j. An exponent has to be.
    line: Option<[IBig; 2]>,
}

impl Shape {
    fn of_line(slope: IBig, constant: IBig) -> Self {
        let (degree, line) = (usize::from(!slope.is_zero()), Some([slope, constant]));
        Self { degree, ratios: vec![IBig::ONE], denominator_bits: 0, is_reduced: false, line }
    }

    fn of(term: &Term<Self>) -> Self {
        match term {
            Term::Known(constant) => Self::of_line(IBig::ZERO, constant.clone()),
            Term::Open(shape) => shape.clone(),
        }
    }

    fn is_polynomial(&self) -> bool {
        self.ratios == [IBig::ONE]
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

/// The algebra of such shapes, under this modulus.
struct Shapes(IBig);

impl Shapes {
    fn distinct(&self, ratios: impl Iterator<Item = IBig>) -> Option<Vec<IBig>> {
        let mut ratios: Vec<IBig> = ratios.map(|it| it.rem_euclid(&self.0).into()).collect();
        ratios.sort();
        ratios.dedup();
        (ratios.len() <= MAX_RATIOS).then_some(ratios)
    }

    fn products(&self, a: &[IBig], b: &[IBig]) -> Option<Vec<IBig>> {
        self.distinct(a.iter().flat_map(|x| b.iter().map(move |y| x * y)))
    }

    fn power(&self, base: &IBig, exponent: &IBig) -> IBig {
        (0..exponent.bit_len()).rev().fold(IBig::ONE, |power, bit| {
            let square = &power * &power;
            (if exponent.bit(bit) { square * base } else { square }) % &self.0
        })
    }
}

impl Algebra for Shapes {
    type Open = Shape;

    fn apply(&mut self, a: Term<Shape>, operator: Operator, b: Term<Shape>) -> Option<Shape> {
        let (x, y) = (Shape::of(&a), Shape::of(&b));
        let mut shape = Shape {
            denominator_bits: x.denominator_bits + y.denominator_bits,
            is_reduced: x.is_reduced || y.is_reduced,
            line: x.line_with(operator, &y),
            ..x.clone()
        };
        let are_polynomials = x.is_polynomial() && y.is_polynomial();
        match (&a, operator, &b) {
            (_, Operator::Add | Operator::Subtract, _) => {
                shape.degree = x.degree.max(y.degree);
                if !are_polynomials {
                    shape.ratios = self.distinct(x.ratios.into_iter().chain(y.ratios))?;
                }
            }
            (_, Operator::Multiply, _) => {
                shape.degree = x.degree.checked_add(y.degree)?;
                if !are_polynomials {
                    shape.ratios = self.products(&x.ratios, &y.ratios)?;
                }
            }
            (_, Operator::Power, Term::Known(exponent)) => {
                let exponent = usize::try_from(exponent).ok()?;
                shape.degree = x.degree.checked_mul(exponent)?;
                shape.denominator_bits = x.denominator_bits.checked_mul(exponent)?;
                if !are_polynomials {
                    (exponent <= MAX_RATIOS).then_some(())?;
                    let times_x = |ratios: Vec<_>, _| self.products(&ratios, &x.ratios);
                    shape.ratios = (0..exponent).try_fold(vec![IBig::ONE], times_x)?;
                }
            }
            (Term::Known(base), Operator::Power, _) if self.0.bit_len() <= MAX_BITS => {
                // A negative exponent would make a fraction.
                let [slope, _] = y.line.filter(|line| line.iter().all(|it| *it >= IBig::ZERO))?;
                shape.ratios = self.distinct([self.power(base, &slope)].into_iter())?;
                shape.is_reduced = true;
            }
            (_, Operator::Divide, Term::Known(divisor)) if !divisor.is_zero() => {
                shape.denominator_bits += divisor.bit_len();
            }
            (_, Operator::Remainder, Term::Known(it))
                if !it.is_zero() && (it % &self.0).is_zero() =>
            {
                shape.is_reduced = true;
            }
            _ => return None,
        }
        // Congruence holds only among integers, and a long denominator would make a real.
        let most_bits = if shape.is_reduced { 0 } else { MAX_BITS };
        (shape.denominator_bits <= most_bits).then_some(shape)
    }
}

/// A sum over a progression that is congruent to the sum of a [`Shape`].
pub struct PowerSum {
    pub members: Progression,
    /// This many values determine the total. If they are all integers, so are the others.
    pub points: usize,
    count: UBig,
    shape: Shape,
}

impl PowerSum {
    pub fn technique(&self) -> Technique {
        if self.shape.is_polynomial() { Technique::Interpolation } else { Technique::Geometric }
    }

    pub fn cost(&self) -> f64 {
        match self.shape.is_polynomial() {
            true => 700.0 * self.points as f64,
            false => recurrence::cost(self.points + 1, self.count.bit_len()),
        }
    }

    /// Whether this beats both the planner's formula and a plain loop.
    pub fn pays(&self) -> bool {
        const FORMULA_DEGREE: usize = 64;
        (self.shape.is_reduced || self.shape.degree > FORMULA_DEGREE)
            && self.count.to_f64().value() > 1000.0 + self.cost() / 90.0
    }

    /// Finds a number that is congruent to the total, from the residues of the first values.
    pub fn total(
        &self,
        values: &[UBig],
        modulus: &UBig,
        control: &Control,
    ) -> Result<IBig, Interrupt> {
        let (count, Shape { ratios, degree, .. }) = (&self.count, &self.shape);
        match self.shape.is_polynomial() {
            true => interpolation::sum(values, count, modulus, control).map(IBig::from),
            false => recurrence::series(values, (ratios, *degree), count, modulus, control),
        }
    }
}

/// Reads a sum under a modulus, which is above zero, as a power sum with more terms than points.
pub fn power_sum(query: &Query, range: &Range, modulus: &Number, frame: Slots) -> Option<PowerSum> {
    (range.members == Members::Integers).then_some(())?;
    let members = progression(query.program, query.slot, query.clauses, range, frame);
    let mut reader = Reader::new(Shapes(modulus.floor()), query.program, frame);
    let variable = Shape::of_line(members.step.clone(), members.first.clone());
    reader.bind(query.slot, Some(Term::Open(variable)));
    for (index, clause) in query.clauses.iter().enumerate() {
        match clause {
            Clause::If(_) if index < members.solved => {}
            Clause::Let { slot, value } => {
                let term = reader.term(value)?;
                reader.bind(*slot, Some(term));
            }
            _ => return None,
        }
    }
    let Term::Open(shape) = reader.term(query.item)? else { return None };
    let most_points = match shape.is_polynomial() {
        true => MAX_BYTES / (4 * (24 + modulus.heap_bytes())),
        false => MAX_SERIES_ORDER,
    };
    let points = shape.degree.checked_add(1)?.checked_mul(shape.ratios.len())?;
    let count = UBig::try_from(members.count()?).ok()?;
    (points <= most_points && count > UBig::from(points)).then_some(PowerSum {
        members,
        points,
        count,
        shape,
    })
}
