//! Gaussian elimination on dense rows of bits.

use rand::Rng;

use crate::base::control::{Control, Interrupt};
use crate::math::arithmetic::bits::set_bits;

/// Returns 64 random solutions. Bit k of an unknown's word is its value in solution k.
///
/// Each equation is a row of bits, padded to whole words. The rows are eliminated from the last to
/// the first, so the last should be the sparsest.
pub fn solve(
    mut equations: Vec<u64>,
    unknowns: usize,
    rng: &mut impl Rng,
    control: &Control,
) -> Result<Vec<u64>, Interrupt> {
    let words = unknowns.div_ceil(64).max(1);
    for start in (0..equations.len()).step_by(words).rev() {
        let (others, rest) = equations.split_at_mut(start);
        let equation = &rest[..words];
        let Some(pivot) = terms(equation).next() else { continue };
        control.check()?;
        let (word, bit) = (pivot / 64, 1 << (pivot % 64));
        for other in others.chunks_exact_mut(words).filter(|other| other[word] & bit != 0) {
            other[word..].iter_mut().zip(&equation[word..]).for_each(|(to, from)| *to ^= from);
        }
    }

    let mut solutions: Vec<_> = (0..unknowns).map(|_| rng.next_u64()).collect();
    for equation in equations.chunks_exact(words) {
        let mut terms = terms(equation);
        if let Some(pivot) = terms.next() {
            solutions[pivot] = terms.fold(0, |sum, unknown| sum ^ solutions[unknown]);
        }
    }
    Ok(solutions)
}

/// The unknowns that occur in an equation.
fn terms(equation: &[u64]) -> impl Iterator<Item = usize> {
    let words = equation.iter().enumerate();
    words.flat_map(|(index, &word)| set_bits(word).map(move |bit| 64 * index + bit))
}
