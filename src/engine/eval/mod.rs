//! Evaluates a program. `docs/internals/evaluation.md` shows how the parts fit.
//!
//! `plain` takes one value at a time, and defines what a program means. The rest only make it
//! faster: `batch` takes many items of a loop at once, `machine` runs recursion on machine
//! integers, and `loops` chooses among them, runs the planner's plans and shares work among threads.

mod batch;
mod feed;
mod invariants;
mod loops;
mod machine;
mod memo;
mod operand;
mod plain;
mod sink;

use std::ops::ControlFlow;

use foldhash::HashMap;
use invariants::Invariants;
use loops::{BatchSizer, History};
use machine::Machine;
use memo::{Arguments, Memo};
pub use operand::Operand;
use plain::{Calls, Linearity, LowerBound};
pub use sink::Sink;

use crate::base::error::{Error, Result};
use crate::base::pages;
use crate::engine::plan::{self, Explained, METHODS, Planner, Rewriter, STEPS, Technique};
use crate::lang::program::Program;
use crate::lang::value::{Number, Value};
use crate::lang::workspace::Workspace;

/// Says whether an iteration reached the end of its sequence, or its sink stopped it.
pub type Flow = Result<ControlFlow<()>>;

/// Leaves the function if the sink has had enough.
macro_rules! or_break {
    ($flow:expr) => {
        if $flow?.is_break() {
            return Ok(std::ops::ControlFlow::Break(()));
        }
    };
}
use or_break;

/// How deep calls may nest.
const MAX_CALLS: usize = 100_000;

/// What a slot holds while its name has no value.
const UNSET: Value = Value::Bool(false);

/// The stack that the deepest nesting within one call or one iteration may need.
const RED_ZONE: usize = 1 << 20;
const STACK_SEGMENT: usize = 16 << 20;
const MAX_STACK_SEGMENTS: usize = 48;

/// These settings change how a result is found, but never the result.
#[derive(Clone, Copy)]
pub struct Settings {
    /// If this is off, the plain evaluator runs alone.
    pub optimise: bool,
    /// The cost of one job for a worker thread. A loop is shared once it has taken two.
    pub job_cost: u64,
    /// How many levels of nesting the open calls may have on the native stack. Deeper calls wait on
    /// the heap.
    pub stack_levels: usize,
    /// Tests name a method, a technique or a rewrite here to have it used wherever it applies, on a
    /// loop of any size.
    pub forced: Option<&'static str>,
    /// How many rewritten sums are open around the program.
    pub rewrites: u8,
}

impl Default for Settings {
    fn default() -> Self {
        // A browser's stack is small, and cannot grow.
        let stack_levels = if cfg!(target_arch = "wasm32") { 256 } else { 4096 };
        Self { optimise: true, job_cost: 1 << 20, stack_levels, forced: None, rewrites: 0 }
    }
}

/// How much each optimisation did, so that a test can tell that it ran.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    pub batched_items: u64,
    pub machine_calls: u64,
    pub shared_jobs: u64,
    /// The plans that have used each method.
    pub plans: [u64; METHODS.len()],
    pub techniques: [u64; Technique::COUNT],
    /// For each rewrite and method of `plan/nests`, this counts the sums that have used it.
    pub steps: [u64; STEPS],
}

impl std::ops::AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.batched_items += other.batched_items;
        self.machine_calls += other.machine_calls;
        self.shared_jobs += other.shared_jobs;
        self.plans.iter_mut().zip(other.plans).for_each(|(sum, plans)| *sum += plans);
        self.techniques.iter_mut().zip(other.techniques).for_each(|(sum, uses)| *sum += uses);
        self.steps.iter_mut().zip(other.steps).for_each(|(sum, uses)| *sum += uses);
    }
}

