//! Pig's rules as tables of choices, and `odds` as a number.

use std::sync::PoisonError;

use crate::app::session::Rule;
use crate::base::error::{Error, Place, Result};
use crate::engine::eval::{Evaluator, Settings};
use crate::games::pig::{self, Goal, RuleTable};
use crate::lang::builtins::Parameter;
use crate::lang::compile::{Purpose, compile};
use crate::lang::program::{Node, Odds, Side};
use crate::lang::syntax;
use crate::lang::value::{Number, Value};
use crate::lang::workspace::Workspace;

/// Of solving a game, for each pair of scores.
const COST_PER_PAIR: usize = 300;

impl From<pig::Error> for Error {
    fn from(error: pig::Error) -> Self {
        match error {
            pig::Error::Interrupted(interrupt) => interrupt.into(),
            pig::Error::BestUnopposed => Self::new(error)
                .help("it cannot be both sides, the computer, or in a league: use `optimal` there"),
            _ => Self::new(error),
        }
    }
}

impl Evaluator<'_> {
    /// The first side's chance when it moves first.
    pub(super) fn odds(
        &mut self,
        Odds { sides: [a, b], goal }: &Odds,
        frame: usize,
    ) -> Result<Value> {
        let goal = goal.as_ref().map_or(Ok(Goal::STANDARD), |goal| self.goal(goal, frame))?;
        let (a, b) = (self.strategy(a, goal, frame)?, self.strategy(b, goal, frame)?);
        self.work.charge(COST_PER_PAIR * goal.get().pow(2) as usize)?;
        let odds = self.work.engines.solver.odds(&a, &b, goal, self.work.control)?;
        Ok(Number::Real(odds.first).into())
    }

    pub fn goal(&mut self, node: &Node, frame: usize) -> Result<Goal> {
        let points = self.argument(node, frame, Parameter::Integer)?.as_u64();
        Goal::new(points.and_then(|points| points.try_into().ok()).unwrap_or(u32::MAX))
            .at(node.span)
    }

    /// The N of `hold N`.
    pub fn hold_limit(&mut self, node: &Node, frame: usize) -> Result<u32> {
        let total =
            self.argument(node, frame, Parameter::IntegerFrom(1, "the turn total to hold at"))?;
        let total = total.as_u64().and_then(|total| total.try_into().ok());
        total
            .ok_or_else(|| Error::new("the turn total to hold at must be below 2^32").at(node.span))
    }

    fn strategy(&mut self, side: &Side, goal: Goal, frame: usize) -> Result<pig::Strategy> {
        match side {
            Side::Hold(limit) => self.hold_limit(limit, frame).map(pig::Strategy::Hold),
            Side::HoldWhen { condition, slots, cost } => {
                let slots = [frame, *slots];
                self.tabulate("the rule", condition, slots, *cost, goal, &|| ())
                    .map(pig::Strategy::Rule)
            }
            Side::Named { player, table } => player.strategy.for_solver(|rule| {
                // Not held while the table is made, since a thread that waits cannot be cancelled.
                let kept = || table.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some((_, table)) = kept().clone().filter(|(old, _)| *old == goal) {
                    return Ok(table);
                }
                let Workspace { control, outside, held, .. } = self.work;
                let work = Workspace::new(control, self.work.engines, outside, held);
                let table =
                    Self::rule_table(work, self.settings, (&player.name, rule), goal, &|| ())?;
                *kept() = Some((goal, table.clone()));
                Ok(table)
            }),
        }
    }

    /// Works out a rule that was kept, which is a program of its own. `begin` is called before each
    /// position.
    pub fn rule_table(
        work: Workspace,
        settings: Settings,
        (name, rule): (&str, &Rule),
        goal: Goal,
        begin: &dyn Fn(),
    ) -> Result<RuleTable> {
        let Workspace { control, engines, outside, held, .. } = work;
        let mut table = || {
            let condition = syntax::rule(&rule.condition)?;
            let (program, _) =
                compile(&rule.condition, &[&condition], Purpose::Rule, &rule.captured, control)?;
            Evaluator::new(&program, Workspace::new(control, engines, outside, held), settings)
                .tabulate(
                    &format!("`{name}`"),
                    &program.roots[0],
                    [0, 0],
                    program.cost,
                    goal,
                    begin,
                )
                .map_err(|error| program.explain(error))
        };
        // The error's place is in the rule's own text, which may be long gone.
        table().map_err(Error::unplaced)
    }

    /// The names that the rule sees have the slots from `slots` on, in `frame`.
    fn tabulate(
        &mut self,
        name: &str,
        condition: &Node,
        [frame, slots]: [usize; 2],
        cost: usize,
        goal: Goal,
        begin: &dyn Fn(),
    ) -> Result<RuleTable> {
        RuleTable::build(goal, |me, opp, turn| {
            for (slot, value) in
                self.stack[frame + slots..].iter_mut().zip([me, opp, turn, goal.get()])
            {
                *slot = i64::from(value).into();
            }
            begin();
            self.work.charge(cost)?;
            self.truth(condition, frame).map_err(|error| {
                error.during(format_args!("{name} fails at me = {me}, opp = {opp}, turn = {turn}"))
            })
        })
    }
}
