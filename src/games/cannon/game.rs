//! A cannon game in play.

use super::flight::{Flight, crossings, fly, trajectory};
use super::rules::{Aim, Conditions, check_target, is_hit};
use super::wall::Wall;
use crate::base::error::Result;
use crate::games::log::Log;
use crate::games::over;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shot {
    pub(crate) aim: Aim,
    /// The flight ends at the wall if the ball is blocked.
    pub(crate) flight: Flight,
    /// The metres by which the ball passed the target, negative if it fell short.
    pub(crate) miss: f64,
    pub(crate) hit: bool,
    /// The height at which the ball hit or passed the wall, if it got that far.
    pub(crate) height_at_wall: Option<f64>,
    /// Whether the wall stopped the ball.
    pub(crate) blocked: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    target: f64,
    conditions: Conditions,
    wall: Option<Wall>,
    shots: Log<Shot>,
    helped: bool,
    over: bool,
}

impl Game {
    /// The `target` is in metres, and may be out of reach.
    pub(crate) fn start(target: f64, conditions: Conditions) -> Result<Self> {
        let target = check_target(target)?;
        Ok(Self { target, conditions, wall: None, shots: Log::new(), helped: false, over: false })
    }

    /// Adds a wall to a game that has just started. It may be too high for any shot.
    pub(crate) fn with_wall(self, wall: Wall) -> Result<Self> {
        wall.check_shields(self.target).map(|()| Self { wall: Some(wall), ..self })
    }

    /// Rebuilds a game from its start by firing its shots again. One that is `over` without a hit
    /// was given up.
    pub(crate) fn restore(
        mut self,
        aims: impl IntoIterator<Item = Aim>,
        over: bool,
    ) -> Result<Self> {
        for aim in aims {
            self.fire(aim)?;
        }
        self.over |= over;
        Ok(self)
    }

    /// Fires a shot. A hit ends the game.
    pub(crate) fn fire(&mut self, aim: Aim) -> Result<Shot> {
        self.check_in_play()?;
        let shot = self.try_shot(aim);
        self.shots.push(shot);
        self.over = shot.hit;
        Ok(shot)
    }

    /// Works out what a shot would do.
    pub(super) fn try_shot(&self, aim: Aim) -> Shot {
        let mut flight = fly(aim, self.conditions);
        let (mut height_at_wall, mut blocked) = (None, false);
        if let Some(wall) = self.wall {
            let passes = crossings(aim, self.conditions, flight, wall.distance());
            let strike = passes.iter().find(|pass| pass.height <= wall.height());
            let least = || passes.iter().map(|pass| pass.height).reduce(f64::min);
            (height_at_wall, blocked) =
                (strike.map(|pass| pass.height).or_else(least), strike.is_some());
            if let Some(strike) = strike {
                let apex = if strike.is_rising { strike.height } else { flight.apex };
                flight = Flight { distance: wall.distance(), time: strike.time, apex };
            }
        }
        let (miss, hit) = (flight.distance - self.target, is_hit(flight.distance, self.target));
        Shot { aim, flight, miss, hit, height_at_wall, blocked }
    }

    /// The points (distance, height) of a shot, up to where it lands or the wall stops it.
    pub(crate) fn arc(&self, shot: &Shot) -> Vec<(f64, f64)> {
        let Flight { time, distance, .. } = shot.flight;
        let stop =
            shot.height_at_wall.filter(|_| shot.blocked).map(|height| (time, (distance, height)));
        trajectory(shot.aim, self.conditions, stop)
    }

    /// Records that the player has used `hint` or `aim`.
    pub(crate) fn take_help(&mut self) {
        self.helped = true;
    }

    pub(crate) fn is_helped(&self) -> bool {
        self.helped
    }

    pub(crate) fn wall(&self) -> Option<Wall> {
        self.wall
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
