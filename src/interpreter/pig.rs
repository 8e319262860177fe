//! The statements of Pig: playing, coaching and comparing strategies.

use super::play::Play;
use crate::event::{PigReport, Report};
use crate::fault::{Fault, Place, Result};
use crate::games::pig::{self, Choice, Game, Goal, Opponent, Policy, STANDARD_HOLD, Seat};
use crate::session::{GameKind, PigGame, Player, Strategy, Variable};
use crate::syntax::tree::{self, Expr, PigOptions};

impl From<pig::Error> for Fault {
    fn from(error: pig::Error) -> Self {
        match error {
            pig::Error::Interrupted(interrupt) => interrupt.into(),
            pig::Error::BestUnopposed => Self::new(error)
                .help("it cannot be both sides, the computer, or in a league: use `optimal` there"),
            _ => Self::new(error),
        }
    }
}

/// A strategy that is ready for the solver, with the name to report it by.
type Entrant = (Player, pig::Strategy);

impl Play<'_, '_> {
    fn say(&mut self, report: PigReport) -> Result<()> {
        self.context.world.report(Report::Pig(report))
    }

    /// An integer option. One out of range becomes the greatest value, which every check refuses.
    fn option(&mut self, expr: &Expr) -> Result<u64> {
        Ok(self.context.integer(expr)?.as_u64().unwrap_or(u64::MAX))
    }

    fn points(&mut self, expr: &Expr) -> Result<u32> {
        Ok(self.option(expr)?.try_into().unwrap_or(u32::MAX))
    }

    fn goal(&mut self, goal: Option<&Expr>) -> Result<Goal> {
        let Some(goal) = goal else { return Ok(Goal::STANDARD) };
        Goal::new(self.points(goal)?).at(goal.span)
    }

    fn entrant(&mut self, typed: &tree::Strategy, goal: Goal) -> Result<Entrant> {
        let player = self.context.player(typed)?;
        let strategy = self.context.for_goal(&player, goal).at(typed.span)?;
        Ok((player, strategy))
    }

    fn policy(
        &mut self,
        strategy: &pig::Strategy,
        against: Option<&pig::Strategy>,
        goal: Goal,
    ) -> Result<Policy> {
        Ok(self.context.caches.solver.policy(strategy, against, goal, self.context.control)?)
    }

    /// What the coach takes the opponent to play: a human counts as `optimal`.
    fn opponent(&mut self, computer: Option<&Player>, goal: Goal) -> Result<pig::Strategy> {
        computer.map_or(Ok(pig::Strategy::Optimal), |player| self.context.for_goal(player, goal))
    }

    fn computer_policy(&mut self, computer: Option<&Player>, goal: Goal) -> Result<Policy> {
        // Two humans never consult it, so there is no need to solve the game for them.
        let Some(player) = computer else { return Ok(Policy::Pace) };
        let strategy = self.context.for_goal(player, goal)?;
        self.policy(&strategy, None, goal)
    }

    fn means_human(&self, typed: &tree::Strategy) -> bool {
        let name = typed.span.of(self.context.text);
        name.eq_ignore_ascii_case("human")
            && !matches!(self.context.names.variable(name), Some(Variable::Strategy(_)))
    }

    pub fn start_pig(&mut self, options: &PigOptions) -> Result<()> {
        let goal = self.goal(options.goal.as_ref())?;
        let scores_span = options
            .scores
            .as_ref()
            .map(|[mine, theirs]| mine.span.to(theirs.span))
            .unwrap_or_default();
        let scores = match &options.scores {
            Some([mine, theirs]) => [self.points(mine)?, self.points(theirs)?],
            None => [0, 0],
        };
        let opponent_span = options.opponent.as_ref().map(|typed| typed.span).unwrap_or_default();
        let computer = match &options.opponent {
            Some(typed) if self.means_human(typed) => None,
            Some(typed) => Some(self.context.player(typed)?),
            None => Some(Player::unnamed(Strategy::Hold(STANDARD_HOLD))),
        };
        let policy = self.computer_policy(computer.as_ref(), goal).at(opponent_span)?;
        let opponent = if computer.is_some() { Opponent::Computer } else { Opponent::Human };
        let (game, events) =
            Game::start(goal, scores, opponent, &policy, &mut self.games.dice).at(scores_span)?;
        let pig = PigGame { game, computer };
        self.say(PigReport::Start(&pig))?;
        self.keep_pig(pig, &events)
    }

