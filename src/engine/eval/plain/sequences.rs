//! Evaluates the nodes that make sequences: `first`, `last`, `primes`, `read` and `rows`.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::base::error::{Error, Place, Result, clip};
use crate::engine::eval::{Evaluator, Operand};
use crate::engine::plan;
use crate::engine::sequence::Sequence;
use crate::lang::builtins::Parameter;
use crate::lang::program::{Bounds, Kind, Node};
use crate::lang::reader::{Request, Selector};
use crate::lang::value::{End, MAX_ITEMS, Members, Number, Range, Value, mismatch, too_many_items};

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
                Value::Number(number) => Parameter::IntegerFrom(1, "a column's number")
                    .accept(number)
                    .map(|n| Selector::Number(n.floor().try_into().unwrap_or(usize::MAX))),
                other => Err(mismatch(
                    "a column's number, or its heading in double quotes",
                    &other.describe(),
                )),
            }
            .at(node.span)
        };
        let column = arguments.get(1).map(selector).transpose()?;
        Ok(Sequence::File(Arc::new(Request { name, by_rows, column })))
    }
}
