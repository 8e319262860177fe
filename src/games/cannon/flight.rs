//! The flight of a ball: a parabola in a vacuum, and a numerical integration in air.
//!
//! Drag is -K·|u|·u, where u is the velocity relative to the wind. The integrator is Runge-Kutta
//! of order 4 with step doubling, so one tolerance serves a 30 km/s launch and an hour's drift.

use std::array::from_fn;
use std::f64::consts::PI;

use super::rules::{Aim, Conditions, EARTH_GRAVITY, calculate_distance, muzzle_velocity};

const AIR_DENSITY: f64 = 1.225;
const DRAG_COEFFICIENT: f64 = 0.47;
const BALL_DIAMETER: f64 = 0.113;
const BALL_MASS: f64 = 5.4;
/// The drag constant K, per metre.
pub(super) const DRAG: f64 =
    AIR_DENSITY * DRAG_COEFFICIENT * PI * BALL_DIAMETER * BALL_DIAMETER / (8.0 * BALL_MASS);

/// The error allowed in one step's velocity, as a share of the speed.
const TOLERANCE: f64 = 1e-11;

/// A flight of fewer seconds than this is treated as in a vacuum: drag cannot matter, and the
/// integrator's steps might round to zero.
const INSTANT: f64 = 1e-12;

/// The outcome of a shot, in metres and seconds. The distance is negative behind the gun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Flight {
    pub(crate) distance: f64,
    pub(crate) time: f64,
    pub(crate) apex: f64,
}

impl Flight {
    /// The height in a vacuum, after this share of the flight.
    fn parabola(self, share: f64) -> f64 {
        4.0 * share * (1.0 - share) * self.apex
    }
}

pub(crate) fn fly(aim: Aim, conditions: Conditions) -> Flight {
    let (ball, gravity) = (Ball::launch(aim, conditions), conditions.gravity());
    let up = ball.motion[UP];
    if ball.is_parabolic() {
        let distance = calculate_distance(aim.angle, aim.powder) * (EARTH_GRAVITY / gravity);
        return Flight { distance, time: 2.0 * up / gravity, apex: up * up / (2.0 * gravity) };
    }
    let top = ball.at_apex();
    let end = top.at_landing();
    Flight { distance: end.motion[DISTANCE], time: end.time, apex: top.motion[HEIGHT] }
}

/// The moment at which a ball passes over a given point of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Crossing {
    pub(super) time: f64,
    pub(super) height: f64,
    pub(super) is_rising: bool,
}

/// Each time that the ball of `flight` passes `distance`, which is above 0. A headwind can blow the
/// ball back, so that it passes twice.
pub(super) fn crossings(
    aim: Aim,
    conditions: Conditions,
    flight: Flight,
    distance: f64,
) -> Vec<Crossing> {
    let launch = Ball::launch(aim, conditions);
    if launch.is_parabolic() {
        let share = distance / flight.distance;
        let (time, height) = (share * flight.time, flight.parabola(share));
        return Vec::from_iter((flight.distance >= distance).then_some(Crossing {
            time,
            height,
            is_rising: share < 0.5,
        }));
    }
    let is_before = |ball: &Ball| ball.motion[DISTANCE] < distance;
    let farthest =
        launch.fly_while(|ball| ball.time < flight.time && ball.motion[FORWARD] >= 0.0, |_| ());
    if is_before(&farthest) {
        return Vec::new();
    }
    let out = launch.fly_while(|ball| ball.time < farthest.time && is_before(ball), |_| ());
    let back = (flight.distance < distance)
        .then(|| farthest.fly_while(|ball| ball.time < flight.time && !is_before(ball), |_| ()));
    let crossing = |Ball { time, motion, .. }| Crossing {
        time,
        height: motion[HEIGHT].max(0.0),
        is_rising: motion[UP] > 0.0,
    };
    [out].into_iter().chain(back).map(crossing).collect()
}

/// Points (distance, height) from the gun to the landing, close enough to join by straight lines.
/// If a wall stops the ball, `stop` is the time and the point at which it does.
pub(super) fn trajectory(
    aim: Aim,
    conditions: Conditions,
    stop: Option<(f64, (f64, f64))>,
) -> Vec<(f64, f64)> {
    const STEPS: u32 = 200;
    let flight = fly(aim, conditions);
    let (time, end) = stop.unwrap_or((flight.time, (flight.distance, 0.0)));
    let mut points = vec![(0.0, 0.0)];
    if conditions.air() && time > INSTANT {
        let ball = Ball { longest_step: time / f64::from(STEPS), ..Ball::launch(aim, conditions) };
        let record = |ball: &Ball| points.push((ball.motion[DISTANCE], ball.motion[HEIGHT]));
        ball.fly_while(|ball| ball.time < time, record);
    } else {
        let flown = if time < flight.time { time / flight.time } else { 1.0 };
        let shares = (1..STEPS).map(|step| flown * f64::from(step) / f64::from(STEPS));
        points.extend(shares.map(|share| (share * flight.distance, flight.parabola(share))));
    }
    points.push(end);
    points
}

