//! The kernels for AVX-512, which packs the chosen lanes of a vector in one instruction.

use std::arch::x86_64::*;

use super::portable::{self, Test};
use super::{
    BLOCK, BLOCK_MASK, Divisors, HALF_LANES, LANES, OFFSET_MASK, PLACE_BITS, Shift, set_bits,
};

#[target_feature(enable = "avx512f")]
fn load<T, const N: usize>(items: &[T; N]) -> __m512i {
    const { assert!(size_of::<[T; N]>() == 64) };
    // SAFETY: the array is as long as the vector.
    unsafe { _mm512_loadu_si512(items.as_ptr().cast()) }
}

#[target_feature(enable = "avx512f")]
fn store<T: Copy + Into<u32>, const N: usize>(items: &mut [T; N], vector: __m512i) {
    const { assert!(size_of::<[T; N]>() == 64) };
    // SAFETY: the array is as long as the vector, and holds integers.
    unsafe { _mm512_storeu_si512(items.as_mut_ptr().cast(), vector) }
}

/// Writes the chosen lanes at `len`, and moves it. Packing straight to memory is slow on AMD.
#[target_feature(enable = "avx512f,popcnt")]
fn append(list: &mut [u32], len: &mut usize, chosen: __mmask16, vector: __m512i) {
    assert!(list.len() >= LANES && *len <= list.len() - LANES);
    let packed = _mm512_mask_compress_epi32(vector, chosen, vector);
    // SAFETY: the list has room for a vector at `len`.
    unsafe { _mm512_storeu_si512(list.as_mut_ptr().add(*len).cast(), packed) };
    *len += u32::from(chosen).count_ones() as usize;
}

#[target_feature(enable = "avx512f,popcnt")]
pub fn shift_and_list(shift: Shift, width: u32, rounds: u32, hits: &mut [u32]) -> usize {
    let [first, second] = shift.roots.map(|roots| roots.as_chunks_mut::<LANES>().0);
    let steps = shift.primes.as_chunks::<LANES>().0.iter().zip(shift.moves.as_chunks::<LANES>().0);
    let forward = if shift.is_forward { !0 } else { 0 };
    let width = _mm512_set1_epi32(width as i32);
    let indices = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    let (mut indices, mut len) = (_mm512_slli_epi32::<PLACE_BITS>(indices), 0);
    for ((primes, moves), (first, second)) in steps.zip(first.iter_mut().zip(second)) {
        let (primes, moves) = (load(primes), load(moves));
        let back = _mm512_mask_sub_epi32(moves, forward, primes, moves);
        let shifted = |roots: &mut [u32; LANES]| {
            let moved = _mm512_sub_epi32(load(roots), back);
            let moved = _mm512_min_epu32(moved, _mm512_add_epi32(moved, primes));
            store(roots, moved);
            moved
        };
        let mut both = [shifted(first), shifted(second)];
        for _ in 0..rounds {
            for places in &mut both {
                let inside = _mm512_cmplt_epu32_mask(*places, width);
                append(hits, &mut len, inside, _mm512_or_si512(*places, indices));
                *places = _mm512_add_epi32(*places, primes);
            }
        }
        indices = _mm512_add_epi32(indices, _mm512_set1_epi32((LANES as i32) << PLACE_BITS));
    }
    len
}

#[target_feature(enable = "avx512f,popcnt")]
pub fn distribute(hits: &[u32], buckets: &mut [u32], ends: &mut [usize]) {
    let (vectors, rest) = hits.as_chunks::<LANES>();
    for (block, end) in ends.iter_mut().enumerate() {
        let (wanted, mut len) = (_mm512_set1_epi32((block * BLOCK) as i32), *end);
        for vector in vectors {
            let vector = load(vector);
            let blocks = _mm512_and_si512(vector, _mm512_set1_epi32(BLOCK_MASK as i32));
            append(buckets, &mut len, _mm512_cmpeq_epi32_mask(blocks, wanted), vector);
        }
        *end = len;
    }
    portable::distribute(rest, buckets, ends);
}

#[target_feature(enable = "avx512f,bmi1")]
pub fn find_hits(hits: &[u32], offset: u16, found: &mut Vec<u32>) {
    let (wanted, mask) = (_mm512_set1_epi32(offset.into()), _mm512_set1_epi32(OFFSET_MASK as i32));
    let (vectors, rest) = hits.as_chunks::<LANES>();
    for (index, vector) in vectors.iter().enumerate() {
        let matches = _mm512_cmpeq_epi32_mask(_mm512_and_si512(load(vector), mask), wanted);
        if matches != 0 {
            note(found, index * LANES, matches.into());
        }
    }
    let is_match = |&index: &usize| hits[index] & OFFSET_MASK == u32::from(offset);
    found.extend((hits.len() - rest.len()..hits.len()).filter(is_match).map(|index| index as u32));
}

#[cold]
fn note(found: &mut Vec<u32>, first: usize, lanes: u64) {
    set_bits(lanes).for_each(|lane| found.push((first + lane) as u32));
}

#[target_feature(enable = "avx512f,avx512bw")]
pub fn top_bits(bytes: &[u8], marks: &mut [u64]) {
    for (mark, line) in marks.iter_mut().zip(bytes.as_chunks::<64>().0) {
        *mark = _mm512_movepi8_mask(load(line));
    }
}

#[target_feature(enable = "avx512f,avx512bw")]
pub fn add_logs(divisors: Divisors, logs: &[u8], offsets: &[u16], sums: &mut [u16]) {
    let splat = |value: u16| _mm512_set1_epi16(value as i16);
    let (offsets, sums) =
        (offsets.as_chunks::<HALF_LANES>().0, sums.as_chunks_mut::<HALF_LANES>().0);
    for (index, &log) in logs.iter().enumerate() {
        let Test { inverse, max_quotient, shifts } = Test::new(divisors, index);
        for (sums, offsets) in sums.iter_mut().zip(offsets) {
            let scaled = _mm512_mullo_epi16(load(offsets), splat(inverse));
            let quotient = |shift: u16| _mm512_add_epi16(scaled, splat(shift));
            let least = _mm512_min_epu16(quotient(shifts[0]), quotient(shifts[1]));
            let (hit, old) = (_mm512_cmple_epu16_mask(least, splat(max_quotient)), load(sums));
            store(sums, _mm512_mask_add_epi16(old, hit, old, splat(log.into())));
        }
    }
}

#[target_feature(enable = "avx512f,avx512bw,bmi1")]
pub fn find_divisors(divisors: Divisors, offset: u16, found: &mut Vec<u32>) {
    let Divisors { primes, inverses, max_quotients, roots: [first, second] } = divisors;
    let count = primes.len() / HALF_LANES;
    let [primes, inverses, max_quotients, first, second] =
        [primes, inverses, max_quotients, first, second].map(|all| all.as_chunks::<HALF_LANES>().0);
    for index in 0..count {
        let ahead = _mm512_add_epi16(load(&primes[index]), _mm512_set1_epi16(offset as i16));
        let quotient = |roots| {
            _mm512_mullo_epi16(_mm512_sub_epi16(ahead, load(roots)), load(&inverses[index]))
        };
        let least = _mm512_min_epu16(quotient(&first[index]), quotient(&second[index]));
        let hit = _mm512_cmple_epu16_mask(least, load(&max_quotients[index]));
        if hit != 0 {
            note(found, index * HALF_LANES, hit.into());
        }
    }
}
