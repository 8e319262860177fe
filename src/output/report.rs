//! A report as text, which is also the `text` field of its JSON.

use super::page::Page;
use super::theme::Theme;
use super::{cannon, chart, explanation, help, pig, prime_game, status, working};
use crate::app::event::Report;

pub fn render(report: Report, theme: Theme) -> Page {
    let mut page = Page::new(theme);
    match report {
        Report::Pig(report) => pig::render(&mut page, report),
        Report::Cannon(report) => cannon::render(&mut page, report),
        Report::Primes(report) => prime_game::render(&mut page, report),
        Report::Chart(drawn, into) => chart::render(&mut page, drawn, into),
        Report::Round { number, n, primes } => prime_game::round(&mut page, number, n, primes),
        Report::Winner { tally, explained } => prime_game::winner(&mut page, tally, explained),
        Report::Status(session, values) => status::status(&mut page, session, values),
        Report::Help(topic) => help::render(&mut page, topic),
        Report::Definition(definition) => help::definition(&mut page, definition),
        Report::Plan(loops) => explanation::render(&mut page, loops),
        Report::Working(shown, _) => working::render(&mut page, shown),
    }
    page
}
