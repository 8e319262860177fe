//! Exact odds, leagues, hints and reviews, from a small cache of solved games.

use std::sync::Arc;

use super::game::{Decision, Game};
use super::rules::{Choice, Goal, Position, Start};
use super::solution::{Chances, Solution};
use super::strategy::{Policy, Strategy};
use crate::base::control::{Control, Interrupt};
use crate::base::error::{Error, Result};

const MAX_LEAGUE: usize = 100;
/// A cached solution takes up to 5 MB, at goal 250.
const CACHED_SOLUTIONS: usize = 6;

/// Two chances that differ by less than this count as equal.
const ROUNDING: f64 = 1e-12;

/// One strategy's chance to beat another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Odds {
    /// The chance when the strategy moves first.
    pub(crate) first: f64,
    /// The chance when the strategy moves second.
    pub(crate) second: f64,
}

/// A row of a league table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    /// The strategy's index among the entrants.
    pub(crate) entrant: usize,
    /// The strategy's share of the wins against all the others, over both seats.
    pub(crate) share: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct League {
    /// The standings, strongest first. Tied entrants keep their order.
    pub(crate) table: Vec<Standing>,
    /// The indices of two entrants, and the first one's chances against the second.
    pub(crate) pairings: Vec<([usize; 2], Odds)>,
}

/// The distribution of the points that a game's first turn banks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OpeningTurn {
    /// Each possible number of points with its chance, from 0 points up.
    pub(crate) outcomes: Vec<(u32, f64)>,
    pub(crate) mean: f64,
}

/// A decision that lost winning chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mistake {
    pub(crate) decision: Decision,
    pub(crate) chances: Chances,
    pub(crate) loss: f64,
}

/// Solves games on demand.
#[derive(Clone, Default)]
pub(crate) struct Solver {
    /// Solutions by goal and opponent, where None is minimax. The least recently used comes first.
    cache: Vec<(Goal, Option<Policy>, Arc<Solution>)>,
}

impl Solver {
    /// Makes `strategy` ready to play. Only `best` needs to know whom it plays `against`.
    pub(crate) fn policy(
        &mut self,
        strategy: &Strategy,
        against: Option<&Strategy>,
        goal: Goal,
        control: &Control,
    ) -> Result<Policy> {
        Ok(match strategy {
            Strategy::Hold(limit) => Policy::Hold(*limit),
            Strategy::Pace => Policy::Pace,
            Strategy::Rule(table) if table.goal == goal => Policy::Table(table.clone()),
            Strategy::Rule(_) => {
                return Err(Error::new("the rule was worked out for another goal"));
            }
            Strategy::Optimal => self.best_play(strategy, goal, control)?.my_policy(),
            Strategy::Best => {
                self.best_play(against.ok_or_else(best_unopposed)?, goal, control)?.my_policy()
            }
        })
    }

    /// The exact chance that `a` beats `b`.
    pub(crate) fn odds(
        &mut self,
        a: &Strategy,
        b: &Strategy,
        start: impl Into<Start>,
        control: &Control,
    ) -> Result<Odds> {
        let start @ Start { goal, .. } = start.into();
        let a_policy = self.policy(a, Some(b), goal, control)?;
        let b_policy = self.policy(b, Some(a), goal, control)?;
        Ok(duel(&a_policy, &b_policy, start, control)?)
    }

    /// Plays every entrant against every other. A lone entrant gets a share of 1.
    pub(crate) fn league(
        &mut self,
        entrants: &[Strategy],
        goal: Goal,
        control: &Control,
    ) -> Result<League> {
        let count = entrants.len();
        check_league_size(count)?;
        let policies = entrants.iter().map(|strategy| self.policy(strategy, None, goal, control));
        let policies = policies.collect::<Result<Vec<_>, _>>()?;
        let pairings: Vec<_> = (0..count).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        let results = control.map(pairings.len(), |job| {
            control.report(job as f64 / pairings.len() as f64);
            let [a, b] = pairings[job];
            duel(&policies[a], &policies[b], goal.into(), control)
        })?;
        // Adding in a fixed order gives the same shares for any number of threads.
        let mut table: Vec<_> =
            (0..count).map(|entrant| Standing { entrant, share: f64::from(count == 1) }).collect();
        let pairings: Vec<_> = pairings.into_iter().zip(results).collect();
        for &([a, b], odds) in &pairings {
            let share = (odds.first + odds.second) / 2.0;
            table[a].share += share / (count - 1) as f64;
            table[b].share += (1.0 - share) / (count - 1) as f64;
        }
        table.sort_by_key(|standing| -(standing.share / ROUNDING).round() as i64);
        Ok(League { table, pairings })
    }

