use super::flight::Flight;
use super::flight::{DRAG, fly, trajectory};
use super::*;
use crate::base::control::Control;
use crate::base::error::Error;
use crate::games::dice::Dice;
use crate::testing::refusal;

fn aim(angle: f64, powder: f64) -> Aim {
    Aim::new(angle, powder).unwrap()
}

fn hint(game: &Game) -> Result<Aim, OutOfReach> {
    Ok(super::aim(game, Attempt::Any, &Control::default())?[0])
}

fn aim_angle(game: &Game, angle: f64) -> Result<Result<Aim, OutOfReach>, Error> {
    Ok(super::aim(game, Attempt::Angle(check_angle(angle)?), &Control::default()).map(|it| it[0]))
}

fn aim_powder(game: &Game, powder: f64) -> Result<Result<Vec<Aim>, OutOfReach>, Error> {
    Ok(super::aim(game, Attempt::Powder(check_powder(powder)?), &Control::default()))
}

fn in_air(gravity: f64, wind: f64) -> Conditions {
    Conditions::new(gravity, true, wind).unwrap()
}

fn standard(target: f64) -> Game {
    Game::start(target, Conditions::STANDARD).unwrap()
}

/// The corners of the allowed conditions, and Earth between them.
fn extreme_conditions() -> impl Iterator<Item = Conditions> {
    [0.01, 9.81, 1000.0].into_iter().flat_map(|gravity| {
        let vacuum = Conditions::new(gravity, false, 0.0).unwrap();
        [vacuum, in_air(gravity, -200.0), in_air(gravity, 0.0), in_air(gravity, 200.0)]
    })
}

fn hits_when_typed_back(game: &Game, shot: Aim) -> bool {
    let [angle, powder] = [shot.angle(), shot.powder()].map(|x| x.to_string().parse().unwrap());
    game.clone().fire(aim(angle, powder)).unwrap().hit
}

#[test]
fn flights_match_the_reference() {
    let lines = include_str!("../../../tests/data/cannon.tsv").lines();
    for row in lines.filter(|line| !line.starts_with('#')) {
        let cells: Vec<_> = row.split('\t').collect();
        let number = |cell: usize| cells[cell].parse::<f64>().unwrap();
        let conditions = Conditions::new(number(2), cells[3] == "on", number(4)).unwrap();
        let Flight { distance, time, apex } = fly(aim(number(0), number(1)), conditions);
        for (found, cell) in [(distance, 5), (time, 6), (apex, 7)] {
            assert!((found - number(cell)).abs() < 1e-5, "{found} in {row}");
        }
    }
}

#[test]
fn a_shot_straight_up_matches_the_closed_form_and_lands_on_the_gun() {
    for gravity in [0.01, 9.81, 1000.0] {
        for powder in [0.01, 3.2, 1000.0] {
            let flight = fly(aim(90.0, powder), in_air(gravity, 0.0));
            let terminal = (gravity / DRAG).sqrt();
            let ratio = 30.0 * powder / terminal;
            let apex = (ratio * ratio).ln_1p() / (2.0 * DRAG);
            let time = (ratio.atan() + ratio.asinh()) * terminal / gravity;
            assert!((flight.apex - apex).abs() < 1e-5 && (flight.time - time).abs() < 1e-6);
            assert_eq!(flight.distance.to_bits(), 0);
        }
    }
    assert_eq!(
        [90.0, -0.0].map(|angle| fly(aim(angle, 3.2), Conditions::STANDARD).distance.to_bits()),
        [0; 2]
    );
}

#[test]
fn extreme_flights_are_finite_and_their_arcs_end_at_the_landing() {
    for conditions in extreme_conditions() {
        for angle in [0.0, 1e-300, 1e-9, 0.001, 45.0, 89.999, 90.0] {
            for powder in [5e-324, 1e-160, 1e-9, 1.0, 1000.0] {
                let flight = fly(aim(angle, powder), conditions);
                assert!(flight.distance.is_finite() && flight.time >= 0.0 && flight.apex >= 0.0);
                let arc = trajectory(aim(angle, powder), conditions, None);
                let top = arc.iter().map(|point| point.1).fold(0.0, f64::max);
                assert!((top - flight.apex).abs() <= 1e-3 * flight.apex + 1e-9, "{flight:?}");
                assert_eq!(arc.last(), Some(&(flight.distance, 0.0)));
            }
        }
    }
}

