//! The operations that [`super::simd128`] needs, in WebAssembly SIMD.

use std::arch::wasm32::*;
pub use std::arch::wasm32::{
    u16x8_sub_sat as saturating_sub, u64x2_add as add, u64x2_shl as shl, u64x2_shr as shr,
    u64x2_sub as sub, v128 as Vector, v128_and as and,
};

/// The first lane of each vector.
#[inline(always)]
pub fn firsts(a: v128, b: v128) -> v128 {
    u64x2_shuffle::<0, 2>(a, b)
}

/// The second lane of each vector.
#[inline(always)]
pub fn seconds(a: v128, b: v128) -> v128 {
    u64x2_shuffle::<1, 3>(a, b)
}

#[inline(always)]
pub fn widen(pair: &[u32; 2]) -> v128 {
    // SAFETY: it reads the two values.
    unsafe { u64x2_load_extend_u32x2(pair.as_ptr()) }
}

#[inline(always)]
pub fn mul(a: v128, b: v128) -> v128 {
    let narrow = |lanes| u32x4_shuffle::<0, 2, 0, 2>(lanes, lanes);
    u64x2_extmul_low_u32x4(narrow(a), narrow(b))
}

/// Keeps the lowest `counts` bits of each word. The lanes cannot be shifted by different counts, so
/// each byte looks up its own mask.
#[inline(always)]
pub fn low_bits(words: v128, counts: v128) -> v128 {
    let counts = u16x8_min(counts, u16x8_splat(64));
    let counts = u8x16_shuffle::<0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8>(counts, counts);
    let in_byte = u8x16_sub_sat(counts, u64x2_splat(0x3830_2820_1810_0800));
    v128_andnot(words, u8x16_swizzle(u64x2(0x80c0_e0f0_f8fc_feff, 0), in_byte))
}

/// The floor of each `n / divisor`, plus `rounder`.
#[inline(always)]
pub fn floors(n: f64, divisors: v128, rounder: v128) -> v128 {
    let divisors = f64x2_sub(v128_or(divisors, rounder), rounder);
    f64x2_add(f64x2_floor(f64x2_div(f64x2_splat(n), divisors)), rounder)
}

#[inline(always)]
pub fn popcounts(words: v128) -> v128 {
    byte_sums(u8x16_popcnt(words))
}

/// A bit for each 16-bit integer of `a` that exceeds that of `b`.
#[inline(always)]
pub fn greater(a: [v128; 2], b: [v128; 2]) -> u16 {
    u8x16_bitmask(i8x16_narrow_i16x8(i16x8_gt(a[0], b[0]), i16x8_gt(a[1], b[1])))
}

#[inline(always)]
pub fn look_up(table: [u8; 16], bytes: v128) -> v128 {
    u8x16_swizzle(bytemuck::cast(table), bytes)
}

#[inline(always)]
pub fn byte_sums(bytes: v128) -> v128 {
    let fours = i32x4_extadd_pairwise_i16x8(u16x8_extadd_pairwise_u8x16(bytes));
    shr(add(fours, shl(fours, 32)), 32)
}

#[inline(always)]
pub fn byte_products(a: v128, b: v128) -> v128 {
    let low = |pairs| and(pairs, u16x8_splat(0xff));
    u16x8_add(u16x8_mul(low(a), low(b)), u16x8_mul(u16x8_shr(a, 8), u16x8_shr(b, 8)))
}

/// Each byte plus `offset`, in 32 bits.
#[inline(always)]
pub fn offset_bytes(bytes: &[u8; 8], offset: u32) -> [v128; 2] {
    // SAFETY: it reads the eight bytes.
    let halves = unsafe { u16x8_load_extend_u8x8(bytes.as_ptr()) };
    let widened = [u32x4_extend_low_u16x8(halves), u32x4_extend_high_u16x8(halves)];
    widened.map(|values| u32x4_add(values, u32x4_splat(offset)))
}
