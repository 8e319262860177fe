//! `explain EXPR`: plans each loop of an expression, and runs none.

use dashu_int::IBig;

use super::normal::{self, Case};
use super::wording::{Wording, duration, roughly, several};
use super::{Goal, Method, Plan, Planner, Query, Speculator, next_candidate};
use crate::base::error::{Result, Span, clip};
use crate::lang::builtins::Fold;
use crate::lang::builtins::prime_range::{counted_part, is_counted};
use crate::lang::program::{Clause, Comprehension, Kind, Node, Program};
use crate::lang::value::{End, Members, Number, Range, Value, integer};
use crate::math::counting::Counter;

/// A search through an endless or a vast range is explained by a stretch of this many integers.
const SEARCHED_STRETCH: u64 = 1 << 24;
const LONGEST_LISTING: u64 = 1 << 60;
/// More loops and calls than this are left out.
const MAX_LOOPS: usize = 100;
const MAX_CALLS: usize = 10_000;
/// Of definitions that call each other.
const MAX_DEPTH: usize = 400;

/// How one loop will run.
pub struct Explained {
    /// Its `for` clause.
    pub heading: String,
    /// How many loops it is inside.
    pub depth: usize,
    pub methods: Vec<Method>,
    pub sentences: Vec<String>,
    /// An estimate of one run on one core, where there is one.
    pub seconds: Option<f64>,
    /// How often its body runs.
    items: f64,
    /// Whether it, or a loop inside it, may stop long before its end.
    may_stop: bool,
}

/// Adds the work of each loop's inner loops to its own, and then says how much that is.
fn settle(explained: &mut [Explained]) {
    for index in (0..explained.len()).rev() {
        let [outer, rest @ ..] = &mut explained[index..] else {
            unreachable!("the index is within")
        };
        let inside = rest.iter().take_while(|it| it.depth > outer.depth);
        outer.may_stop |= inside.clone().any(|it| it.may_stop);
        let inner: f64 =
            inside.filter(|it| it.depth == outer.depth + 1).filter_map(|it| it.seconds).sum();
        let Some(seconds) = &mut outer.seconds else { continue };
        *seconds = (*seconds + outer.items * inner).min(1e300);
        let each = if outer.depth > 0 { ", for the middle item of the loop around it" } else { "" };
        let bound = if outer.may_stop { " It takes less if a search stops early." } else { "" };
        outer
            .sentences
            .push(format!("Work: {} on one core{each}.{bound}", duration(1e9 * *seconds)));
    }
}

/// The slots whose values are known. That of a loop's variable holds its middle value.
type Frame = Vec<Option<Value>>;

struct Explainer<'x, 'a> {
    program: &'x Program<'x>,
    speculator: &'x mut dyn Speculator<'a>,
    is_planning: bool,
    explained: Vec<Explained>,
    /// The definitions whose bodies are being explained.
    is_open: Vec<bool>,
    calls: usize,
    open_loops: usize,
    open_nodes: usize,
}

pub fn explain(
    program: &Program,
    is_planning: bool,
    speculator: &mut dyn Speculator,
) -> Result<Vec<Explained>> {
    let is_open = vec![false; program.functions.len()];
    let mut explainer = Explainer {
        program,
        speculator,
        is_planning,
        explained: Vec::new(),
        is_open,
        calls: 0,
        open_loops: 0,
        open_nodes: 0,
    };
    explainer.visit(&program.roots[0], &mut vec![None; program.slots], None)?;
    settle(&mut explainer.explained);
    Ok(explainer.explained)
}

/// What is wanted of a sequence whose items are passed on one by one.
fn each_item(goal: Option<Goal>) -> Option<Goal> {
    goal.map(|goal| if goal.is_total() { Goal::Every } else { goal })
}

impl Explainer<'_, '_> {
    fn constant(&mut self, node: &Node, frame: &Frame) -> Result<Option<Value>> {
        normal::constant(self.program, node, &|slot| frame[slot].clone(), self.speculator)
    }

    /// `goal` is what is wanted of the node, if it is a sequence. None is a listing.
    fn visit(&mut self, node: &Node, frame: &mut Frame, goal: Option<Goal>) -> Result<()> {
        self.speculator.work().charge(50)?;
        if self.explained.len() >= MAX_LOOPS || self.open_nodes == MAX_DEPTH {
            return Ok(());
        }
        self.open_nodes += 1;
        match &node.kind {
            Kind::Comprehension(code) => self.comprehension(code, frame, goal)?,
            Kind::Fold(fold, operand) => {
                self.range_total(*fold, node.span, operand, frame)?;
                self.visit(operand, frame, Some(Goal::new(Some(*fold), fold.needs_end())))?
            }
            Kind::Call(function, arguments) => {
                self.call(*function as usize, &arguments.0, frame, goal)?
            }
            kind => {
                let goal = match kind {
                    Kind::Conditional(_) => goal,
                    Kind::Take(End::First, _) | Kind::Index(_) => Some(Goal::Search),
                    Kind::Unique(_) => each_item(goal),
                    _ => Some(Goal::Every),
                };
                kind.operands()
                    .into_iter()
                    .try_for_each(|operand| self.visit(operand, frame, goal))?
            }
        }
        self.open_nodes -= 1;
        Ok(())
    }

