//! The kernels for AVX2 that the compiler cannot make from the portable ones.

use std::arch::x86_64::*;

use super::{BLOCK, BLOCK_MASK, PLACE_BITS, Shift, portable};

const LANES: usize = 8;
/// With more blocks than this, a pass for each is slower than one pass without vectors.
const MAX_PASSES: usize = 6;

/// For each set of lanes, the permutation that packs them at the start.
static PACKINGS: [[u8; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut set = 0;
    while set < table.len() {
        let (mut rest, mut len) = (set, 0);
        while rest != 0 {
            table[set][len] = rest.trailing_zeros() as u8;
            (rest, len) = (rest & (rest - 1), len + 1);
        }
        set += 1;
    }
    table
};

#[target_feature(enable = "avx2")]
fn load<T, const N: usize>(items: &[T; N]) -> __m256i {
    const { assert!(size_of::<[T; N]>() == 32) };
    // SAFETY: the array is as long as the vector.
    unsafe { _mm256_loadu_si256(items.as_ptr().cast()) }
}

#[target_feature(enable = "avx2")]
fn store(items: &mut [u32], at: usize, vector: __m256i) {
    assert!(items.len() >= LANES && at <= items.len() - LANES);
    // SAFETY: there is room for a vector at `at`.
    unsafe { _mm256_storeu_si256(items.as_mut_ptr().add(at).cast(), vector) }
}

/// Writes the chosen lanes at `len`, and moves it.
#[target_feature(enable = "avx2,popcnt")]
fn append(list: &mut [u32], len: &mut usize, chosen: __m256i, vector: __m256i) {
    let chosen = _mm256_movemask_ps(_mm256_castsi256_ps(chosen)) as usize;
    let packing = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(PACKINGS[chosen])));
    store(list, *len, _mm256_permutevar8x32_epi32(vector, packing));
    *len += chosen.count_ones() as usize;
}

#[target_feature(enable = "avx2,popcnt")]
pub fn shift_and_list(shift: Shift, width: u32, rounds: u32, hits: &mut [u32]) -> usize {
    let [first, second] = shift.roots.map(|roots| roots.as_chunks_mut::<LANES>().0);
    let steps = shift.primes.as_chunks::<LANES>().0.iter().zip(shift.moves.as_chunks::<LANES>().0);
    let width = _mm256_set1_epi32(width as i32);
    let indices = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    let (mut indices, mut len) = (_mm256_slli_epi32::<{ PLACE_BITS as i32 }>(indices), 0);
    for ((primes, moves), (first, second)) in steps.zip(first.iter_mut().zip(second)) {
        let (primes, moves) = (load(primes), load(moves));
        let back = if shift.is_forward { _mm256_sub_epi32(primes, moves) } else { moves };
        let shifted = |roots: &mut [u32; LANES]| {
            let moved = _mm256_sub_epi32(load(roots), back);
            let moved = _mm256_min_epu32(moved, _mm256_add_epi32(moved, primes));
            store(roots, 0, moved);
            moved
        };
        let mut both = [shifted(first), shifted(second)];
        for _ in 0..rounds {
            for places in &mut both {
                let inside = _mm256_cmpgt_epi32(width, *places);
                append(hits, &mut len, inside, _mm256_or_si256(*places, indices));
                *places = _mm256_add_epi32(*places, primes);
            }
        }
        indices = _mm256_add_epi32(indices, _mm256_set1_epi32((LANES as i32) << PLACE_BITS));
    }
    len
}

#[target_feature(enable = "avx2,popcnt")]
pub fn distribute(hits: &[u32], buckets: &mut [u32], ends: &mut [usize]) {
    if ends.len() > MAX_PASSES {
        return portable::distribute(hits, buckets, ends);
    }
    let (vectors, rest) = hits.as_chunks::<LANES>();
    for (block, end) in ends.iter_mut().enumerate() {
        let (wanted, mut len) = (_mm256_set1_epi32((block * BLOCK) as i32), *end);
        for vector in vectors {
            let vector = load(vector);
            let blocks = _mm256_and_si256(vector, _mm256_set1_epi32(BLOCK_MASK as i32));
            append(buckets, &mut len, _mm256_cmpeq_epi32(blocks, wanted), vector);
        }
        *end = len;
    }
    portable::distribute(rest, buckets, ends);
}

#[target_feature(enable = "avx2")]
pub fn top_bits(bytes: &[u8], marks: &mut [u64]) {
    let tops = |half: &[u8; 32]| u64::from(_mm256_movemask_epi8(load(half)) as u32);
    for (mark, [low, high]) in marks.iter_mut().zip(bytes.as_chunks().0.as_chunks().0) {
        *mark = tops(low) | tops(high) << 32;
    }
}
