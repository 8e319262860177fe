//! A wall between the gun and the target. It has no thickness, and stops a ball from either side.

use super::rules::{is_hit, to_centimetres};
use crate::base::error::{Error, Result};

/// The limit on a wall's height and on its distance, in metres.
const MAX_METRES: f64 = 1e8;
/// A random target lies between these distances behind the wall.
const NEAREST_TARGET: f64 = 10.0;
const FARTHEST_TARGET: f64 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall {
    height: f64,
    distance: f64,
}

fn check(what: &str, metres: f64) -> Result<f64> {
    let refusal =
        || Error::new(format!("the wall's {what} must be above 0 and at most {MAX_METRES:e} m"));
    (metres > 0.0 && metres <= MAX_METRES).then_some(metres).ok_or_else(refusal)
}

impl Wall {
    pub(crate) fn new(height: f64, distance: f64) -> Result<Self> {
        Ok(Self { height: Self::check_height(height)?, distance: check("distance", distance)? })
    }

    pub(crate) fn check_height(height: f64) -> Result<f64> {
        check("height", height)
    }

    pub(crate) fn height(self) -> f64 {
        self.height
    }

    pub(crate) fn distance(self) -> f64 {
        self.distance
    }

    /// Places a target behind the wall. `share` is uniformly random from 0 to 1.
    pub(crate) fn place_target(self, share: f64) -> f64 {
        to_centimetres(self.distance + NEAREST_TARGET + share * (FARTHEST_TARGET - NEAREST_TARGET))
    }

    /// Refuses a target that the wall does not shield, or that a ball would hit by hitting the wall.
    pub(super) fn check_shields(self, target: f64) -> Result<()> {
        if self.distance < target && !is_hit(self.distance, target) {
            return Ok(());
        }
        let message = format!(
            "the wall at {} m must stand more than 1 m in front of the target at {target} m",
            self.distance
        );
        Err(Error::new(message)
            .help("each has its own `at`, as in `play cannon at 500 wall 150 at 300`"))
    }

    pub(crate) fn describe(self) -> String {
        format!("A wall {} m high stands at {} m.", self.height, self.distance)
    }
}
