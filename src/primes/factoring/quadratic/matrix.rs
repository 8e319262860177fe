//! Gaussian elimination over two elements, on dense rows of bits.
//!
//! There is an equation for each prime and an unknown for each relation. The rare primes go first,
//! which keeps most equations sparse until few are left.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::control::{Control, Interrupt};

/// 64 random subsets of `lists` in which every number occurs an even number of times. Bit k of
/// the word for a list says whether it is in subset k. The numbers are below `limit`.
pub fn even_subsets(
    lists: &[&[u32]],
    limit: usize,
    control: &Control,
) -> Result<Vec<u64>, Interrupt> {
    let mut equations = vec![vec![0u64; lists.len().div_ceil(64)]; limit];
    for (unknown, list) in lists.iter().enumerate() {
        for &number in *list {
            equations[number as usize][unknown / 64] ^= 1 << (unknown % 64);
        }
    }
    equations.sort_by_cached_key(|equation| std::cmp::Reverse(set_bits(equation).count()));

    let mut solved = Vec::new();
    while let Some(equation) = equations.pop() {
        control.check()?;
        let Some(pivot) = set_bits(&equation).next() else { continue };
        let (word, bit) = (pivot / 64, 1 << (pivot % 64));
        for other in equations.iter_mut().filter(|other| other[word] & bit != 0) {
            other[word..].iter_mut().zip(&equation[word..]).for_each(|(to, from)| *to ^= from);
        }
        solved.push((pivot, equation));
    }

    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut subsets: Vec<_> = lists.iter().map(|_| rng.next_u64()).collect();
    for (pivot, equation) in solved.iter().rev() {
        control.check()?;
        subsets[*pivot] = set_bits(equation).skip(1).fold(0, |sum, unknown| sum ^ subsets[unknown]);
    }
    Ok(subsets)
}

fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests
            .take_while(|&rest| rest != 0)
            .map(move |rest| 64 * index + rest.trailing_zeros() as usize)
    })
}