/// Rows of time, distance and height. The climb and the fall each take 50 equal steps of time, so
/// the middle row is the apex. A ball that never rises has only one row.
pub(crate) fn timetable(aim: Aim, conditions: Conditions) -> Vec<[f64; 3]> {
    const STEPS: u32 = 50;
    let (flight, launch) = (fly(aim, conditions), Ball::launch(aim, conditions));
    let mut rows = vec![[0.0; 3]];
    if launch.is_parabolic() {
        let shares = (1..=2 * STEPS).map(|step| f64::from(step) / f64::from(2 * STEPS));
        let row =
            |share: f64| [share * flight.time, share * flight.distance, flight.parabola(share)];
        rows.extend(shares.filter(|_| flight.time > 0.0).map(row));
        return rows;
    }
    let top = launch.at_apex();
    for (mut ball, end) in [(launch, top), (top, top.at_landing())] {
        let (start, step) = (ball.time, (end.time - ball.time) / f64::from(STEPS));
        for time in (1..STEPS).map(|steps| start + step * f64::from(steps)) {
            ball = ball.fly_while(|ball| ball.time < time, |_| ());
            rows.push([ball.time, ball.motion[DISTANCE], ball.motion[HEIGHT]]);
        }
        rows.push([end.time, end.motion[DISTANCE], end.motion[HEIGHT]]);
    }
    rows[2 * STEPS as usize][2] = 0.0;
    rows
}

/// The point where `holds`, which is true at `from` and false at `to`, stops being true.
pub(super) fn bisect(mut from: f64, mut to: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = from.midpoint(to);
        *if holds(middle) { &mut from } else { &mut to } = middle;
    }
    from
}

/// A ball's position and its velocity over the ground, indexed by the four constants below.
type Motion = [f64; 4];
const DISTANCE: usize = 0;
const HEIGHT: usize = 1;
const FORWARD: usize = 2;
const UP: usize = 3;

#[derive(Clone, Copy)]
struct Ball {
    conditions: Conditions,
    motion: Motion,
    time: f64,
    longest_step: f64,
}

impl Ball {
    fn launch(aim: Aim, conditions: Conditions) -> Self {
        let [forward, up] = muzzle_velocity(aim.angle, aim.powder);
        // The climb lasts no longer than it would in a vacuum.
        let longest_step = up / conditions.gravity();
        Self { conditions, motion: [0.0, 0.0, forward, up], time: 0.0, longest_step }
    }

    /// Whether a ball that has just been launched flies as in a vacuum.
    fn is_parabolic(&self) -> bool {
        !self.conditions.air() || self.motion[UP] / self.conditions.gravity() < INSTANT
    }

    fn at_apex(self) -> Self {
        self.fly_while(|ball| ball.motion[UP] > 0.0, |_| ())
    }

    /// The ball must be above the ground.
    fn at_landing(self) -> Self {
        self.fly_while(|ball| ball.motion[HEIGHT] > 0.0, |_| ())
    }

    /// Integrates up to the moment when `going` turns false, and calls `visit` after each earlier
    /// step.
    fn fly_while(mut self, going: impl Fn(&Self) -> bool, mut visit: impl FnMut(&Self)) -> Self {
        let mut step = self.longest_step.min(1e-3);
        while going(&self) {
            let (next, error) = self.advance(step);
            if error <= 1.0 {
                if !going(&next) {
                    return self.advance(bisect(0.0, step, |part| going(&self.advance(part).0))).0;
                }
                self = next;
                visit(&self);
            }
            step = self.longest_step.min(step * (0.9 * pxfm::f_pow(error, -0.2)).clamp(0.2, 4.0));
        }
        self
    }

    /// Returns the ball after `step` seconds, and the step's error as a share of the error allowed.
    fn advance(&self, step: f64) -> (Self, f64) {
        let coarse = self.runge_kutta(self.motion, step);
        let fine = self.runge_kutta(self.runge_kutta(self.motion, step / 2.0), step / 2.0);
        let error: Motion = from_fn(|i| (fine[i] - coarse[i]) / 15.0);
        let speed = self.airspeed(fine) + self.conditions.gravity().sqrt();
        let next =
            Self { motion: from_fn(|i| fine[i] + error[i]), time: self.time + step, ..*self };
        (next, (error[FORWARD].abs() + error[UP].abs()) / (TOLERANCE * speed))
    }

    fn runge_kutta(&self, start: Motion, step: f64) -> Motion {
        let after = |rates: Motion, time: f64| self.rates(from_fn(|i| start[i] + time * rates[i]));
        let a = self.rates(start);
        let b = after(a, step / 2.0);
        let c = after(b, step / 2.0);
        let d = after(c, step);
        from_fn(|i| start[i] + step / 6.0 * (a[i] + 2.0 * (b[i] + c[i]) + d[i]))
    }

    fn rates(&self, motion: Motion) -> Motion {
        let [.., forward, up] = motion;
        let slowing = DRAG * self.airspeed(motion);
        let (wind, gravity) = (self.conditions.wind(), self.conditions.gravity());
        [forward, up, -slowing * (forward - wind), -slowing * up - gravity]
    }

    fn airspeed(&self, [.., forward, up]: Motion) -> f64 {
        let forward = forward - self.conditions.wind();
        (forward * forward + up * up).sqrt()
    }
}
