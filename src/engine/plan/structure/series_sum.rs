//! A sum under a modulus that follows from its first few items, given the [`Shape`] of its summand.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::Technique;
use super::progression::{Progression, progression};
use super::reader::{Reader, Slots, Term};
use super::shape::{MAX_SERIES_ORDER, Shape, ShapeAlgebra};
use crate::base::control::{Control, Interrupt};
use crate::engine::plan::query::Query;
use crate::lang::program::Clause;
use crate::lang::value::{Members, Number, Range};
use crate::math::residues::series::{self, Product};
use crate::math::residues::{interpolation, recurrence};

/// Interpolation keeps four residues for each point, within this much memory.
const MAX_BYTES: usize = 256 << 20;
/// These are in nanoseconds.
const COST_PER_POINT: f64 = 700.0;
const COST_PER_LOOP_ITEM: f64 = 90.0;
/// A loop with no more items than this is quick enough as it is.
const FEW_ITEMS: f64 = 1000.0;

/// A sum over a progression that is congruent to the sum of a [`Shape`].
pub struct SeriesSum {
    pub members: Progression,
    /// The total follows from this many first items. If those are integers, every later item is.
    pub items_needed: usize,
    count: UBig,
    shape: Shape,
    has_formula: bool,
}

impl SeriesSum {
    pub fn technique(&self) -> Technique {
        if self.shape.is_polynomial() { Technique::Interpolation } else { Technique::Geometric }
    }

    pub fn cost(&self) -> f64 {
        match self.shape.is_polynomial() {
            true => COST_PER_POINT * self.items_needed as f64,
            false => {
                let of_products: f64 = self.shape.products.iter().map(Product::cost).sum();
                of_products + recurrence::cost(self.items_needed + 1, self.count.bit_len())
            }
        }
    }

    /// Whether this beats both the planner's formula and a plain loop.
    pub fn pays(&self) -> bool {
        !self.has_formula
            && self.count.to_f64().value() > FEW_ITEMS + self.cost() / COST_PER_LOOP_ITEM
    }

    /// Finds a number that is congruent to the total, from the residues of the first values.
    pub fn total(
        &self,
        values: &[UBig],
        modulus: &UBig,
        control: &Control,
    ) -> Result<IBig, Interrupt> {
        let (count, Shape { products, degree, .. }) = (&self.count, &self.shape);
        match self.shape.is_polynomial() {
            true => interpolation::sum(values, count, modulus, control).map(IBig::from),
            false => series::sum(values, (products, *degree), count, modulus, control),
        }
    }
}

/// Recognises a sum under a positive modulus. Returns None unless it has more items than it needs.
pub fn series_sum(
    query: &Query,
    range: &Range,
    modulus: &Number,
    frame: Slots,
) -> Option<SeriesSum> {
    (range.members == Members::Integers).then_some(())?;
    let members = progression(query.program, query.slot, query.clauses, range, frame);
    let count = UBig::try_from(members.count()?).ok()?;
    let shapes = ShapeAlgebra::new(query.program, modulus.floor(), IBig::from(count.clone()) - 1);
    let mut reader = Reader::new(shapes, query.program, frame);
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
    let most_items = match shape.is_polynomial() {
        true => MAX_BYTES / (4 * (24 + modulus.heap_bytes())),
        false => MAX_SERIES_ORDER,
    };
    let roots = shape.products.iter().map(Product::order).sum();
    let items_needed =
        shape.degree.checked_add(1)?.checked_mul(roots)?.checked_add(shape.irregular_items)?;
    (items_needed <= most_items && count > UBig::from(items_needed)).then_some(SeriesSum {
        members,
        items_needed,
        count,
        has_formula: reader.algebra.has_formula(&shape),
        shape,
    })
}
