//! Calls of definitions, for all the lanes at once.
//!
//! A recursion is tried without remembering, which is quickest while it is short. One that proves
//! long is left to the plain evaluator, and a batch then only looks its results up.

use std::rc::Rc;

use super::branches::merged;
use super::{Batch, Fast, Halt, Result, composed};
use crate::column::{Column, Scalar};
use crate::eval::Operand;
use crate::eval::memo::Key;
use crate::program::{Kind, Node, Recursion};

/// The effort for each lane beyond which remembering is likely to be quicker. It seldom helps tail
/// calls, which carry their totals along.
const SHORT_RECURSION: u64 = 400;
const SHORT_LOOP: u64 = 10_000;

/// Lanes that are about to enter a routine.
struct Entry {
    routine: usize,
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

impl Fast<'_, '_> {
    pub(super) fn call(
        &mut self,
        index: usize,
        arguments: &[Node],
        batch: &Batch,
    ) -> Result<Rc<Column>> {
        let (routine, lanes) = (&self.program.routines[index], batch.lanes);
        let arguments = self.each(arguments, batch)?;
        // An argument is evaluated even if the body does not use it.
        let misfits: Vec<_> =
            arguments.iter().flat_map(|argument| argument.misfit_lanes()).collect();
        let results = match routine.recursion {
            Recursion::None => self.evaluate(&routine.body, &frame(lanes, arguments))?,
            _ if self.memo.is_long(index) => Rc::new(self.remembered(index, lanes, &arguments)?),
            _ if self.in_recursion => self.run(index, lanes, arguments)?,
            recursion => {
                let allowed =
                    if recursion == Recursion::Tail { SHORT_LOOP } else { SHORT_RECURSION };
                // The lanes thin out, and then each node's own effort counts for more.
                let (outer, own) =
                    (self.deadline, self.work.effort() + allowed * (lanes as u64 + 256));
                (self.deadline, self.in_recursion) = (outer.min(own), true);
                let results = self.run(index, lanes, arguments);
                (self.deadline, self.in_recursion) = (outer, false);
                if matches!(results, Err(Halt::TooMuch)) && recursion == Recursion::Nested {
                    self.memo.mark_long(index);
                }
                results?
            }
        };
        Ok(if misfits.is_empty() {
            results
        } else {
            Rc::new(Rc::unwrap_or_clone(results).spoiled(&misfits))
        })
    }

    fn remembered(
        &mut self,
        routine: usize,
        lanes: usize,
        arguments: &[Rc<Column>],
    ) -> Result<Column> {
        self.spend(20 * lanes)?;
        Ok(Column::from_dyn(lanes, &mut |lane| {
            let small = |argument: &Rc<Column>| {
                if let Scalar::Int(n) = argument.scalar(lane) { Some(n) } else { None }
            };
            match Key::pack(arguments.iter().map(small))
                .and_then(|key| self.memo.get(routine, &key))
            {
                Some(Operand::Value(value)) => Scalar::of(value),
                _ => Scalar::Misfit,
            }
        }))
    }

    fn run(
        &mut self,
        routine: usize,
        lanes: usize,
        arguments: Vec<Rc<Column>>,
    ) -> Result<Rc<Column>> {
        let first =
            Entry { routine, must_be_truth: false, places: (0..lanes as u32).collect(), arguments };
        let cycle = self.program.routines[routine].cycle;
        let mut trampoline = Trampoline { cycle, waiting: vec![first], finished: Vec::new() };
        while let Some(Entry { routine, must_be_truth, places, arguments }) = trampoline.next() {
            let body = &self.program.routines[routine].body;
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
                    self.deeper(lanes.len(), |it| {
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
            &Kind::Call(routine, ref arguments)
                if self.program.routines[routine as usize].cycle == trampoline.cycle =>
            {
                let arguments = self.each(&arguments.0, batch)?;
                let entry = Entry { routine: routine as usize, must_be_truth, places, arguments };
                trampoline.waiting.extend(entry.without_misfits());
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

fn frame<'b>(lanes: usize, arguments: Vec<Rc<Column>>) -> Batch<'b> {
    Batch::over(&[], lanes, arguments.into_iter().enumerate().collect())
}

impl Entry {
    /// A lane that never finishes is a misfit in the result.
    fn without_misfits(mut self) -> Option<Self> {
        let mut misfits: Vec<_> =
            self.arguments.iter().flat_map(|argument| argument.misfit_lanes()).collect();
        if !misfits.is_empty() {
            misfits.sort_unstable();
            let fits = |lane: &usize| misfits.binary_search(&(*lane as u32)).is_err();
            let kept: Vec<_> = (0..self.places.len()).filter(fits).collect();
            self.arguments.iter_mut().for_each(|it| *it = Rc::new(it.gather(kept.iter().copied())));
            self.places = kept.iter().map(|&lane| self.places[lane]).collect();
        }
        (!self.places.is_empty()).then_some(self)
    }
}

impl Trampoline {
    /// All the lanes that wait for one routine, so that several tail calls do not splinter a batch.
    fn next(&mut self) -> Option<Entry> {
        let (routine, must_be_truth) =
            self.waiting.first().map(|it| (it.routine, it.must_be_truth))?;
        let alike = |it: &mut Entry| (it.routine, it.must_be_truth) == (routine, must_be_truth);
        let mut entries: Vec<_> = self.waiting.extract_if(.., alike).collect();
        if entries.len() == 1 {
            return entries.pop();
        }
        let places: Vec<_> = entries.iter().flat_map(|entry| &entry.places).copied().collect();
        let joined = |parameter: usize| {
            let mut end = 0;
            let part = |entry: &Entry| {
                let start = std::mem::replace(&mut end, 0);
                end = start + entry.places.len() as u32;
                ((start..end).collect(), entry.arguments[parameter].clone())
            };
            merged(places.len(), entries.iter().map(part).collect())
        };
        let arguments = (0..entries[0].arguments.len()).map(joined).collect();
        Some(Entry { routine, must_be_truth, places, arguments })
    }
}
