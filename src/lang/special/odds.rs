//! `odds` and `turns` as values, and Pig's rules as tables of choices.

use std::sync::{Mutex, PoisonError};

use crate::base::error::{Error, Place, Result};
use crate::games::pig::{self, Goal, RuleTable, Start};
use crate::lang::builtins::Parameter;
use crate::lang::names::{Player, Rule};
use crate::lang::program::{Evaluate, Node, SpecialForm};
use crate::lang::value::{List, Number, Value};

/// Solving a game costs this much for each pair of scores.
const COST_PER_PAIR: usize = 300;

/// The form answers a question about one side. Each `usize` is an index among the operands.
pub struct Odds {
    pub side: Side,
    pub question: Question,
    pub goal: Option<usize>,
    pub scores: Option<[usize; 2]>,
}

pub enum Question {
    /// The answer is the chance of beating this opponent when moving first.
    Beats(Side),
    /// The answer is rows of points and chance.
    OpeningTurn,
    /// The answer is the mean number of turns to the goal.
    Turns,
}

/// A Pig strategy in an expression.
pub enum Side {
    Hold(usize),
    HoldWhen(usize, Condition),
    /// The table of a rule is kept for the goal that it was last played to.
    Named(Player, Mutex<Option<(Goal, RuleTable)>>),
}

/// How to evaluate the condition of a `hold when` rule.
#[derive(Clone, Copy)]
pub struct Condition {
    /// `me`, `opp`, `turn` and `goal` have the four slots from this one on.
    pub first_slot: usize,
    /// The cost of evaluating the condition once.
    pub cost: usize,
}

impl SpecialForm for Odds {
    fn evaluate(&self, operands: &[Node], evaluator: &mut dyn Evaluate) -> Result<Value> {
        let goal = self.goal.map_or(Ok(Goal::STANDARD), |at| goal(evaluator, &operands[at]))?;
        let start = match self.scores {
            Some(places) => start(evaluator, goal, places.map(|at| &operands[at]))?,
            None => goal.into(),
        };
        let side = self.side.strategy(operands, goal, evaluator)?;
        let against = match &self.question {
            Question::Beats(other) => Some(other.strategy(operands, goal, evaluator)?),
            _ => None,
        };
        let work = evaluator.work();
        work.charge(COST_PER_PAIR * goal.get().pow(2) as usize)?;
        let (solver, control) = (&mut work.engines.solver, work.control);
        Ok(match (against, &self.question) {
            (Some(other), _) => {
                Number::Real(solver.odds(&side, &other, start, control)?.first).into()
            }
            (None, Question::Turns) => Number::Real(solver.turns(&side, goal, control)?).into(),
            (None, _) => {
                let outcomes = solver.opening_turn(&side, start, control)?.outcomes.into_iter();
                List::of_rows(
                    outcomes
                        .map(|(points, chance)| [i64::from(points).into(), Number::Real(chance)]),
                )
            }
        })
    }

    fn cost(&self) -> usize {
        COST_PER_PAIR * Goal::STANDARD.get().pow(2) as usize
    }
}

impl Side {
    fn strategy(
        &self,
        operands: &[Node],
        goal: Goal,
        evaluator: &mut dyn Evaluate,
    ) -> Result<pig::Strategy> {
        match self {
            Self::Hold(at) => hold_limit(evaluator, &operands[*at]).map(pig::Strategy::Hold),
            Self::HoldWhen(at, condition) => condition
                .tabulate("the rule", &operands[*at], goal, evaluator, &|| ())
                .map(pig::Strategy::Rule),
            Self::Named(player, table) => player.strategy.for_solver(|rule| {
                // The lock is not held while the table is made: a waiting thread cannot be cancelled.
                let kept = || table.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some((_, table)) = kept().clone().filter(|(old, _)| *old == goal) {
                    return Ok(table);
                }
                let table = rule_table(evaluator, &player.name, rule, goal, &|| ())?;
                *kept() = Some((goal, table.clone()));
                Ok(table)
            }),
        }
    }
}

/// Evaluates a goal or a score. One outside u32 becomes u32::MAX, which every caller refuses.
fn points(evaluator: &mut dyn Evaluate, node: &Node) -> Result<u32> {
    let points = evaluator.argument(node, Parameter::Integer)?.as_u64();
    Ok(points.and_then(|points| points.try_into().ok()).unwrap_or(u32::MAX))
}

pub fn goal(evaluator: &mut dyn Evaluate, node: &Node) -> Result<Goal> {
    Goal::new(points(evaluator, node)?).at(node.span)
}

fn start(evaluator: &mut dyn Evaluate, goal: Goal, [mine, theirs]: [&Node; 2]) -> Result<Start> {
    let scores = [points(evaluator, mine)?, points(evaluator, theirs)?];
    Start::new(goal, scores).at(if scores[0] < goal.get() { theirs.span } else { mine.span })
}

/// Evaluates the N of `hold N`.
pub fn hold_limit(evaluator: &mut dyn Evaluate, node: &Node) -> Result<u32> {
    let total = evaluator.argument(node, Parameter::IntegerFrom(1, "the turn total to hold at"))?;
    let total = total.as_u64().and_then(|total| total.try_into().ok());
    total.ok_or_else(|| Error::new("the turn total to hold at must be below 2^32").at(node.span))
}

/// Works out every choice of the rule that the variable `name` holds.
pub fn rule_table(
    evaluator: &mut dyn Evaluate,
    name: &str,
    rule: &Rule,
    goal: Goal,
    before_each_position: &dyn Fn(),
) -> Result<RuleTable> {
    let (name, mut table) = (format!("`{name}`"), None);
    let done = evaluator.with_rule(rule, &mut |program, evaluator| {
        let (condition, node) =
            (Condition { first_slot: 0, cost: program.cost }, &program.roots[0]);
        table = Some(condition.tabulate(&name, node, goal, evaluator, before_each_position)?);
        Ok(())
    });
    // The error's place is in the rule's own text, which is not the running statement.
    done.map_err(Error::unplaced)?;
    Ok(table.expect("the work has run"))
}

impl Condition {
    fn tabulate(
        self,
        name: &str,
        node: &Node,
        goal: Goal,
        evaluator: &mut dyn Evaluate,
        before_each_position: &dyn Fn(),
    ) -> Result<RuleTable> {
        let draws = evaluator.work().draws.take();
        let table = RuleTable::build(goal, |me, opp, turn| {
            for (slot, value) in (self.first_slot..).zip([me, opp, turn, goal.get()]) {
                evaluator.set_slot(slot, i64::from(value).into());
            }
            before_each_position();
            evaluator.work().charge(self.cost)?;
            evaluator.truth(node).map_err(|error| {
                error.during(format_args!("{name} fails at me = {me}, opp = {opp}, turn = {turn}"))
            })
        });
        evaluator.work().draws = draws;
        table
    }
}
