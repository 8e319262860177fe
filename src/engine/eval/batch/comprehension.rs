//! Clauses: a filter narrows the batch, and an inner loop gives each of its items a lane.

use std::rc::Rc;

use super::{Batch, BatchEvaluator, Result, composed};
use crate::engine::plan;
use crate::lang::builtins::{Fold, ceil};
use crate::lang::column::{Column, Extent, MAX_CELLS, Rows, Scalar, Store};
use crate::lang::program::{Clause, Comprehension, Kind, Node};
use crate::lang::value::{Number, Range};

/// After this many items, a search checks whether its conditions pass only a sparse progression. If
/// so, it is left to the plain evaluator, which steps straight through that.
const STEPS_BEFORE_STRIDE: i64 = 128;
/// An endless range is given this length, which no batch can use up.
const ENDLESS: i64 = 1 << 62;

/// The item of a comprehension. With a modulus, any integer that is congruent to it will do.
#[derive(Clone, Copy)]
pub struct Item<'e> {
    pub node: &'e Node,
    pub modulus: Option<&'e Number>,
}

impl<'e> Item<'e> {
    fn exact(node: &'e Node) -> Self {
        Self { node, modulus: None }
    }
}

/// What a batch yields.
pub struct Yield {
    /// The items are in the order of the plain loop. Any rows are packed.
    pub items: Rc<Column>,
    /// The lane that each item comes from. None if each lane has one item.
    pub owners: Option<Vec<u32>>,
    /// The plain evaluator must do these lanes again. They are in rising order.
    pub fallbacks: Vec<u32>,
}

impl Yield {
    /// Translates a child batch's yield into its parent's lanes. `lanes` are those that the child
    /// picked.
    fn lifted(self, lanes: Vec<u32>) -> Self {
        let mut fallbacks = composed(&lanes, self.fallbacks);
        fallbacks.dedup();
        let owners = match self.owners {
            Some(owners) => composed(&lanes, owners),
            None => lanes,
        };
        Self { items: self.items, owners: Some(owners), fallbacks }
    }

    fn with_fallbacks(mut self, fallbacks: Vec<u32>) -> Self {
        if !fallbacks.is_empty() {
            self.fallbacks.extend(fallbacks);
            self.fallbacks.sort_unstable();
            self.fallbacks.dedup();
        }
        self
    }
}

impl BatchEvaluator<'_, '_> {
    pub(super) fn body(&mut self, clauses: &[Clause], item: Item, batch: &Batch) -> Result<Yield> {
        let [clause, rest @ ..] = clauses else {
            let items = self.item(item, batch)?;
            return Ok(Yield { fallbacks: items.fallback_lanes(), items, owners: None });
        };
        self.deeper(batch.lanes, |it| match *clause {
            Clause::If(ref condition) => it.filter(condition, rest, item, batch),
            Clause::Let { slot, ref value } => {
                let values = it.item(Item::exact(value), batch)?;
                let fallbacks = values.fallback_lanes();
                Ok(it
                    .body(rest, item, &batch.child().with(slot, values))?
                    .with_fallbacks(fallbacks))
            }
            Clause::For { slot, ref source, .. } => {
                let rows = it.rows(source, batch)?;
                let rows = it.without_trials(rows, (slot, rest, item.node), None, batch)?;
                it.check_short(&rows)?;
                let (values, owners) = rows.unnest();
                let inner =
                    it.body(rest, item, &batch.picked(&owners).with(slot, Rc::new(values)))?;
                Ok(inner.lifted(owners).with_fallbacks(Column::Rows(rows).fallback_lanes()))
            }
        })
    }

    fn filter(
        &mut self,
        condition: &Node,
        rest: &[Clause],
        item: Item,
        batch: &Batch,
    ) -> Result<Yield> {
        let truths = self.evaluate(condition, batch)?;
        let fallbacks = if let Column::Truths(_) = *truths {
            Vec::new()
        } else {
            truths.only_truths().fallback_lanes()
        };
        let kept = truths.lanes_where(true);
        let inner = self.body(rest, item, &batch.filtered(&kept))?;
        Ok(inner.lifted(kept).with_fallbacks(fallbacks))
    }

    /// Evaluates an item of a list, and packs it if it is a row.
    fn item(&mut self, Item { node, modulus }: Item, batch: &Batch) -> Result<Rc<Column>> {
        let values = match modulus {
            Some(modulus) => self.reduced_if_need_be(
                node,
                &Column::repeat(&modulus.clone().into(), batch.lanes),
                batch,
            )?,
            None => self.evaluate(node, batch)?,
        };
        let Column::Rows(rows) = &*values else { return Ok(values) };
        Ok(Rc::new(Column::Rows(self.packed(rows)?)))
    }

