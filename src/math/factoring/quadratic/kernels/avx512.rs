//! The kernels for AVX-512, which compresses the chosen lanes of a vector in one instruction.

use std::arch::x86_64::*;

use super::portable::{self, DivisibilityTest};
use super::{
    BLOCK, BLOCK_MASK, Divisors, GROUP, LANES, POSITION_BITS, RootUpdate, U16_LANES, push_lanes,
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

/// Appends the chosen lanes to `list` at `len`, and advances `len`. It compresses in a register,
/// since compressing to memory is slow on AMD. A store across two cache lines is slow too, so only
/// `USUAL` lanes are written if that is enough.
#[target_feature(enable = "avx512f,popcnt")]
fn append<const USUAL: usize>(
    list: &mut [u32],
    len: &mut usize,
    chosen: __mmask16,
    vector: __m512i,
) {
    assert!(list.len() >= LANES && *len <= list.len() - LANES);
    let packed = _mm512_mask_compress_epi32(vector, chosen, vector);
    let count = u32::from(chosen).count_ones() as usize;
    // SAFETY: the list has room for a whole vector at `len`.
    unsafe {
        let end = list.as_mut_ptr().add(*len);
        match USUAL {
            4 if count <= 4 => _mm_storeu_si128(end.cast(), _mm512_castsi512_si128(packed)),
            8 if count <= 8 => _mm256_storeu_si256(end.cast(), _mm512_castsi512_si256(packed)),
            LANES => _mm512_storeu_si512(end.cast(), packed),
            _ => {
                std::hint::cold_path();
                _mm512_storeu_si512(end.cast(), packed);
            }
        }
    }
    *len += count;
}

#[target_feature(enable = "avx512f,popcnt")]
pub fn list_hits(
    update: RootUpdate,
    width: u32,
    rounds: u32,
    hits: &mut [u32],
    ends: [usize; GROUP],
) -> [usize; GROUP] {
    // Larger primes hit in fewer lanes, so they get narrower stores.
    match update.primes[0] / width {
        0 => list_rounds::<false, LANES>(update, width, rounds, hits, ends),
        1..4 => list_rounds::<true, LANES>(update, width, 1, hits, ends),
        4..11 => list_rounds::<true, 8>(update, width, 1, hits, ends),
        _ => list_rounds::<true, 4>(update, width, 1, hits, ends),
    }
}

#[target_feature(enable = "avx512f,popcnt")]
fn list_rounds<const ONCE: bool, const USUAL: usize>(
    update: RootUpdate,
    width: u32,
    rounds: u32,
    hits: &mut [u32],
    mut ends: [usize; GROUP],
) -> [usize; GROUP] {
    let shifts = update.shifts;
    let (primes, [first, second], moves) = update.into_vectors::<LANES>();
    let width = _mm512_set1_epi32(width as i32);
    let mut tags = _mm512_slli_epi32::<POSITION_BITS>(_mm512_setr_epi32(
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
    ));
    for index in 0..primes.len() {
        let primes = load(&primes[index]);
        let mut both = [load(&first[index]), load(&second[index])];
        for member in 0..GROUP {
            let moves = load(&moves[member][index]);
            let back = _mm512_mask_sub_epi32(
                moves,
                u16::from(shifts[member].is_forward).wrapping_neg(),
                primes,
                moves,
            );
            for roots in &mut both {
                let moved = _mm512_sub_epi32(*roots, back);
                *roots = _mm512_min_epu32(moved, _mm512_add_epi32(moved, primes));
            }
            let mut positions = both;
            for _ in 0..if ONCE { 1 } else { rounds } {
                for positions in &mut positions {
                    append::<USUAL>(
                        hits,
                        &mut ends[member],
                        _mm512_cmplt_epu32_mask(*positions, width),
                        _mm512_or_si512(*positions, tags),
                    );
                    *positions = _mm512_add_epi32(*positions, primes);
                }
            }
        }
        store(&mut first[index], both[0]);
        store(&mut second[index], both[1]);
        tags = _mm512_add_epi32(tags, _mm512_set1_epi32((LANES as i32) << POSITION_BITS));
    }
    ends
}

#[target_feature(enable = "avx512f,popcnt")]
pub fn distribute(hits: &[u32], buckets: &mut [u32], ends: &mut [usize]) {
    if ends.len() < 4 {
        pass_by_pass::<LANES>(hits, buckets, ends);
    } else {
        pass_by_pass::<8>(hits, buckets, ends);
    }
}

#[target_feature(enable = "avx512f,popcnt")]
fn pass_by_pass<const USUAL: usize>(hits: &[u32], buckets: &mut [u32], ends: &mut [usize]) {
    let (vectors, rest) = hits.as_chunks::<LANES>();
    for (block, end) in ends.iter_mut().enumerate() {
        let (wanted, mut len) = (_mm512_set1_epi32((block * BLOCK) as i32), *end);
        for vector in vectors {
            let vector = load(vector);
            let blocks = _mm512_and_si512(vector, _mm512_set1_epi32(BLOCK_MASK as i32));
            // For a large number the buckets do not fit the L2 cache.
            _mm_prefetch::<_MM_HINT_T0>(buckets.as_ptr().wrapping_add(len + 128).cast());
            append::<USUAL>(buckets, &mut len, _mm512_cmpeq_epi32_mask(blocks, wanted), vector);
        }
        *end = len;
    }
    portable::distribute(rest, buckets, ends);
}

#[target_feature(enable = "avx512f,avx512bw,bmi1")]
pub fn find_hits(hits: &[u32], position: u16, found: &mut Vec<u32>) {
    const LOW_HALVES: __mmask32 = 0x5555_5555;
    let wanted = _mm512_set1_epi16(position as i16);
    let groups = hits.as_chunks::<LANES>().0.as_chunks::<4>().0;
    for (index, group) in groups.iter().enumerate() {
        // A 16-bit lane of `least` is zero if that lane matches in any of the four vectors.
        let difference = |vector: usize| _mm512_xor_si512(load(&group[vector]), wanted);
        let least = |a: usize| _mm512_min_epu16(difference(a), difference(a + 1));
        let least = _mm512_min_epu16(least(0), least(2));
        if _mm512_mask_testn_epi16_mask(LOW_HALVES, least, least) != 0 {
            let lanes = |vector: usize| {
                _mm512_testn_epi32_mask(difference(vector), _mm512_set1_epi32(0xffff))
            };
            let lanes =
                (0..4).fold(0, |all, vector| all | u64::from(lanes(vector)) << (LANES * vector));
            push_lanes(found, index * 4 * LANES, lanes);
        }
    }
    portable::search(hits, groups.len() * 4 * LANES, position, found);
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
    let (offsets, sums) = (offsets.as_chunks::<U16_LANES>().0, sums.as_chunks_mut::<U16_LANES>().0);
    for (index, &log) in logs.iter().enumerate() {
        let DivisibilityTest { inverse, max_quotient, shifts } =
            DivisibilityTest::new(divisors, index);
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
    let [primes, inverses, max_quotients, first, second] = divisors.vectors::<U16_LANES>();
    for index in 0..primes.len() {
        let ahead = _mm512_add_epi16(load(&primes[index]), _mm512_set1_epi16(offset as i16));
        let quotient = |roots| {
            _mm512_mullo_epi16(_mm512_sub_epi16(ahead, load(roots)), load(&inverses[index]))
        };
        let least = _mm512_min_epu16(quotient(&first[index]), quotient(&second[index]));
        let hit = _mm512_cmple_epu16_mask(least, load(&max_quotients[index]));
        if hit != 0 {
            push_lanes(found, index * U16_LANES, hit.into());
        }
    }
}
