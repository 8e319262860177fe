//! The prime engine as plain functions, on all cores and with no way to cancel.

use crate::base::control::{Control, Interrupt};
use crate::games::prime_game::{Player, Tally};
use crate::lang::special::winner::tally;
use crate::math::counting::{Counter, PRIMES_BELOW_2_64};

fn to_the_end<T>(work: impl FnOnce(&mut Counter, &Control) -> Result<T, Interrupt>) -> T {
    work(&mut Counter::default(), &Control::default()).expect("nothing else holds the control")
}

/// The number of primes up to and including `limit`.
///
/// ```
/// assert_eq!(primeplay::count_primes(1_000_000_000), 50_847_534);
/// ```
pub fn count_primes(limit: u64) -> u64 {
    to_the_end(|counter, control| counter.count(0, limit.into(), control)) as u64
}

/// The sum of the primes up to and including `limit`.
///
/// ```
/// assert_eq!(primeplay::sum_primes(10), 17);
/// ```
pub fn sum_primes(limit: u64) -> u128 {
    let sum = to_the_end(|counter, control| counter.sum(0, limit.into(), control));
    sum.try_into().expect("a sum below 2^64 has 122 bits at most")
}

/// The `n`th prime, where the first is 2. `None` if `n` is 0 or the prime is not below 2^64.
///
/// ```
/// assert_eq!(primeplay::nth_prime(10_001), Some(104_743));
/// assert_eq!(primeplay::nth_prime(0), None);
/// ```
pub fn nth_prime(n: u64) -> Option<u64> {
    if !(1..=PRIMES_BELOW_2_64).contains(&n) {
        return None;
    }
    to_the_end(|counter, control| counter.nth(0, n.into(), control)).map(|prime| prime as u64)
}

/// Who wins most of the first `x` rounds of the prime game: `"Maria"`, `"Ben"`, or `None` for a tie.
///
/// In the round for each n in `nums`, Maria and then Ben take turns removing a prime and its
/// multiples from 1 to n, and who cannot move loses.
///
/// ```
/// assert_eq!(primeplay::is_winner(3, &[4, 5, 1]), Some("Ben"));
/// assert_eq!(primeplay::is_winner(2, &[4, 5, 1]), None);
/// ```
pub fn is_winner(x: usize, nums: &[u64]) -> Option<&'static str> {
    let mut score = Tally::default();
    let rounds: Vec<_> = nums.iter().take(x).map(|&n| n.into()).collect();
    to_the_end(|counter, control| tally(&rounds, &mut score, counter, control));
    score.winner().map(Player::name)
}