    /// Tells what happened, and scores the game if that ended it.
    fn keep_pig(&mut self, pig: PigGame, events: &[pig::Event]) -> Result<()> {
        let state = pig.game.state();
        events.iter().try_for_each(|event| self.say(PigReport::Move(state.opponent, event)))?;
        if let (Opponent::Computer, Some(outcome)) = (state.opponent, state.outcome) {
            let record = &mut self.games.record;
            let count = if outcome.winner == Seat::First {
                &mut record.pig_wins
            } else {
                &mut record.pig_losses
            };
            *count = count.saturating_add(1);
        }
        (self.games.pig, self.games.played_last) = (Some(pig), Some(GameKind::Pig));
        Ok(())
    }

    fn pig_in_play(&self) -> Result<(PigGame, Goal)> {
        let pig = self.games.pig_in_play().cloned().ok_or_else(|| match self.games.pig {
            Some(_) => Fault::new(pig::Error::GameOver).help("start another with `play pig`"),
            None => Fault::new("no game of Pig is in play").help("start one with `play pig`"),
        })?;
        let goal = pig.game.state().goal;
        Ok((pig, goal))
    }

    pub fn move_pig(&mut self, choice: Choice) -> Result<()> {
        let (mut pig, goal) = self.pig_in_play()?;
        let computer = self.computer_policy(pig.computer.as_ref(), goal)?;
        let events = pig.game.play(choice, &computer, &mut self.games.dice)?;
        self.keep_pig(pig, &events)
    }

    pub fn auto(&mut self, typed: Option<&tree::Strategy>) -> Result<()> {
        let (mut pig, goal) = self.pig_in_play()?;
        let mine = typed.map_or(Ok(pig::Strategy::Best), |typed| {
            self.entrant(typed, goal).map(|(_, strategy)| strategy)
        })?;
        let opponent = self.opponent(pig.computer.as_ref(), goal)?;
        let policy = self.policy(&mine, Some(&opponent), goal)?;
        let computer = self.computer_policy(pig.computer.as_ref(), goal)?;
        let events = pig.game.auto(&policy, &computer, &mut self.games.dice)?;
        self.keep_pig(pig, &events)
    }

    pub fn stop_pig(&mut self) -> Result<()> {
        let (mut pig, _) = self.pig_in_play()?;
        pig.game.resign()?;
        self.say(PigReport::Stopped(pig.game.state()))?;
        self.keep_pig(pig, &[])
    }

    pub fn pig_hint(&mut self) -> Result<()> {
        let (pig, goal) = self.pig_in_play()?;
        let opponent = self.opponent(pig.computer.as_ref(), goal)?;
        let chances = self.context.caches.solver.chances(
            pig.game.state().position(),
            &opponent,
            goal,
            self.context.control,
        )?;
        self.say(PigReport::Hint(chances))
    }

    pub fn pig_review(&mut self) -> Result<()> {
        let Some(PigGame { game, computer }) = self.games.pig.clone() else {
            return self.pig_in_play().map(drop);
        };
        let opponent = self.opponent(computer.as_ref(), game.state().goal)?;
        let mistakes = self.context.caches.solver.review(&game, &opponent, self.context.control)?;
        self.say(PigReport::Review { game: &game, mistakes: &mistakes })
    }

    pub fn odds(&mut self, typed: &[tree::Strategy], goal: Option<&Expr>) -> Result<()> {
        let goal = self.goal(goal)?;
        if typed.len() > pig::MAX_LEAGUE {
            return Err(pig::Error::LeagueSize.into());
        }
        let entrants = typed.iter().map(|typed| self.entrant(typed, goal));
        let (players, strategies): (Vec<_>, Vec<_>) = entrants.collect::<Result<_>>()?;
        let names: Vec<&str> = players.iter().map(|player| &*player.name).collect();
        let (solver, control) = (&mut self.context.caches.solver, self.context.control);
        match &strategies[..] {
            [alone] => {
                let turn = solver.opening_turn(alone, goal, control)?;
                self.say(PigReport::OpeningTurn { name: names[0], turn: &turn })
            }
            [a, b] => {
                let odds = solver.odds(a, b, goal, control)?;
                self.say(PigReport::Odds { names: [names[0], names[1]], odds })
            }
            league => {
                let table = solver.league(league, goal, control)?;
                self.say(PigReport::League { names: &names, table: &table })
            }
        }
    }

    pub fn simulate(
        &mut self,
        games: &Expr,
        [a, b]: &[tree::Strategy; 2],
        goal: Option<&Expr>,
    ) -> Result<()> {
        let (games, goal) = (self.option(games)?, self.goal(goal)?);
        let ((first, a), (second, b)) = (self.entrant(a, goal)?, self.entrant(b, goal)?);
        let (a, b) = (self.policy(&a, Some(&b), goal)?, self.policy(&b, Some(&a), goal)?);
        let result =
            pig::simulate(games, &a, &b, goal, self.games.dice.draw(), self.context.control)?;
        self.say(PigReport::Simulation { names: [&first.name, &second.name], result })
    }
}
