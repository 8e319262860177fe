//! `explain EXPR`: finds the loops of an expression, and reports the plans that their [`Schedule`]s
//! make. No loop is run.

use dashu_int::IBig;

use super::choice::{Choice, Plan, Planner};
use super::method::Method;
use super::methods::{CountingEngine, METHODS};
use super::nests::{Nest, Rewritten, Verdict, decide};
use super::normal::{self, Case};
use super::query::{Goal, Query, Speculator};
use super::ranges::counted_bounds;
use super::schedule::{Schedule, Stretch, is_worth_narrowing};
use super::structure::{Remark, Technique, as_a_search, invariants, remark, without_remainders};
use super::sums::PrimeSums;
use super::wording::{Wording, duration, roughly, several};
use crate::base::error::{Result, Span, clip};
use crate::lang::builtins::Fold;
use crate::lang::program::{Clause, Comprehension, Kind, Node, Program};
use crate::lang::value::{End, Members, Number, Range, Value, integer};
use crate::lang::workspace::Workspace;

/// A search, or a listing of a vast range, is explained up to a stretch of this many integers.
const SEARCHED_STRETCH: f64 = (1 << 24) as f64;
const LONGEST_LISTING: f64 = (1u64 << 60) as f64;
/// This many stretches are explained at most, since a search may skip gaps for ever.
const MAX_STRETCHES: usize = 1000;
/// More loops and calls than this are left out.
const MAX_LOOPS: usize = 100;
const MAX_CALLS: usize = 10_000;
/// Expressions are followed this deep, counting those in the definitions that they call.
const MAX_DEPTH: usize = 400;

/// How one loop will run.
#[derive(Default)]
pub struct Explained {
    /// The text of the loop's `for` clause.
    pub heading: String,
    /// The number of loops around this one.
    pub depth: usize,
    pub rewrites: Vec<Rewritten>,
    pub methods: Vec<&'static str>,
    pub sentences: Vec<String>,
    /// An estimate of one run on one core, where there is one.
    pub seconds: Option<f64>,
    /// How often the loop's body runs.
    items: f64,
    /// Whether this loop, or one inside it, may stop long before its end.
    may_stop: bool,
}

impl Explained {
    fn item_by_item(sentence: impl Into<String>) -> Self {
        Self { methods: vec!["loop"], sentences: vec![sentence.into()], ..Self::default() }
    }

    /// Gives a sentence to each method. Those of a total come with the costliest first.
    fn planned(plan: &Plan, wording: &Wording) -> Self {
        let mut steps: Vec<_> = plan.steps.iter().collect();
        if plan.windows.is_none() {
            steps.sort_by(|a, b| b.method.cost().total_cmp(&a.method.cost()));
        }
        let (mut told, is_alone) = (Vec::new(), steps.len() == 1);
        steps.retain(|step| {
            let is_new = !told.contains(&step.index);
            told.push(step.index);
            is_new && (is_alone || !step.is_minor)
        });
        Self {
            methods: plan.methods().into_iter().map(|index| (METHODS[index].name)()).collect(),
            sentences: steps.into_iter().map(|step| step.method.describe(wording)).collect(),
            ..Self::default()
        }
    }
}

/// Adds the work of each loop's inner loops to its own, and appends a sentence that says how much
/// that is.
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

struct Explainer<'x, 'a> {
    program: &'x Program<'x>,
    evaluator: &'x mut dyn Speculator<'a>,
    is_planning: bool,
    explained: Vec<Explained>,
    /// The slots whose values are known. A loop's variable is taken to have its middle value.
    frame: Vec<Option<Value>>,
    /// The definitions whose bodies are being explained.
    open_calls: Vec<usize>,
    calls: usize,
    open_loops: usize,
    open_nodes: usize,
    /// The modulus that the present node is evaluated under.
    modulus: Option<Number>,
    /// The invariants that have been explained outside their loops.
    hoisted: Vec<Span>,
}

impl<'a> Speculator<'a> for Explainer<'_, 'a> {
    fn work(&mut self) -> &mut Workspace<'a> {
        self.evaluator.work()
    }

    fn slot(&self, index: usize) -> Option<Value> {
        self.frame[index].clone()
    }

    fn is_invariant(&self, node: &Node, _: usize) -> bool {
        self.hoisted.contains(&node.span)
    }

    fn speculate(&mut self, node: &Node) -> Result<Option<Value>> {
        self.evaluator.speculate(node)
    }
}

