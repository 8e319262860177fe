//! Comparisons.

use std::ops::ControlFlow::{Break, Continue};

use super::small;
use crate::base::error::{Error, Result};
use crate::engine::eval::feed::Feed;
use crate::engine::eval::sink::Each;
use crate::engine::eval::{Evaluator, Operand};
use crate::engine::plan;
use crate::engine::sequence::Sequence;
use crate::lang::program::Node;
use crate::lang::value::{Comparison, Value};

/// Two lazy sequences are compared on this many items before either is stored whole.
const PREFIX: i64 = 1 << 10;

impl Evaluator<'_> {
    #[inline(always)]
    pub(super) fn comparison(
        &mut self,
        sign: Comparison,
        [left, right]: &[Node; 2],
        frame: usize,
    ) -> Result<bool> {
        match self.operand(left, frame) {
            Ok(small!(a)) => match self.operand(right, frame) {
                Ok(small!(b)) => Ok(sign.holds(a.cmp(&b))),
                other => self.compare(sign, small!(a), other?),
            },
            other => self.compare_with(sign, other?, right, frame),
        }
    }

    #[inline(never)]
    fn compare_with(
        &mut self,
        sign: Comparison,
        left: Operand,
        right: &Node,
        frame: usize,
    ) -> Result<bool> {
        let right = self.holding(left.unshared_bytes(), |it| it.evaluate(right, frame))?;
        self.compare(sign, left, right)
    }

    pub fn compare(&mut self, sign: Comparison, left: Operand, right: Operand) -> Result<bool> {
        let orders = sign.needs_order();
        match (left.into_sequence(), right.into_sequence()) {
            (Err(Value::Bool(_)), Err(Value::Bool(_))) if orders => {
                Err(Error::new("true and false have no order")
                    .help("join comparisons with `and` or `or`"))
            }
            (Err(Value::Text(left)), Err(Value::Text(right))) if !orders => {
                Ok(sign.holds(left.cmp(&right)))
            }
            (Err(left), Err(right)) => {
                self.work.charge(left.bytes() / 8)?;
                sign.on_values(&left, &right)
            }
            _ if orders => Err(Error::new("a sequence can be compared only with `==` or `!=`")
                .help("to keep some of its items, write `[n for n in SEQUENCE if n < 10]`")),
            (Ok(left), Ok(right)) => {
                Ok(self.same_items(&left, &right)? == (sign == Comparison::Equal))
            }
            (Ok(_), Err(single)) => {
                Err(Error::new(format!("cannot compare a sequence with {}", single.describe())))
            }
            (Err(single), Ok(_)) => {
                Err(Error::new(format!("cannot compare {} with a sequence", single.describe())))
            }
        }
    }

    fn same_items(&mut self, left: &Sequence, right: &Sequence) -> Result<bool> {
        left.check_finite()?;
        right.check_finite()?;
        if let Some(known) = self.shortcut(|work| plan::equality(work, left, right))? {
            return Ok(known);
        }
        for (pulled, iterated) in [(right, left), (left, right)] {
            if let Some(feed) = Feed::new(&mut self.work, pulled, true)? {
                return self.matches_feed(iterated, feed, true);
            }
        }
        // Both sequences can only push their items, so one of them has to be stored.
        for (stored, iterated, is_whole) in [
            (left.first(PREFIX.into())?, right.first(PREFIX.into())?, false),
            (left.clone(), right.clone(), true),
        ] {
            let list = self.collect(&stored)?;
            let is_short = (list.items().len() as i64) < PREFIX;
            let is_same = self.holding(list.bytes(), |it| {
                it.matches_feed(&iterated, Feed::of_list(list), is_whole)
            })?;
            if is_short || !is_same {
                return Ok(is_same);
            }
        }
        Ok(true)
    }

    /// Tests whether the sequence has exactly the items of the feed, and stops at the first
    /// difference.
    fn matches_feed(
        &mut self,
        sequence: &Sequence,
        mut feed: Feed,
        needs_end: bool,
    ) -> Result<bool> {
        let item = |evaluator: &mut Evaluator, item| {
            evaluator.work.charge(20 + Value::bytes(&item) / 8)?;
            let is_same =
                feed.next(&mut evaluator.work)?.map_or(Ok(false), |it| it.equals(&item))?;
            Ok(if is_same { Continue(()) } else { Break(()) })
        };
        let flow = self.iterate(sequence, &mut Each { needs_end, item })?;
        Ok(flow.is_continue() && feed.next(&mut self.work)?.is_none())
    }
}
