//! The prime game: from 1..n, Maria and then Ben take turns removing a prime and its multiples, and
//! the player who cannot move loses. Every move removes exactly one prime, so no choice matters and
//! the parity of the prime count decides the round.

mod game;

use std::cmp::Ordering;

pub(crate) use game::Game;

/// The largest round that is short enough to explain move by move.
pub(crate) const MAX_EXPLAINED: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Maria,
    Ben,
}

impl Player {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Maria => "Maria",
            Self::Ben => "Ben",
        }
    }

    pub(crate) fn other(self) -> Self {
        if self == Self::Maria { Self::Ben } else { Self::Maria }
    }
}

/// Who wins a round that has `prime_count` primes: the one who makes the last move.
pub(crate) fn round_winner(prime_count: impl Into<u128>) -> Player {
    if prime_count.into() % 2 == 1 { Player::Maria } else { Player::Ben }
}

/// The rounds that each player has won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) maria: u64,
    pub(crate) ben: u64,
}

impl Tally {
    pub(crate) fn record(&mut self, winner: Player) {
        match winner {
            Player::Maria => self.maria += 1,
            Player::Ben => self.ben += 1,
        }
    }

    pub(crate) fn winner(self) -> Option<Player> {
        match self.maria.cmp(&self.ben) {
            Ordering::Greater => Some(Player::Maria),
            Ordering::Less => Some(Player::Ben),
            Ordering::Equal => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) player: Player,
    /// A prime, then those of its multiples that were left.
    pub(crate) taken: Vec<u64>,
}

/// A round in which each player takes the smallest prime left; `None` above [`MAX_EXPLAINED`].
pub(crate) fn moves(n: u64) -> Option<Vec<Move>> {
    if n > MAX_EXPLAINED {
        return None;
    }
    let Ok(mut game) = Game::start(n, Player::Maria) else { return Some(Vec::new()) };
    while game.least_prime().is_some_and(|prime| game.take(prime).is_ok()) {}
    Some(game.moves().to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_prime(n: u64) -> bool {
        n > 1 && (2..n).all(|divisor| !n.is_multiple_of(divisor))
    }

    /// Searches the real game: the mover wins if some move leaves the other a lost position.
    fn mover_wins(left: &[u64]) -> bool {
        left.iter().filter(|&&number| is_prime(number)).any(|&prime| {
            !mover_wins(&left.iter().copied().filter(|n| n % prime != 0).collect::<Vec<_>>())
        })
    }

    #[test]
    fn parity_agrees_with_minimax_and_with_the_moves_shown() {
        for n in 0..=MAX_EXPLAINED {
            let numbers: Vec<u64> = (1..=n).collect();
            let winner = round_winner(numbers.iter().filter(|&&n| is_prime(n)).count() as u64);
            assert_eq!(winner == Player::Maria, mover_wins(&numbers), "n = {n}");
            assert_eq!(winner, moves(n).unwrap().last().map_or(Player::Ben, |last| last.player));
        }
    }

    #[test]
    fn a_move_takes_only_the_multiples_that_are_left() {
        let taken: Vec<_> = moves(9).unwrap().into_iter().map(|turn| turn.taken).collect();
        assert_eq!(taken, [vec![2, 4, 6, 8], vec![3, 9], vec![5], vec![7]]);
        assert_eq!(moves(MAX_EXPLAINED + 1), None);
    }

    #[test]
    fn a_level_tally_has_no_winner() {
        let mut tally = Tally::default();
        let leaders = [Player::Maria, Player::Ben, Player::Ben].map(|winner| {
            tally.record(winner);
            tally.winner().map(Player::name)
        });
        assert_eq!(leaders, [Some("Maria"), None, Some("Ben")]);
    }
}