pub fn explain(
    program: &Program,
    is_planning: bool,
    evaluator: &mut dyn Speculator,
) -> Result<Vec<Explained>> {
    let (explained, open_calls, calls, open_loops, open_nodes) = Default::default();
    let frame = vec![None; program.slots];
    let mut explainer = Explainer {
        program,
        evaluator,
        is_planning,
        explained,
        frame,
        open_calls,
        calls,
        open_loops,
        open_nodes,
        modulus: None,
        hoisted: Vec::new(),
    };
    explainer.visit(&program.roots[0], None)?;
    settle(&mut explainer.explained);
    Ok(explainer.explained)
}

/// What is wanted of a sequence whose items are passed on one by one.
fn each_item(goal: Option<Goal>) -> Option<Goal> {
    goal.map(|goal| if goal.is_total() { Goal::Every } else { goal })
}

impl Explainer<'_, '_> {
    fn constant(&mut self, node: &Node) -> Result<Option<Value>> {
        normal::constant(self.program, node, self)
    }

    fn tell(&mut self, heading: String, explained: Explained) {
        self.explained.push(Explained { heading, depth: self.open_loops, ..explained });
    }

    /// Explains the loops in a node. If the node is a sequence, `goal` is what is wanted of it, and
    /// None means that it is printed.
    fn visit(&mut self, node: &Node, goal: Option<Goal>) -> Result<()> {
        self.work().charge(50)?;
        if self.explained.len() >= MAX_LOOPS
            || self.open_nodes == MAX_DEPTH
            || self.hoisted.contains(&node.span)
        {
            return Ok(());
        }
        let modulus = self.modulus.clone();
        self.modulus
            .take_if(|_| !node.is_reducible() && !matches!(node.kind, Kind::Comprehension(_)));
        if self.is_planning && self.remark(node)? {
            self.modulus = modulus;
            return Ok(());
        }
        let open_loops = self.open_loops;
        self.open_nodes += 1;
        match &node.kind {
            Kind::Comprehension(code) => self.clauses(&code.clauses, code, goal)?,
            Kind::Modulo(operands) => {
                self.visit(&operands[1], Some(Goal::Every))?;
                if let Some(Value::Number(modulus)) = self.constant(&operands[1])? {
                    self.modulus =
                        Some(modulus.abs()).filter(|it| it.is_integer() && !it.is_zero());
                }
                self.visit(&operands[0], Some(Goal::Every))?
            }
            Kind::Fold(fold, operand)
                if let Kind::Comprehension(code) = &operand.kind
                    && let Some((clauses, item)) =
                        as_a_search(self.program, *fold, &code.clauses, &code.item) =>
            {
                let code = Comprehension { clauses, item, cost: code.cost };
                self.clauses(&code.clauses, &code, Some(Goal::Search))?
            }
            Kind::Fold(Fold::Sum, operand) if let Some(code) = self.unreduced(operand) => {
                self.clauses(&code.clauses, &code, Some(Goal::Sum))?
            }
            Kind::Fold(fold, operand) => {
                self.range_total(*fold, node.span, operand)?;
                self.visit(operand, Some(Goal::new(Some(*fold), fold.needs_end())))?
            }
            Kind::Call(function, arguments) => self.call(*function as usize, &arguments.0, goal)?,
            kind => {
                let goal = match kind {
                    Kind::Conditional(_) => goal,
                    Kind::Take(End::First, _) | Kind::Index(_) | Kind::Member(_) => {
                        Some(Goal::Search)
                    }
                    Kind::Unique(_) | Kind::Join(_) => each_item(goal),
                    _ => Some(Goal::Every),
                };
                kind.operands().into_iter().try_for_each(|operand| self.visit(operand, goal))?
            }
        }
        (self.open_nodes, self.open_loops) = (self.open_nodes - 1, open_loops);
        self.modulus = modulus;
        Ok(())
    }

    /// Explains a technique that is not the plan of a loop, such as a recurrence. Returns whether
    /// that explains the whole node.
    fn remark(&mut self, node: &Node) -> Result<bool> {
        let modulus = self.modulus.clone();
        let Some(Remark { method, sentence, cost, is_whole }) =
            remark(self.program, node, modulus.as_ref(), self)?
        else {
            return Ok(false);
        };
        let (methods, sentences, seconds) = (vec![method], vec![sentence], cost.map(|it| it / 1e9));
        let heading = clip(self.program.text_of(node.span)).into();
        self.tell(heading, Explained { methods, sentences, seconds, ..Explained::default() });
        Ok(is_whole)
    }

