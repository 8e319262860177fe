//! The statements of the cannon game.

use super::play::{CommonCommands, Play, Question, not_begun};
use crate::app::event::{CannonReport, Event, Report, TerminalNote};
use crate::app::session::GameKind;
use crate::base::error::{Place, Result};
use crate::games::cannon::{
    self, Aim, Attempt, Conditions, EARTH_GRAVITY, Game, Wall, check_angle, check_powder,
};
use crate::lang::syntax::tree::{CannonOptions, Expr, Quantity};

pub const COMMANDS: CommonCommands = CommonCommands {
    hint: |play| play.advise(play.cannon_in_play()?, Attempt::Any),
    review: |play| play.report_cannon(CannonReport::Review(&play.last_cannon()?)),
    stop: |play| play.stop_cannon(),
};

impl Play<'_, '_> {
    fn report_cannon(&mut self, report: CannonReport) -> Result<()> {
        self.context.world.report(Report::Cannon(report))
    }

    /// Evaluates a real, such as an angle, and passes it to `check`, which validates or converts
    /// it.
    fn setting<T>(&mut self, expr: &Expr, check: impl FnOnce(f64) -> Result<T>) -> Result<T> {
        check(self.context.real(expr)?).at(expr.span)
    }

    pub fn play_cannon(&mut self, options: &CannonOptions) -> Result<()> {
        self.start_cannon(options)?;
        self.context.world.emit(Event::TerminalNote(TerminalNote::HowToShoot))
    }

    fn start_cannon(&mut self, options: &CannonOptions) -> Result<()> {
        let mut conditions = Conditions::new(EARTH_GRAVITY, options.air, 0.0)?;
        if let Some(gravity) = &options.gravity {
            conditions =
                self.setting(gravity, |gravity| Conditions::new(gravity, options.air, 0.0))?;
        }
        if let Some(wind) = &options.wind {
            conditions =
                self.setting(wind, |wind| Conditions::new(conditions.gravity(), true, wind))?;
        }
        let mut wall = None;
        if let Some([height, distance]) = &options.wall {
            let height = self.setting(height, Wall::check_height)?;
            wall = Some(self.setting(distance, |distance| Wall::new(height, distance))?);
        }
        let mut game = match &options.target {
            Some(target) => self.setting(target, |target| Game::start(target, conditions))?,
            None => {
                let share = self.games.dice.uniform();
                let target = wall
                    .map_or_else(|| cannon::place_target(|| share), |it| it.place_target(share));
                Game::start(target, conditions)?
            }
        };
        if let (Some(wall), Some([_, distance])) = (wall, &options.wall) {
            game = game.with_wall(wall).at(distance.span)?;
        }
        self.announce_replacement(GameKind::Cannon)?;
        self.report_cannon(CannonReport::Start(&game))?;
        self.keep_cannon(game);
        Ok(())
    }

    fn keep_cannon(&mut self, game: Game) {
        (self.games.cannon, self.games.played_last) = (Some(game), Some(GameKind::Cannon));
    }

    pub fn last_cannon(&self) -> Result<Game> {
        let game = self.games.cannon.clone();
        game.ok_or_else(|| not_begun("no cannon game has been played", GameKind::Cannon))
    }

    fn cannon_in_play(&self) -> Result<Game> {
        let game = self.last_cannon()?;
        game.check_in_play().map(|()| game)
    }

    pub fn fire(&mut self, shot: Option<&[Expr; 2]>) -> Result<()> {
        let mut aim = None;
        if let Some([angle, powder]) = shot {
            let angle = self.setting(angle, check_angle)?;
            aim = Some(self.setting(powder, |powder| Aim::new(angle, powder))?);
        }
        if self.games.in_play(GameKind::Cannon).is_none() {
            self.start_cannon(&CannonOptions::default())?;
        }
        self.games.played_last = Some(GameKind::Cannon);
        match aim {
            Some(aim) => self.shoot(aim),
            None => {
                self.question = Some(Question::Angle);
                Ok(())
            }
        }
    }

    /// Takes the answer to a question of `fire`, and returns whether a shot was fired.
    pub fn answer(&mut self, question: Question, answer: &Expr) -> Result<bool> {
        let Question::Powder { angle } = question else {
            self.question = Some(Question::Powder { angle: self.setting(answer, check_angle)? });
            return Ok(false);
        };
        let powder = self.setting(answer, check_powder)?;
        self.shoot(Aim::new(angle, powder)?)?;
        self.question = self.games.in_play(GameKind::Cannon).map(|_| Question::Angle);
        Ok(true)
    }

    fn shoot(&mut self, aim: Aim) -> Result<()> {
        let mut game = self.cannon_in_play()?;
        let shot = game.fire(aim)?;
        self.report_cannon(CannonReport::Shot(&game, shot))?;
        if shot.hit {
            let (record, shots) = (&mut self.games.record, game.shot_count() as u64);
            record.add(GameKind::Cannon, true);
            if !game.is_helped() {
                record.fewest_shots =
                    Some(record.fewest_shots.map_or(shots, |fewest| fewest.min(shots)));
            }
        }
        self.keep_cannon(game);
        Ok(())
    }

    fn stop_cannon(&mut self) -> Result<()> {
        let mut game = self.cannon_in_play()?;
        game.resign()?;
        self.report_cannon(CannonReport::Stopped(&game))?;
        self.games.record.add(GameKind::Cannon, false);
        self.keep_cannon(game);
        Ok(())
    }

    pub fn aim(&mut self, given: Quantity, amount: &Expr) -> Result<()> {
        let game = self.cannon_in_play()?;
        let attempt = match given {
            Quantity::Angle => Attempt::Angle(self.setting(amount, check_angle)?),
            Quantity::Powder => Attempt::Powder(self.setting(amount, check_powder)?),
        };
        self.advise(game, attempt)
    }

    fn advise(&mut self, mut game: Game, attempt: Attempt) -> Result<()> {
        let found = cannon::aim(&game, attempt, self.context.control);
        self.context.control.check()?;
        match found {
            Ok(aims) => self.report_cannon(CannonReport::Advice(&aims)),
            Err(reach) => self.report_cannon(CannonReport::OutOfReach {
                attempt,
                target: game.target(),
                reach,
            }),
        }?;
        game.take_help();
        self.games.cannon = Some(game);
        Ok(())
    }
}