    fn call(
        &mut self,
        index: usize,
        arguments: &[Node],
        frame: &mut Frame,
        goal: Option<Goal>,
    ) -> Result<()> {
        arguments.iter().try_for_each(|argument| self.visit(argument, frame, Some(Goal::Every)))?;
        self.calls += 1;
        if self.calls > MAX_CALLS || std::mem::replace(&mut self.is_open[index], true) {
            return Ok(());
        }
        let function = &self.program.functions[index];
        let mut inner =
            arguments.iter().map(|it| self.constant(it, frame)).collect::<Result<Frame>>()?;
        inner.resize(function.slots, None);
        self.visit(&function.body, &mut inner, goal)?;
        self.is_open[index] = false;
        Ok(())
    }

    /// `sum` or `count` of a range of primes.
    fn range_total(&mut self, fold: Fold, span: Span, operand: &Node, frame: &Frame) -> Result<()> {
        if matches!(fold, Fold::Sum | Fold::Count)
            && let Some(Value::Range(range)) = self.constant(operand, frame)?
            && let (Members::Primes, Some((low, high))) = (range.members, counted_part(&range))
            && is_counted(&range)
        {
            let (heading, sentence) =
                (clip(self.program.text_of(span)).into(), Wording("").counting_engine());
            let cost = Counter::cost(low, high, fold == Fold::Sum);
            self.tell(heading, vec![Method::CountingEngine], vec![sentence], Some((cost, 0.0)));
        }
        Ok(())
    }

    /// With the nanoseconds of the loop itself and the runs of its body, if they are known.
    fn tell(
        &mut self,
        heading: String,
        methods: Vec<Method>,
        sentences: Vec<String>,
        work: Option<(f64, f64)>,
    ) {
        let (seconds, items) =
            (work.map(|(cost, _)| cost / 1e9), work.map_or(0.0, |(_, items)| items));
        self.explained.push(Explained {
            heading,
            depth: self.open_loops,
            methods,
            sentences,
            seconds,
            items,
            may_stop: false,
        });
    }

    fn comprehension(
        &mut self,
        code: &Comprehension,
        frame: &mut Frame,
        goal: Option<Goal>,
    ) -> Result<()> {
        let open_loops = self.open_loops;
        let result = self.clauses(&code.clauses, code, frame, goal);
        self.open_loops = open_loops;
        result
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        code: &Comprehension,
        frame: &mut Frame,
        goal: Option<Goal>,
    ) -> Result<()> {
        for (index, clause) in clauses.iter().enumerate() {
            let (slot, name, source) = match clause {
                Clause::If(condition) => {
                    self.visit(condition, frame, Some(Goal::Every))?;
                    continue;
                }
                Clause::Let { slot, value } => {
                    self.visit(value, frame, Some(Goal::Every))?;
                    frame[*slot] = self.constant(value, frame)?;
                    continue;
                }
                Clause::For { slot, name, source, .. } => (*slot, *name, source),
            };
            self.visit(source, frame, each_item(goal))?;
            let (sequence, known) = (self.source(source, frame)?, frame.clone());
            let (program, clauses, frame_of) =
                (self.program, &clauses[index + 1..], &|slot: usize| known[slot].clone());
            let query = Query {
                program,
                slot,
                clauses,
                item: &code.item,
                cost: code.cost,
                frame: frame_of,
                goal: goal.unwrap_or(Goal::Search),
            };
            let plan = self.one_loop(&query, goal.is_none(), name, source, sequence.as_ref())?;
            frame[slot] = match sequence {
                Some(Value::Range(range)) => {
                    Some(((&range.low + range.high.as_ref().unwrap_or(&range.low)) >> 1).into())
                }
                Some(Value::List(list)) => list.items().get(list.items().len() / 2).cloned(),
                _ => None,
            };
            self.open_loops += 1;
            match plan {
                Some(Plan::Total(_)) => return Ok(()),
                Some(Plan::Windows(scheme)) => {
                    return self.clauses(&scheme.residual, code, frame, goal);
                }
                None => {}
            }
        }
        self.visit(&code.item, frame, Some(Goal::Every))
    }

