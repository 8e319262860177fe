//! The kernels for AVX2. It has no instruction to compress chosen lanes, so it permutes by a table.

use std::arch::x86_64::*;

use super::portable::{self, DivisibilityTest};
use super::{BLOCK, BLOCK_MASK, Divisors, GROUP, POSITION_BITS, RootUpdate, push_lanes};

const LANES: usize = 8;
const U16_LANES: usize = 16;
/// With more blocks than this, one vector pass for each is slower than a single scalar pass.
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
fn store<T: Copy + Into<u32>>(items: &mut [T], at: usize, vector: __m256i) {
    let lanes = size_of::<__m256i>() / size_of::<T>();
    assert!(items.len() >= lanes && at <= items.len() - lanes);
    // SAFETY: the items are integers, and there is room for a vector at `at`.
    unsafe { _mm256_storeu_si256(items.as_mut_ptr().add(at).cast(), vector) }
}

/// Appends the chosen lanes to `list` at `len`, and advances `len`.
#[target_feature(enable = "avx2,popcnt")]
fn append(list: &mut [u32], len: &mut usize, chosen: __m256i, vector: __m256i) {
    let chosen = _mm256_movemask_ps(_mm256_castsi256_ps(chosen)) as usize;
    let packing = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(PACKINGS[chosen])));
    store(list, *len, _mm256_permutevar8x32_epi32(vector, packing));
    *len += chosen.count_ones() as usize;
}

#[target_feature(enable = "avx2,popcnt")]
pub fn list_hits(
    update: RootUpdate,
    width: u32,
    rounds: u32,
    hits: &mut [u32],
    ends: [usize; GROUP],
) -> [usize; GROUP] {
    // Most primes exceed the width, so each root hits at most once. Their loop is much faster when
    // that is a constant.
    if rounds == 1 {
        list_rounds::<true>(update, width, 1, hits, ends)
    } else {
        list_rounds::<false>(update, width, rounds, hits, ends)
    }
}

#[target_feature(enable = "avx2,popcnt")]
fn list_rounds<const ONCE: bool>(
    update: RootUpdate,
    width: u32,
    rounds: u32,
    hits: &mut [u32],
    mut ends: [usize; GROUP],
) -> [usize; GROUP] {
    let shifts = update.shifts;
    let (primes, [first, second], moves) = update.into_vectors::<LANES>();
    let width = _mm256_set1_epi32(width as i32);
    let mut tags =
        _mm256_slli_epi32::<{ POSITION_BITS as i32 }>(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    for index in 0..primes.len() {
        let primes = load(&primes[index]);
        let mut both = [load(&first[index]), load(&second[index])];
        for member in 0..GROUP {
            let moves = load(&moves[member][index]);
            let back =
                if shifts[member].is_forward { _mm256_sub_epi32(primes, moves) } else { moves };
            for roots in &mut both {
                let moved = _mm256_sub_epi32(*roots, back);
                *roots = _mm256_min_epu32(moved, _mm256_add_epi32(moved, primes));
            }
            let mut positions = both;
            for _ in 0..if ONCE { 1 } else { rounds } {
                for positions in &mut positions {
                    append(
                        hits,
                        &mut ends[member],
                        _mm256_cmpgt_epi32(width, *positions),
                        _mm256_or_si256(*positions, tags),
                    );
                    *positions = _mm256_add_epi32(*positions, primes);
                }
            }
        }
        store(&mut first[index], 0, both[0]);
        store(&mut second[index], 0, both[1]);
        tags = _mm256_add_epi32(tags, _mm256_set1_epi32((LANES as i32) << POSITION_BITS));
    }
    ends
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
            // For a large number the buckets do not fit the L2 cache.
            _mm_prefetch::<_MM_HINT_T0>(buckets.as_ptr().wrapping_add(len + 128).cast());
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

#[target_feature(enable = "avx2")]
pub fn find_hits(hits: &[u32], position: u16, found: &mut Vec<u32>) {
    /// These are the bytes of a vector that hold the low 16 bits of each hit.
    const LOW_HALVES: i32 = 0x3333_3333;
    let wanted = _mm256_set1_epi16(position as i16);
    let groups = hits.as_chunks::<LANES>().0.as_chunks::<8>().0;
    for (index, group) in groups.iter().enumerate() {
        let matches = |vector: usize| _mm256_cmpeq_epi16(load(&group[vector]), wanted);
        let (mut any, mut lanes) = (matches(0), 0);
        for vector in 1..8 {
            any = _mm256_or_si256(any, matches(vector));
        }
        if _mm256_movemask_epi8(any) & LOW_HALVES != 0 {
            for vector in 0..8 {
                let signs = _mm256_castsi256_ps(_mm256_slli_epi32::<16>(matches(vector)));
                lanes |= (_mm256_movemask_ps(signs) as u64) << (LANES * vector);
            }
            push_lanes(found, index * 8 * LANES, lanes);
        }
    }
    portable::search(hits, groups.len() * 8 * LANES, position, found);
}

/// All ones in the lanes where either quotient is at most `max`.
#[target_feature(enable = "avx2")]
fn either_within(first: __m256i, second: __m256i, max: __m256i) -> __m256i {
    let least = _mm256_min_epu16(first, second);
    _mm256_cmpeq_epi16(_mm256_min_epu16(least, max), least)
}

#[target_feature(enable = "avx2")]
pub fn add_logs(divisors: Divisors, logs: &[u8], offsets: &[u16], sums: &mut [u16]) {
    let splat = |value: u16| _mm256_set1_epi16(value as i16);
    let (offsets, sums) = (offsets.as_chunks::<U16_LANES>().0, sums.as_chunks_mut::<U16_LANES>().0);
    for (index, &log) in logs.iter().enumerate() {
        let DivisibilityTest { inverse, max_quotient, shifts } =
            DivisibilityTest::new(divisors, index);
        for (sums, offsets) in sums.iter_mut().zip(offsets) {
            let scaled = _mm256_mullo_epi16(load(offsets), splat(inverse));
            let quotient = |shift: u16| _mm256_add_epi16(scaled, splat(shift));
            let hit = either_within(quotient(shifts[0]), quotient(shifts[1]), splat(max_quotient));
            let sum = _mm256_add_epi16(load(sums), _mm256_and_si256(hit, splat(log.into())));
            store(sums, 0, sum);
        }
    }
}

#[target_feature(enable = "avx2,bmi2")]
pub fn find_divisors(divisors: Divisors, offset: u16, found: &mut Vec<u32>) {
    let [primes, inverses, max_quotients, first, second] = divisors.vectors::<U16_LANES>();
    for index in 0..primes.len() {
        let ahead = _mm256_add_epi16(load(&primes[index]), _mm256_set1_epi16(offset as i16));
        let quotient = |roots| {
            _mm256_mullo_epi16(_mm256_sub_epi16(ahead, load(roots)), load(&inverses[index]))
        };
        let hit = either_within(
            quotient(&first[index]),
            quotient(&second[index]),
            load(&max_quotients[index]),
        );
        let bytes = _mm256_movemask_epi8(hit) as u32;
        if bytes != 0 {
            push_lanes(found, index * U16_LANES, _pext_u32(bytes, 0x5555_5555).into());
        }
    }
}
