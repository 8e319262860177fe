//! The cannon game, told in sentences and tables.

use super::counted;
use super::plot::plot;
use super::theme::{Page, Tone};
use crate::event::{Attempt, CannonReport};
use crate::games::cannon::{Conditions, Game, Shot};

/// To the centimetre, and never "-0.00".
pub fn metres(distance: f64) -> String {
    format!("{:.2}", if distance.abs() < 0.005 { 0.0 } else { distance })
}

/// A miss is more than 1 m, so it gets the decimals that show it to be.
fn miss(shot: Shot) -> String {
    let size = |decimals| format!("{:.decimals$}", shot.miss.abs());
    let size = (2..17)
        .map(size)
        .find(|size| size.trim_end_matches('0') != "1.")
        .unwrap_or_else(|| size(17));
    format!("{size} m {}", if shot.miss > 0.0 { "long" } else { "short" })
}

/// None in a vacuum on Earth.
pub fn conditions(conditions: Conditions) -> Option<String> {
    let air = match conditions.wind() {
        _ if !conditions.air() => "no air".into(),
        0.0 => "still air".into(),
        wind if wind > 0.0 => format!("a tailwind of {wind} m/s"),
        wind => format!("a headwind of {} m/s", -wind),
    };
    (conditions != Conditions::STANDARD)
        .then(|| format!("Gravity is {} m/s², with {air}.", conditions.gravity()))
}

pub fn tell(page: &mut Page, report: CannonReport) {
    match report {
        CannonReport::Start(game) => {
            page.line(Tone::Title, format!("The target is {} m away.", metres(game.target())));
            // A transcript has the options just above, in the statement itself.
            if let (Some(sentence), Some(_)) = (conditions(game.conditions()), page.theme.width) {
                page.line(Tone::Quiet, sentence);
            }
        }
        CannonReport::Shot(game, shot) => {
            if page.theme.width.is_some() {
                draw(page, game);
            }
            let lands = format!("The ball lands at {} m", metres(shot.flight.distance));
            if shot.hit {
                page.line(
                    Tone::Good,
                    format!("{lands}. Hit in {}!", counted(game.shot_count() as u64, "shot")),
                );
            } else {
                page.line(Tone::Plain, format!("{lands}: {}.", miss(shot)));
            }
        }
        CannonReport::Stopped(game) => page.line(
            Tone::Bad,
            format!("You give up after {}.", counted(game.shot_count() as u64, "shot")),
        ),
        CannonReport::Advice(aims) => {
            aims.iter().for_each(|aim| {
                page.line(Tone::Advice, format!("Try: fire {} {}", aim.angle(), aim.powder()))
            });
        }
        CannonReport::OutOfReach { attempt, target, farthest } => {
            let subject = match attempt {
                Attempt::Any => "No shot hits".into(),
                Attempt::Angle(angle) => format!("No powder hits at {angle} degrees"),
                Attempt::Powder(powder) => format!("No angle hits with {powder} kg"),
            };
            let (target, farthest) = (metres(target), metres(farthest));
            page.line(Tone::Advice, format!("{subject}: the target at {target} m is out of reach, as the ball goes {farthest} m at most."));
        }
        CannonReport::Plot(game) => draw(page, game),
        CannonReport::Review(game) => review(page, game),
    }
}

fn draw(page: &mut Page, game: &Game) {
    page.text += &plot(game, page.theme.drawing_width(), page.theme.colour);
}

fn review(page: &mut Page, game: &Game) {
    if game.shot_count() == 0 {
        page.line(Tone::Plain, "No shot has been fired.");
    }
    for (number, &shot) in (1..).zip(game.shots()) {
        let (tone, result) =
            if shot.hit { (Tone::Good, "a hit".into()) } else { (Tone::Plain, miss(shot)) };
        let (aim, flight) = (shot.aim, shot.flight);
        let landing = format!(
            "Shot {number}, fire {} {}: {} m, {result}.",
            aim.angle(),
            aim.powder(),
            metres(flight.distance)
        );
        page.line(
            tone,
            format!("{landing} Flight {:.2} s, apex {} m.", flight.time, metres(flight.apex)),
        );
    }
}
