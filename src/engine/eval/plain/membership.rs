//! `X in SEQUENCE`.

use std::ops::ControlFlow::{Break, Continue};

use crate::base::error::{Place, Result};
use crate::engine::eval::Evaluator;
use crate::engine::sequence::Sequence;
use crate::lang::builtins::membership::is_in_range;
use crate::lang::program::Node;
use crate::lang::value::{Value, is_hashable};

impl Evaluator<'_> {
    pub(super) fn is_member(&mut self, [item, operand]: &[Node; 2], frame: usize) -> Result<bool> {
        let wanted = self.item(item, frame)?;
        let _held = self.work.hold(wanted.unshared_bytes());
        let sequence = self.sequence(operand, frame)?;
        self.contains(&sequence, &wanted).at(item.span.to(operand.span))
    }

    fn contains(&mut self, sequence: &Sequence, wanted: &Value) -> Result<bool> {
        let held = self.work.held();
        match sequence {
            Sequence::Range(range) | Sequence::Reversed(range) => {
                is_in_range(&mut self.work, wanted, range)
            }
            Sequence::List(list, part)
                if self.settings.optimise
                    && part.len() == list.items().len()
                    && is_hashable(wanted)
                    && let Some(index) = self.work.indexes.get(list, 1, held) =>
            {
                Ok(index.contains(wanted))
            }
            Sequence::Joined(parts) => self.with_stack(|it| {
                parts
                    .iter()
                    .try_fold(false, |is_found, part| Ok(is_found || it.contains(part, wanted)?))
            }),
            _ => {
                let flow = self.each(sequence, |evaluator, item| {
                    evaluator.work.charge(item.bytes() / 4)?;
                    Ok(if item.equals(wanted)? { Break(()) } else { Continue(()) })
                });
                Ok(flow?.is_break())
            }
        }
    }
}
