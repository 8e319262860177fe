//! Proves that a summand is congruent to a polynomial, and bounds its degree. The polynomial is never
//! written out, so the degree may be in the millions.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::progression::{Progression, progression};
use super::reader::{Algebra, MAX_BITS, Reader, Slots, Term};
use crate::engine::plan::query::Query;
use crate::lang::program::Clause;
use crate::lang::value::{Members, Number, Operator, Range};

/// Interpolation keeps four residues for each point, within this much memory.
const MAX_BYTES: usize = 256 << 20;

/// A polynomial of which only the degree and the size of the denominators are known.
#[derive(Clone, Copy, Default)]
struct Bound {
    degree: usize,
    /// A bound on the bits of the denominators. It is 0 if the coefficients are integers.
    denominator_bits: usize,
    /// Whether a `%` has been dropped, so that the polynomial is only congruent to the value.
    is_reduced: bool,
}

/// The algebra of such bounds, under this modulus.
struct Degrees(IBig);

impl Algebra for Degrees {
    type Open = Bound;

    fn apply(&mut self, a: Term<Bound>, operator: Operator, b: Term<Bound>) -> Option<Bound> {
        let bound =
            |term: &Term<Bound>| if let Term::Open(it) = term { *it } else { Bound::default() };
        let (x, y) = (bound(&a), bound(&b));
        let (is_reduced, bits) =
            (x.is_reduced || y.is_reduced, x.denominator_bits + y.denominator_bits);
        let (degree, denominator_bits, is_reduced) = match (operator, &b) {
            (Operator::Add | Operator::Subtract, _) => (x.degree.max(y.degree), bits, is_reduced),
            (Operator::Multiply, _) => (x.degree.checked_add(y.degree)?, bits, is_reduced),
            (Operator::Power, Term::Known(exponent)) => {
                let exponent = usize::try_from(exponent).ok()?;
                (x.degree.checked_mul(exponent)?, bits.checked_mul(exponent)?, is_reduced)
            }
            (Operator::Divide, Term::Known(divisor)) if !divisor.is_zero() => {
                (x.degree, bits + divisor.bit_len(), is_reduced)
            }
            (Operator::Remainder, Term::Known(it)) if !it.is_zero() && (it % &self.0).is_zero() => {
                (x.degree, bits, true)
            }
            _ => return None,
        };
        // Congruence holds only among integers, and a long denominator would make a real.
        let most_bits = if is_reduced { 0 } else { MAX_BITS };
        (denominator_bits <= most_bits).then_some(Bound { degree, denominator_bits, is_reduced })
    }
}

/// A sum that is congruent to that of a polynomial over a progression.
pub struct PowerSum {
    pub members: Progression,
    pub count: IBig,
    /// This many values determine the polynomial. If they are all integers, so are the others.
    pub points: usize,
    /// Whether the planner's formula cannot take the sum as it is written.
    pub is_beyond_formula: bool,
}

impl PowerSum {
    pub fn cost(&self) -> f64 {
        700.0 * self.points as f64
    }

    pub fn pays(&self) -> bool {
        self.is_beyond_formula && self.count > IBig::from(1000 + 8 * self.points)
    }
}

/// Reads a sum under a modulus, which is above zero, as a power sum with more terms than points.
pub fn power_sum(query: &Query, range: &Range, modulus: &Number, frame: Slots) -> Option<PowerSum> {
    const FORMULA_DEGREE: usize = 64;
    (range.members == Members::Integers).then_some(())?;
    let members = progression(query.program, query.slot, query.clauses, range, frame);
    let mut reader = Reader::new(Degrees(modulus.floor()), query.program, frame);
    reader.bind(query.slot, Some(Term::Open(Bound { degree: 1, ..Bound::default() })));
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
    let Term::Open(Bound { degree, is_reduced, .. }) = reader.term(query.item)? else {
        return None;
    };
    let fits = degree < MAX_BYTES / (4 * (24 + modulus.heap_bytes()));
    let count = members.count().filter(|count| fits && *count > IBig::from(degree + 1))?;
    let is_beyond_formula = is_reduced || degree > FORMULA_DEGREE;
    Some(PowerSum { members, count, points: degree + 1, is_beyond_formula })
}