    /// The comprehension of a sum under a modulus, if its item has a `%` that the planner drops.
    fn unreduced(&self, operand: &Node) -> Option<Comprehension> {
        let (Kind::Comprehension(code), true) = (&operand.kind, self.is_planning) else {
            return None;
        };
        let query = Query::of(self.program, usize::MAX, &code.clauses, &code.item, code.cost);
        let item =
            without_remainders(&query, &self.modulus.as_ref()?.floor(), &|slot| self.slot(slot))?;
        Some(Comprehension { item, ..Comprehension::clone(code) })
    }

    /// Explains the work in a loop's invariants ahead of the loop, since it is done once. Returns
    /// the sentences that say so.
    fn hoist(&mut self, query: &Query) -> Result<Vec<String>> {
        let mut sentences = Vec::new();
        for it in invariants(query.program, query.slot, query.clauses, query.item) {
            let told = self.explained.len();
            if self.is_planning && !it.is_closed {
                self.visit(it.node, Some(Goal::Every))?;
                self.hoisted.push(it.node.span);
            }
            if self.explained.len() > told {
                let text = clip(self.program.text_of(it.node.span));
                sentences.push(format!("`{text}` does not change, so it is worked out once."));
            }
        }
        Ok(sentences)
    }

    fn call(&mut self, index: usize, arguments: &[Node], goal: Option<Goal>) -> Result<()> {
        arguments.iter().try_for_each(|argument| self.visit(argument, Some(Goal::Every)))?;
        self.calls += 1;
        if self.calls > MAX_CALLS || self.open_calls.contains(&index) {
            return Ok(());
        }
        let function = &self.program.functions[index];
        let mut frame = arguments.iter().map(|it| self.constant(it)).collect::<Result<Vec<_>>>()?;
        frame.resize(function.slots, None);
        let outer = std::mem::replace(&mut self.frame, frame);
        let hoisted = std::mem::take(&mut self.hoisted);
        self.open_calls.push(index);
        self.visit(&function.body, goal)?;
        self.hoisted = hoisted;
        self.open_calls.pop();
        self.frame = outer;
        Ok(())
    }

    /// Explains `sum` or `count` of a range of primes, which goes straight to the counting engine.
    fn range_total(&mut self, fold: Fold, span: Span, operand: &Node) -> Result<()> {
        if matches!(fold, Fold::Sum | Fold::Count)
            && let Some(Value::Range(range)) = self.constant(operand)?
            && let Some(bounds) = counted_bounds(&range)
        {
            let engine = CountingEngine(PrimeSums::plain(bounds, (fold == Fold::Sum).into()));
            let explained = Explained {
                methods: vec![CountingEngine::name()],
                sentences: vec![engine.describe(&Wording(""))],
                seconds: Some(engine.cost() / 1e9),
                ..Explained::default()
            };
            self.tell(clip(self.program.text_of(span)).into(), explained);
        }
        Ok(())
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        code: &Comprehension,
        goal: Option<Goal>,
    ) -> Result<()> {
        for (index, clause) in clauses.iter().enumerate() {
            let (slot, name, source) = match clause {
                Clause::If(condition) => {
                    self.visit(condition, Some(Goal::Every))?;
                    continue;
                }
                Clause::Let { slot, value } => {
                    self.visit(value, Some(Goal::Every))?;
                    self.frame[*slot] = self.constant(value)?;
                    continue;
                }
                Clause::For { slot, name, source, .. } => {
                    (*slot, self.program.text_of(*name), source)
                }
            };
            self.visit(source, each_item(goal))?;
            let (program, clauses, item, cost) =
                (self.program, &clauses[index + 1..], &code.item, code.cost);
            let (is_listing, goal_of_loop) = (goal.is_none(), goal.unwrap_or(Goal::Search));
            let query = Query {
                goal: goal_of_loop,
                modulus: self
                    .modulus
                    .as_ref()
                    .and_then(Number::as_u64)
                    .filter(|_| goal_of_loop == Goal::Sum && item.is_reducible()),
                ..Query::of(program, slot, clauses, item, cost)
            };
            let sequence = self.source(source, query.goal)?;
            let heading = format!("for {name} in {}", clip(program.text_of(source.span)));
            let unread = match self.rewritten(&query, name, sequence.as_ref())? {
                Ok(explained) => {
                    self.tell(heading, explained);
                    return Ok(());
                }
                Err(obstacle) => obstacle,
            };
            let once = self.hoist(&query)?;
            let (mut explained, plan) = match &sequence {
                Some(Value::Range(range)) if range.high.is_some() || query.goal == Goal::Search => {
                    self.over_range(&query, range, is_listing, unread, &Wording(name))?
                }
                _ => (unplanned(&query, source, sequence.as_ref()), None),
            };
            explained.methods.extend(once.first().map(|_| Technique::Invariant.name()));
            explained.sentences.extend(once);
            self.tell(heading, explained);
            self.frame[slot] = match sequence {
                Some(Value::Range(range)) => {
                    Some(((&range.low + range.high.as_ref().unwrap_or(&range.low)) >> 1).into())
                }
                Some(Value::List(list)) => list.items().get(list.items().len() / 2).cloned(),
                _ => None,
            };
            self.open_loops += 1;
            if let Some(Plan { windows, .. }) = plan {
                return windows.map_or(Ok(()), |it| self.clauses(&it.residual, code, goal));
            }
        }
        self.visit(&code.item, Some(Goal::Every))
    }

