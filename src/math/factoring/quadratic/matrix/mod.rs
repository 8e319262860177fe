//! Linear algebra over GF(2), which finds sets of relations whose product is a square.
//!
//! The input is lists of numbers. Each list has an unknown, which says whether it is chosen. Each
//! number has an equation, which says that it occurs in an even number of the chosen lists.

mod dense;
mod lanczos;
mod matrix64;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::poll;
use super::storage::Lists;
use crate::base::control::{Control, Interrupt};

/// With fewer equations than this, Gaussian elimination is faster than block Lanczos.
const LEAST_SPARSE: usize = 1500;

/// How many more lists than numbers to collect. Each extra list halves the chance that every
/// solution gives a trivial divisor, and block Lanczos loses a few.
pub fn surplus(limit: usize) -> usize {
    if limit < LEAST_SPARSE { 16 } else { 48 }
}

/// 64 random subsets of `lists` in which every number occurs an even number of times. Bit k of
/// the word for a list says whether it is in subset k. The numbers are below `limit`, and differ
/// within a list. If the method fails, which is rare, the subsets are empty.
pub fn even_subsets(
    lists: &Lists,
    limit: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<u64>, Interrupt> {
    let (kept, counts) = without_singletons(lists, limit, control)?;
    // The commonest numbers are renumbered to come first, so that they share cache lines.
    let mut numbers = heaviest_first(counts.iter().copied());
    numbers.retain(|&number| counts[number] > 0);
    let mut ranks = vec![0; limit];
    (0..).zip(&numbers).for_each(|(rank, &number)| ranks[number] = rank);
    let mut matrix = Lists::default();
    for (step, &list) in kept.iter().enumerate() {
        poll(step, control)?;
        matrix.push(lists[list].iter().map(|&number| ranks[number as usize]));
    }

    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let solutions = if numbers.len() < LEAST_SPARSE {
        let words = matrix.len().div_ceil(64).max(1);
        let mut equations = vec![0; numbers.len() * words];
        for (unknown, list) in matrix.iter().enumerate() {
            for &number in list {
                equations[number as usize * words + unknown / 64] |= 1 << (unknown % 64);
            }
        }
        dense::solve(equations, matrix.len(), rng, control)?
    } else {
        lanczos::solve(&matrix, numbers.len(), rng, control)?
    };
    let mut subsets = vec![0; lists.len()];
    kept.iter().zip(solutions).for_each(|(&list, bits)| subsets[list] = bits);
    Ok(subsets)
}

/// Removes singletons, the lists with a number that no other list has, since no solution can use
/// them. It also drops the longest lists while there are more than needed. Returns the indices of
/// the rest, and how often each number occurs in them.
fn without_singletons(
    lists: &Lists,
    limit: usize,
    control: &Control,
) -> Result<(Vec<usize>, Vec<u32>), Interrupt> {
    let mut counts = vec![0u32; limit];
    for (step, list) in lists.iter().enumerate() {
        poll(step, control)?;
        list.iter().for_each(|&number| counts[number as usize] += 1);
    }
    let mut kept = heaviest_first(lists.iter().map(|list| list.len() as u32));
    loop {
        let equations = counts.iter().filter(|&&count| count > 0).count();
        let mut unneeded = kept.len().saturating_sub(equations + 2 * surplus(limit));
        let mut rest = Vec::with_capacity(kept.len());
        for (step, &index) in kept.iter().enumerate() {
            poll(step, control)?;
            if unneeded > 0 || lists[index].iter().any(|&number| counts[number as usize] == 1) {
                unneeded = unneeded.saturating_sub(1);
                lists[index].iter().for_each(|&number| counts[number as usize] -= 1);
            } else {
                rest.push(index);
            }
        }
        // Stop when a pass removes almost nothing.
        if kept.len() - rest.len() <= kept.len() / 1024 {
            return Ok((rest, counts));
        }
        kept = rest;
    }
}

/// The indices of the weights, in descending order of weight.
fn heaviest_first(weights: impl Iterator<Item = u32>) -> Vec<usize> {
    let mut keys: Vec<_> =
        weights.zip(0u64..).map(|(weight, i)| u64::from(!weight) << 32 | i).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}
