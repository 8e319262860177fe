//! `explain EXPR`: plans each loop of an expression, and runs none.

use dashu_int::IBig;

use super::normal::{self, Case};
use super::wording::{Wording, duration, roughly};
use super::{Goal, Method, Plan, Planner, Query, Speculator};
use crate::builtins::Fold;
use crate::fault::{Result, Span, clip};
use crate::primes::counting::Counter;
use crate::program::{Clause, Comprehension, Kind, Node, Program};
use crate::value::{End, Members, Number, Range, Value, integer};

/// A search through an endless or a vast range is explained by a stretch of this many integers.
const SEARCHED_STRETCH: u64 = 1 << 24;
/// More loops than this are left out.
const MAX_LOOPS: usize = 100;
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
}

/// The slots whose values are known. That of a loop's variable holds its last value.
type Frame = Vec<Option<Value>>;

struct Explainer<'x, 'a> {
    program: &'x Program<'x>,
    speculator: &'x mut dyn Speculator<'a>,
    is_planning: bool,
    explained: Vec<Explained>,
    /// Each definition is explained once, at its first call.
    is_visited: Vec<bool>,
    open_loops: usize,
    open_nodes: usize,
}

pub fn explain(
    program: &Program,
    is_planning: bool,
    speculator: &mut dyn Speculator,
) -> Result<Vec<Explained>> {
    let is_visited = vec![false; program.routines.len()];
    let mut explainer = Explainer {
        program,
        speculator,
        is_planning,
        explained: Vec::new(),
        is_visited,
        open_loops: 0,
        open_nodes: 0,
    };
    explainer.visit(&program.roots[0], &mut vec![None; program.slots], Goal::Every)?;
    Ok(explainer.explained)
}

impl Explainer<'_, '_> {
    fn constant(&mut self, node: &Node, frame: &Frame) -> Result<Option<Value>> {
        normal::constant(self.program, node, &|slot| frame[slot].clone(), self.speculator)
    }

