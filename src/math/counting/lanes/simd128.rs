//! Two lanes, with NEON or with WebAssembly SIMD. `neon.rs` and `wasm.rs` supply the basic
//! operations.

use bytemuck::cast;

use super::bytes::{ByteLanes, EXACT, operations_from_bytes};
#[cfg(target_feature = "neon")]
use super::neon as isa;
#[cfg(target_feature = "simd128")]
use super::wasm as isa;
use super::{Entries, EntryOffsets, KeyGroup, Lanes, MAX_WIDTH, Portable};
use crate::base::cpu::{Cpu, Level};
use crate::math::counting::bitmap::BYTE_RESIDUES;
use crate::math::counting::dividend::{Dividend, ROUNDER};
use isa::Vector;

#[derive(Clone, Copy)]
pub struct Simd128 {
    /// [`ROUNDER`] in each lane. It is a field because V8 would rebuild a constant on every
    /// iteration.
    rounder: Vector,
}

impl Simd128 {
    pub fn new(cpu: Cpu) -> Option<Self> {
        (cpu.level() == Level::Simd128).then(|| Self { rounder: cast([ROUNDER.to_bits(); 2]) })
    }
}

/// Implements operations by the functions of the same names in `isa`.
macro_rules! from_isa {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> Vector {
            isa::$name($($argument),*)
        }
    )*};
}

/// The first lanes of both, then the second lanes.
#[inline(always)]
fn transpose(a: Vector, b: Vector) -> [Vector; 2] {
    [isa::firsts(a, b), isa::seconds(a, b)]
}

impl Lanes for Simd128 {
    type Vector = Vector;
    const WIDTH: usize = 2;
    const SCALAR_COUNTS: bool = cfg!(target_feature = "simd128");

    from_isa! {
        add(a: Vector, b: Vector);
        sub(a: Vector, b: Vector);
        and(a: Vector, b: Vector);
        shl(a: Vector, bits: u32);
        shr(a: Vector, bits: u32);
        mul(a: Vector, b: Vector);
        saturating_sub(a: Vector, b: Vector);
        low_bits(words: Vector, counts: Vector);
        popcounts(words: Vector);
    }
    operations_from_bytes!(offset_sums, ranks);

    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, value: u64) -> Vector {
        cast([value; 2])
    }

    #[inline(always)]
    fn load(self, values: &[u64]) -> Vector {
        cast(*values.first_chunk::<2>().expect("a vector of values"))
    }

    #[inline(always)]
    fn store(self, vector: Vector, values: &mut [u64]) {
        values[..2].copy_from_slice(&cast::<_, [u64; 2]>(vector));
    }

    #[inline(always)]
    fn widen(self, values: &[u32]) -> Vector {
        match values.first_chunk() {
            Some(pair) => isa::widen(pair),
            None => cast([Portable.widen(values), 0]),
        }
    }

    #[inline(always)]
    fn gather(self, entries: &Entries, offsets: &EntryOffsets) -> [Vector; 2] {
        transpose(cast(*entries.at(offsets, 0)), cast(*entries.at(offsets, 1)))
    }

    #[inline(always)]
    fn store_entries(self, [a, b]: [Vector; 2], entries: &mut [[u64; 2]]) {
        entries[..2].copy_from_slice(&transpose(a, b).map(cast));
    }

    #[inline(always)]
    fn quotients(self, n: Dividend, divisors: Vector) -> Vector {
        let estimates = self.sub(isa::floors(n.float, divisors, self.rounder), self.rounder);
        if n.float < EXACT {
            return estimates;
        }
        // Rounding `n` may have moved the floor by one either way, which the remainder shows.
        let high = self.shl(self.mul(self.shr(estimates, 32), divisors), 32);
        let rest = self.sub(self.splat(n.wrapped), self.add(high, self.mul(estimates, divisors)));
        let (is_over, is_not_under) = (self.shr(rest, 63), self.shr(self.sub(rest, divisors), 63));
        self.sub(self.add(estimates, self.splat(1)), self.add(is_over, is_not_under))
    }

    #[inline(always)]
    fn prefix_sums(self, vector: Vector) -> Vector {
        self.add(vector, isa::firsts(self.splat(0), vector))
    }

    #[inline(always)]
    fn splat_last(self, vector: Vector) -> Vector {
        isa::seconds(vector, vector)
    }

    #[inline(always)]
    fn total(self, vector: Vector) -> u64 {
        let [first, second]: [u64; 2] = cast(vector);
        first.wrapping_add(second)
    }

    #[inline(always)]
    fn totals(self, &[a, b, ..]: &[Vector; MAX_WIDTH]) -> Vector {
        let [firsts, seconds] = transpose(a, b);
        self.add(firsts, seconds)
    }

    #[inline(always)]
    fn compare_keys(self, keys: &KeyGroup, bound: i16) -> [u16; 2] {
        let keys: [Vector; 2] = cast(*keys);
        let both = |bound: i16| [self.splat(u64::from(bound as u16) * 0x0001_0001_0001_0001); 2];
        [isa::greater(both(-bound), keys), isa::greater(keys, both(bound))]
    }

    #[inline(always)]
    fn unpack(self, bits: u16, low: u32, out: &mut [u32; 16]) {
        let [first, second] = bits.to_le_bytes();
        for (byte, low, start) in [(first, low, 0), (second, low + 30, first.count_ones())] {
            let numbers = isa::offset_bytes(&BYTE_RESIDUES[usize::from(byte)], low);
            out[start as usize..][..8].copy_from_slice(&cast::<_, [u32; 8]>(numbers));
        }
    }
}

impl ByteLanes for Simd128 {
    from_isa! {
        look_up(table: [u8; 16], bytes: Vector);
        byte_sums(bytes: Vector);
        byte_products(a: Vector, b: Vector);
    }
}
