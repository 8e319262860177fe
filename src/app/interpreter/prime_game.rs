//! The statements of the prime game: playing it, `winner` and `explain winner`.

use super::context::Context;
use super::play::{CommonCommands, Play, not_begun};
use crate::app::event::{Event, PrimeReport, Report, TerminalNote};
use crate::app::session::GameKind;
use crate::base::error::{Place, Result};
use crate::games::prime_game::{Game, Player};
use crate::lang::special::winner::{Round, play_rounds};
use crate::lang::syntax::tree::{Expr, Kind};

pub const COMMANDS: CommonCommands = CommonCommands {
    hint: |play| play.report_primes(PrimeReport::Hint(&play.primes_in_play()?)),
    review: |play| play.report_primes(PrimeReport::Review(&play.last_primes()?)),
    stop: |play| play.stop_primes(),
};

impl Play<'_, '_> {
    fn report_primes(&self, report: PrimeReport) -> Result<()> {
        self.context.world.report(Report::Primes(report))
    }

    fn last_primes(&self) -> Result<Game> {
        let game = self.games.primes.clone();
        game.ok_or_else(|| not_begun("no prime game is in play", GameKind::Primes))
    }

    fn primes_in_play(&self) -> Result<Game> {
        let game = self.last_primes()?;
        game.check_in_play().map(|()| game)
    }

    /// Stores the game. If it has just ended, the result goes into the record.
    fn keep_primes(&mut self, game: Game) {
        if let Some(winner) = game.winner() {
            self.games.record.add(GameKind::Primes, winner == game.user());
        }
        (self.games.primes, self.games.played_last) = (Some(game), Some(GameKind::Primes));
    }

    pub fn start_primes(&mut self, size: Option<&Expr>, is_second: bool) -> Result<()> {
        let user = if is_second { Player::Ben } else { Player::Maria };
        let game = match size {
            Some(size) => Game::start(self.option(size)?, user).at(size.span)?,
            None => Game::start(Game::draw_size(&mut self.games.dice), user)?,
        };
        self.announce_replacement(GameKind::Primes)?;
        self.report_primes(PrimeReport::Start(&game))?;
        if game.winner().is_none() {
            self.context.world.emit(Event::TerminalNote(TerminalNote::WhoGoesFirst(&game)))?;
        }
        self.keep_primes(game);
        Ok(())
    }

    pub fn take(&mut self, prime: &Expr) -> Result<()> {
        let mut game = self.primes_in_play()?;
        let earlier = game.moves().len();
        game.take(self.option(prime)?).map_err(|error| {
            let hint = game
                .least_prime()
                .map(|least| format!("take a prime that is left, such as {least}"));
            error.maybe_help(hint).at(prime.span)
        })?;
        self.report_primes(PrimeReport::Moves(&game, &game.moves()[earlier..]))?;
        self.keep_primes(game);
        Ok(())
    }

    fn stop_primes(&mut self) -> Result<()> {
        let mut game = self.primes_in_play()?;
        game.resign()?;
        self.report_primes(PrimeReport::Stopped(&game))?;
        self.keep_primes(game);
        Ok(())
    }
}

impl Context<'_, '_> {
    pub fn winner(&mut self, rounds: &Expr, explained: bool) -> Result<()> {
        let world = self.world;
        let place = |index: usize| match &rounds.kind {
            Kind::List(items) => items.0[index].span,
            _ => rounds.span,
        };
        let tell = |(number, n, primes): Round| {
            if explained { world.report(Report::Round { number, n, primes }) } else { Ok(()) }
        };
        let tally = self
            .evaluate(rounds, |it, node| play_rounds(&mut it.in_frame(0), node, &place, &tell))?;
        world.report(Report::Winner { tally, explained })
    }
}
