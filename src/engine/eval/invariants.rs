//! Keeps the values that do not change within the open loops.
//!
//! An invariant is worked out when it is first reached, so one that fails or never ends does so only
//! where the plain loop would. It is known by its node's address, which leaves the tree as it is for
//! the planner.

use std::sync::{Arc, OnceLock};

use super::{Evaluator, Operand};
use crate::base::error::{Error, Result};
use crate::engine::plan::{self, Technique};
use crate::lang::program::{Clause, Node};
use crate::lang::value::{Number, Value};

/// A larger value is not kept, since it would not count against the limit on memory.
const MAX_KEPT_BYTES: usize = 16 << 20;
const MAX_OPEN: usize = 32;

/// What has been worked out for one invariant. Worker threads share it.
#[derive(Default)]
pub struct Kept {
    /// The inner None stands for a value that cannot be kept, such as a lazy sequence.
    pub exact: OnceLock<Option<Value>>,
    /// The first modulus that the node was reduced by, and a value that is congruent to it.
    pub residue: OnceLock<(Number, Value)>,
}

#[derive(Clone)]
struct Entry {
    address: usize,
    /// A node that reads no variable has the same value in any frame.
    frame: Option<usize>,
    kept: Arc<Kept>,
}

#[derive(Clone, Default)]
pub struct Invariants {
    entries: Vec<Entry>,
    /// The first entries, this many of them, were copied from the thread that started this worker.
    inherited: usize,
}

impl Invariants {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Forgets the invariants of the loops that have ended.
    #[inline]
    pub fn truncate(&mut self, count: usize) {
        self.entries.truncate(count);
    }

    #[inline(always)]
    pub fn find(&self, node: &Node, frame: impl Into<Option<usize>>) -> Option<usize> {
        let frame = frame.into();
        let address = std::ptr::from_ref(node).addr();
        self.entries
            .iter()
            .position(|it| it.address == address && (it.frame.is_none() || it.frame == frame))
    }

    pub fn kept(&self, index: usize) -> &Arc<Kept> {
        &self.entries[index].kept
    }

    /// Whether some invariant has not been worked out yet.
    pub fn any_unsettled(&self) -> bool {
        self.entries
            .iter()
            .any(|it| it.kept.exact.get().is_none() && it.kept.residue.get().is_none())
    }

    /// The same invariants for a worker thread, whose copy of the frame starts at 0.
    pub fn for_worker(&self, frame: usize) -> Self {
        let visible = self.entries.iter().filter(|it| it.frame.is_none_or(|it| it == frame));
        let entries: Vec<_> =
            visible.map(|it| Entry { frame: it.frame.map(|_| 0), ..it.clone() }).collect();
        Self { inherited: entries.len(), entries }
    }
}

impl<'a> Evaluator<'a> {
    /// Adds the invariants of a loop over `slot`, and says whether it has any. They must be
    /// truncated before the clauses are dropped.
    pub(super) fn open_invariants(
        &mut self,
        slot: usize,
        (clauses, item): (&[Clause], &Node),
        frame: usize,
    ) -> bool {
        let found = plan::invariants(self.program, slot, clauses, item);
        for it in &found {
            if self.invariants.count() < MAX_OPEN && self.invariants.find(it.node, frame).is_none()
            {
                let (address, frame) =
                    (std::ptr::from_ref(it.node).addr(), (!it.is_closed).then_some(frame));
                self.invariants.entries.push(Entry { address, frame, kept: Arc::default() });
            }
        }
        !found.is_empty()
    }

    /// Gives the value of the invariant at `index`, or with a modulus perhaps a congruent one.
    #[inline(never)]
    pub(super) fn invariant<'e>(
        &mut self,
        index: usize,
        node: &'e Node,
        frame: usize,
        mut modulus: Option<&Number>,
    ) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        let kept = self.invariants.kept(index);
        let mut is_new = kept.exact.get().is_none();
        match (kept.exact.get(), kept.residue.get()) {
            (Some(Some(value)), _) => {
                self.statistics.techniques[Technique::Invariant as usize] += 1;
                return Ok(Operand::Value(value.clone()));
            }
            (_, Some((first, value))) if modulus == Some(first) => {
                self.statistics.techniques[Technique::Invariant as usize] += 1;
                self.reductions += 1;
                return Ok(Operand::Value(value.clone()));
            }
            // The modulus varies. The exact value serves them all, if it is sure to be short.
            (_, Some(_)) if modulus.is_some() => {
                is_new &= !plan::may_be_long(node);
                modulus.take_if(|_| is_new);
            }
            _ => {}
        }
        if is_new && index < self.invariants.inherited {
            return Err(Error::new("a worker thread leaves an invariant to the leader"));
        }
        let (kept, reductions) = (kept.clone(), self.reductions);
        let result = match modulus {
            Some(modulus) => self.under_modulus_afresh(node, frame, modulus),
            None => self.evaluate_afresh(node, frame),
        }?;
        let value = match &result {
            Operand::Value(value) if value.bytes() <= MAX_KEPT_BYTES => Some(value.clone()),
            _ => None,
        };
        match (modulus.filter(|_| self.reductions != reductions), value) {
            (Some(modulus), Some(value)) => _ = kept.residue.set((modulus.clone(), value)),
            (_, value) => _ = kept.exact.set(value),
        }
        Ok(result)
    }
}
