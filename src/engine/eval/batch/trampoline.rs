//! Tail calls as a loop: the lanes that go round again enter the function together.

use std::rc::Rc;

use super::branches::merged;
use super::{Batch, BatchEvaluator, Result, composed};
use crate::lang::column::{Column, Scalar};
use crate::lang::program::{Kind, Node};

/// Lanes that are about to enter a function.
struct Entry {
    function: usize,
    /// Whether they came by the last operand of an `and` or an `or`.
    must_be_truth: bool,
    /// Their lanes in the original call.
    places: Vec<u32>,
    arguments: Vec<Rc<Column>>,
}

/// A loop of tail calls.
struct Trampoline {
    cycle: usize,
    waiting: Vec<Entry>,
    finished: Vec<(Vec<u32>, Rc<Column>)>,
}

impl BatchEvaluator<'_, '_> {
    /// Evaluates a recursive function.
    pub(super) fn run(
        &mut self,
        function: usize,
        lanes: usize,
        arguments: Vec<Rc<Column>>,
    ) -> Result<Rc<Column>> {
        let first = Entry {
            function,
            must_be_truth: false,
            places: (0..lanes as u32).collect(),
            arguments,
        };
        let cycle = self.program.functions[function].cycle;
        let mut trampoline = Trampoline { cycle, waiting: vec![first], finished: Vec::new() };
        while let Some(Entry { function, must_be_truth, places, arguments }) = trampoline.next() {
            let body = &self.program.functions[function].body;
            self.tail(
                body,
                &frame(places.len(), arguments),
                places,
                must_be_truth,
                &mut trampoline,
            )?;
        }
        Ok(merged(lanes, trampoline.finished))
    }

    /// Evaluates a node in tail position, for lanes whose `places` are those of the original call.
    fn tail(
        &mut self,
        node: &Node,
        batch: &Batch,
        places: Vec<u32>,
        must_be_truth: bool,
        trampoline: &mut Trampoline,
    ) -> Result<()> {
        match &node.kind {
            _ if places.is_empty() => {}
            Kind::Conditional(conditional) => {
                for (lanes, side) in self.sides(conditional, batch)? {
                    let (batch, places) =
                        (batch.filtered(&lanes), composed(&places, lanes.clone()));
                    self.deeper(batch.lanes, |it| {
                        it.tail(side, &batch, places, must_be_truth, trampoline)
                    })?;
                }
            }
            Kind::Logic(decisive, operands) if let [others @ .., last] = &*operands.0 => {
                let mut open: Vec<_> = (0..batch.lanes as u32).collect();
                for operand in others {
                    let split = self.split(operand, *decisive, &open, batch)?;
                    let decision = Column::Same(Scalar::Truth(*decisive), split.taken.len());
                    trampoline.finished.push((composed(&places, split.taken), Rc::new(decision)));
                    open = split.open;
                }
                let (batch, places) = (batch.filtered(&open), composed(&places, open.clone()));
                self.deeper(open.len(), |it| it.tail(last, &batch, places, true, trampoline))?;
            }
            &Kind::Call(function, ref arguments)
                if self.program.functions[function as usize].cycle == trampoline.cycle =>
            {
                let arguments = self.each(&arguments.0, batch)?;
                let entry = Entry { function: function as usize, must_be_truth, places, arguments };
                trampoline.waiting.extend(entry.without_fallbacks());
            }
            _ => {
                let values = self.evaluate(node, batch)?;
                trampoline.finished.push((
                    places,
                    if must_be_truth { Rc::new(values.only_truths()) } else { values },
                ));
            }
        }
        Ok(())
    }
}

pub fn frame<'b>(lanes: usize, arguments: Vec<Rc<Column>>) -> Batch<'b> {
    Batch::over(&[], lanes, arguments.into_iter().enumerate().collect())
}

impl Entry {
    /// The lanes of each in turn. There is at least one, and all enter the same function.
    fn joined(mut entries: Vec<Self>) -> Self {
        if entries.len() == 1 {
            return entries.remove(0);
        }
        let places: Vec<_> = entries.iter().flat_map(|entry| &entry.places).copied().collect();
        let joined = |parameter: usize| {
            let mut start = 0;
            let part = |entry: &Self| {
                let lanes = start..start + entry.places.len() as u32;
                start = lanes.end;
                (lanes.collect(), entry.arguments[parameter].clone())
            };
            merged(places.len(), entries.iter().map(part).collect())
        };
        let arguments = (0..entries[0].arguments.len()).map(joined).collect();
        Self { places, arguments, ..entries[0] }
    }

    /// A lane that never finishes is a fallback in the result.
    fn without_fallbacks(mut self) -> Option<Self> {
        let mut fallbacks: Vec<_> =
            self.arguments.iter().flat_map(|argument| argument.fallback_lanes()).collect();
        if !fallbacks.is_empty() {
            fallbacks.sort_unstable();
            let fits = |lane: &usize| fallbacks.binary_search(&(*lane as u32)).is_err();
            let kept: Vec<_> = (0..self.places.len()).filter(fits).collect();
            self.arguments.iter_mut().for_each(|it| *it = Rc::new(it.gather(kept.iter().copied())));
            self.places = kept.iter().map(|&lane| self.places[lane]).collect();
        }
        (!self.places.is_empty()).then_some(self)
    }
}

impl Trampoline {
    /// All the lanes that wait for one function, so that several tail calls do not splinter a batch.
    fn next(&mut self) -> Option<Entry> {
        let (function, must_be_truth) =
            self.waiting.first().map(|it| (it.function, it.must_be_truth))?;
        let alike = |it: &mut Entry| (it.function, it.must_be_truth) == (function, must_be_truth);
        Some(Entry::joined(self.waiting.extract_if(.., alike).collect()))
    }
}
