//! Evaluates a program.
//!
//! The plain evaluator (`plain`) takes one value at a time, and defines the meaning. The fast one
//! (`fast`) takes a batch of a loop's items at a time, and hands back those that do not fit the
//! machine. `loops` chooses between them, runs the planner's plans, and shares long loops among
//! threads.

mod batch;
mod feed;
mod loops;
mod machine;
mod memo;
mod operand;
mod plain;
mod sink;

use std::ops::ControlFlow;

use loops::BatchSizer;
use machine::Machine;
use memo::Memo;
pub use operand::Operand;
pub use sink::Sink;

use crate::base::error::{Error, Result};
use crate::engine::plan::{self, Explained, Method, Planner};
use crate::lang::program::Program;
use crate::lang::value::Value;
use crate::lang::workspace::Workspace;

/// Whether a walk came to the end of its sequence, or its sink broke off.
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

/// What a slot holds while its name has no value.
const UNSET: Value = Value::Bool(false);

/// The stack that the deepest nesting within one call or one walk may need.
const RED_ZONE: usize = 1 << 20;
const STACK_SEGMENT: usize = 16 << 20;
const MAX_STACK_SEGMENTS: usize = 48;

/// None of these changes a result.
#[derive(Clone, Copy)]
pub struct Settings {
    /// Off, the plain evaluator runs alone.
    pub optimise: bool,
    /// The cost of one job for a worker thread. A loop is shared once it has taken two.
    pub job_cost: u64,
    /// For tests: a method that the planner uses wherever it applies, on a loop of any size.
    pub forced: Option<Method>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { optimise: true, job_cost: 1 << 20, forced: None }
    }
}

/// How much each optimisation did, so that a test can tell that it ran.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    pub batched_items: u64,
    pub machine_calls: u64,
    pub shared_jobs: u64,
    /// The plans that have used each method.
    pub plans: [u64; Method::COUNT],
}

impl std::ops::AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.batched_items += other.batched_items;
        self.machine_calls += other.machine_calls;
        self.shared_jobs += other.shared_jobs;
        self.plans.iter_mut().zip(other.plans).for_each(|(sum, plans)| *sum += plans);
    }
}

pub struct Evaluator<'a> {
    pub work: Workspace<'a>,
    pub statistics: Statistics,
    program: &'a Program<'a>,
    settings: Settings,
    /// The frames, each a run of slots. That of the program's roots is at 0.
    stack: Vec<Value>,
    memo: Memo<'a>,
    /// One for each of the program's loops.
    sizers: Vec<BatchSizer>,
    planners: Vec<Planner>,
    machine: Machine<'a>,
    /// For each function, whether its recursion has proved too long for a batch.
    is_long: Vec<bool>,
    open_calls: usize,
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
            machine: Machine::default(),
            is_long: vec![false; program.functions.len()],
            open_calls: 0,
            open_loops: 0,
            open_pipelines: 0,
            stack_segments: 0,
        }
    }

    /// How each loop of the program's first root would run.
    pub fn explain(&mut self) -> Result<Vec<Explained>> {
        stacker::grow(STACK_SEGMENT, || plan::explain(self.program, self.settings.optimise, self))
    }

    /// Runs `work` with `bytes` less memory to spare.
    #[inline]
    pub fn holding<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        self.work.held += bytes;
        let result = work(self);
        self.work.held -= bytes;
        result
    }

    /// Runs `work` on a new segment of stack, if the present one is nearly full.
    #[inline]
    fn with_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if stacker::remaining_stack().is_some_and(|left| left >= RED_ZONE) {
            return work(self);
        }
        if self.stack_segments == MAX_STACK_SEGMENTS {
            return Err(Error::new("the calls nest too deep: their stack has passed 768 MiB"));
        }
        self.stack_segments += 1;
        let result = stacker::grow(STACK_SEGMENT, || work(self));
        self.stack_segments -= 1;
        result
    }
}
