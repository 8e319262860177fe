//! The cannon game's reports as text.

use super::chart::arcs::{self, Frame};
use super::game::{Summary, offer_another};
use super::page::Page;
use super::theme::Tone;
use crate::app::chart::Arcs;
use crate::app::event::CannonReport;
use crate::app::session::GameKind;
use crate::base::error::counted;
use crate::games::cannon::{Aim, Attempt, Game, OutOfReach, Shot, Wall};

/// Formats a distance to the centimetre, and never as "-0.00".
fn metres(distance: f64) -> String {
    format!("{:.2}", if distance.abs() < 0.005 { 0.0 } else { distance })
}

/// Describes a miss. It adds decimals where "1.00 m" would look like a hit.
fn miss(shot: Shot) -> String {
    let size = |decimals| format!("{:.decimals$}", shot.miss.abs());
    let size = (2..17)
        .map(size)
        .find(|size| size.trim_end_matches('0') != "1.")
        .unwrap_or_else(|| size(17));
    format!("{size} m {}", if shot.miss > 0.0 { "long" } else { "short" })
}

/// Says where a ball met the wall, if it got that far.
fn at_the_wall(game: &Game, shot: Shot) -> Option<String> {
    let (wall, height) = (game.wall()?, shot.height_at_wall?);
    let gap = (height - wall.height()).abs();
    let gap = if gap < 0.005 { "under 0.01".into() } else { metres(gap) };
    Some(match shot.blocked {
        true => format!("hits the wall {} m up, {gap} m below its top", metres(height)),
        false => format!("clears the wall by {gap} m"),
    })
}

fn shots(game: &Game) -> String {
    counted(game.shot_count() as u64, "shot")
}

fn fire(aim: Aim) -> String {
    format!("fire {} {}", aim.angle(), aim.powder())
}

impl Summary for Game {
    fn sentence(&self) -> String {
        let (target, shots) = (metres(self.target()), shots(self));
        let sentences =
            self.wall().map(Wall::describe).into_iter().chain(self.conditions().describe());
        let conditions: String = sentences.map(|sentence| format!(" {sentence}")).collect();
        format!("Cannon: the target is {target} m away, {shots} fired.{conditions}")
    }

    fn label(&self) -> String {
        format!("cannon {} m", metres(self.target()))
    }

    fn moves_to_type(&self) -> String {
        "Type `fire ANGLE POWDER` to shoot, as in `fire 45 2`.".into()
    }
}

pub fn render(page: &mut Page, report: CannonReport) {
    match report {
        CannonReport::Start(game) => {
            page.line(Tone::Title, format!("The target is {} m away.", metres(game.target())));
            game.wall().into_iter().for_each(|wall| page.line(Tone::Plain, wall.describe()));
            // Only a terminal shows the conditions. In a transcript, the `play` statement already
            // states them.
            game.conditions().describe().into_iter().for_each(|sentence| page.tip(sentence));
        }
        CannonReport::Shot(game, shot) => {
            if page.theme.is_terminal() {
                page.text += &arcs::draw(&Arcs::of(game), Frame::LastShot, page.theme);
            }
            let lands = format!("The ball lands at {} m", metres(shot.flight.distance));
            if shot.hit {
                page.line(Tone::Good, format!("{lands}. Hit in {}!", shots(game)));
                if game.is_helped() {
                    page.tip(
                        "You had help from `hint` or `aim`, so this cannot be your best score.",
                    );
                }
                offer_another(page, GameKind::Cannon);
            } else if let Some(strike) = at_the_wall(game, shot).filter(|_| shot.blocked) {
                page.line(Tone::Plain, format!("The ball {strike}."));
            } else {
                page.line(Tone::Plain, format!("{lands}: {}.", miss(shot)));
            }
        }
        CannonReport::Stopped(game) => {
            page.line(Tone::Bad, format!("You give up after {}.", shots(game)));
            offer_another(page, GameKind::Cannon);
        }
        CannonReport::Advice(aims) => {
            aims.iter().for_each(|&aim| page.line(Tone::Advice, format!("Try: {}", fire(aim))));
        }
        CannonReport::OutOfReach { attempt, target, reach: OutOfReach { farthest, blocked } } => {
            let subject = match attempt {
                Attempt::Any => "No shot hits".into(),
                Attempt::Angle(angle) => format!("No powder hits at {angle} degrees"),
                Attempt::Powder(powder) => format!("No angle hits with {powder} kg"),
            };
            if blocked {
                let remedy = match attempt {
                    Attempt::Any => "Play again with a lower wall",
                    Attempt::Angle(_) => "Try a steeper angle, or `hint`",
                    Attempt::Powder(_) => "Try more powder, or `hint`",
                };
                return page
                    .line(Tone::Advice, format!("{subject}: the wall is in the way. {remedy}."));
            }
            let (target, farthest) = (metres(target), metres(farthest));
            page.line(Tone::Advice, format!("{subject}: the target at {target} m is out of reach, as the ball goes {farthest} m at most."));
        }
        CannonReport::Review(game) => review(page, game),
    }
}

fn review(page: &mut Page, game: &Game) {
    if game.shot_count() == 0 {
        page.line(Tone::Plain, "No shot has been fired.");
    }
    for (number, &shot) in (1..).zip(game.shots()) {
        let (tone, result) =
            if shot.hit { (Tone::Good, "a hit".into()) } else { (Tone::Plain, miss(shot)) };
        let [distance, apex] = [shot.flight.distance, shot.flight.apex].map(metres);
        let ending = match at_the_wall(game, shot) {
            Some(strike) if shot.blocked => format!("{strike}."),
            Some(pass) => format!("{distance} m, {result}. It {pass}."),
            None => format!("{distance} m, {result}."),
        };
        let (aim, time) = (fire(shot.aim), shot.flight.time);
        page.line(
            tone,
            format!("Shot {number}, {aim}: {ending} Flight {time:.2} s, apex {apex} m."),
        );
    }
}
