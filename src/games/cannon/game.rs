//! A cannon game in play.

use super::flight::{Flight, fly};
use super::rules::{Aim, Conditions, check_target, is_hit};
use crate::base::error::Result;
use crate::games::log::Log;
use crate::games::over;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shot {
    pub(crate) aim: Aim,
    pub(crate) flight: Flight,
    /// The metres by which the ball passed the target, negative if it fell short.
    pub(crate) miss: f64,
    pub(crate) hit: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    target: f64,
    conditions: Conditions,
    shots: Log<Shot>,
    over: bool,
}

impl Game {
    /// The `target` is in metres, and may be out of reach.
    pub(crate) fn start(target: f64, conditions: Conditions) -> Result<Self> {
        Ok(Self { target: check_target(target)?, conditions, shots: Log::new(), over: false })
    }

    /// Rebuilds a game by firing its shots again. One that is `over` without a hit was given up.
    pub(crate) fn restore(
        target: f64,
        conditions: Conditions,
        aims: impl IntoIterator<Item = Aim>,
        over: bool,
    ) -> Result<Self> {
        let mut game = Self::start(target, conditions)?;
        for aim in aims {
            game.fire(aim)?;
        }
        game.over |= over;
        Ok(game)
    }

    /// Fires a shot. A hit ends the game.
    pub(crate) fn fire(&mut self, aim: Aim) -> Result<Shot> {
        self.check_in_play()?;
        let flight = fly(aim, self.conditions);
        let hit = is_hit(flight.distance, self.target);
        let shot = Shot { aim, flight, miss: flight.distance - self.target, hit };
        self.shots.push(shot);
        self.over = hit;
        Ok(shot)
    }

    pub(crate) fn resign(&mut self) -> Result<()> {
        self.check_in_play()?;
        self.over = true;
        Ok(())
    }

    pub(crate) fn check_in_play(&self) -> Result<()> {
        if self.over { Err(over("the cannon game", "cannon")) } else { Ok(()) }
    }

    pub(crate) fn target(&self) -> f64 {
        self.target
    }

    pub(crate) fn conditions(&self) -> Conditions {
        self.conditions
    }

    /// The shots, in the order that they were fired.
    pub(crate) fn shots(&self) -> impl DoubleEndedIterator<Item = &Shot> {
        self.shots.iter()
    }

    pub(crate) fn shot_count(&self) -> usize {
        self.shots.len()
    }

    /// Whether the target has been hit or the game given up.
    pub(crate) fn is_over(&self) -> bool {
        self.over
    }
}
