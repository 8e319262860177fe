//! The session's source of chance. A seed gives the same rolls on every platform and in every
//! release, so everything is derived here from raw 64-bit draws, never from rand's distributions.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::base::error::{Error, Result};

/// A die that gives any queued rolls first, and then random ones.
#[derive(Clone, Debug)]
pub(crate) struct Dice {
    state: [u64; 4],
    queue: Arc<[u8]>,
    used: usize,
}

impl PartialEq for Dice {
    fn eq(&self, other: &Self) -> bool {
        let same_queue = Arc::ptr_eq(&self.queue, &other.queue) && self.used == other.used;
        self.state == other.state && (same_queue || self.queued() == other.queued())
    }
}

impl Dice {
    pub(crate) fn seeded(seed: u64) -> Self {
        let state = next_state(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        Self { state, queue: Arc::default(), used: 0 }
    }

    pub(crate) fn from_entropy() -> Self {
        // The standard library draws the keys of its hash maps from the system, where there is one.
        #[cfg(not(target_arch = "wasm32"))]
        let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        #[cfg(target_arch = "wasm32")]
        let seed = crate::base::browser::entropy();
        Self::seeded(seed)
    }

    /// The inverse of [`Dice::state`] and [`Dice::queued`].
    pub(crate) fn restore(state: [u64; 4], queued: &[u8]) -> Result<Self> {
        if state == [0; 4] {
            return Err(Error::new("the generator's state must not be all zeros"));
        }
        let mut dice = Self { state, queue: Arc::default(), used: 0 };
        dice.queue(queued)?;
        Ok(dice)
    }

    pub(crate) fn state(&self) -> [u64; 4] {
        self.state
    }

    /// Fixes the next rolls, replacing any that are queued.
    pub(crate) fn queue(&mut self, rolls: &[u8]) -> Result<()> {
        if !rolls.iter().all(|roll| (1..=6).contains(roll)) {
            return Err(Error::new("a roll must be 1 to 6"));
        }
        (self.queue, self.used) = (rolls.into(), 0);
        Ok(())
    }

    /// The queued rolls that are still to come.
    pub(crate) fn queued(&self) -> &[u8] {
        &self.queue[self.used..]
    }

    pub(crate) fn roll(&mut self) -> u8 {
        let Some(&roll) = self.queued().first() else { return fair_roll(|| self.draw()) };
        self.used += 1;
        roll
    }

    /// A uniform number from 0 up to but excluding 1. It leaves the queue alone.
    pub(crate) fn uniform(&mut self) -> f64 {
        (self.draw() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// 64 random bits, such as a simulation's seed. It leaves the queue alone.
    pub(crate) fn draw(&mut self) -> u64 {
        // rand's generator does not reveal its state, so each draw starts one from a state that
        // can be saved, and takes the next such state from its output.
        let seed = std::array::from_fn(|byte| self.state[byte / 8].to_le_bytes()[byte % 8]);
        let mut generator = Xoshiro256PlusPlus::from_seed(seed);
        self.state = next_state(&mut generator);
        generator.next_u64()
    }
}

fn next_state(generator: &mut Xoshiro256PlusPlus) -> [u64; 4] {
    std::array::from_fn(|_| generator.next_u64())
}

pub(super) fn fair_roll(draw: impl FnMut() -> u64) -> u8 {
    let [face] = fair_digits::<6, 1>(draw);
    face as u8 + 1
}

/// `N` independent, exactly uniform numbers below `BASE`, nearly always from a single draw: the
/// leading digits of the draw read as a fraction, with Lemire's test for the biased remainder.
#[inline]
pub(super) fn fair_digits<const BASE: u64, const N: usize>(
    mut draw: impl FnMut() -> u64,
) -> [usize; N] {
    let biased = const { BASE.pow(N as u32).wrapping_neg() % BASE.pow(N as u32) };
    loop {
        let mut fraction = draw();
        let digits = std::array::from_fn(|_| {
            let product = u128::from(fraction) * u128::from(BASE);
            fraction = product as u64;
            (product >> 64) as usize
        });
        if fraction >= biased {
            return digits;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rolls(dice: &mut Dice, count: usize) -> Vec<u8> {
        (0..count).map(|_| dice.roll()).collect()
    }

    #[test]
    fn a_seed_gives_the_same_sequence_in_every_release() {
        let mut dice = Dice::seeded(42);
        assert_eq!(rolls(&mut dice, 12), [6, 2, 2, 3, 1, 1, 4, 6, 2, 6, 1, 6]);
        assert_eq!(dice.draw(), 14_452_719_082_031_658_043);
        assert_eq!(dice.uniform(), 0.9916733581200281);
    }

    #[test]
    fn pairs_of_rolls_are_uniform() {
        let mut counts = [0.0; 36];
        for pair in rolls(&mut Dice::seeded(1), 720_000).chunks(2) {
            counts[usize::from(6 * (pair[0] - 1) + pair[1] - 1)] += 1.0;
        }
        let chi_squared: f64 = counts.iter().map(|count| (count - 1e4) * (count - 1e4) / 1e4).sum();
        // With 35 degrees of freedom, fair dice fall outside this range once in 500 seeds.
        assert!((14.7..66.6).contains(&chi_squared), "{chi_squared}");
    }

    #[test]
    fn a_draw_that_would_bias_the_die_is_discarded() {
        let mut draws = [0, u64::MAX].into_iter();
        assert_eq!(fair_roll(|| draws.next().unwrap()), 6);
    }

    #[test]
    fn only_rolls_use_the_queue_and_random_ones_follow() {
        let (mut dice, mut plain) = (Dice::seeded(7), Dice::seeded(7));
        dice.queue(&[2, 2]).unwrap();
        dice.queue(&[3, 6, 1]).unwrap();
        assert_eq!((dice.uniform(), dice.draw()), (plain.uniform(), plain.draw()));
        assert_eq!(rolls(&mut dice, 3), [3, 6, 1]);
        assert_eq!(dice, plain);
        assert_eq!(rolls(&mut dice, 20), rolls(&mut plain, 20));
    }

    #[test]
    fn restored_dice_carry_on_and_bad_ones_are_refused() {
        let mut dice = Dice::from_entropy();
        dice.queue(&[4, 5, 6]).unwrap();
        dice.roll();
        let mut restored = Dice::restore(dice.state(), dice.queued()).unwrap();
        assert_eq!(rolls(&mut restored, 20), rolls(&mut dice, 20));
        assert_eq!(
            Dice::restore([0; 4], &[]),
            Err(Error::new("the generator's state must not be all zeros"))
        );
        assert_eq!(Dice::restore([1; 4], &[0]), Err(Error::new("a roll must be 1 to 6")));
        assert_eq!(Dice::restore([1; 4], &[7]), Err(Error::new("a roll must be 1 to 6")));
    }
}
