//! The rules of the cannon game, and the limits within which every flight is finite and brief.

use crate::base::error::{Error, Result};

/// Gravity on Earth, in m/s².
pub(crate) const EARTH_GRAVITY: f64 = 9.81;

/// The muzzle speed, in m/s, that each kilogram of powder gives.
const SPEED_PER_KG: f64 = 30.0;
const HIT_RADIUS: f64 = 1.0;
const FARTHEST_RANDOM_TARGET: f64 = 1000.0;

pub(super) const MAX_ANGLE: f64 = 90.0;
pub(super) const MAX_POWDER: f64 = 1000.0;
const MIN_GRAVITY: f64 = 0.01;
const MAX_GRAVITY: f64 = 1000.0;
const MAX_WIND: f64 = 200.0;
const MAX_TARGET: f64 = 1e9;

fn within(value: f64, low: f64, high: f64) -> Option<f64> {
    // Adding zero turns -0.0 into 0.0.
    (low..=high).contains(&value).then_some(value + 0.0)
}

pub(crate) fn check_angle(angle: f64) -> Result<f64> {
    within(angle, 0.0, MAX_ANGLE)
        .ok_or_else(|| Error::new(format!("the angle must be 0 to {MAX_ANGLE} degrees")))
}

pub(crate) fn check_powder(powder: f64) -> Result<f64> {
    let refusal = || Error::new(format!("the powder must be above 0 and at most {MAX_POWDER} kg"));
    within(powder, 0f64.next_up(), MAX_POWDER).ok_or_else(refusal)
}

pub(crate) fn check_gravity(gravity: f64) -> Result<f64> {
    within(gravity, MIN_GRAVITY, MAX_GRAVITY)
        .ok_or_else(|| Error::new(format!("gravity must be {MIN_GRAVITY} to {MAX_GRAVITY} m/s²")))
}

pub(crate) fn check_wind(wind: f64) -> Result<f64> {
    within(wind, -MAX_WIND, MAX_WIND)
        .ok_or_else(|| Error::new(format!("the wind must be -{MAX_WIND} to {MAX_WIND} m/s")))
}

pub(super) fn check_target(target: f64) -> Result<f64> {
    within(target, 0.0, MAX_TARGET)
        .ok_or_else(|| Error::new(format!("the target must be 0 to {MAX_TARGET:e} m away")))
}

/// An angle in degrees and a charge of powder in kilograms, both within their limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    pub(super) angle: f64,
    pub(super) powder: f64,
}

impl Aim {
    pub(crate) fn new(angle: f64, powder: f64) -> Result<Self> {
        Ok(Self { angle: check_angle(angle)?, powder: check_powder(powder)? })
    }

    pub(crate) fn angle(self) -> f64 {
        self.angle
    }

    pub(crate) fn powder(self) -> f64 {
        self.powder
    }
}

/// The gravity, air and wind of a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Conditions {
    gravity: f64,
    air: bool,
    wind: f64,
}

impl Conditions {
    /// A vacuum on Earth.
    pub(crate) const STANDARD: Self = Self { gravity: EARTH_GRAVITY, air: false, wind: 0.0 };

    /// `wind` is in m/s, positive towards the target. A wind other than 0 implies `air`.
    pub(crate) fn new(gravity: f64, air: bool, wind: f64) -> Result<Self> {
        let (gravity, wind) = (check_gravity(gravity)?, check_wind(wind)?);
        Ok(Self { gravity, air: air || wind != 0.0, wind })
    }

    pub(crate) fn gravity(self) -> f64 {
        self.gravity
    }

    pub(crate) fn air(self) -> bool {
        self.air
    }

    pub(crate) fn wind(self) -> f64 {
        self.wind
    }

    /// Describes the conditions in a sentence, unless they are a vacuum on Earth.
    pub(crate) fn describe(self) -> Option<String> {
        let air = match self.wind {
            _ if !self.air => "no air".into(),
            0.0 => "still air".into(),
            wind if wind > 0.0 => format!("a tailwind of {wind} m/s"),
            wind => format!("a headwind of {} m/s", -wind),
        };
        (self != Self::STANDARD).then(|| format!("Gravity is {} m/s², with {air}.", self.gravity))
    }
}

/// The forward and upward speed at the muzzle.
pub(super) fn muzzle_velocity(angle: f64, powder: f64) -> [f64; 2] {
    // The cosine is taken as a sine, which is exactly 0 for a shot straight up.
    [MAX_ANGLE - angle, angle].map(|angle| SPEED_PER_KG * powder * pxfm::f_sin(angle.to_radians()))
}

/// Places the cannon's target 0 to 1000 m away, to the centimetre.
///
/// `random` gives a uniformly random number from 0 to 1.
pub fn place_target(random: impl FnOnce() -> f64) -> f64 {
    to_centimetres(random() * FARTHEST_RANDOM_TARGET)
}

pub(super) fn to_centimetres(metres: f64) -> f64 {
    (metres * 100.0).round() / 100.0
}

/// How many metres away a ball lands, in a vacuum on Earth.
///
/// `angle` is in degrees above the horizontal, and each kilogram of `powder` gives 30 m/s.
pub fn calculate_distance(angle: f64, powder: f64) -> f64 {
    let [forward, up] = muzzle_velocity(angle, powder);
    2.0 * forward * up / EARTH_GRAVITY
}

/// Whether a ball that lands at `distance` is within 1 m of the `target`, inclusive.
pub fn is_hit(distance: f64, target: f64) -> bool {
    (distance - target).abs() <= HIT_RADIUS
}