    pub(crate) fn opening_turn(
        &mut self,
        strategy: &Strategy,
        start: impl Into<Start>,
        control: &Control,
    ) -> Result<OpeningTurn> {
        let Start { goal, scores } = start.into();
        let outcomes = outcomes(&self.policy(strategy, None, goal, control)?, goal, scores);
        let mean = outcomes.iter().map(|&(points, chance)| f64::from(points) * chance).sum();
        Ok(OpeningTurn { outcomes, mean })
    }

    /// The mean number of turns in which `strategy` reaches the goal, while the other score stays 0.
    pub(crate) fn turns(
        &mut self,
        strategy: &Strategy,
        goal: Goal,
        control: &Control,
    ) -> Result<f64> {
        let policy = self.policy(strategy, None, goal, control)?;
        let mut turns_from = vec![0.0; goal.get() as usize + 6];
        for me in (0..goal.get()).rev() {
            // A bust repeats the position, so the mean is divided by the chance of banking.
            let (mut banks, mut later) = (0.0, 0.0);
            for &(points, chance) in &outcomes(&policy, goal, [me, 0])[1..] {
                banks += chance;
                later += chance * turns_from[(me + points) as usize];
            }
            turns_from[me as usize] = (1.0 + later) / banks;
        }
        Ok(turns_from[0])
    }

    /// The mover's chances against `opponent`, with best play afterwards. Both scores must be below
    /// the goal.
    pub(crate) fn chances(
        &mut self,
        at: Position,
        opponent: &Strategy,
        goal: Goal,
        control: &Control,
    ) -> Result<Chances> {
        Ok(self.best_play(opponent, goal, control)?.chances(at))
    }

    /// The humans' decisions that lost winning chance against `opponent`, in the order made.
    pub(crate) fn review(
        &mut self,
        game: &Game,
        opponent: &Strategy,
        control: &Control,
    ) -> Result<Vec<Mistake>> {
        let solution = self.best_play(opponent, game.state().goal, control)?;
        let mut mistakes = Vec::new();
        for &decision in game.decisions() {
            control.check()?;
            let chances = solution.chances(decision.position);
            let loss = match decision.choice {
                Choice::Roll => chances.hold - chances.roll,
                Choice::Hold => chances.roll - chances.hold,
            };
            if loss > ROUNDING {
                mistakes.push(Mistake { decision, chances, loss });
            }
        }
        Ok(mistakes)
    }

    fn best_play(
        &mut self,
        opponent: &Strategy,
        goal: Goal,
        control: &Control,
    ) -> Result<Arc<Solution>> {
        let opponent = match opponent {
            Strategy::Optimal => None,
            fixed => Some(self.policy(fixed, None, goal, control)?),
        };
        let solution = match self.cache.iter().position(|old| old.0 == goal && old.1 == opponent) {
            Some(index) => self.cache.remove(index).2,
            None => Arc::new(Solution::new(goal, [None, opponent.as_ref()], control)?),
        };
        if self.cache.len() == CACHED_SOLUTIONS {
            self.cache.remove(0);
        }
        self.cache.push((goal, opponent, Arc::clone(&solution)));
        Ok(solution)
    }
}

/// Each number of points that a turn can bank, with its chance. The first is 0, for a bust.
fn outcomes(policy: &Policy, goal: Goal, [me, opp]: [u32; 2]) -> Vec<(u32, f64)> {
    let plan = policy.plan(goal, me, opp);
    let mut reached = vec![0.0; (goal.get() - me) as usize + 6];
    reached[0] = 1.0;
    let mut outcomes = vec![(0, 0.0)];
    for turn in 0..reached.len() {
        let chance = reached[turn];
        if !plan.holds(turn as u32) {
            outcomes[0].1 += chance / 6.0;
            reached[turn + 2..=turn + 6].iter_mut().for_each(|next| *next += chance / 6.0);
        } else if chance > 0.0 {
            outcomes.push((turn as u32, chance));
        }
    }
    outcomes
}

pub(crate) fn check_league_size(entrants: usize) -> Result<()> {
    let refusal = || Error::new(format!("a league may have at most {MAX_LEAGUE} strategies"));
    (entrants <= MAX_LEAGUE).then_some(()).ok_or_else(refusal)
}

pub(crate) fn best_unopposed() -> Error {
    Error::new("`best` needs one fixed strategy to answer")
        .help("it cannot be both sides, the computer, alone, or in a league: use `optimal` there")
}

fn duel(a: &Policy, b: &Policy, start: Start, control: &Control) -> Result<Odds, Interrupt> {
    let [first, second] =
        Solution::new(start.goal, [Some(a), Some(b)], control)?.opening(start.scores);
    Ok(Odds { first, second })
}