    /// Says why there is no plan, if the expression that stopped the planner has the same value for
    /// every item.
    fn unchanging(&self, query: &Query, obstacle: Option<Span>) -> Option<String> {
        let nodes = query.clauses.iter().map(Clause::node).chain([query.item]);
        let node = nodes.filter_map(|it| it.at(obstacle?)).next()?;
        let is_bound = |slot| {
            let binds = |it: &Clause| matches!(it, Clause::Let { slot: own, .. } | Clause::For { slot: own, .. } if *own == slot);
            slot == query.slot || query.clauses.iter().any(binds)
        };
        let varies = |kind: &Kind| {
            matches!(*kind, Kind::Slot(slot) if is_bound(slot)) || self.program.has_own_effect(kind)
        };
        let text = clip(self.program.text_of(node.span));
        (!node.contains(&varies)).then(|| match node.kind {
            Kind::Constant(_) => {
                "The quicker methods need exact numbers of a moderate size.".into()
            }
            _ => format!(
                "The value of `{text}` is known only as it runs, and a plan may be found then."
            ),
        })
    }

    /// Explains a total that is rewritten together with its inner loops. Otherwise returns what
    /// could not be read, if that is the reason.
    fn rewritten(
        &mut self,
        query: &Query,
        name: &str,
        sequence: Option<&Value>,
    ) -> Result<std::result::Result<Explained, Option<Span>>> {
        let range = match sequence {
            Some(Value::Range(range))
                if range.high.is_some() && query.goal.is_total() && self.is_planning =>
            {
                range
            }
            _ => return Ok(Err(None)),
        };
        let nest =
            Nest { query, name, range, modulus: self.modulus.as_ref().map(Number::magnitude) };
        Ok(match decide(&nest, None, self) {
            Ok(Verdict::Rewritten(parts, names)) => {
                let (rewrites, (methods, sentences)) =
                    (parts.statements(&names, self.modulus.as_ref()), parts.methods(&names));
                Ok(Explained {
                    rewrites,
                    methods,
                    sentences,
                    seconds: Some(parts.cost / 1e9),
                    ..Explained::default()
                })
            }
            Ok(Verdict::Declined(obstacle)) => Err(obstacle),
            Err(error) if error.is_refusal() => Err(None),
            Err(error) => return Err(error.unplaced()),
        })
    }

    /// The loop's sequence, if it is known. A run finds where `first N primes` ends, which may take
    /// long, so here that end is estimated.
    fn source(&mut self, source: &Node, goal: Goal) -> Result<Option<Value>> {
        if let Kind::Take(End::First, operands) = &source.kind
            && let Some(Value::Number(count @ Number::Small(n @ 0..))) =
                self.constant(&operands[0])?
            && let Some(Value::Range(range)) = self.constant(&operands[1])?
        {
            let height = range.low.clone().max(IBig::ZERO) + IBig::from(n) * 20 + 2;
            let width = match range.members {
                Members::Integers => n.into(),
                _ if goal != Goal::Search && is_worth_narrowing(&count, &range) => {
                    (n as f64 * (0.69 * integer::log2(&height) - 1.0)) as i128
                }
                _ => return self.constant(source),
            };
            let reach: IBig = &range.low + width - 1;
            let high = Some(range.high.clone().map_or(reach.clone(), |high| high.min(reach)));
            return Ok(Some(Value::Range(Range { high, ..Range::clone(&range) }.into())));
        }
        self.constant(source)
    }

