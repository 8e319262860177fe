//! Eight lanes with AVX-512.

use std::arch::x86_64::*;

use super::bytes::{ByteLanes, EXACT, operations_from_bytes};
use super::x86::{binary_operations, fetch, register_operations};
use super::{Entries, EntryOffsets, KeyGroup, Lanes, MAX_WIDTH};
use crate::base::cpu::{Cpu, Level};
use crate::math::counting::dividend::{Dividend, ROUNDER};
use crate::math::sieve::wheel::number;

#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn new(cpu: Cpu) -> Option<Self> {
        (cpu.level() == Level::Avx512).then_some(Self(()))
    }

    register_operations! {
        /// The sums of neighbouring lanes, from `a` and `b` in turn.
        fn add_pairs(self, a: __m512i, b: __m512i) -> __m512i {
            self.add(_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b))
        }

        /// The sums of neighbouring quarters, first those of `a` and then those of `b`.
        fn add_quarters(self, a: __m512i, b: __m512i) -> __m512i {
            self.add(_mm512_shuffle_i64x2::<0x88>(a, b), _mm512_shuffle_i64x2::<0xdd>(a, b))
        }
    }
}

impl Lanes for Avx512 {
    type Vector = __m512i;
    const WIDTH: usize = 8;

    binary_operations!(add = _mm512_add_epi64, sub = _mm512_sub_epi64, and = _mm512_and_si512);
    binary_operations!(mul = _mm512_mul_epu32, saturating_sub = _mm512_subs_epu16);
    operations_from_bytes!(popcounts, offset_sums, ranks);

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,popcnt,bmi1,bmi2,lzcnt")]
        #[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512vl")]
        fn run<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: the processor has the instructions.
        unsafe { run(kernel) }
    }

    #[inline(always)]
    fn load(self, values: &[u64]) -> __m512i {
        // SAFETY: the processor has the instructions, and the slice is a vector long.
        unsafe { _mm512_loadu_si512(values[..8].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, values: &mut [u64]) {
        // SAFETY: the processor has the instructions, and the slice is a vector long.
        unsafe { _mm512_storeu_si512(values[..8].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn widen(self, values: &[u32]) -> __m512i {
        // SAFETY: the processor has the instructions, and the mask covers only the slice.
        unsafe {
            let present = ((1u32 << values.len().min(8)) - 1) as u8;
            _mm512_cvtepu32_epi64(_mm256_maskz_loadu_epi32(present, values.as_ptr().cast()))
        }
    }

    #[inline(always)]
    fn totals(self, &[a, b, c, d, e, f, g, h]: &[__m512i; MAX_WIDTH]) -> __m512i {
        let front = self.add_quarters(self.add_pairs(a, b), self.add_pairs(c, d));
        self.add_quarters(front, self.add_quarters(self.add_pairs(e, f), self.add_pairs(g, h)))
    }

    #[inline(always)]
    fn unpack(self, bits: u16, low: u32, out: &mut [u32; 16]) {
        let offsets: [u32; 16] = std::array::from_fn(|rank| number(rank) as u32);
        // SAFETY: the processor has the instructions, and both arrays are a vector long.
        unsafe {
            let offsets = _mm512_loadu_si512(offsets.as_ptr().cast());
            let numbers = _mm512_add_epi32(offsets, _mm512_set1_epi32(low as i32));
            _mm512_storeu_si512(
                out.as_mut_ptr().cast(),
                _mm512_mask_compress_epi32(numbers, bits, numbers),
            );
        }
    }

    register_operations! {
        fn splat(self, value: u64) -> __m512i {
            _mm512_set1_epi64(value as i64)
        }

        fn gather(self, entries: &Entries, offsets: &EntryOffsets) -> [__m512i; 2] {
            let [a, b, c, d, e, f, g, h] = fetch(entries, offsets);
            let even = _mm512_inserti64x4::<1>(
                _mm512_castsi256_si512(_mm256_set_m128i(c, a)),
                _mm256_set_m128i(g, e),
            );
            let odd = _mm512_inserti64x4::<1>(
                _mm512_castsi256_si512(_mm256_set_m128i(d, b)),
                _mm256_set_m128i(h, f),
            );
            [_mm512_unpacklo_epi64(even, odd), _mm512_unpackhi_epi64(even, odd)]
        }

        fn store_entries(self, [a, b]: [__m512i; 2], entries: &mut [[u64; 2]]) {
            let out = entries[..8].as_flattened_mut();
            let front = self.load(&[0, 8, 1, 9, 2, 10, 3, 11]);
            let back = self.add(front, self.splat(4));
            self.store(_mm512_permutex2var_epi64(a, front, b), out);
            self.store(_mm512_permutex2var_epi64(a, back, b), &mut out[8..]);
        }

        fn shl(self, a: __m512i, bits: u32) -> __m512i {
            _mm512_sllv_epi64(a, self.splat(bits.into()))
        }

        fn shr(self, a: __m512i, bits: u32) -> __m512i {
            _mm512_srlv_epi64(a, self.splat(bits.into()))
        }

        fn low_bits(self, words: __m512i, counts: __m512i) -> __m512i {
            _mm512_andnot_si512(_mm512_sllv_epi64(self.splat(u64::MAX), counts), words)
        }

        fn quotients(self, n: Dividend, divisors: __m512i) -> __m512i {
            let (high, low) = (n.float, n.rest());
            let (high, rounder) = (_mm512_set1_pd(high), _mm512_set1_pd(ROUNDER));
            let divisors = _mm512_cvtepu64_pd(divisors);
            let estimates = _mm512_div_pd(high, divisors);
            if n.float < EXACT {
                return _mm512_cvttpd_epu64(estimates);
            }
            let nearest = _mm512_add_pd(estimates, rounder);
            // The fused product is exact, and tells where the nearest integer is one too many.
            let excess = _mm512_fmsub_pd(_mm512_sub_pd(nearest, rounder), divisors, high);
            let over = _mm512_cmp_pd_mask::<_CMP_GT_OQ>(excess, _mm512_set1_pd(low));
            let nearest = self.sub(_mm512_castpd_si512(nearest), self.splat(ROUNDER.to_bits()));
            _mm512_mask_sub_epi64(nearest, over, nearest, self.splat(1))
        }

        fn prefix_sums(self, vector: __m512i) -> __m512i {
            let zero = self.splat(0);
            let twos = self.add(vector, _mm512_alignr_epi64::<7>(vector, zero));
            let fours = self.add(twos, _mm512_alignr_epi64::<6>(twos, zero));
            self.add(fours, _mm512_alignr_epi64::<4>(fours, zero))
        }

        fn splat_last(self, vector: __m512i) -> __m512i {
            _mm512_permutexvar_epi64(self.splat(7), vector)
        }

        fn total(self, vector: __m512i) -> u64 {
            _mm512_reduce_add_epi64(vector) as u64
        }

        fn compare_keys(self, keys: &KeyGroup, bound: i16) -> [u16; 2] {
            let keys = bytemuck::cast(*keys);
            [
                _mm256_cmplt_epi16_mask(keys, _mm256_set1_epi16(-bound)),
                _mm256_cmpgt_epi16_mask(keys, _mm256_set1_epi16(bound)),
            ]
        }
    }
}

impl ByteLanes for Avx512 {
    binary_operations!(byte_products = _mm512_maddubs_epi16);

    register_operations! {
        fn look_up(self, table: [u8; 16], bytes: __m512i) -> __m512i {
            _mm512_shuffle_epi8(_mm512_broadcast_i32x4(bytemuck::cast(table)), bytes)
        }

        fn byte_sums(self, bytes: __m512i) -> __m512i {
            _mm512_sad_epu8(bytes, self.splat(0))
        }
    }
}
