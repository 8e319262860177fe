//! Iterates sequences. Items are pushed to a sink, which can stop the iteration.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use crate::base::error::Result;
use crate::engine::eval::feed::Feed;
use crate::engine::eval::loops::Body;
use crate::engine::eval::sink::{Distinct, Each, Limit};
use crate::engine::eval::{Evaluator, Flow, Sink, or_break};
use crate::engine::sequence::{Frame, Sequence};
use crate::lang::reader;
use crate::lang::value::{List, ListBuilder, MAX_ITEMS, Number, Value, too_many_items};

impl Evaluator<'_> {
    /// Pushes each item to the sink, until the sink has had enough.
    pub fn iterate(&mut self, sequence: &Sequence, sink: &mut dyn Sink) -> Flow {
        self.iterate_modulo(sequence, None, sink)
    }

    /// With a modulus, a comprehension may yield any integer that is congruent to its item.
    pub(super) fn iterate_modulo(
        &mut self,
        sequence: &Sequence,
        modulus: Option<&Number>,
        sink: &mut dyn Sink,
    ) -> Flow {
        let _held = self.work.hold(sequence.unshared_bytes());
        self.with_stack(|it| match sequence {
            Sequence::Comprehension(code, Frame::Live(frame)) => {
                it.clauses(Body::of(code, *frame, modulus), sink)
            }
            Sequence::Comprehension(code, Frame::Captured(slots)) => {
                let frame = it.stack.len();
                it.stack.extend_from_slice(slots);
                let flow = it.clauses(Body::of(code, frame, modulus), sink);
                it.stack.truncate(frame);
                flow
            }
            _ => it.iterate_other(sequence, sink),
        })
    }

    #[inline(never)]
    fn iterate_other(&mut self, sequence: &Sequence, sink: &mut dyn Sink) -> Flow {
        match sequence {
            Sequence::First(n, _) if n.is_zero() => Ok(Continue(())),
            Sequence::First(n, inner) => {
                let mut limit =
                    Limit { left: n.as_u64().unwrap_or(u64::MAX), next: sink, next_is_done: false };
                let _ = self.iterate(inner, &mut limit)?;
                Ok(if limit.next_is_done { Break(()) } else { Continue(()) })
            }
            Sequence::Unique(inner) => self.iterate(inner, &mut Distinct::new(&self.work, sink)),
            Sequence::Joined(parts) => {
                for part in parts {
                    or_break!(self.iterate(part, sink));
                }
                Ok(Continue(()))
            }
            Sequence::File(request) => {
                let mut reader = reader::open(request, &self.work)?;
                while let Some(line) = reader.next_line(&mut self.work)? {
                    if request.by_rows {
                        let row = self.work.list_of(line.into_iter().map(Value::from))?;
                        or_break!(sink.item(self, Value::List(row)));
                        continue;
                    }
                    for number in line {
                        or_break!(sink.item(self, number.into()));
                    }
                }
                Ok(Continue(()))
            }
            _ => {
                let feed = Feed::new(&mut self.work, sequence, sink.needs_end())?;
                self.drain(feed.expect("the other sequences give their items on demand"), sink)
            }
        }
    }

    /// Passes the items to a closure, until it breaks.
    pub fn each(
        &mut self,
        sequence: &Sequence,
        item: impl FnMut(&mut Evaluator, Value) -> Flow,
    ) -> Flow {
        self.iterate(sequence, &mut Each { needs_end: false, item })
    }

    /// Passes every item of a finite sequence to a closure.
    pub fn all(
        &mut self,
        sequence: &Sequence,
        mut item: impl FnMut(&mut Evaluator, Value) -> Result<()>,
    ) -> Result<()> {
        let item = |evaluator: &mut Evaluator, value| item(evaluator, value).map(Continue);
        self.iterate(sequence, &mut Each { needs_end: true, item }).map(drop)
    }

    pub fn collect(&mut self, sequence: &Sequence) -> Result<Arc<List>> {
        match sequence {
            Sequence::List(list, part) if part.len() == list.items().len() => Ok(list.clone()),
            Sequence::Divisors(divisors) => divisors.list(&mut self.work),
            _ => Ok(self.gather(sequence)?.finish()),
        }
    }

    /// Copies the items to a new list.
    pub(super) fn gather(&mut self, sequence: &Sequence) -> Result<ListBuilder> {
        sequence.check_finite()?;
        if sequence.least_length() > MAX_ITEMS as u64 {
            return Err(too_many_items());
        }
        let (mut list, mut held) = (self.work.list_builder(), self.work.hold(0));
        self.all(sequence, |_, item| {
            let bytes = item.bytes();
            list.push(item)?;
            held.grow(bytes)
        })?;
        Ok(list)
    }
}
