//! Finds the angle or the powder that hits.
//!
//! In a wind the distance need not be monotone in the angle or in the powder. So the search samples
//! the whole range, finds each turning point, and bisects every interval that crosses the target.
//! An answer is rounded to the fewest decimals, four at least, with which it still hits. If a wall
//! stops every such shot, the search is repeated for the near and far edges of the target.
//!
//! A cancelled search just finds no shot, so the caller must check `control` before it trusts that
//! result.

use super::flight::{bisect, fly};
use super::game::Game;
use super::rules::{Aim, MAX_ANGLE, MAX_POWDER, is_hit};
use crate::base::control::Control;

/// A hint tries these in turn: flatter shots carry farther in air, steeper ones in a tailwind.
const HINT_ANGLES: [f64; 6] = [45.0, 30.0, 20.0, 10.0, 5.0, 60.0];

/// With a wall, a hint tries these first.
const STEEP_ANGLES: [f64; 11] = [45.0, 50.0, 55.0, 60.0, 65.0, 70.0, 75.0, 80.0, 85.0, 88.0, 90.0];
/// A ball that lands this many metres off still hits, and may clear a wall that the exact shot does not.
const EDGE: f64 = 0.999;

/// No shot of the kind asked for hits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OutOfReach {
    /// The greatest distance that a shot of this kind reaches, in metres.
    pub(crate) farthest: f64,
    /// Whether a shot would hit if there were no wall.
    pub(crate) blocked: bool,
}

/// The part of a shot that the player has chosen, if any. An angle or a powder must be within its
/// limits.
#[derive(Clone, Copy)]
pub(crate) enum Attempt {
    /// Any shot will do, at 45 degrees if one hits there.
    Any,
    /// The answer is the shot with the least powder.
    Angle(f64),
    /// There are usually two answers, and the flatter comes first.
    Powder(f64),
}

/// Returns one or more shots that hit.
pub(crate) fn aim(
    game: &Game,
    attempt: Attempt,
    control: &Control,
) -> Result<Vec<Aim>, OutOfReach> {
    let aim = match attempt {
        Attempt::Powder(powder) => return angles_for(game, powder, control),
        Attempt::Angle(angle) => powder_for(game, angle, control)?,
        Attempt::Any => {
            let steep = STEEP_ANGLES.iter().filter(|_| game.wall().is_some());
            match steep.chain(&HINT_ANGLES).find_map(|&it| powder_for(game, it, control).ok()) {
                Some(aim) => aim,
                // The most powder gives both the longest shot and the steepest.
                None => angles_for(game, MAX_POWDER, control)?[0],
            }
        }
    };
    Ok(vec![aim])
}

fn powder_for(game: &Game, angle: f64, control: &Control) -> Result<Aim, OutOfReach> {
    // The sample just below the maximum exposes any turning point in the last interval.
    let samples = halvings(MAX_POWDER, 30).chain([MAX_POWDER - 0.1, MAX_POWDER]);
    Ok(search(game, control, samples, |powder| Aim { angle, powder })?[0])
}

fn angles_for(game: &Game, powder: f64, control: &Control) -> Result<Vec<Aim>, OutOfReach> {
    // Small angles are sampled densely, as in a strong headwind only they land in front of the gun.
    let flat = [0.0].into_iter().chain(halvings(3.0, 20));
    let samples = flat.chain((1..30).map(|step| 3.0 * f64::from(step)));
    let samples = samples.chain([MAX_ANGLE - 0.01, MAX_ANGLE]);
    search(game, control, samples, |angle| Aim { angle, powder })
}

/// The rising sequence top / 2^count, ..., top / 4, top / 2.
fn halvings(top: f64, count: u32) -> impl Iterator<Item = f64> {
    (1..=count).rev().map(move |times| top / f64::from(1 << times))
}

