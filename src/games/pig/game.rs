//! A game in play. Between moves it is either over or waiting for a human to roll or hold.

use super::rules::{Choice, Goal, Position, Start, after_roll, computer_turn, human_turn};
use super::strategy::Policy;
use crate::base::error::{Error, Result};
use crate::games::dice::Dice;
use crate::games::log::Log;
use crate::games::over;

/// The first seat is the user's; the second is the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seat {
    First,
    Second,
}

impl Seat {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// The seat's place in a pair of scores.
    pub(crate) fn index(self) -> usize {
        self as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opponent {
    Computer,
    Human,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub(crate) winner: Seat,
    /// Whether the loser gave up.
    pub(crate) resigned: bool,
}

/// A choice that a human made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decision {
    pub(crate) seat: Seat,
    pub(crate) position: Position,
    pub(crate) choice: Choice,
}

/// Something that happens in a move. `scores` are indexed by seat, and are those after the event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// A roll of 2 to 6, and the new turn total.
    Roll {
        seat: Seat,
        die: u8,
        turn: u32,
    },
    /// A roll of 1, which loses the turn total.
    Bust {
        seat: Seat,
        scores: [u32; 2],
    },
    Hold {
        seat: Seat,
        points: u32,
        scores: [u32; 2],
    },
    /// A whole turn played by a policy. With 0 points, its last roll is a 1.
    Turn {
        seat: Seat,
        rolls: Vec<u8>,
        points: u32,
        scores: [u32; 2],
    },
    /// The game is won. This follows the `Hold` or `Turn` that reaches the goal.
    End {
        winner: Seat,
        scores: [u32; 2],
    },
}

/// The state of a game, without its history of decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct State {
    pub(crate) goal: Goal,
    pub(crate) opponent: Opponent,
    /// The scores, indexed by seat.
    pub(crate) scores: [u32; 2],
    pub(crate) mover: Seat,
    pub(crate) turn: u32,
    pub(crate) outcome: Option<Outcome>,
}

impl State {
    /// The game as the mover sees it.
    pub(crate) fn position(&self) -> Position {
        let [me, opp] = [self.mover, self.mover.other()].map(|seat| self.scores[seat.index()]);
        Position { me, opp, turn: self.turn }
    }

    fn is_human(&self, seat: Seat) -> bool {
        seat == Seat::First || self.opponent == Opponent::Human
    }

    fn can_decide(&self, seat: Seat, at: Position) -> bool {
        self.is_human(seat) && at.turn >= 2 && at.me.max(at.opp) < self.goal.get()
    }
}

/// A game of Pig. Its methods take the `computer`'s policy, which a game of two humans ignores.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    state: State,
    decisions: Log<Decision>,
}

impl Game {
    /// Starts from `scores`, and makes the first seat's first roll.
    pub(crate) fn start(
        goal: Goal,
        scores: [u32; 2],
        opponent: Opponent,
        computer: &Policy,
        dice: &mut Dice,
    ) -> Result<(Self, Vec<Event>)> {
        let Start { goal, scores } = Start::new(goal, scores)?;
        let state = State { goal, opponent, scores, mover: Seat::First, turn: 0, outcome: None };
        let mut game = Self { state, decisions: Log::new() };
        let mut events = Vec::new();
        game.play_on(None, computer, dice, &mut events);
        Ok((game, events))
    }

    /// The inverse of [`Game::state`] and [`Game::decisions`].
    pub(crate) fn restore(
        state: State,
        decisions: impl IntoIterator<Item = Decision>,
    ) -> Result<Self> {
        let at_goal = |seat: Seat| state.scores[seat.index()] >= state.goal.get();
        let waiting = state.can_decide(state.mover, state.position());
        let mut possible = match state.outcome {
            None => waiting,
            Some(Outcome { winner, resigned: true }) => waiting && winner != state.mover,
            Some(Outcome { winner, resigned: false }) => {
                at_goal(winner) && !at_goal(winner.other())
            }
        };
        let mut game = Self { state, decisions: Log::new() };
        for decision in decisions {
            possible &= state.can_decide(decision.seat, decision.position);
            game.decisions.push(decision);
        }
        if possible { Ok(game) } else { Err(Error::new("no game of Pig reaches this position")) }
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    /// The humans' own choices, the earliest first. Those made by [`Game::auto`] are left out.
    pub(crate) fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter()
    }