/// What the statement has learnt so far about a recursive function.
#[derive(Clone, Default)]
struct Profile {
    /// Whether its calls have proved too deep to be made for a whole batch at once.
    is_deep: bool,
    /// Whether its calls have proved long enough to be worth remembering in a batch.
    is_long: bool,
    /// The first modulus that it was called under.
    modulus: Option<Number>,
    /// Whether working out an exact result of it has failed.
    is_too_large: bool,
    /// The depth of the outermost open call that is exact though it stands under a modulus.
    exact_from: Option<usize>,
}

pub struct Evaluator<'a> {
    pub work: Workspace<'a>,
    pub statistics: Statistics,
    program: &'a Program<'a>,
    settings: Settings,
    /// Each open call has a frame of slots on this stack. The statement's own frame starts at 0.
    stack: Vec<Value>,
    memo: Memo<'a>,
    /// Each of the program's loops has a sizer, a planner and a rewriter.
    sizers: Vec<BatchSizer>,
    planners: Vec<Planner>,
    rewriters: Vec<Rewriter>,
    histories: Vec<History>,
    invariants: Invariants,
    /// The parts of the open loops that come from their values at prime powers.
    tabulations: Vec<plan::tabulation::Tabulation>,
    /// The register machine is made when it is first needed.
    machine: Option<Box<Machine<'a>>>,
    /// Each of the program's functions has a profile.
    profiles: Vec<Profile>,
    /// Each function has an entry that says whether it is a linear recurrence.
    linearities: Vec<Linearity>,
    /// A call in an exponent has a lower bound on its result kept here. See `plain/towers.rs`.
    lower_bounds: HashMap<(usize, Arguments), Option<LowerBound>>,
    calls: Calls<'a>,
    /// How often a value has been replaced by a congruent one. Code under a modulus compares two
    /// readings, to learn whether the result between them is exact.
    reductions: u64,
    open_loops: usize,
    open_pipelines: usize,
    stack_segments: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, work: Workspace<'a>, settings: Settings) -> Self {
        Self {
            work,
            statistics: Statistics::default(),
            program,
            settings,
            stack: vec![UNSET; program.slots],
            memo: Memo::new(program.functions.len()),
            sizers: vec![BatchSizer::default(); program.loops],
            planners: vec![Planner::default(); program.loops],
            rewriters: vec![Rewriter::default(); program.loops],
            histories: Vec::new(),
            invariants: Invariants::default(),
            tabulations: Vec::new(),
            linearities: vec![Linearity::default(); program.functions.len()],
            lower_bounds: HashMap::default(),
            machine: None,
            profiles: vec![Profile::default(); program.functions.len()],
            calls: Calls::new(settings.stack_levels),
            reductions: 0,
            open_loops: 0,
            open_pipelines: 0,
            stack_segments: 0,
        }
    }

    /// Describes how each loop of the program's first expression would run.
    pub fn explain(&mut self) -> Result<Vec<Explained>> {
        self.on_new_stack(|it| plan::explain(it.program, it.settings.optimise, it))
    }

    /// Runs `work` while `bytes` count against the limit on memory.
    #[inline]
    pub fn holding<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let _held = self.work.hold(bytes);
        work(self)
    }

    #[inline]
    fn is_forced(&self, technique: Technique) -> bool {
        self.settings.forced.is_some_and(|name| name == technique.name())
    }

    /// Asks the planner for an answer that needs no iteration, unless optimisation is off.
    #[inline]
    fn shortcut<T>(
        &mut self,
        ask: impl FnOnce(&mut Workspace) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if self.settings.optimise { ask(&mut self.work) } else { Ok(None) }
    }

    /// Runs `work` on a new segment of stack, if the present one is nearly full.
    #[inline]
    fn with_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if stacker::remaining_stack().is_some_and(|left| left >= RED_ZONE) {
            return work(self);
        }
        self.on_new_stack(work)
    }

    fn on_new_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.stack_segments == MAX_STACK_SEGMENTS || !pages::is_available(STACK_SEGMENT) {
            return Err(Error::new(
                "the work nests too deep: there is no more memory for its stack",
            ));
        }
        self.stack_segments += 1;
        let result = stacker::grow(STACK_SEGMENT, || work(self));
        self.stack_segments -= 1;
        result
    }
}
