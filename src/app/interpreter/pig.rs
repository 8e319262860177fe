//! The statements of Pig: playing and coaching.

use super::play::{CommonCommands, Play, not_begun};
use crate::app::event::{Event, PigReport, Report, TerminalNote};
use crate::app::session::{GameKind, PigGame, Variable};
use crate::base::error::{Place, Result, Span};
use crate::games::pig::{self, Choice, Game, Goal, Opponent, Policy, STANDARD_HOLD, Seat};
use crate::lang::names::{Player, Strategy};
use crate::lang::syntax::tree::{self, Expr, PigOptions, PigStart};

/// A strategy that is ready for the solver, with the name to report it by.
pub type Entrant = (Player, pig::Strategy);

pub const COMMANDS: CommonCommands = CommonCommands {
    hint: |play| play.pig_hint(),
    review: |play| play.pig_review(),
    stop: |play| play.stop_pig(),
};

impl Play<'_, '_> {
    pub fn report_pig(&mut self, report: PigReport) -> Result<()> {
        self.context.world.report(Report::Pig(report))
    }

    /// Evaluates an integer option. One outside u64 becomes u64::MAX, which every caller refuses.
    pub fn option(&mut self, expr: &Expr) -> Result<u64> {
        Ok(self.context.integer(expr)?.as_u64().unwrap_or(u64::MAX))
    }

    fn points(&mut self, expr: &Expr) -> Result<u32> {
        Ok(self.option(expr)?.try_into().unwrap_or(u32::MAX))
    }

    /// Evaluates the starting scores, and gives their place for an error.
    pub fn scores(&mut self, start: &PigStart) -> Result<([u32; 2], Span)> {
        let Some([mine, theirs]) = &start.scores else { return Ok(Default::default()) };
        Ok(([self.points(mine)?, self.points(theirs)?], mine.span.to(theirs.span)))
    }

    pub fn entrant(&mut self, typed: &tree::Strategy, goal: Goal) -> Result<Entrant> {
        let player = self.context.player(typed)?;
        let strategy = self.context.for_goal(&player, goal).at(typed.span)?;
        Ok((player, strategy))
    }

    pub fn policy(
        &mut self,
        strategy: &pig::Strategy,
        against: Option<&pig::Strategy>,
        goal: Goal,
    ) -> Result<Policy> {
        self.context.caches.engines.solver.policy(strategy, against, goal, self.context.control)
    }

    /// The opponent's strategy, for hints and reviews. A human is assumed to play `optimal`.
    fn opponent(&mut self, computer: Option<&Player>, goal: Goal) -> Result<pig::Strategy> {
        computer.map_or(Ok(pig::Strategy::Optimal), |player| self.context.for_goal(player, goal))
    }

    fn computer_policy(&mut self, computer: Option<&Player>, goal: Goal) -> Result<Policy> {
        // A game of two humans never uses the policy, so it gets one that needs no solving.
        let Some(player) = computer else { return Ok(Policy::Pace) };
        let strategy = self.context.for_goal(player, goal)?;
        self.policy(&strategy, None, goal)
    }

    /// Whether the strategy as typed is `word`, such as `human`, and no variable shadows that.
    pub fn is_word(&self, typed: &tree::Strategy, word: &str) -> bool {
        let name = typed.span.of(self.context.text);
        name.eq_ignore_ascii_case(word)
            && !matches!(self.context.names.variable(name), Some(Variable::Strategy(_)))
    }

    pub fn start_pig(&mut self, options: &PigOptions) -> Result<()> {
        let goal = self.context.goal(options.start.goal.as_ref())?;
        let (scores, scores_span) = self.scores(&options.start)?;
        let opponent_span = options.opponent.as_ref().map(|typed| typed.span).unwrap_or_default();
        let computer = match &options.opponent {
            Some(typed) if self.is_word(typed, "human") => None,
            Some(typed) => Some(self.context.player(typed)?),
            None => Some(Player::unnamed(Strategy::Hold(STANDARD_HOLD))),
        };
        let policy = self.computer_policy(computer.as_ref(), goal).at(opponent_span)?;
        let opponent = if computer.is_some() { Opponent::Computer } else { Opponent::Human };
        let (game, events) =
            Game::start(goal, scores, opponent, &policy, &mut self.games.dice).at(scores_span)?;
        let pig = PigGame { game, computer };
        self.announce_replacement(GameKind::Pig)?;
        self.report_pig(PigReport::Start(&pig))?;
        self.keep_pig(pig, &events)
    }

    /// Reports the events and stores the game. If it has ended, the result goes into the record.
    fn keep_pig(&mut self, pig: PigGame, events: &[pig::Event]) -> Result<()> {
        let state = pig.game.state();
        for event in events {
            self.report_pig(PigReport::Move(state.opponent, event))?;
            if let pig::Event::Bust { .. } = event {
                self.context.world.emit(Event::TerminalNote(TerminalNote::Bust))?;
            }
        }
        if let (Opponent::Computer, Some(outcome)) = (state.opponent, state.outcome) {
            self.games.record.add(GameKind::Pig, outcome.winner == Seat::First);
        }
        if state.outcome.is_none()
            && let Some(&pig::Event::Roll { die, .. }) = events.last()
        {
            self.context.world.emit(Event::TerminalNote(TerminalNote::Race { die, state }))?;
        }
        (self.games.pig, self.games.played_last) = (Some(pig), Some(GameKind::Pig));
        Ok(())
    }

    fn pig_in_play(&self) -> Result<(PigGame, Goal)> {
        let pig = self.games.pig.clone();
        let pig = pig.ok_or_else(|| not_begun("no game of Pig is in play", GameKind::Pig))?;
        pig.game.mover()?;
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

    fn stop_pig(&mut self) -> Result<()> {
        let (mut pig, _) = self.pig_in_play()?;
        pig.game.resign()?;
        self.report_pig(PigReport::Stopped(pig.game.state()))?;
        self.keep_pig(pig, &[])
    }

    fn pig_hint(&mut self) -> Result<()> {
        let (pig, goal) = self.pig_in_play()?;
        let opponent = self.opponent(pig.computer.as_ref(), goal)?;
        let chances = self.context.caches.engines.solver.chances(
            pig.game.state().position(),
            &opponent,
            goal,
            self.context.control,
        )?;
        self.report_pig(PigReport::Hint(chances))
    }

    fn pig_review(&mut self) -> Result<()> {
        let Some(PigGame { game, computer }) = self.games.pig.clone() else {
            return self.pig_in_play().map(drop);
        };
        let opponent = self.opponent(computer.as_ref(), game.state().goal)?;
        let mistakes =
            self.context.caches.engines.solver.review(&game, &opponent, self.context.control)?;
        self.report_pig(PigReport::Review { game: &game, mistakes: &mistakes })
    }
}
