//! Indexing and slicing, as in `xs[i]` and `xs[a..b]`, and the unpacking of rows in
//! `for a, b in ROWS`.

use std::ops::ControlFlow::{Break, Continue};

use crate::base::error::{Error, Place, Result, Span, clip, counted};
use crate::engine::eval::sink::Each;
use crate::engine::eval::{Evaluator, Operand};
use crate::engine::plan;
use crate::engine::sequence::Sequence;
use crate::lang::builtins::Fold;
use crate::lang::program::{Cell, Node};
use crate::lang::value::{End, Members, Number, Range, Value, mismatch};

/// An index, as the end that it counts from and a 1-based distance from that end.
struct Position(End, Number);

impl Position {
    /// Returns the offset in a list of `len` items, if it lies within.
    fn offset(&self, len: usize) -> Option<usize> {
        let n = usize::try_from(self.1.as_u64()?).ok().filter(|&n| n <= len)?;
        Some(if self.0 == End::First { n - 1 } else { len - n })
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn indexed<'e>(&mut self, parts: &'e [Node], frame: usize) -> Result<Operand<'e>>
    where
        'a: 'e,
    {
        let is_first = parts[1].small_constant() == Some(1);
        let fold = if is_first { Fold::Pick(End::First) } else { Fold::Count };
        let (mut operand, mut span) = (self.evaluate_for(fold, &parts[0], frame)?, parts[0].span);
        for index in &parts[1..] {
            let sequence = operand.into_sequence().map_err(|single| {
                Error::new(format!("only a sequence has items, and this is {}", single.describe()))
                    .at(span)
            })?;
            operand = self.holding(sequence.unshared_bytes(), |it| {
                let position = it.evaluate(index, frame)?;
                it.slice_or_item(&sequence, span, position).at(index.span)
            })?;
            span = span.to(index.span);
        }
        Ok(operand)
    }

    pub(super) fn cell(
        &mut self,
        Cell { row, index, width }: &Cell,
        frame: usize,
    ) -> Result<Value> {
        let found = match self.item(row, frame)? {
            Value::List(row) if row.items().len() == *width => {
                return Ok(row.items()[*index].clone());
            }
            Value::List(row) => format!("a row of {}", counted(row.items().len() as u64, "cell")),
            single => single.describe(),
        };
        Err(mismatch(&format!("a row of {width} cells, one for each name"), &found))
    }

    /// Takes a slice if the index is a range, and otherwise an item. `span` locates the sequence in
    /// the text, for errors.
    fn slice_or_item<'e>(
        &mut self,
        sequence: &Sequence<'e>,
        span: Span,
        index: Operand,
    ) -> Result<Operand<'e>> {
        match index {
            Operand::Value(Value::Range(ref range))
                if let (Members::Integers, Some(high)) = (range.members, &range.high) =>
            {
                let ends = [
                    self.position(range.low.clone().into(), span)?,
                    self.position(high.clone().into(), span)?,
                ];
                self.slice(sequence, span, &ends).map(Operand::from)
            }
            Operand::Value(single) if !single.is_sequence() => {
                let position = self.position(single.into_integer()?, span)?;
                self.item_at(sequence, span, &position).map(Operand::Value)
            }
            other => Err(mismatch("a position or a range", &other.describe())
                .help("to pick several items, write `[xs[i] for i in POSITIONS]`")),
        }
    }

    fn position(&self, index: Number, span: Span) -> Result<Position> {
        if index.is_zero() {
            let name = clip(self.program.text_of(span));
            return Err(Error::new("there is no position 0: positions count from 1")
                .help(format!("the first item is `{name}[1]`, and the last is `{name}[-1]`")));
        }
        Ok(Position(if index.is_negative() { End::Last } else { End::First }, index.abs()))
    }

    fn item_at(&mut self, sequence: &Sequence, span: Span, position: &Position) -> Result<Value> {
        let Position(from, n) = position;
        if *from == End::Last {
            sequence.check_finite()?;
        }
        let item = match sequence {
            Sequence::List(list, part) => {
                position.offset(part.len()).map(|at| list.items()[part.start + at].clone())
            }
            Sequence::Range(range) if self.settings.optimise => {
                plan::item_of_range(&mut self.work, range, *from, n)?.map(Value::from)
            }
            Sequence::Reversed(range) if self.settings.optimise => {
                plan::item_of_range(&mut self.work, range, from.opposite(), n)?.map(Value::from)
            }
            _ if let Some(range) = self.shortcut(|work| {
                plan::narrow(work, sequence, (*from == End::First).then_some(n))
            })? =>
            {
                return self.item_at(&range, span, position);
            }
            _ if *from == End::Last => {
                let last = self.last_items(n, sequence)?;
                return self.item_at(&last, span, position);
            }
            _ => {
                let (wanted, mut seen, mut found) = (n.as_u64(), 0, None);
                let item = |_: &mut Evaluator, item| {
                    seen += 1;
                    found = Some(item).filter(|_| Some(seen) == wanted);
                    Ok(if found.is_some() { Break(()) } else { Continue(()) })
                };
                let _ = self.iterate(sequence, &mut Each { needs_end: false, item })?;
                return found.ok_or_else(|| self.no_such_position(span, seen.into(), position));
            }
        };
        match item {
            Some(item) => Ok(item),
            None => {
                let count = self.fold_sequence(Fold::Count, sequence)?;
                Err(self.no_such_position(
                    span,
                    count.expect("a count always has a result"),
                    position,
                ))
            }
        }
    }

    fn slice<'e>(
        &mut self,
        sequence: &Sequence<'e>,
        span: Span,
        ends: &[Position; 2],
    ) -> Result<Sequence<'e>> {
        let reach =
            ends.iter().all(|end| end.0 == End::First).then(|| (&ends[0].1).max(&ends[1].1));
        match sequence {
            Sequence::Range(range) => {
                let mut end =
                    |at| Ok::<_, Error>(self.item_at(sequence, span, at)?.into_integer()?.floor());
                let (low, high) = (end(&ends[0])?, Some(end(&ends[1])?));
                Ok(Sequence::range(Range { members: range.members, low, high }))
            }
            Sequence::List(list, part) => {
                let offset = |at: &Position| {
                    at.offset(part.len())
                        .ok_or_else(|| self.no_such_position(span, (part.len() as u64).into(), at))
                };
                let (first, last) = (offset(&ends[0])?, offset(&ends[1])?);
                Ok(Sequence::List(
                    list.clone(),
                    part.start + first..part.start + first.max(last + 1),
                ))
            }
            _ if let Some(range) = self.shortcut(|work| plan::narrow(work, sequence, reach))? => {
                self.slice(&range, span, ends)
            }
            _ => {
                let stored = match reach {
                    Some(n) => self.collect(&sequence.first(n.clone())?)?,
                    None => self.collect(sequence)?,
                };
                self.slice(&Sequence::list(stored), span, ends)
            }
        }
    }

    fn no_such_position(&self, span: Span, count: Value, Position(from, n): &Position) -> Error {
        let (name, n) = (clip(self.program.text_of(span)), n.brief());
        let sign = if *from == End::Last { "-" } else { "" };
        let error = |items: &str| {
            Error::new(format!("`{name}` has {items}, so there is no position {sign}{n}"))
        };
        match &*count.brief() {
            "0" => error("no items"),
            "1" => error("1 item").help("its position is 1, or -1 from the end"),
            count => error(&format!("{count} items"))
                .help(format!("the positions are 1 to {count}, or -1 to -{count} from the end")),
        }
    }
}
