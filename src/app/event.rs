//! What a statement reports as it runs.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use crate::app::chart::Chart;
use crate::app::session::{AnyGame, PigGame, Session};
use crate::app::working::Working;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::engine::plan::Explained;
use crate::games::{cannon, pig, prime_game};
use crate::lang::builtins::{Entry, Group};
use crate::lang::syntax::tree::Definition;
use crate::lang::value::{Factorization, Value};

/// A receiver of events. An error from it stops the statement, so a closed pipe ends an endless
/// sequence.
pub trait Sink {
    fn emit(&mut self, event: Event) -> io::Result<()>;

    /// The interpreter calls this before and during long work, so that earlier output is seen.
    fn flush(&mut self) -> io::Result<()>;

    fn listing(&self) -> Listing;

    /// Gives the sink a control with which to interrupt a row that is slow to format.
    fn watch(&mut self, _control: &Control) {}

    /// Names the file that the next plot is written to, if any, given the name after its `into`.
    fn picture_file(&mut self, into: Option<&str>) -> Result<Option<String>> {
        Ok(into.map(String::from))
    }
}

/// The form in which a sink wants the items of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// The sink takes single items, or [`Event::Lines`] where that is faster.
    Lines,
    Items,
    AtMost(usize),
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A number, a boolean or text.
    Value(&'a Value),
    Item(&'a Value),
    /// Many items, already in decimal and one a line.
    Lines(&'a [u8]),
    /// Ends a sequence. `cut_short` is set if [`Listing::AtMost`] left items out.
    EndOfItems {
        cut_short: bool,
    },
    Factors(&'a Factorization),
    /// One piece of the line that `print` is writing.
    Printed(&'a dyn std::fmt::Display),
    EndOfPrint,
    /// The outcome of an `assert`. If it did not hold, the statement's error follows.
    Assertion {
        label: Option<&'a str>,
        condition: &'a str,
        held: bool,
    },
    Elapsed(Duration),
    Report(Report<'a>),
    TerminalNote(TerminalNote<'a>),
}

/// Tips and drawings, which only a terminal shows.
#[derive(Clone, Copy)]
pub enum TerminalNote<'a> {
    /// A new game has replaced this one, which was still in play.
    Dropped(AnyGame<'a>),
    HowToShoot,
    /// A number was typed alone in the prime game.
    HowToTake,
    /// A prime game has begun. The note says that only the choice of who goes first decides the
    /// winner.
    WhoGoesFirst(&'a prime_game::Game),
    /// The player seems not to know what to type in this game.
    Moves(AnyGame<'a>),
    /// A player has rolled a 1 in Pig.
    Bust,
    /// Pig waits for a decision after this roll.
    Race {
        die: u8,
        state: &'a pig::State,
    },
}

/// The events that have both a text form and fields in JSON.
#[derive(Clone, Copy)]
pub enum Report<'a> {
    Pig(PigReport<'a>),
    Cannon(CannonReport<'a>),
    Primes(PrimeReport<'a>),
    /// A chart, and the name of the file that it was written to, if any.
    Chart(&'a Chart, Option<&'a str>),
    Round {
        number: u64,
        n: u128,
        primes: u128,
    },
    Winner {
        tally: prime_game::Tally,
        explained: bool,
    },
    /// The session, and a short form of each variable's value.
    Status(&'a Session, &'a [String]),
    Help(Help),
    Definition(&'a Definition),
    Plan(&'a [Explained]),
    /// The working of an expression, and the plans of any loops in its arguments.
    Working(&'a Working, &'a [Explained]),
}

#[derive(Clone, Copy)]
pub enum Help {
    Overview,
    Group(Group),
    Entry(&'static Entry),
}

#[derive(Clone, Copy)]
pub enum PigReport<'a> {
    Start(&'a PigGame),
    Move(pig::Opponent, &'a pig::Event),
    Stopped(&'a pig::State),
    Hint(pig::Chances),
    Review { game: &'a pig::Game, mistakes: &'a [pig::Mistake] },
    Odds { names: [&'a str; 2], odds: pig::Odds },
    League { names: &'a [&'a str], league: &'a pig::League, disqualified: &'a [Disqualified] },
    OpeningTurn { name: &'a str, turn: &'a pig::OpeningTurn },
    Simulation { names: [&'a str; 2], result: pig::Simulation },
}

/// A strategy that could not play in a league.
pub struct Disqualified {
    pub name: Arc<str>,
    pub reason: String,
}

#[derive(Clone, Copy)]
pub enum PrimeReport<'a> {
    Start(&'a prime_game::Game),
    /// The user's move and any answer, with the game after them.
    Moves(&'a prime_game::Game, &'a [prime_game::Move]),
    Stopped(&'a prime_game::Game),
    Hint(&'a prime_game::Game),
    Review(&'a prime_game::Game),
}

#[derive(Clone, Copy)]
pub enum CannonReport<'a> {
    Start(&'a cannon::Game),
    Shot(&'a cannon::Game, cannon::Shot),
    Stopped(&'a cannon::Game),
    /// The shots that `hint` or `aim` suggests, each of which hits.
    Advice(&'a [cannon::Aim]),
    OutOfReach {
        attempt: cannon::Attempt,
        target: f64,
        reach: cannon::OutOfReach,
    },
    Review(&'a cannon::Game),
}
