//! Loops over lanes of one type. They have no branch, so the compiler turns them into vector code.

use crate::base::cpu::Cpu;

/// Adding this to a real below 2^51 in magnitude rounds it, and leaves the integer in its low bits.
/// Before AVX-512, that is the only vector conversion between reals and 64-bit integers.
const MAGIC: f64 = (3u64 << 51) as f64;

/// An integer is *short* if it is within 2^50 of zero, so that [`to_real`] converts it exactly.
#[inline(always)]
pub fn is_short(n: i64) -> bool {
    (n.wrapping_add(1 << 50) as u64) >> 51 == 0
}

#[inline(always)]
pub fn is_short_real(x: f64) -> bool {
    x.abs() < (1u64 << 50) as f64
}

#[inline(always)]
pub fn to_real(short: i64) -> f64 {
    f64::from_bits(MAGIC.to_bits().wrapping_add(short as u64)) - MAGIC
}

/// Rounds to the nearest integer, with ties to even.
#[inline(always)]
pub fn to_int(short: f64) -> i64 {
    (short + MAGIC).to_bits().wrapping_sub(MAGIC.to_bits()) as i64
}

#[inline(always)]
pub fn to_whole(short: f64) -> f64 {
    short + MAGIC - MAGIC
}

#[inline(always)]
pub fn round_down(short: f64) -> i64 {
    to_int(short).wrapping_sub((to_whole(short) > short).into())
}

/// An operand whose lanes all have one type.
#[derive(Clone, Copy)]
pub enum Side<'a, T> {
    One(T),
    Many(&'a [T]),
}

/// Collects the results, or returns None if any has its flag set. It writes them by hand, since
/// with `Iterator::collect` the combined flag would be kept in memory instead of in a register.
#[inline(always)]
fn collect<U>(results: impl ExactSizeIterator<Item = (U, bool)>) -> Option<Vec<U>> {
    let (mut all, mut written, mut any_rejected) = (Vec::with_capacity(results.len()), 0, 0u64);
    for (place, (result, is_rejected)) in all.spare_capacity_mut().iter_mut().zip(results) {
        place.write(result);
        written += 1;
        any_rejected |= u64::from(is_rejected);
    }
    debug_assert!(written <= all.capacity());
    // SAFETY: the loop has initialised that many places.
    unsafe { all.set_len(written) };
    (any_rejected == 0).then_some(all)
}

/// Applies `function` to each lane. It returns a result, and a flag that is true if the result is
/// not valid, as after an overflow. Any such flag makes the whole map return None.
#[inline(always)]
pub fn map<T: Copy, U>(lanes: &[T], function: impl Fn(T) -> (U, bool)) -> Option<Vec<U>> {
    Cpu::best().vectorised(
        #[inline(always)]
        move || collect(lanes.iter().map(|&it| function(it))),
    )
}

/// Does [`map`] on pairs. It also returns None if both sides are single values.
#[inline(always)]
pub fn zip<T: Copy, U>(
    sides: (Side<T>, Side<T>),
    function: impl Fn(T, T) -> (U, bool),
) -> Option<Vec<U>> {
    match sides {
        (Side::Many(a), Side::Many(b)) => Cpu::best().vectorised(
            #[inline(always)]
            move || collect(a.iter().zip(b).map(|(&a, &b)| function(a, b))),
        ),
        (Side::Many(a), Side::One(b)) => map(a, move |a| function(a, b)),
        (Side::One(a), Side::Many(b)) => map(b, move |b| function(a, b)),
        (Side::One(_), Side::One(_)) => None,
    }
}

/// Adds up fewer than 2^31 integers. Their high and low halves are added apart, since vector
/// instructions have no carry.
pub fn sum(ints: &[i64]) -> i128 {
    let add = |(high, low): (i64, i64), n: &i64| (high + (n >> 32), low + (n & 0xffff_ffff));
    let (high, low) = Cpu::best().vectorised(
        #[inline(always)]
        || ints.iter().fold((0, 0), add),
    );
    (i128::from(high) << 32) + i128::from(low)
}

/// Lists `lanes` consecutive integers from `start`.
pub fn consecutive(start: i64, lanes: usize) -> Vec<i64> {
    Cpu::best().vectorised(
        #[inline(always)]
        || collect((0..lanes).map(|offset| (start + offset as i64, false))).unwrap_or_default(),
    )
}

/// For each byte, the positions of its set bits.
static SET_BITS: [[u32; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut bits, mut found) = (byte as u8, 0);
        while bits != 0 {
            table[byte][found] = bits.trailing_zeros();
            (bits, found) = (bits & (bits - 1), found + 1);
        }
        byte += 1;
    }
    table
};

/// Lists the lanes that hold `wanted`, eight lanes at a time.
pub fn select(truths: &[bool], wanted: bool) -> Vec<u32> {
    Cpu::best().vectorised(
        #[inline(always)]
        || {
            let (mut lanes, mut found) = (vec![0; truths.len() + 8], 0);
            let (groups, rest) = truths.as_chunks::<8>();
            for (group, first) in groups.iter().zip((0u32..).step_by(8)) {
                // The product gathers the low bit of each byte in its top byte.
                let bits = (u64::from_le_bytes(group.map(u8::from))
                    .wrapping_mul(0x0102_0408_1020_4080)
                    >> 56) as u8;
                let bits = if wanted { bits } else { !bits };
                lanes[found..found + 8]
                    .copy_from_slice(&SET_BITS[usize::from(bits)].map(|bit| first + bit));
                found += bits.count_ones() as usize;
            }
            lanes.truncate(found);
            let rest = rest.iter().zip(8 * groups.len() as u32..);
            lanes.extend(rest.filter(|&(&truth, _)| truth == wanted).map(|(_, lane)| lane));
            lanes
        },
    )
}

/// The gcd of each pair of [short](is_short) integers, by Euclid's algorithm with the nearest
/// quotient. Reals hold every step exactly, and have a vector division.
pub fn gcds(a: &[f64], b: &[f64]) -> Vec<i64> {
    const GROUP: usize = 16;
    Cpu::best().vectorised(
        #[inline(always)]
        || {
            let mut gcds = Vec::with_capacity(a.len() + GROUP);
            for (a, b) in a.chunks(GROUP).zip(b.chunks(GROUP)) {
                let (mut x, mut y) = ([0.0; GROUP], [0.0; GROUP]);
                x[..a.len()].copy_from_slice(a);
                y[..b.len()].copy_from_slice(b);
                let step = |x: f64, y: f64| if y == 0.0 { x } else { x - y * to_whole(x / y) };
                while x.iter().zip(&y).fold(false, |any, (x, y)| any | (x * y != 0.0)) {
                    x = std::array::from_fn(|lane| step(x[lane], y[lane]));
                    y = std::array::from_fn(|lane| step(y[lane], x[lane]));
                }
                gcds.extend(std::array::from_fn::<_, GROUP, _>(|lane| {
                    to_int((x[lane] + y[lane]).abs())
                }));
            }
            gcds.truncate(a.len());
            gcds
        },
    )
}