    /// `goal` is what is wanted of the node, if it is a sequence.
    fn visit(&mut self, node: &Node, frame: &mut Frame, goal: Goal) -> Result<()> {
        self.speculator.work().spend(50)?;
        if self.explained.len() >= MAX_LOOPS || self.open_nodes == MAX_DEPTH {
            return Ok(());
        }
        self.open_nodes += 1;
        match &node.kind {
            Kind::Comprehension(code) => self.comprehension(code, frame, goal)?,
            Kind::Fold(fold, operand) => {
                self.range_total(*fold, node.span, operand, frame)?;
                self.visit(operand, frame, Goal::new(Some(*fold), fold.needs_end()))?
            }
            Kind::Call(routine, arguments) => {
                self.call(*routine as usize, &arguments.0, frame, goal)?
            }
            kind => {
                let goal = match kind {
                    Kind::Conditional(_) => goal,
                    Kind::Take(End::First, _) | Kind::Index(_) => Goal::Search,
                    Kind::Unique(_) if goal == Goal::Search => goal,
                    _ => Goal::Every,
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
        goal: Goal,
    ) -> Result<()> {
        arguments.iter().try_for_each(|argument| self.visit(argument, frame, Goal::Every))?;
        if std::mem::replace(&mut self.is_visited[index], true) {
            return Ok(());
        }
        let routine = &self.program.routines[index];
        let mut inner =
            arguments.iter().map(|it| self.constant(it, frame)).collect::<Result<Frame>>()?;
        inner.resize(routine.slots, None);
        self.visit(&routine.body, &mut inner, goal)
    }

    /// `sum` or `count` of a range of primes.
    fn range_total(&mut self, fold: Fold, span: Span, operand: &Node, frame: &Frame) -> Result<()> {
        if matches!(fold, Fold::Sum | Fold::Count)
            && let Some(Value::Range(range)) = self.constant(operand, frame)?
            && let (Members::Primes, Some((low, high))) =
                (range.members, crate::builtins::prime_range::lower_part(&range))
            && range.high == Some(high.into())
        {
            let (heading, sentence) =
                (clip(self.program.text_of(span)).into(), Wording("").counting_engine());
            self.tell(
                heading,
                vec![Method::CountingEngine],
                vec![sentence],
                Some(Counter::cost(low, high, fold == Fold::Sum)),
            );
        }
        Ok(())
    }

    fn tell(
        &mut self,
        heading: String,
        methods: Vec<Method>,
        mut sentences: Vec<String>,
        cost: Option<f64>,
    ) {
        let each =
            if self.open_loops > 0 { ", at the last item of the loop around it" } else { "" };
        sentences.extend(cost.map(|cost| format!("Work: {} on one core{each}.", duration(cost))));
        let seconds = cost.map(|cost| cost / 1e9);
        self.explained.push(Explained {
            heading,
            depth: self.open_loops,
            methods,
            sentences,
            seconds,
        });
    }

    fn comprehension(&mut self, code: &Comprehension, frame: &mut Frame, goal: Goal) -> Result<()> {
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
        goal: Goal,
    ) -> Result<()> {
        for (index, clause) in clauses.iter().enumerate() {
            let (slot, name, source) = match clause {
                Clause::If(condition) => {
                    self.visit(condition, frame, Goal::Every)?;
                    continue;
                }
                Clause::Let { slot, value } => {
                    self.visit(value, frame, Goal::Every)?;
                    frame[*slot] = self.constant(value, frame)?;
                    continue;
                }
                Clause::For { slot, name, source, .. } => (*slot, *name, source),
            };
            self.visit(source, frame, if goal == Goal::Search { goal } else { Goal::Every })?;
            let (sequence, known) = (self.source(source, frame)?, frame.clone());
            let (program, clauses, frame_of) =
                (self.program, &clauses[index + 1..], &|slot: usize| known[slot].clone());
            let query = Query {
                program,
                slot,
                clauses,
                item: &code.item,
                effort: code.effort,
                frame: frame_of,
                goal,
            };
            let plan = self.one_loop(&query, name, source, sequence.as_ref())?;
            frame[slot] = match sequence {
                Some(Value::Range(range)) => {
                    Some(range.high.clone().unwrap_or_else(|| range.low.clone()).into())
                }
                Some(Value::List(list)) => list.items().last().cloned(),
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
        self.visit(&code.item, frame, Goal::Every)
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
        name: Span,
        source: &Node,
        sequence: Option<&Value>,
    ) -> Result<Option<Plan>> {
        let name = self.program.text_of(name);
        let heading = format!("for {name} in {}", clip(self.program.text_of(source.span)));
        let Some(Value::Range(range)) = sequence else {
            let sentence = match (sequence, &source.kind) {
                (Some(Value::List(list)), _) => {
                    format!("Item by item, over a list of {}.", roughly(list.items().len() as f64))
                }
                (_, Kind::Range(_) | Kind::Primes(..)) => {
                    "Its range is known only as it runs, so it is planned then.".into()
                }
                _ => "Item by item: only a loop over a range of integers or primes is planned."
                    .into(),
            };
            self.tell(heading, vec![Method::Loop], vec![sentence], None);
            return Ok(None);
        };
        let is_stretch = range.high.is_none()
            || query.goal == Goal::Search && range.width() > Some(SEARCHED_STRETCH.into());
        let high = range
            .high
            .clone()
            .filter(|_| !is_stretch)
            .unwrap_or_else(|| &range.low + (SEARCHED_STRETCH - 1));
        let items = Case::new(range.members, range.low.clone(), high.clone()).expected().min(1e300);
        let (range, mut planner) =
            (Range { high: Some(high), ..Range::clone(range) }, Planner::default());
        let is_due = planner.is_due(range.approximate_width(), query.effort);
        let choice = planner.choose(query, &range, None, self.speculator)?;
        let (plan, wording) = (choice.plan.filter(|_| is_due && self.is_planning), Wording(name));
        let mut sentences = match &plan {
            Some(Plan::Total(total)) => total.describe(&wording),
            Some(Plan::Windows(scheme)) => scheme.describe(&wording),
            None => {
                let reason = match choice.obstacle.map(|span| clip(self.program.text_of(span))) {
                    _ if !self.is_planning => "Planning is switched off.".into(),
                    _ if !is_due => "That is too few to need a plan.".into(),
                    Some(obstacle) => format!("No quicker method covers `{obstacle}`."),
                    None => "No method that applies would be quicker.".into(),
                };
                vec![format!("Item by item, over about {} items. {reason}", roughly(items))]
            }
        };
        if is_stretch {
            let stretch = roughly(SEARCHED_STRETCH as f64);
            sentences.push(format!("It takes the range in growing windows, until it has enough; the figures are for its first {stretch} integers."));
        }
        let (methods, cost) = plan
            .as_ref()
            .map_or((vec![Method::Loop], choice.cost_of_loop), |it| (it.methods(), it.cost()));
        self.tell(heading, methods, sentences, Some(cost));
        Ok(plan)
    }
}
