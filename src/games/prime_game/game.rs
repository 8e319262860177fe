//! A prime game in play. Between moves it is either over or waiting for Maria.

use std::fmt;

use super::{Move, Player};
use crate::games::dice::{Dice, fair_digits};

const MAX_SIZE: u64 = 200;
const LEAST_DRAWN: u64 = 10;
const MOST_DRAWN: u64 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Error {
    Size,
    OffTheBoard {
        size: u64,
    },
    /// `factor` is the number's least prime factor, or None for 1.
    NotPrime {
        number: u64,
        factor: Option<u64>,
    },
    /// `player` has removed the number by taking `prime`, which may be the number itself.
    Gone {
        number: u64,
        player: Player,
        prime: u64,
    },
    GameOver,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Size => write!(f, "the prime game is played up to a number from 1 to {MAX_SIZE}"),
            Self::OffTheBoard { size } => write!(f, "the board has only the numbers 1 to {size}"),
            Self::NotPrime { number, factor: None } => write!(f, "{number} is not prime"),
            Self::NotPrime { number, factor: Some(factor) } => {
                write!(f, "{number} is not prime: it is {factor} * {}", number / factor)
            }
            Self::Gone { number, player, prime } if prime == number => {
                write!(f, "{number} is gone: {} took it", player.name())
            }
            Self::Gone { number, player, prime } => {
                write!(
                    f,
                    "{number} is gone, and is not prime: {} took it with {prime}",
                    player.name()
                )
            }
            Self::GameOver => f.write_str("the prime game is over"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    size: u64,
    /// The numbers still on the board, in rising order.
    left: Vec<u64>,
    moves: Vec<Move>,
    resigned: bool,
}

fn least_factor(number: u64) -> Option<u64> {
    (2..=number).find(|&factor| number.is_multiple_of(factor))
}

impl Game {
    /// Starts a game on the numbers 1 to `size`.
    pub(crate) fn start(size: u64) -> Result<Self, Error> {
        if !(1..=MAX_SIZE).contains(&size) {
            return Err(Error::Size);
        }
        Ok(Self { size, left: (1..=size).collect(), moves: Vec::new(), resigned: false })
    }

    pub(crate) fn draw_size(dice: &mut Dice) -> u64 {
        let [offset] = fair_digits::<{ MOST_DRAWN - LEAST_DRAWN + 1 }, 1>(|| dice.draw());
        LEAST_DRAWN + offset as u64
    }

    /// Rebuilds a game from the primes that Maria took.
    pub(crate) fn restore(size: u64, primes: &[u64], resigned: bool) -> Result<Self, Error> {
        let mut game = Self::start(size)?;
        primes.iter().try_for_each(|&prime| game.take(prime))?;
        if resigned {
            game.resign()?;
        }
        Ok(game)
    }

    /// Maria takes `number`, and Ben answers with the least prime left.
    pub(crate) fn take(&mut self, number: u64) -> Result<(), Error> {
        if self.winner().is_some() {
            return Err(Error::GameOver);
        }
        if !(1..=self.size).contains(&number) {
            return Err(Error::OffTheBoard { size: self.size });
        }
        if let Some(made) = self.moves.iter().find(|made| made.taken.contains(&number)) {
            return Err(Error::Gone { number, player: made.player, prime: made.taken[0] });
        }
        if least_factor(number) != Some(number) {
            return Err(Error::NotPrime { number, factor: least_factor(number) });
        }
        self.remove(Player::Maria, number);
        if let Some(prime) = self.least_prime() {
            self.remove(Player::Ben, prime);
        }
        Ok(())
    }

    fn remove(&mut self, player: Player, prime: u64) {
        let taken = self.left.extract_if(.., |number| number.is_multiple_of(prime)).collect();
        self.moves.push(Move { player, taken });
    }

    /// Maria gives up.
    pub(crate) fn resign(&mut self) -> Result<(), Error> {
        if self.winner().is_some() {
            return Err(Error::GameOver);
        }
        self.resigned = true;
        Ok(())
    }

    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    pub(crate) fn left(&self) -> &[u64] {
        &self.left
    }

    pub(crate) fn primes_left(&self) -> impl Iterator<Item = u64> {
        self.left.iter().copied().filter(|&number| least_factor(number) == Some(number))
    }

    pub(crate) fn least_prime(&self) -> Option<u64> {
        self.primes_left().next()
    }

    /// How many primes the board began with.
    pub(crate) fn prime_count(&self) -> u64 {
        (self.moves.len() + self.primes_left().count()) as u64
    }

    /// The moves, in the order that they were made.
    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn is_resigned(&self) -> bool {
        self.resigned
    }

    /// The winner, or None while the game is in play.
    pub(crate) fn winner(&self) -> Option<Player> {
        let last_mover = self.moves.last().map_or(Player::Ben, |last| last.player);
        (self.resigned || self.least_prime().is_none()).then_some(last_mover)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::prime_game::round_winner;

    #[test]
    fn whatever_maria_takes_the_count_of_primes_decides() {
        let mut dice = Dice::seeded(3);
        for size in (1..=60).chain([MAX_SIZE]) {
            let mut game = Game::start(size).unwrap();
            let count = game.prime_count();
            while game.winner().is_none() {
                let primes: Vec<_> = game.primes_left().collect();
                game.take(primes[dice.draw() as usize % primes.len()]).unwrap();
            }
            assert_eq!((game.winner(), game.left()), (Some(round_winner(count)), &[1][..]));
        }
    }

    #[test]
    fn every_size_from_10_to_60_is_drawn_and_no_other() {
        let mut dice = Dice::seeded(1);
        let drawn: std::collections::BTreeSet<_> =
            (0..2000).map(|_| Game::draw_size(&mut dice)).collect();
        assert!(drawn.into_iter().eq(10..=60));
    }
}