    /// Rolls or holds for the mover, and plays on until a human must decide.
    pub(crate) fn play(
        &mut self,
        choice: Choice,
        computer: &Policy,
        dice: &mut Dice,
    ) -> Result<Vec<Event>> {
        let seat = self.mover()?;
        self.decisions.push(Decision { seat, position: self.state.position(), choice });
        let mut events = Vec::new();
        self.apply(choice, dice, &mut events);
        self.play_on(None, computer, dice, &mut events);
        Ok(events)
    }

    /// Plays the mover's side by `policy` until the game ends or the other human must decide.
    /// The turn under way is reported roll by roll, and later ones whole.
    pub(crate) fn auto(
        &mut self,
        policy: &Policy,
        computer: &Policy,
        dice: &mut Dice,
    ) -> Result<Vec<Event>> {
        let seat = self.mover()?;
        let mut events = Vec::new();
        while self.state.turn > 0 {
            self.apply(policy.choose(self.state.goal, self.state.position()), dice, &mut events);
        }
        self.play_on(Some((seat, policy)), computer, dice, &mut events);
        Ok(events)
    }

    /// The mover gives up.
    pub(crate) fn resign(&mut self) -> Result<()> {
        self.state.outcome = Some(Outcome { winner: self.mover()?.other(), resigned: true });
        Ok(())
    }

    /// The seat that must decide. Fails if the game is over.
    pub(crate) fn mover(&self) -> Result<Seat> {
        self.state.outcome.map_or(Ok(self.state.mover), |_| Err(over("the game of Pig", "pig")))
    }

    fn play_on(
        &mut self,
        auto: Option<(Seat, &Policy)>,
        computer: &Policy,
        dice: &mut Dice,
        events: &mut Vec<Event>,
    ) {
        while self.state.outcome.is_none() && self.state.turn == 0 {
            match auto {
                Some((seat, policy)) if seat == self.state.mover => {
                    events.push(self.whole_turn(policy, dice));
                }
                _ if self.state.is_human(self.state.mover) => {
                    self.apply(Choice::Roll, dice, events)
                }
                _ => events.push(self.whole_turn(computer, dice)),
            }
        }
        if let Some(Outcome { winner, .. }) = self.state.outcome {
            events.push(Event::End { winner, scores: self.state.scores });
        }
    }

    fn apply(&mut self, choice: Choice, dice: &mut Dice, events: &mut Vec<Event>) {
        let State { mover: seat, turn, .. } = self.state;
        events.push(match choice {
            Choice::Hold => Event::Hold { seat, points: turn, scores: self.end_turn(turn) },
            Choice::Roll => {
                let die = dice.roll();
                match after_roll(turn, die) {
                    Some(turn) => {
                        self.state.turn = turn;
                        Event::Roll { seat, die, turn }
                    }
                    None => Event::Bust { seat, scores: self.end_turn(0) },
                }
            }
        });
    }

    fn whole_turn(&mut self, policy: &Policy, dice: &mut Dice) -> Event {
        let (seat, at) = (self.state.mover, self.state.position());
        let plan = policy.plan(self.state.goal, at.me, at.opp);
        let mut rolls = Vec::new();
        let roll = || *rolls.push_mut(dice.roll());
        let points = match policy {
            Policy::Hold(_) | Policy::Pace => computer_turn(roll, plan.first_hold()),
            Policy::Table(_) => human_turn(roll, |turn| plan.holds(turn)),
        };
        Event::Turn { seat, rolls, points, scores: self.end_turn(points) }
    }

    /// Banks `points` for the mover, and returns the scores.
    fn end_turn(&mut self, points: u32) -> [u32; 2] {
        let state = &mut self.state;
        let score = &mut state.scores[state.mover.index()];
        *score = score.saturating_add(points);
        if *score >= state.goal.get() {
            state.outcome = Some(Outcome { winner: state.mover, resigned: false });
        }
        (state.mover, state.turn) = (state.mover.other(), 0);
        state.scores
    }
}