    /// Follows the loop's schedule as a run would. Adds up the work of its stretches, and describes
    /// the plan of the widest.
    fn over_range(
        &mut self,
        query: &Query,
        range: &Range,
        is_listing: bool,
        unread: Option<Span>,
        wording: &Wording,
    ) -> Result<(Explained, Option<Plan>)> {
        let (mut planner, is_search) = (Planner::default(), query.goal == Goal::Search);
        let mut schedule = Schedule::new(&mut planner, range, !is_search, query.cost, None);
        let is_whole = !is_search || is_listing && range.approximate_width() <= LONGEST_LISTING;
        let [mut cost, mut covered, mut members, mut passing, mut candidates] = [0.0; 5];
        let (mut widest, mut is_over) = ((0.0, Choice::default()), false);
        for _ in 0..MAX_STRETCHES {
            let Stretch { range, choice, .. } = match &mut schedule {
                Some(schedule) => schedule.next(&mut planner, query, self)?,
                None => Stretch { range: range.clone(), progress: (0.0, 1.0), choice: None },
            };
            let may_plan = choice.is_some() && self.is_planning;
            // A stretch that is not planned still needs the planner's estimate of its cost.
            let estimate = || Planner::default().choose(query, &range, None, self);
            let mut choice = choice.map_or_else(estimate, Ok)?;
            choice.plan.take_if(|_| !may_plan);
            let (width, windows) =
                (range.approximate_width(), choice.plan.as_ref().map(|it| &it.windows));
            cost += choice.plan.as_ref().map_or(choice.cost_of_loop, Plan::cost);
            passing += if let Some(None) = windows { 0.0 } else { choice.items_that_pass };
            candidates += windows.and_then(Option::as_ref).map_or(0.0, |it| it.candidates);
            members +=
                Case::new(range.members, range.low, range.high.unwrap_or_default()).expected();
            covered += width;
            if width >= widest.0 {
                widest = (width, choice);
            }
            is_over = schedule.as_ref().is_none_or(Schedule::is_over);
            if is_over || !is_whole && width >= SEARCHED_STRETCH {
                break;
            }
        }
        let Choice { plan, obstacle, .. } = widest.1;
        let reason = match obstacle.map(|span| clip(self.program.text_of(span))) {
            _ if !self.is_planning => "Planning is switched off.".into(),
            _ if schedule.is_none() => "That is too few to need a plan.".into(),
            _ if is_search && !is_listing && query.clauses.is_empty() => {
                "It stops as soon as it has enough.".into()
            }
            _ if query.clauses.iter().any(|it| matches!(it, Clause::For { .. })) => {
                let unread = unread.map(|span| clip(self.program.text_of(span)));
                let cause = unread.map(|it| {
                    format!(
                        ", since `{it}` is not proved to give an integer or a truth at every point"
                    )
                });
                format!("Each `for` is planned by itself{}.", cause.unwrap_or_default())
            }
            Some(_) if let Some(reason) = self.unchanging(query, obstacle) => reason,
            Some(obstacle) => format!("No quicker method covers `{obstacle}`."),
            None => "No method both reaches so far and would be quicker.".into(),
        };
        let mut told = match &plan {
            Some(plan) => Explained::planned(plan, wording),
            None => Explained::item_by_item(format!(
                "Item by item, over about {}. {reason}",
                several(members, "item")
            )),
        };
        if let Some(Plan { windows: Some(windows), .. }) = &plan {
            let filters = windows.residual.iter().any(|clause| matches!(clause, Clause::If(_)));
            let filter = if filters { " and the remaining conditions" } else { "" };
            let items = several(candidates, "item");
            told.sentences.push(format!("That leaves about {items} for the loop{filter}."));
        }
        if !is_over {
            let covered = roughly(covered);
            told.sentences.push(format!("It takes the range in growing windows, until it has enough; the figures are for the first {covered} integers that it looks at."));
        }
        let may_stop = is_search && !is_listing && is_over;
        Ok((Explained { seconds: Some(cost / 1e9), items: passing, may_stop, ..told }, plan))
    }
}

/// Says why a loop over anything but a finite range has no plan, and its work if that is known.
fn unplanned(query: &Query, source: &Node, sequence: Option<&Value>) -> Explained {
    Explained::item_by_item(match (sequence, &source.kind) {
        (Some(Value::List(list)), _) => {
            let items = list.items().len() as f64;
            let sentence = format!("Item by item, over a list of {}.", several(items, "item"));
            let seconds = Some(items * query.cost as f64 / 1e9);
            return Explained { seconds, items, ..Explained::item_by_item(sentence) };
        }
        (Some(Value::Range(_)), _) => {
            "The range is endless, and its end is needed here: that is an error."
        }
        (_, Kind::Range(_) | Kind::From(_) | Kind::Primes(..)) => {
            "Its range is known only as it runs, so it is planned then."
        }
        _ => "Item by item: only a loop over a range of integers or primes is planned.",
    })
}
