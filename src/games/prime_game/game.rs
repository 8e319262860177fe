//! A prime game in play. Between moves it is either over or waiting for the user.

use super::{Move, Player};
use crate::base::error::{Error, Result};
use crate::games::dice::{Dice, fair_digits};
use crate::games::over;

const MAX_SIZE: u64 = 200;
const LEAST_DRAWN: u64 = 10;
const MOST_DRAWN: u64 = 60;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    size: u64,
    user: Player,
    /// The numbers still on the board, in rising order.
    left: Vec<u64>,
    moves: Vec<Move>,
    resigned: bool,
}

fn least_factor(number: u64) -> Option<u64> {
    (2..=number).find(|&factor| number.is_multiple_of(factor))
}

impl Game {
    /// Starts a game on the numbers 1 to `size`. If the user is Ben, Maria makes her first move.
    pub(crate) fn start(size: u64, user: Player) -> Result<Self> {
        if !(1..=MAX_SIZE).contains(&size) {
            let message = format!("the prime game is played up to a number from 1 to {MAX_SIZE}");
            return Err(Error::new(message));
        }
        let mut game =
            Self { size, user, left: (1..=size).collect(), moves: Vec::new(), resigned: false };
        if user == Player::Ben {
            game.move_computer();
        }
        Ok(game)
    }

    pub(crate) fn draw_size(dice: &mut Dice) -> u64 {
        let [offset] = fair_digits::<{ MOST_DRAWN - LEAST_DRAWN + 1 }, 1>(|| dice.draw());
        LEAST_DRAWN + offset as u64
    }

    /// Rebuilds a game from the primes that the user took.
    pub(crate) fn restore(size: u64, user: Player, primes: &[u64], resigned: bool) -> Result<Self> {
        let mut game = Self::start(size, user)?;
        primes.iter().try_for_each(|&prime| game.take(prime))?;
        if resigned {
            game.resign()?;
        }
        Ok(game)
    }

    /// The user takes `number`, and the computer answers.
    pub(crate) fn take(&mut self, number: u64) -> Result<()> {
        self.check_in_play()?;
        if let Some(objection) = self.objection(number) {
            return Err(Error::new(objection));
        }
        self.remove(self.user, number);
        self.move_computer();
        Ok(())
    }

    /// The computer takes the least prime left, if there is one.
    fn move_computer(&mut self) {
        if let Some(prime) = self.least_prime() {
            self.remove(self.user.other(), prime);
        }
    }

    /// Says why `number` cannot be taken, if it cannot.
    fn objection(&self, number: u64) -> Option<String> {
        if !(1..=self.size).contains(&number) {
            return Some(format!("the board has only the numbers 1 to {}", self.size));
        }
        let taker = self.moves.iter().find(|made| made.taken.contains(&number));
        let taker = taker.map(|made| (made.player.name(), made.taken[0]));
        Some(match (taker, least_factor(number)) {
            (Some((who, prime)), _) if prime == number => {
                format!("{number} is gone: {who} took it")
            }
            (Some((who, prime)), _) => {
                format!("{number} is gone, and is not prime: {who} took it with {prime}")
            }
            (None, None) => format!("{number} is not prime"),
            (None, Some(factor)) if factor == number => return None,
            (None, Some(factor)) => {
                format!("{number} is not prime: it is {factor} * {}", number / factor)
            }
        })
    }

    pub(crate) fn check_in_play(&self) -> Result<()> {
        self.winner().map_or(Ok(()), |_| Err(over("the prime game", "primes")))
    }

    fn remove(&mut self, player: Player, prime: u64) {
        let taken = self.left.extract_if(.., |number| number.is_multiple_of(prime)).collect();
        self.moves.push(Move { player, taken });
    }

    /// The user gives up.
    pub(crate) fn resign(&mut self) -> Result<()> {
        self.check_in_play()?;
        self.resigned = true;
        Ok(())
    }

    pub(crate) fn size(&self) -> u64 {
        self.size
    }

    pub(crate) fn user(&self) -> Player {
        self.user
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
    fn whatever_the_user_takes_the_count_of_primes_decides() {
        let mut dice = Dice::seeded(3);
        let sizes = (1..=60).chain([MAX_SIZE]);
        for (size, user) in sizes.flat_map(|size| [(size, Player::Maria), (size, Player::Ben)]) {
            let mut game = Game::start(size, user).unwrap();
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