/// The shots that hit as one setting varies over the range of the rising `samples`.
fn search(
    game: &Game,
    control: &Control,
    samples: impl Iterator<Item = f64>,
    aim: impl Fn(f64) -> Aim,
) -> Result<Vec<Aim>, OutOfReach> {
    let distance = |setting| match control.check() {
        Ok(()) => fly(aim(setting), game.conditions()).distance,
        Err(_) => f64::NAN,
    };
    let knots = monotone_stretches(samples, distance);
    let reaches = |&setting: &f64| {
        let Aim { angle, powder } = aim(setting);
        Aim::new(angle, powder).is_ok() && is_hit(distance(setting), game.target())
    };
    let hits = |setting: &f64| reaches(setting) && !game.try_shot(aim(*setting)).blocked;
    let mut blocked = false;
    for offset in [0.0, EDGE, -EDGE] {
        let mut settings = nearest_settings(&knots, game.target() + offset, distance);
        settings.retain(reaches);
        blocked |= !settings.is_empty();
        let rounded =
            settings.into_iter().filter(hits).filter_map(|exact| roundings(exact).find(hits));
        let mut aims: Vec<Aim> = rounded.map(&aim).collect();
        aims.dedup();
        if !aims.is_empty() {
            return Ok(aims);
        }
        if !blocked {
            break;
        }
    }
    Err(OutOfReach { farthest: knots.iter().map(|knot| knot.1).fold(0.0, f64::max), blocked })
}

/// The settings at which `distance` crosses `mark`, or comes nearest to it without crossing.
fn nearest_settings(knots: &[(f64, f64)], mark: f64, distance: impl Fn(f64) -> f64) -> Vec<f64> {
    let misses: Vec<f64> = knots.iter().map(|knot| knot.1 - mark).collect();
    let mut settings = Vec::new();
    for (i, &here) in misses.iter().enumerate() {
        let (before, after) = (misses[..i].last(), misses.get(i + 1));
        let farther = |other: f64| other * here >= 0.0 && other.abs() >= here.abs();
        if before.is_none_or(|&other| farther(other) && other != here)
            && after.is_none_or(|&other| farther(other))
        {
            settings.push(knots[i].0);
        } else if after.is_some_and(|other| other * here < 0.0) {
            let is_same_side = |setting| (distance(setting) - mark) * here > 0.0;
            settings.push(bisect(knots[i].0, knots[i + 1].0, is_same_side));
        }
    }
    settings
}

/// Yields `exact` rounded to 4, 5, ..., 12 decimals, and then unrounded. Zero is not a valid
/// charge, so a value that rounds to zero is followed by the least one with as many decimals.
fn roundings(exact: f64) -> impl Iterator<Item = f64> {
    let scales = (4..=12).map(|decimals| 10u64.pow(decimals) as f64);
    let rounded = scales.map(move |scale| ((exact * scale).round(), scale));
    rounded.flat_map(|(steps, scale)| [steps / scale, steps.max(1.0) / scale]).chain([exact])
}

/// Points (x, f(x)) between which `f` is monotone: the samples, and the turning points among them.
fn monotone_stretches(
    samples: impl Iterator<Item = f64>,
    f: impl Fn(f64) -> f64,
) -> Vec<(f64, f64)> {
    let mut knots: Vec<_> = samples.map(|x| (x, f(x))).collect();
    let turns = knots.array_windows().filter_map(|&[left, middle, right]| {
        let rise = middle.1 - left.1;
        (rise * (right.1 - middle.1) < 0.0).then(|| {
            let nudge = (right.0 - left.0) * 1e-6;
            let still_going = |x: f64| (f(x + nudge) - f(x - nudge)) * rise > 0.0;
            let x = bisect(left.0 + nudge, right.0 - nudge, still_going);
            (x, f(x))
        })
    });
    knots.extend(turns.collect::<Vec<_>>());
    knots.sort_by(|a, b| a.0.total_cmp(&b.0));
    knots
}
