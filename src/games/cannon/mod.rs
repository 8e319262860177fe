//! The cannon game: choose an angle and a charge of powder to hit a target.

mod aiming;
mod flight;
mod game;
mod rules;
#[cfg(test)]
mod tests;
mod wall;

pub(crate) use aiming::{Attempt, OutOfReach, aim};
pub(crate) use flight::{fly, timetable};
pub(crate) use game::{Game, Shot};
pub(crate) use rules::{
    Aim, Conditions, EARTH_GRAVITY, check_angle, check_gravity, check_powder, check_wind,
};
pub use rules::{calculate_distance, is_hit, place_target};
pub(crate) use wall::Wall;
