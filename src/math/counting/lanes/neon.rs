//! The operations that [`super::simd128`] needs, in NEON. `wasm.rs` says what they mean.

use std::arch::aarch64::*;

pub type Vector = uint64x2_t;

/// Defines safe functions from NEON's intrinsics.
macro_rules! neon {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        pub fn $name($($argument: $type),*) -> $result {
            // SAFETY: this module is built only for processors with NEON, and each load is of a
            // whole array.
            unsafe { $body }
        }
    )*};
}

neon! {
    fn add(a: Vector, b: Vector) -> Vector { vaddq_u64(a, b) }
    fn sub(a: Vector, b: Vector) -> Vector { vsubq_u64(a, b) }
    fn and(a: Vector, b: Vector) -> Vector { vandq_u64(a, b) }
    fn shl(a: Vector, bits: u32) -> Vector { vshlq_u64(a, vdupq_n_s64(bits.into())) }
    fn shr(a: Vector, bits: u32) -> Vector { vshlq_u64(a, vdupq_n_s64(-i64::from(bits))) }
    fn mul(a: Vector, b: Vector) -> Vector { vmull_u32(vmovn_u64(a), vmovn_u64(b)) }
    fn firsts(a: Vector, b: Vector) -> Vector { vzip1q_u64(a, b) }
    fn seconds(a: Vector, b: Vector) -> Vector { vzip2q_u64(a, b) }
    fn widen(pair: &[u32; 2]) -> Vector { vmovl_u32(vld1_u32(pair.as_ptr())) }

    fn saturating_sub(a: Vector, b: Vector) -> Vector { vqsubq_u64(a, b) }

    fn low_bits(words: Vector, counts: Vector) -> Vector {
        // A shift uses only the low byte of its count, so the counts are capped first.
        let counts = vminq_u32(vreinterpretq_u32_u64(counts), vdupq_n_u32(64));
        vbicq_u64(words, vshlq_u64(vdupq_n_u64(u64::MAX), vreinterpretq_s64_u32(counts)))
    }

    fn floors(n: f64, divisors: Vector, rounder: Vector) -> Vector {
        let floors = vrndmq_f64(vdivq_f64(vdupq_n_f64(n), vcvtq_f64_u64(divisors)));
        vreinterpretq_u64_f64(vaddq_f64(floors, vreinterpretq_f64_u64(rounder)))
    }

    fn popcounts(words: Vector) -> Vector {
        byte_sums(vreinterpretq_u64_u8(vcntq_u8(vreinterpretq_u8_u64(words))))
    }

    fn greater(a: [Vector; 2], b: [Vector; 2]) -> u16 {
        let bits = vld1q_u16([1, 2, 4, 8, 16, 32, 64, 128].as_ptr());
        let mask = |a, b| {
            let is_greater = vcgtq_s16(vreinterpretq_s16_u64(a), vreinterpretq_s16_u64(b));
            vandq_u16(is_greater, bits)
        };
        vaddvq_u16(vsliq_n_u16::<8>(mask(a[0], b[0]), mask(a[1], b[1])))
    }

    fn offset_bytes(bytes: &[u8; 8], offset: u32) -> [Vector; 2] {
        let (halves, offset) = (vmovl_u8(vld1_u8(bytes.as_ptr())), vdupq_n_u32(offset));
        let sums = [vaddw_u16(offset, vget_low_u16(halves)), vaddw_high_u16(offset, halves)];
        sums.map(|sums| vreinterpretq_u64_u32(sums))
    }

    fn look_up(table: [u8; 16], bytes: Vector) -> Vector {
        vreinterpretq_u64_u8(vqtbl1q_u8(vld1q_u8(table.as_ptr()), vreinterpretq_u8_u64(bytes)))
    }

    fn byte_sums(bytes: Vector) -> Vector {
        vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vreinterpretq_u8_u64(bytes))))
    }

    fn byte_products(a: Vector, b: Vector) -> Vector {
        vreinterpretq_u64_u16(vpaddlq_u8(vmulq_u8(vreinterpretq_u8_u64(a), vreinterpretq_u8_u64(b))))
    }
}
