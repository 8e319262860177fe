//! Four lanes with AVX2.

use std::arch::x86_64::*;

use super::bytes::{ByteLanes, EXACT, operations_from_bytes};
use super::x86::{binary_operations, fetch, register_operations};
use super::{Entries, EntryOffsets, KeyGroup, Lanes, MAX_WIDTH};
use crate::base::cpu::{Cpu, Level};
use crate::math::counting::bitmap::BYTE_RESIDUES;
use crate::math::counting::dividend::{Dividend, ROUNDER};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn new(cpu: Cpu) -> Option<Self> {
        (cpu.level() == Level::Avx2).then_some(Self(()))
    }
}

impl Lanes for Avx2 {
    type Vector = __m256i;
    const WIDTH: usize = 4;

    binary_operations!(add = _mm256_add_epi64, sub = _mm256_sub_epi64, and = _mm256_and_si256);
    binary_operations!(mul = _mm256_mul_epu32, saturating_sub = _mm256_subs_epu16);
    operations_from_bytes!(popcounts, offset_sums, ranks);

    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,popcnt,bmi1,bmi2,lzcnt")]
        fn run<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: the processor has the instructions.
        unsafe { run(kernel) }
    }

    #[inline(always)]
    fn load(self, values: &[u64]) -> __m256i {
        // SAFETY: the processor has the instructions, and the slice is a vector long.
        unsafe { _mm256_loadu_si256(values[..4].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m256i, values: &mut [u64]) {
        // SAFETY: the processor has the instructions, and the slice is a vector long.
        unsafe { _mm256_storeu_si256(values[..4].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn widen(self, values: &[u32]) -> __m256i {
        // SAFETY: the processor has the instructions, and the mask covers only the slice.
        unsafe {
            let len = _mm_set1_epi32(values.len().min(4) as i32);
            let present = _mm_cmpgt_epi32(len, _mm_setr_epi32(0, 1, 2, 3));
            _mm256_cvtepu32_epi64(_mm_maskload_epi32(values.as_ptr().cast(), present))
        }
    }

    #[inline(always)]
    fn unpack(self, bits: u16, low: u32, out: &mut [u32; 16]) {
        let [first, second] = bits.to_le_bytes();
        // SAFETY: the processor has the instructions, and each access is to eight entries that
        // exist.
        unsafe {
            for (byte, low, start) in [(first, low, 0), (second, low + 30, first.count_ones())] {
                let residues = _mm_loadl_epi64(BYTE_RESIDUES[usize::from(byte)].as_ptr().cast());
                let numbers =
                    _mm256_add_epi32(_mm256_cvtepu8_epi32(residues), _mm256_set1_epi32(low as i32));
                _mm256_storeu_si256(out[start as usize..][..8].as_mut_ptr().cast(), numbers);
            }
        }
    }

    register_operations! {
        fn splat(self, value: u64) -> __m256i {
            _mm256_set1_epi64x(value as i64)
        }

        fn gather(self, entries: &Entries, offsets: &EntryOffsets) -> [__m256i; 2] {
            let [a, b, c, d] = fetch(entries, offsets);
            let (even, odd) = (_mm256_set_m128i(c, a), _mm256_set_m128i(d, b));
            [_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)]
        }

        fn store_entries(self, [a, b]: [__m256i; 2], entries: &mut [[u64; 2]]) {
            let out = entries[..4].as_flattened_mut();
            let (even, odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            self.store(_mm256_permute2x128_si256::<0x20>(even, odd), out);
            self.store(_mm256_permute2x128_si256::<0x31>(even, odd), &mut out[4..]);
        }

        fn shl(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_sllv_epi64(a, self.splat(bits.into()))
        }

        fn shr(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_srlv_epi64(a, self.splat(bits.into()))
        }

        fn low_bits(self, words: __m256i, counts: __m256i) -> __m256i {
            _mm256_andnot_si256(_mm256_sllv_epi64(self.splat(u64::MAX), counts), words)
        }

        fn quotients(self, n: Dividend, divisors: __m256i) -> __m256i {
            let (high, low) = (n.float, n.rest());
            let (high, rounder) = (_mm256_set1_pd(high), _mm256_set1_pd(ROUNDER));
            let divisors =
                _mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(divisors), rounder), rounder);
            let estimates = _mm256_div_pd(high, divisors);
            if n.float < EXACT {
                let floor = _mm256_add_pd(_mm256_floor_pd(estimates), rounder);
                return self.sub(_mm256_castpd_si256(floor), self.splat(ROUNDER.to_bits()));
            }
            let nearest = _mm256_add_pd(estimates, rounder);
            // Where the nearest integer is one too many, the comparison gives -1.
            let excess = _mm256_fmsub_pd(_mm256_sub_pd(nearest, rounder), divisors, high);
            let over = _mm256_cmp_pd::<_CMP_GT_OQ>(excess, _mm256_set1_pd(low));
            let floor = self.add(_mm256_castpd_si256(nearest), _mm256_castpd_si256(over));
            self.sub(floor, self.splat(ROUNDER.to_bits()))
        }

        fn prefix_sums(self, vector: __m256i) -> __m256i {
            let twos = self.add(vector, _mm256_slli_si256::<8>(vector));
            let second = _mm256_permute4x64_epi64::<0x55>(twos);
            self.add(twos, _mm256_blend_epi32::<0x0f>(second, self.splat(0)))
        }

        fn splat_last(self, vector: __m256i) -> __m256i {
            _mm256_permute4x64_epi64::<0xff>(vector)
        }

        fn total(self, vector: __m256i) -> u64 {
            let high = _mm256_extracti128_si256::<1>(vector);
            let halves = _mm_add_epi64(_mm256_castsi256_si128(vector), high);
            _mm_cvtsi128_si64(_mm_add_epi64(halves, _mm_srli_si128::<8>(halves))) as u64
        }

        fn totals(self, &[a, b, c, d, ..]: &[__m256i; MAX_WIDTH]) -> __m256i {
            let ab = self.add(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            let cd = self.add(_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
            self.add(_mm256_blend_epi32::<0xf0>(ab, cd), _mm256_permute2x128_si256::<0x21>(ab, cd))
        }

        fn compare_keys(self, keys: &KeyGroup, bound: i16) -> [u16; 2] {
            let keys = bytemuck::cast(*keys);
            let below = _mm256_cmpgt_epi16(_mm256_set1_epi16(-bound), keys);
            let above = _mm256_cmpgt_epi16(keys, _mm256_set1_epi16(bound));
            let both = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(below, above));
            let bits = _mm256_movemask_epi8(both);
            [bits as u16, (bits >> 16) as u16]
        }
    }
}

impl ByteLanes for Avx2 {
    binary_operations!(byte_products = _mm256_maddubs_epi16);

    register_operations! {
        fn look_up(self, table: [u8; 16], bytes: __m256i) -> __m256i {
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytemuck::cast(table)), bytes)
        }

        fn byte_sums(self, bytes: __m256i) -> __m256i {
            _mm256_sad_epu8(bytes, self.splat(0))
        }
    }
}