    pub(super) fn comprehension(&mut self, code: &Comprehension, batch: &Batch) -> Result<Column> {
        let Yield { items, owners, fallbacks } =
            self.body(&code.clauses, Item::exact(&code.item), batch)?;
        let owners = owners.unwrap_or_else(|| (0..batch.lanes as u32).collect());
        self.charge(owners.len())?;
        Ok(Column::Rows(Rows::grouped(batch.lanes, &owners, Rc::unwrap_or_clone(items)))
            .with_fallbacks(&fallbacks))
    }

    /// Whether, in this lane, the plain evaluator would step straight to the few items that pass.
    fn has_stride(&self, slot: usize, clauses: &[Clause], batch: &Batch, lane: usize) -> bool {
        let frame = |slot| match &*batch.slot(slot) {
            Column::Rows(_) => None,
            column => column.scalar(lane).value(),
        };
        let all = Range::integers_from(0.into());
        let members = plan::progression(self.outer.program, slot, clauses, &all, &frame);
        members.step >= STEPS_BEFORE_STRIDE.into()
    }

    /// `first`, `any` or `all` of a comprehension that begins with a loop. Each round takes a longer
    /// stretch of that loop, in the lanes that are still undecided.
    pub(super) fn search(
        &mut self,
        fold: Fold,
        code: &Comprehension,
        batch: &Batch,
    ) -> Result<Option<Column>> {
        let [Clause::For { slot, source, .. }, rest @ ..] = &code.clauses[..] else {
            return Ok(None);
        };
        let rows = match &source.kind {
            // A batch gives up long before it could come to the end of so many integers.
            Kind::From(low) => {
                let low = self.evaluate(low, batch)?;
                let extent = |lane| match ceil(low.scalar(lane)) {
                    Scalar::Int(start @ ..ENDLESS) => Extent { start, len: ENDLESS },
                    _ => Extent::FALLBACK,
                };
                Rows { extents: (0..batch.lanes).map(extent).collect(), store: Store::Integers }
            }
            _ => self.rows(source, batch)?,
        };
        // With no divisor left, `any` and `all` would end where the endless loop does not.
        let Rows { extents, store } = match (&source.kind, fold) {
            (Kind::From(_), Fold::All | Fold::Any) => rows,
            _ => self.without_trials(rows, (*slot, rest, &code.item), Some(fold), batch)?,
        };
        let undecided = match fold {
            Fold::All | Fold::Any => Scalar::Truth(fold == Fold::All),
            _ => Scalar::Fallback,
        };
        let mut results: Vec<_> =
            extents.iter().map(|it| (!it.fits()).then_some(Scalar::Fallback)).collect();
        let mut open: Vec<_> = (0..batch.lanes as u32).collect();
        let (mut offset, mut stretch, mut is_read) = (0, 1, false);
        loop {
            open.retain(|&lane| {
                results[lane as usize].is_none() && extents[lane as usize].len > offset
            });
            if open.is_empty() {
                return Ok(Some(Column::from_dyn(batch.lanes, &mut |lane| {
                    results[lane].unwrap_or(undecided)
                })));
            }
            if offset >= STEPS_BEFORE_STRIDE && !std::mem::replace(&mut is_read, true) {
                let lane = open[0] as usize;
                if extents[lane].len > 16 * offset && self.has_stride(*slot, rest, batch, lane) {
                    open.iter().for_each(|&lane| results[lane as usize] = Some(Scalar::Fallback));
                    continue;
                }
            }
            stretch = (1 + offset / 2).max(stretch).min((MAX_CELLS / 8 / open.len()).max(1) as i64);
            let part = |&lane: &u32| {
                let Extent { start, len } = extents[lane as usize];
                Extent { start: start + offset, len: stretch.min(len - offset) }
            };
            let (values, owners) =
                Rows { extents: open.iter().map(part).collect(), store: store.clone() }.unnest();
            let owners = composed(&open, owners);
            self.charge(3 * owners.len())?;
            let found = self.body(
                rest,
                Item::exact(&code.item),
                &batch.picked(&owners).with(*slot, Rc::new(values)),
            )?;
            let Yield { items, owners, fallbacks } = found.lifted(owners);
            fallbacks.iter().for_each(|&lane| results[lane as usize] = Some(Scalar::Fallback));
            for (at, &lane) in owners.iter().flatten().enumerate() {
                let item = match items.scalar(at) {
                    item if matches!(fold, Fold::Pick(_)) => item,
                    item if item == undecided => continue,
                    item @ Scalar::Truth(_) => item,
                    _ => Scalar::Fallback,
                };
                results[lane as usize].get_or_insert(item);
            }
            offset += stretch;
        }
    }
}
