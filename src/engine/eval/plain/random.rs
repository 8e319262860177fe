//! `random(SEQUENCE)`.

use crate::base::error::{Error, Place, Result};
use crate::engine::eval::Evaluator;
use crate::engine::sequence::Sequence;
use crate::lang::builtins::random::member_of;
use crate::lang::program::{Kind, Node};
use crate::lang::value::Value;

impl Evaluator<'_> {
    #[inline]
    pub(super) fn random(&mut self, operand: &Node, frame: usize) -> Result<Value> {
        // A range of machine integers, such as a die, is drawn from without being built.
        if let Kind::Range(ends) = &operand.kind
            && let Some(low) = self.small_leaf(&ends[0], frame)
            && let Some(high) = self.small_leaf(&ends[1], frame)
            && let Some(steps @ 0..) = high.checked_sub(low)
        {
            return Ok((low + self.work.draws()?.below(steps as u64 + 1) as i64).into());
        }
        let picked = self.pick(operand, frame).at(operand.span)?;
        picked.ok_or_else(|| {
            Error::new("`random` needs an item, and this sequence is empty").at(operand.span)
        })
    }

    #[inline(never)]
    fn pick(&mut self, operand: &Node, frame: usize) -> Result<Option<Value>> {
        let (list, part) = match self.finite(operand, frame)? {
            Sequence::Range(range) | Sequence::Reversed(range) => {
                return member_of(&mut self.work, &range);
            }
            Sequence::List(list, part) => (list, part),
            other => self.collect(&other).map(|list| (list.clone(), 0..list.items().len()))?,
        };
        let items = &list.items()[part];
        if items.is_empty() {
            return Ok(None);
        }
        Ok(Some(items[self.work.draws()?.below(items.len() as u64) as usize].clone()))
    }
}
