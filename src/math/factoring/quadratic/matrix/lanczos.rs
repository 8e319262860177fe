//! Block Lanczos (Montgomery, 1995), which solves a sparse system B x = 0 over GF(2). It works on a
//! block of 64 vectors at once, one in each bit of a word. So it needs only about one product with
//! A = BᵀB for every 63 unknowns.
//!
//! From a random block Y it builds blocks V that are orthogonal under A, each from the last three.
//! It sums the solution X of A X = A Y over those blocks. Some combinations of the columns of X - Y
//! and of the last V then solve B x = 0.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rand::Rng;

use super::super::poll;
use super::super::storage::Lists;
use super::dense;
use super::matrix64::{Matrix64, Table};
use crate::base::control::{Control, Interrupt};

/// This many of the first equations, which are the densest, are left out of the iteration. They are
/// solved in the last step, where each uses up one solution.
const DEFERRED: u32 = 32;
/// Each thread needs this many unknowns to be worthwhile, since it is started twice in every step.
const UNKNOWNS_PER_THREAD: usize = 5000;
const MAX_THREADS: usize = 8;

/// One thread's unknowns: their columns of B, and their rows of the blocks.
struct Part {
    columns: Lists,
    /// The current V and the two before it.
    v: [Vec<u64>; 3],
    av: Vec<u64>,
    first_v: Vec<u64>,
    /// The block X - Y.
    x: Vec<u64>,
}

/// The values from one step that the next two steps need.
#[derive(Clone, Copy)]
struct Step {
    /// The columns of V that the step used.
    mask: u64,
    /// The inverse of VᵀAV on those columns.
    inverse: Matrix64,
    vav: Matrix64,
    /// VᵀA²V on those columns, plus VᵀAV.
    sum: Matrix64,
    /// The *overlap* is Vᵀ times the first V.
    overlap: Matrix64,
}

struct System<'a> {
    parts: Vec<Mutex<Part>>,
    equations: usize,
    control: &'a Control,
}

/// Returns 64 random solutions, which span about 30 dimensions. Bit k of an unknown's word is its
/// value in solution k. `matrix` lists, for each unknown, the equations that it occurs in.
pub fn solve(
    matrix: &Lists,
    equations: usize,
    rng: &mut impl Rng,
    control: &Control,
) -> Result<Vec<u64>, Interrupt> {
    let threads = (matrix.len() / UNKNOWNS_PER_THREAD).clamp(1, control.threads().min(MAX_THREADS));
    let mut parts = Vec::new();
    for first in 0..threads {
        let mut columns = Lists::default();
        for unknown in (first..matrix.len()).step_by(threads) {
            poll(columns.len(), control)?;
            columns.push(matrix[unknown].iter().copied().filter(|&equation| equation >= DEFERRED));
        }
        let zeros = || vec![0; columns.len()];
        let x = (0..columns.len()).map(|_| rng.next_u64()).collect();
        parts.push(Mutex::new(Part {
            v: [zeros(), zeros(), zeros()],
            av: zeros(),
            first_v: zeros(),
            x,
            columns,
        }));
    }
    let system = System { parts, equations, control };
    system.iterate()?;

    let parts: Vec<_> = system.parts.iter().map(lock).collect();
    let candidates = |unknown: usize| {
        let (part, row) = (&parts[unknown % threads], unknown / threads);
        [part.x[row], part.v[0][row]]
    };
    // Apply the whole matrix to the 128 candidates, and find combinations of them that give zero.
    let mut errors = vec![[0; 2]; equations];
    for (unknown, list) in matrix.iter().enumerate() {
        poll(unknown, control)?;
        let [x, v] = candidates(unknown);
        for &equation in list {
            let error = &mut errors[equation as usize];
            *error = [error[0] ^ x, error[1] ^ v];
        }
    }
    let mix = dense::solve(errors.into_flattened(), 128, rng, control)?;
    let [of_x, of_v] = [0, 1].map(|half| Matrix64(mix.as_chunks().0[half]).table());
    Ok((0..matrix.len()).map(candidates).map(|[x, v]| of_x.times(x) ^ of_v.times(v)).collect())
}