#[test]
fn values_beyond_the_limits_are_refused() {
    for bad in [-1e-9, 1e10, f64::NAN, f64::INFINITY] {
        assert_eq!(refusal(Aim::new(bad, 1.0)), "the angle must be 0 to 90 degrees");
        assert_eq!(refusal(Aim::new(45.0, bad)), "the powder must be above 0 and at most 1000 kg");
        assert_eq!(refusal(Conditions::new(bad, false, 0.0)), "gravity must be 0.01 to 1000 m/s²");
        assert_eq!(
            refusal(Conditions::new(1.0, false, bad - 200.0)),
            "the wind must be -200 to 200 m/s"
        );
        assert_eq!(
            refusal(Game::start(bad, Conditions::STANDARD)),
            "the target must be 0 to 1e9 m away"
        );
    }
    assert_eq!(
        refusal(aim_powder(&standard(1.0), 0.0)),
        "the powder must be above 0 and at most 1000 kg"
    );
    assert_eq!(refusal(aim_angle(&standard(1.0), 90.1)), "the angle must be 0 to 90 degrees");
}

#[test]
fn a_hit_within_a_metre_ends_the_game() {
    assert!(is_hit(499.0, 500.0) && is_hit(501.0, 500.0) && !is_hit(501.000_001, 500.0));
    assert_eq!([0.0, 0.123_456_7, 1.0].map(|share| place_target(|| share)), [0.0, 123.46, 1000.0]);
    let mut game = standard(500.0);
    assert!((game.fire(aim(30.0, 2.0)).unwrap().miss + 182.19).abs() < 0.005);
    assert!(game.fire(aim(45.0, 2.3345)).unwrap().hit && game.is_over());
    assert_eq!(refusal(game.fire(aim(1.0, 1.0))), "the cannon game is over");
    assert_eq!(refusal(game.resign()), "the cannon game is over");
    let aims = || game.shots().map(|shot| shot.aim);
    assert_eq!(standard(500.0).restore(aims(), true).as_ref(), Ok(&game));
    assert_eq!(refusal(standard(500.0).restore(aims().rev(), true)), "the cannon game is over");
    assert_eq!(game.shot_count(), 2);
}

#[test]
fn aims_have_four_decimals_unless_more_are_needed() {
    assert_eq!(hint(&standard(500.0)), Ok(aim(45.0, 2.3345)));
    assert_eq!(aim_angle(&standard(500.0), 30.0), Ok(Ok(aim(30.0, 2.5086))));
    let both = vec![aim(16.078, 3.2), aim(73.922, 3.2)];
    assert_eq!(aim_powder(&standard(500.0), 3.2), Ok(Ok(both)));
    assert_eq!(hint(&standard(5e7)), Ok(aim(45.0, 738.24115)));
}

#[test]
fn targets_at_the_ends_of_the_reach_are_hit() {
    assert_eq!(hint(&standard(0.0)), Ok(aim(45.0, 0.0001)));
    assert_eq!(aim_angle(&standard(0.5), 0.0), Ok(Ok(aim(0.0, 0.0001))));
    assert_eq!(aim_powder(&standard(0.0), 3.2), Ok(Ok(vec![aim(0.0, 3.2), aim(90.0, 3.2)])));
    assert_eq!(aim_powder(&standard(940.0), 3.2), Ok(Ok(vec![aim(45.0, 3.2)])));
    let short = aim_powder(&standard(941.0), 3.2).unwrap().unwrap_err();
    assert!((short.farthest - 939.4495).abs() < 1e-3);
    assert_eq!(
        aim_angle(&standard(500.0), 90.0),
        Ok(Err(OutOfReach { farthest: 0.0, blocked: false }))
    );
}

#[test]
fn wherever_a_ball_lands_every_search_finds_a_hit() {
    let mut dice = Dice::seeded(9);
    let breezes = [in_air(9.81, -15.0), in_air(1.62, 30.0)];
    for conditions in extreme_conditions().chain(breezes) {
        for _ in 0..4 {
            let shot = aim(90.0 * dice.uniform().powi(2), 1000.0 * dice.uniform().powi(4));
            let Ok(game) = Game::start(fly(shot, conditions).distance, conditions) else {
                continue;
            };
            let context = format!("{shot:?} in {conditions:?}");
            let mut found = aim_powder(&game, shot.powder()).unwrap().expect(&context);
            found.push(aim_angle(&game, shot.angle()).unwrap().expect(&context));
            found.push(hint(&game).expect(&context));
            assert!(found.iter().all(|&shot| hits_when_typed_back(&game, shot)), "{context}");
        }
    }
}