    /// The loop's sequence. For `first N` of the primes, that is a range of about the right size.
    fn source(&mut self, source: &Node, frame: &Frame) -> Result<Option<Value>> {
        if let Kind::Take(End::First, operands) = &source.kind
            && let Some(Value::Number(Number::Small(n @ 0..))) =
                self.constant(&operands[0], frame)?
            && let Some(Value::Range(range)) = self.constant(&operands[1], frame)?
            && range.members != Members::TwinPrimes
        {
            let gap =
                0.69 * integer::log2(&(range.low.clone().max(IBig::ZERO) + IBig::from(n) * 20 + 2));
            let width = if range.members == Members::Primes {
                (n as f64 * (gap - 1.0)) as i128
            } else {
                n.into()
            };
            let reach: IBig = &range.low + width - 1;
            let high = Some(range.high.clone().map_or(reach.clone(), |high| high.min(reach)));
            return Ok(Some(Value::Range(Range { high, ..Range::clone(&range) }.into())));
        }
        self.constant(source, frame)
    }

    fn one_loop(
        &mut self,
        query: &Query,
        is_listing: bool,
        name: Span,
        source: &Node,
        sequence: Option<&Value>,
    ) -> Result<Option<Plan>> {
        let name = self.program.text_of(name);
        let heading = format!("for {name} in {}", clip(self.program.text_of(source.span)));
        let range = match sequence {
            Some(Value::Range(range)) if range.high.is_some() || query.goal == Goal::Search => {
                range
            }
            _ => {
                let (sentence, work) = unplanned(query, source, sequence);
                self.tell(heading, vec![Method::Loop], vec![sentence], work);
                return Ok(None);
            }
        };
        let longest = if is_listing { LONGEST_LISTING } else { SEARCHED_STRETCH };
        let is_stretch = query.goal == Goal::Search && range.approximate_width() > longest as f64;
        let mut range = Range::clone(range);
        if is_stretch {
            let low = next_candidate(query, &range, &range.low, self.speculator)?;
            let end = &low + (SEARCHED_STRETCH - 1);
            range = Range {
                low,
                high: Some(range.high.map_or(end.clone(), |high| high.min(end))),
                ..range
            };
        }
        let high = range.high.clone().expect("an endless range is cut to a stretch");
        let (items, mut planner) =
            (Case::new(range.members, range.low.clone(), high).expected(), Planner::default());
        let is_due = planner.is_due(range.approximate_width(), query.cost);
        let choice = planner.choose(query, &range, None, self.speculator)?;
        let (plan, wording) = (choice.plan.filter(|_| is_due && self.is_planning), Wording(name));
        let mut sentences = match &plan {
            Some(Plan::Total(total)) => total.describe(&wording),
            Some(Plan::Windows(scheme)) => scheme.describe(&wording),
            None => {
                let reason = match choice.obstacle.map(|span| clip(self.program.text_of(span))) {
                    _ if !self.is_planning => "Planning is switched off.".into(),
                    _ if !is_due => "That is too few to need a plan.".into(),
                    _ if query.goal == Goal::Search && !is_listing && query.clauses.is_empty() => {
                        "It stops as soon as it has enough.".into()
                    }
                    _ if query.clauses.iter().any(|it| matches!(it, Clause::For { .. })) => {
                        "Each `for` is planned by itself.".into()
                    }
                    Some(obstacle) => format!("No quicker method covers `{obstacle}`."),
                    None => "No method both reaches so far and would be quicker.".into(),
                };
                vec![format!("Item by item, over about {}. {reason}", several(items, "item"))]
            }
        };
        if is_stretch {
            let stretch = roughly(SEARCHED_STRETCH as f64);
            sentences.push(format!("It takes the range in growing windows, until it has enough; the figures are for the first {stretch} integers that it looks at."));
        }
        let (methods, work) = match &plan {
            None => (vec![Method::Loop], (choice.cost_of_loop, choice.items_that_pass)),
            Some(plan @ Plan::Total(_)) => (plan.methods(), (plan.cost(), 0.0)),
            Some(plan) => (plan.methods(), (plan.cost(), choice.items_that_pass)),
        };
        self.tell(heading, methods, sentences, Some(work));
        if let Some(told) = self.explained.last_mut() {
            told.may_stop = query.goal == Goal::Search && !is_listing && !is_stretch;
        }
        Ok(plan)
    }
}

/// Why a loop over anything but a finite range has no plan, and its work if that is known.
fn unplanned(
    query: &Query,
    source: &Node,
    sequence: Option<&Value>,
) -> (String, Option<(f64, f64)>) {
    let sentence = match (sequence, &source.kind) {
        (Some(Value::List(list)), _) => {
            let items = list.items().len() as f64;
            let sentence = format!("Item by item, over a list of {}.", several(items, "item"));
            return (sentence, Some((items * query.cost as f64, items)));
        }
        (Some(Value::Range(_)), _) => {
            "The range is endless, and its end is needed here: that is an error."
        }
        (_, Kind::Range(_) | Kind::Primes(..)) => {
            "Its range is known only as it runs, so it is planned then."
        }
        _ => "Item by item: only a loop over a range of integers or primes is planned.",
    };
    (sentence.into(), None)
}