impl System<'_> {
    #[inline(never)]
    fn iterate(&self) -> Result<(), Interrupt> {
        let by = self.times_b(&|part| part.v[0].clone_from(&part.x))?;
        self.times_transpose(&by, false)?;
        let mut bv = self.times_b(&|part| {
            part.v[0].clone_from(&part.av);
            part.first_v.clone_from(&part.av);
        })?;

        let zero = Matrix64::ZERO;
        let mut last = Step { mask: !0, inverse: zero, vav: zero, sum: zero, overlap: zero };
        let (mut older, mut predicted_overlap, mut rank) = (last, zero, 0);
        for index in 0.. {
            // After the first steps AV is orthogonal to the first V. The overlap then follows the
            // same recurrence as V, which saves an inner product.
            let is_early = index < 4;
            let [vav, vaav, overlap] = self.times_transpose(&bv, is_early)?;
            let overlap = if is_early { overlap } else { predicted_overlap };
            let (inverse, mask) = vav.partial_inverse(!last.mask);
            // No column may be left out of two steps in a row. When one is, the iteration has
            // ended.
            if mask == 0 || mask | last.mask != !0 || rank > self.equations {
                break;
            }
            let step = Step { mask, inverse, vav, sum: vaav.masked(mask) + vav, overlap };
            let weights = [
                Matrix64::identity() + inverse * step.sum,
                last.inverse * vav.masked(mask),
                older.inverse
                    * (Matrix64::identity() + last.vav * last.inverse)
                    * last.sum.masked(mask),
            ];
            let overlaps = weights.iter().zip([overlap, last.overlap, older.overlap]);
            predicted_overlap =
                overlaps.fold(zero, |sum, (weight, old)| sum + weight.transposed() * old);
            let (tables, to_x) =
                (weights.each_ref().map(Matrix64::table), (inverse * overlap).table());
            bv = self.times_b(&|part| part.advance(mask, &tables, &to_x))?;
            (older, last) = (last, step);
            rank += mask.count_ones() as usize;
            self.control.report((rank as f64 / self.equations as f64).min(1.0));
        }
        Ok(())
    }

    /// Calls `prepare` on each part to set V, and returns BV.
    fn times_b(&self, prepare: &(dyn Fn(&mut Part) + Sync)) -> Result<Vec<u64>, Interrupt> {
        let mut shares = self.control.map(self.parts.len(), |index| {
            let part = &mut *lock(&self.parts[index]);
            prepare(part);
            let mut product = vec![0; self.equations];
            for (step, (column, &row)) in part.columns.iter().zip(&part.v[0]).enumerate() {
                poll(step, self.control)?;
                column.iter().for_each(|&equation| product[equation as usize] ^= row);
            }
            Ok(product)
        })?;
        let mut total = shares.swap_remove(0);
        for share in shares {
            total.iter_mut().zip(share).for_each(|(to, from)| *to ^= from);
        }
        Ok(total)
    }

    /// Sets AV from BV. Returns VᵀAV, VᵀA²V, and the overlap if it is asked for.
    fn times_transpose(&self, bv: &[u64], with_overlap: bool) -> Result<[Matrix64; 3], Interrupt> {
        let shares = self.control.map(self.parts.len(), |index| {
            let Part { columns, v: [v, ..], av, first_v, .. } = &mut *lock(&self.parts[index]);
            for (step, (column, row)) in columns.iter().zip(av.iter_mut()).enumerate() {
                poll(step, self.control)?;
                *row = column.iter().fold(0, |sum, &equation| sum ^ bv[equation as usize]);
            }
            let overlap =
                if with_overlap { Matrix64::inner_product(v, first_v) } else { Matrix64::ZERO };
            Ok([Matrix64::inner_product(v, av), Matrix64::inner_product(av, av), overlap])
        })?;
        Ok([0, 1, 2].map(|i| shares.iter().fold(Matrix64::ZERO, |sum, share| sum + share[i])))
    }
}

impl Part {
    /// Adds the current V's term to X, and computes the next V.
    fn advance(&mut self, mask: u64, weights: &[Table; 3], to_x: &Table) {
        let [v, last, older] = &mut self.v;
        let inputs = self.av.iter().zip(&*v).zip(&*last);
        for (((av, &v), &last), (older, x)) in inputs.zip(older.iter_mut().zip(&mut self.x)) {
            *x ^= to_x.times(v);
            *older =
                av & mask ^ weights[0].times(v) ^ weights[1].times(last) ^ weights[2].times(*older);
        }
        self.v.rotate_right(1);
    }
}

fn lock(part: &Mutex<Part>) -> MutexGuard<'_, Part> {
    part.lock().unwrap_or_else(PoisonError::into_inner)
}