#[test]
fn a_hint_reaches_as_far_as_any_shot() {
    for conditions in extreme_conditions().filter(|conditions| conditions.air()) {
        let farthest = hint(&Game::start(1e9, conditions).unwrap()).unwrap_err().farthest;
        for angle in (0..=90).step_by(5) {
            for powder in [1.0, 30.0, 1000.0] {
                assert!(fly(aim(angle.into(), powder), conditions).distance <= farthest + 1e-3);
            }
        }
        let game = Game::start(farthest + 0.5, conditions).unwrap();
        assert!(hits_when_typed_back(&game, hint(&game).unwrap()), "{conditions:?}");
    }
}

#[test]
fn a_cancelled_search_flies_no_ball() {
    let (game, control) = (standard(500.0), Control::default());
    control.cancel();
    assert_eq!(
        super::aim(&game, Attempt::Any, &control),
        Err(OutOfReach { farthest: 0.0, blocked: false })
    );
}

fn walled(target: f64, conditions: Conditions, height: f64, distance: f64) -> Game {
    let wall = Wall::new(height, distance).unwrap();
    Game::start(target, conditions).unwrap().with_wall(wall).unwrap()
}

#[test]
fn a_wall_stops_a_ball_where_its_free_arc_first_meets_it() {
    let mut dice = Dice::seeded(4);
    let (mut stopped, mut from_behind) = (0, 0);
    for conditions in [Conditions::STANDARD, in_air(9.81, 20.0), in_air(9.81, -60.0)] {
        for _ in 0..60 {
            let shot = aim(30.0 + 55.0 * dice.uniform(), 2.0 + 3.0 * dice.uniform());
            let (height, distance) = (1.0 + 150.0 * dice.uniform(), 1.0 + 150.0 * dice.uniform());
            let free = trajectory(shot, conditions, None);
            let meeting = free.array_windows().find_map(|[a, b]| {
                let share = (distance - a.0) / (b.0 - a.0);
                let level = a.1 + share * (b.1 - a.1);
                ((0.0..1.0).contains(&share) && level <= height).then_some((level, b.0 < a.0))
            });
            let mut game = walled(1000.0, conditions, height, distance);
            let fired = game.fire(shot).unwrap();
            assert_eq!(fired.blocked, meeting.is_some(), "{fired:?}");
            let Some((level, is_returning)) = meeting else { continue };
            let end = *game.arc(&fired).last().unwrap();
            assert!(end.0 == distance && (end.1 - level).abs() < 0.2, "{end:?} {level}");
            (stopped, from_behind) = (stopped + 1, from_behind + i32::from(is_returning));
        }
    }
    assert!(stopped > 20 && from_behind > 0, "{stopped} {from_behind}");
}

#[test]
fn any_wall_that_a_shot_clears_has_a_hint_that_clears_it() {
    let mut dice = Dice::seeded(5);
    for conditions in [Conditions::STANDARD, in_air(9.81, -15.0), in_air(1.62, 30.0)] {
        for _ in 0..4 {
            let shot = aim(20.0 + 60.0 * dice.uniform(), 1.0 + 9.0 * dice.uniform());
            let target = fly(shot, conditions).distance;
            let distance = (target - 2.0) * dice.uniform();
            let passing = walled(target, conditions, 1e-9, distance).try_shot(shot).height_at_wall;
            let game = walled(target, conditions, 0.99 * passing.unwrap(), distance);
            let mut found = aim_powder(&game, shot.powder()).unwrap().unwrap();
            found.extend([aim_angle(&game, shot.angle()).unwrap().unwrap(), hint(&game).unwrap()]);
            assert!(found.iter().all(|&shot| hits_when_typed_back(&game, shot)), "{game:?}");
        }
    }
}

#[test]
fn a_wall_may_leave_only_the_far_edge_of_the_target() {
    // At 45 degrees a ball that lands at D is 498 * (1 - 498 / D) m up: 1.99 for 500, 2.98 for 501.
    let game = walled(500.0, Conditions::STANDARD, 2.9, 498.0);
    assert!(hits_when_typed_back(&game, aim_angle(&game, 45.0).unwrap().unwrap()));
    let higher = walled(500.0, Conditions::STANDARD, 3.0, 498.0);
    assert!(aim_angle(&higher, 45.0).unwrap().unwrap_err().blocked);
}

#[test]
fn extreme_walls_give_finite_shots() {
    for conditions in extreme_conditions() {
        for (height, distance) in [(5e-324, 5e-324), (1e8, 1e-9), (1e8, 1e8), (1.0, 1.0)] {
            let game = walled(1e9, conditions, height, distance);
            for shot in [aim(0.0, 1.0), aim(1e-9, 1e-9), aim(45.0, 1000.0), aim(90.0, 1.0)] {
                let arc = game.arc(&game.try_shot(shot));
                assert!(arc.iter().all(|(x, y)| x.is_finite() && y.is_finite()), "{game:?}");
            }
        }
    }
}
