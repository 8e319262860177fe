//! Comparing Pig strategies: `odds`, its leagues, and `simulate`.

use super::pig::Entrant;
use super::play::Play;
use super::strategy::CONTEST_PATIENCE;
use crate::app::event::{Disqualified, PigReport};
use crate::app::session::Variable;
use crate::base::error::{Error, Place, Result};
use crate::games::pig::{self, Goal, Start};
use crate::lang::compile::named_player;
use crate::lang::syntax::tree::{self, Expr, PigStart};

impl Play<'_, '_> {
    pub fn odds(&mut self, typed: &[tree::Strategy], options: &PigStart) -> Result<()> {
        let goal = self.context.goal(options.goal.as_ref())?;
        let (scores, scores_span) = self.scores(options)?;
        let is_contest = matches!(typed, [alone] if self.is_word(alone, "all"));
        if options.scores.is_some() && (is_contest || typed.len() > 2) {
            let error = Error::new("a league starts from 0 0, so that no strategy has a lead");
            return Err(error.help("`from` takes one strategy or two").at(scores_span));
        }
        let start = Start::new(goal, scores).at(scores_span)?;
        if is_contest {
            return self.contest(goal);
        }
        pig::check_league_size(typed.len())?;
        let entrants = typed.iter().map(|typed| self.entrant(typed, goal));
        let entrants: Vec<_> = entrants.collect::<Result<_>>().map_err(|error| {
            let is_league = typed.len() > 2 && error.is_refusal() && error.hint().is_none();
            error.maybe_help(
                is_league
                    .then(|| "`odds all` ranks every rule in a variable that does not fail".into()),
            )
        })?;
        let (solver, control) = (&mut self.context.caches.engines.solver, self.context.control);
        match &entrants[..] {
            [(player, alone)] => {
                let turn = solver.opening_turn(alone, start, control)?;
                self.report_pig(PigReport::OpeningTurn { name: &player.name, turn: &turn })
            }
            [(first, a), (second, b)] => {
                let odds = solver.odds(a, b, start, control)?;
                self.report_pig(PigReport::Odds { names: [&first.name, &second.name], odds })
            }
            _ => self.league(entrants, &[], goal),
        }
    }

    /// Runs `odds all`. A rule that fails is disqualified, and the others still play.
    fn contest(&mut self, goal: Goal) -> Result<()> {
        let names = self.context.names;
        let entered = names.variables().filter(|(_, it)| matches!(it, Variable::Strategy(_)));
        let players: Vec<_> =
            entered.map(|(name, _)| named_player(name, names)).collect::<Result<_>>()?;
        if players.len() < 2 {
            return Err(Error::new("`odds all` needs two or more variables that hold a strategy")
                .help("enter each by name, as in `ada = hold 25` or `bob = hold when turn > 20 - me // 10`"));
        }
        pig::check_league_size(players.len())?;
        let (mut entrants, mut disqualified) = (Vec::new(), Vec::new());
        for player in players {
            let strategy = self.context.with_patience(&player, goal, CONTEST_PATIENCE);
            match strategy.and_then(|strategy| self.policy(&strategy, None, goal).map(|_| strategy))
            {
                Ok(strategy) => entrants.push((player, strategy)),
                Err(error) if error.is_refusal() => {
                    let own_name = format!("`{}` ", player.name);
                    let reason = error.message().trim_start_matches(&own_name).into();
                    disqualified.push(Disqualified { name: player.name, reason })
                }
                Err(error) => return Err(error),
            }
        }
        self.league(entrants, &disqualified, goal)
    }

    fn league(
        &mut self,
        entrants: Vec<Entrant>,
        disqualified: &[Disqualified],
        goal: Goal,
    ) -> Result<()> {
        let (players, strategies): (Vec<_>, Vec<_>) = entrants.into_iter().unzip();
        let names: Vec<&str> = players.iter().map(|player| &*player.name).collect();
        let league =
            self.context.caches.engines.solver.league(&strategies, goal, self.context.control)?;
        self.report_pig(PigReport::League { names: &names, league: &league, disqualified })
    }

    pub fn simulate(
        &mut self,
        games: &Expr,
        [a, b]: &[tree::Strategy; 2],
        goal: Option<&Expr>,
    ) -> Result<()> {
        let (games, goal) = (self.option(games)?, self.context.goal(goal)?);
        let ((first, a), (second, b)) = (self.entrant(a, goal)?, self.entrant(b, goal)?);
        let (a, b) = (self.policy(&a, Some(&b), goal)?, self.policy(&b, Some(&a), goal)?);
        let result =
            pig::simulate(games, &a, &b, goal, self.games.dice.draw(), self.context.control)?;
        self.report_pig(PigReport::Simulation { names: [&first.name, &second.name], result })
    }
}
