//! Prime signatures, and the automaton that follows one as primes are added to a number.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::base::control::{Interrupt, Meter};
use crate::math::arithmetic::functions::FIRST_PRIMES;

/// The exponents in a factorisation, from the greatest to the least.
pub type Signature = Vec<u8>;

/// Lists the signatures of all the integers from 2 to `limit`.
pub fn signatures(limit: u64) -> Vec<Signature> {
    let mut all = Vec::new();
    // Each signature is paired with `limit` divided by the least integer that has it.
    let mut open = vec![(Signature::new(), limit)];
    while let Some((signature, mut room)) = open.pop() {
        for exponent in 1..=signature.last().copied().unwrap_or(u8::MAX) {
            room /= FIRST_PRIMES[signature.len()];
            if room == 0 {
                break;
            }
            let longer = [&signature[..], &[exponent]].concat();
            all.push(longer.clone());
            open.push((longer, room));
        }
    }
    all
}

/// Whether some integer from 2 to `limit` has this signature.
fn occurs(signature: &[u8], limit: u64) -> bool {
    let least = signature.iter().zip(FIRST_PRIMES).try_fold(1u64, |n, (&exponent, p)| {
        n.checked_mul(p.checked_pow(exponent.into())?).filter(|_| exponent > 0)
    });
    least.is_some_and(|n| (2..=limit).contains(&n))
}

/// A state stands for a signature that more primes can extend to a wanted one.
#[derive(Default)]
pub struct State {
    /// The signature's index in the query, if it is wanted itself.
    pub wanted: Option<usize>,
    /// Bit j is set if j more prime factors, counted with their exponents, can make it wanted.
    completions: u64,
    /// `next[e]` is the state after a new prime with the exponent e.
    next: Vec<u32>,
}

impl State {
    /// The fewest further prime factors, but at least `least`, that can make the signature wanted.
    #[inline(always)]
    pub fn fewest_factors(&self, least: u32) -> Option<u32> {
        (self.completions >> least != 0)
            .then(|| (self.completions >> least).trailing_zeros() + least)
    }
}

/// State 0 is the dead end, from which no wanted signature can be reached.
pub struct Automaton(Vec<State>);

impl Automaton {
    /// The nanoseconds that building a state takes.
    pub const STATE_COST: f64 = 1500.0;

    pub fn new(wanted: &[Signature], limit: u64, meter: &mut Meter) -> Result<Self, Interrupt> {
        let mut states = vec![State::default(), State::default()];
        let mut places = HashMap::from([(Signature::new(), 1)]);
        // States are grouped by length, since each passes its completions on to shorter ones.
        let mut by_length = vec![Vec::new(); FIRST_PRIMES.len()];
        let mut place_of = |signature: Signature, states: &mut Vec<_>, by_length: &mut [Vec<_>]| {
            *places.entry(signature).or_insert_with_key(|signature| {
                by_length[signature.len()].push((signature.clone(), states.len()));
                states.push(State::default());
                states.len() - 1
            })
        };
        for (index, signature) in wanted.iter().enumerate().filter(|(_, it)| occurs(it, limit)) {
            debug_assert!(signature.is_sorted_by_key(Reverse));
            let place = place_of(signature.clone(), &mut states, &mut by_length);
            states[place] = State { wanted: Some(index), completions: 1, next: Vec::new() };
        }
        for length in (1..FIRST_PRIMES.len()).rev() {
            for (signature, place) in std::mem::take(&mut by_length[length]) {
                for dropped in 0..length {
                    let mut shorter = signature.clone();
                    let exponent = usize::from(shorter.remove(dropped));
                    let parent = place_of(shorter, &mut states, &mut by_length);
                    states[parent].completions |= states[place].completions << exponent;
                    let next = &mut states[parent].next;
                    next.resize(next.len().max(exponent + 1), 0);
                    next[exponent] = place as u32;
                }
                meter.charge(Self::STATE_COST)?;
            }
        }
        Ok(Self(states))
    }

    /// The state of the number 1, which has no primes.
    pub fn start(&self) -> &State {
        &self.0[1]
    }

    #[inline(always)]
    pub fn after(&self, state: &State, exponent: u32) -> &State {
        &self.0[state.next.get(exponent as usize).map_or(0, |&next| next as usize)]
    }
}
