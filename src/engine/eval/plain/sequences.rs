//! Makes sequences and iterates them. Items are pushed to a sink, which can stop the iteration.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use crate::base::error::{Error, Place, Result, clip};
use crate::engine::eval::feed::Feed;
use crate::engine::eval::loops::Body;
use crate::engine::eval::sink::{Distinct, Each, Limit};
use crate::engine::eval::{Evaluator, Flow, Operand, Sink, or_break};
use crate::engine::plan;
use crate::engine::sequence::{Frame, Sequence};
use crate::lang::builtins::Parameter;
use crate::lang::program::{Bounds, Kind, Node};
use crate::lang::reader::{self, Request, Selector};
use crate::lang::value::{
    End, List, ListBuilder, MAX_ITEMS, Members, Number, Range, Value, mismatch, too_many_items,
};

impl<'a> Evaluator<'a> {
    pub fn sequence<'e>(&mut self, node: &'e Node, frame: usize) -> Result<Sequence<'e>>
    where
        'a: 'e,
    {
        self.evaluate(node, frame)?
            .into_sequence()
            .map_err(|single| self.not_a_sequence(&single, node))
    }

    /// Evaluates a sequence, and fails if it is known to be endless.
    pub fn finite<'e>(&mut self, node: &'e Node, frame: usize) -> Result<Sequence<'e>>
    where
        'a: 'e,
    {
        let sequence = self.sequence(node, frame)?;
        sequence.check_finite().at(node.span)?;
        Ok(sequence)
    }

    #[cold]
    pub(super) fn not_a_sequence(&self, single: &Value, node: &Node) -> Error {
        let text = clip(self.program.text_of(node.span));
        let hint = matches!(single, Value::Number(_))
            .then(|| format!("write a list such as `[{text}]`, or a range such as `1..{text}`"));
        mismatch("a sequence", &single.describe()).maybe_help(hint).at(node.span)
    }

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

    /// Evaluates `first N SEQUENCE` or `last N SEQUENCE`.
    pub(super) fn take<'e>(
        &mut self,
        end: End,
        [number, operand]: &'e [Node; 2],
        frame: usize,
    ) -> Result<Sequence<'e>>
    where
        'a: 'e,
    {
        let n = match self.evaluate(number, frame)?.into_sequence() {
            Err(single) => Parameter::IntegerFrom(0, "the number of items")
                .accept(single.into_integer().at(number.span)?),
            Ok(_) => {
                let [n, whole] = [number.span, number.span.to(operand.span)]
                    .map(|span| clip(self.program.text_of(span)));
                let error = Error::new(format!(
                    "`{n}` is read as the number of items here, but it is a sequence"
                ));
                Err(error.help(format!("write `{end}({whole})`")))
            }
        }
        .at(number.span)?;
        let sequence = if end == End::First {
            self.sequence(operand, frame)?
        } else {
            self.finite(operand, frame)?
        };
        match self.shortcut(|work| plan::take(work, end, &n, &sequence))? {
            Some(taken) => Ok(taken),
            None if end == End::First || n.is_zero() => sequence.first(n),
            None => self.last_items(&n, &sequence).at(operand.span),
        }
    }

    /// Iterates the sequence and keeps its last `n` items. `n` is at least 1.
    pub(super) fn last_items<'e>(
        &mut self,
        n: &Number,
        sequence: &Sequence,
    ) -> Result<Sequence<'e>> {
        let n = n.as_u64().unwrap_or(u64::MAX);
        if n.min(sequence.least_length()) > MAX_ITEMS as u64 {
            return Err(too_many_items());
        }
        let (mut kept, mut allowance) = (VecDeque::new(), self.work.allowance());
        let mut held = self.work.hold(0);
        self.all(sequence, |_, item| {
            if kept.len() as u64 == n
                && let Some(oldest) = kept.pop_front()
            {
                allowance.give_back(&oldest);
            }
            allowance.take(&item)?;
            kept.push_back(item);
            held.resize(allowance.bytes());
            Ok(())
        })?;
        drop(held);
        self.work.list_of(kept).map(Sequence::list)
    }

    pub(super) fn prime_range(
        &mut self,
        members: Members,
        bounds: &Bounds,
        frame: usize,
    ) -> Result<Range> {
        match bounds {
            Bounds::None => Ok(Range::primes(members)),
            Bounds::One(sign, bound) => {
                Ok(Range::primes(members).bounded(*sign, &self.bound(bound, frame)?))
            }
            Bounds::Within(within) => match self.evaluate(within, frame)? {
                Operand::Value(Value::Range(range)) if range.members == Members::Integers => {
                    Ok(Range { members, ..Range::clone(&range) })
                }
                other => Err(self.not_a_range(members, within, &other)),
            },
        }
    }

    #[cold]
    fn not_a_range(&self, members: Members, within: &Node, found: &Operand) -> Error {
        let Operand::Value(Value::Number(_)) = found else {
            let error = Error::new(format!(
                "`primes` needs a range such as `3..100`, found {}",
                found.describe()
            ));
            let hint = "to pick the primes from a list, write `[n for n in LIST if isprime n]`";
            return error.help(hint).at(within.span);
        };
        let words = if members == Members::Primes { "primes" } else { "twin primes" };
        let n = clip(self.program.text_of(within.span));
        let is_term =
            matches!(within.kind, Kind::Call(..)) || !n.contains([' ', '+', '-', '*', '/', '%']);
        let term = if is_term { n.to_string() } else { format!("({n})") };
        Error::new(format!("`{words} {n}` could mean those up to {n}, or that many of them"))
            .help(format!("write `{words} <= {n}` or `first {term} {words}`"))
    }

    pub(super) fn file<'e>(
        &mut self,
        arguments: &[Node],
        frame: usize,
        by_rows: bool,
    ) -> Result<Sequence<'e>> {
        let name = match self.evaluate(&arguments[0], frame)? {
            Operand::Value(Value::Text(name)) => name,
            other => {
                return Err(mismatch("a file name in double quotes", &other.describe())
                    .at(arguments[0].span));
            }
        };
        let selector = |node: &Node| {
            match self.kept(node, frame)? {
                Value::Text(heading) => Ok(Selector::Heading(heading)),
                Value::Number(number) => {
                    Parameter::IntegerFrom(1, "a column's number").accept(number).map(|n| {
                        Selector::Number(
                            n.as_u64().and_then(|n| n.try_into().ok()).unwrap_or(usize::MAX),
                        )
                    })
                }
                other => Err(mismatch(
                    "a column's number, or its heading in double quotes",
                    &other.describe(),
                )),
            }
            .at(node.span)
        };
        Ok(Sequence::File(Arc::new(Request {
            name,
            by_rows,
            column: arguments.get(1).map(selector).transpose()?,
        })))
    }
}
