//! The rings that a sum is computed in, whose elements take one or two words.
//!
//! An algorithm that only adds and multiplies gives its total modulo 2^64, 2^128 or any word. A
//! total that is proven to be small follows from one run, and a larger one from several runs by
//! the Chinese remainder theorem.

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};

use crate::math::arithmetic::bits::wide_inverse;
use crate::math::arithmetic::euclid::{gcd_u64, invert_u64};
use crate::math::primality::is_prime;

/// No exact total is computed that might have more bits than this.
const MOST_BITS: f64 = 1e5;

pub trait WordRing: Copy + Send + Sync + 'static {
    /// An element. Its default is zero.
    type E: Copy + Default + PartialEq + Send + Sync;

    fn kind(self) -> Kind;
    fn of(self, n: u64) -> Self::E;
    fn wide(self, n: u128) -> Self::E;
    /// The least integer that is not negative and stands for `a`.
    fn value(self, a: Self::E) -> u128;
    fn add(self, a: Self::E, b: Self::E) -> Self::E;
    fn sub(self, a: Self::E, b: Self::E) -> Self::E;
    fn mul(self, a: Self::E, b: Self::E) -> Self::E;

    #[inline(always)]
    fn signed(self, n: i64) -> Self::E {
        let size = self.of(n.unsigned_abs());
        if n < 0 { self.sub(Self::E::default(), size) } else { size }
    }

    /// Returns `sum + a * b`.
    #[inline(always)]
    fn add_product(self, sum: Self::E, a: Self::E, b: Self::E) -> Self::E {
        self.add(sum, self.mul(a, b))
    }

    fn total(self, terms: impl IntoIterator<Item = Self::E>) -> Self::E {
        terms.into_iter().fold(Self::E::default(), |sum, term| self.add(sum, term))
    }

    fn big(self, n: &IBig) -> Self::E {
        i64::try_from(n).map(|n| self.signed(n)).unwrap_or_else(|_| {
            let residue: UBig = n.rem_euclid(IBig::from(self.kind().modulus()));
            self.wide(residue.try_into().expect("a modulus is at most 2^128"))
        })
    }

    /// The inverse of a small number, if it has one.
    fn inverse(self, n: u64) -> Option<Self::E> {
        let Kind::Residues(m) = self.kind() else {
            return (n % 2 == 1).then(|| self.wide(wide_inverse(n.into())));
        };
        // This is the multiple of m that falls 1 short of a multiple of n.
        let multiple = || u128::from(m) * u128::from(n - invert_u64(m % n, n));
        (gcd_u64(m, n) == 1).then(|| self.wide((multiple() + 1) / u128::from(n)))
    }
}

macro_rules! wrapping_ring {
    ($name:ident, $word:ty) => {
        #[derive(Clone, Copy)]
        pub struct $name;

        impl WordRing for $name {
            type E = $word;

            fn kind(self) -> Kind {
                Kind::$name
            }
            #[inline(always)]
            fn of(self, n: u64) -> $word {
                n as $word
            }
            #[inline(always)]
            fn wide(self, n: u128) -> $word {
                n as $word
            }
            #[inline(always)]
            fn signed(self, n: i64) -> $word {
                n as $word
            }
            fn value(self, a: $word) -> u128 {
                a as u128
            }
            #[inline(always)]
            fn add(self, a: $word, b: $word) -> $word {
                a.wrapping_add(b)
            }
            #[inline(always)]
            fn sub(self, a: $word, b: $word) -> $word {
                a.wrapping_sub(b)
            }
            #[inline(always)]
            fn mul(self, a: $word, b: $word) -> $word {
                a.wrapping_mul(b)
            }
        }
    };
}
wrapping_ring!(OneWord, u64);
wrapping_ring!(TwoWords, u128);

/// The integers modulo any word, by Möller and Granlund's division with a reciprocal. The modulus
/// and the elements are shifted left until the modulus has its top bit set.
#[derive(Clone, Copy)]
pub struct Residues {
    divisor: u64,
    shift: u32,
    reciprocal: u64,
}

impl Residues {
    pub fn new(modulus: u64) -> Self {
        let shift = modulus.leading_zeros();
        let divisor = modulus << shift;
        Self { divisor, shift, reciprocal: (u128::MAX / u128::from(divisor)) as u64 }
    }

    /// The remainder of a number whose high word is below the divisor.
    #[inline(always)]
    fn reduce(self, n: u128) -> u64 {
        let estimate = (u128::from(self.reciprocal) * (n >> 64)).wrapping_add(n);
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let rest = (n as u64).wrapping_sub(quotient.wrapping_mul(self.divisor));
        let is_negative = rest > estimate as u64;
        let rest =
            std::hint::select_unpredictable(is_negative, rest.wrapping_add(self.divisor), rest);
        rest.min(rest.wrapping_sub(self.divisor))
    }
}

impl WordRing for Residues {
    type E = u64;

    fn kind(self) -> Kind {
        Kind::Residues(self.divisor >> self.shift)
    }
    #[inline(always)]
    fn of(self, n: u64) -> u64 {
        self.reduce(u128::from(n) << (self.shift % 64))
    }
    fn wide(self, n: u128) -> u64 {
        self.of((n % u128::from(self.divisor >> self.shift)) as u64)
    }
    fn value(self, a: u64) -> u128 {
        (a >> self.shift).into()
    }
    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        self.sub(a, self.divisor - b)
    }
    #[inline(always)]
    fn sub(self, a: u64, b: u64) -> u64 {
        let (difference, is_negative) = a.overflowing_sub(b);
        difference.wrapping_add(std::hint::select_unpredictable(is_negative, self.divisor, 0))
    }
    #[inline(always)]
    fn mul(self, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b >> self.shift))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    OneWord,
    TwoWords,
    Residues(u64),
}

impl Kind {
    /// The size of an element.
    pub fn bytes(self) -> f64 {
        if self == Self::TwoWords { 16.0 } else { 8.0 }
    }

    /// The nanoseconds for a product and a sum.
    pub fn product_cost(self) -> f64 {
        match self {
            Self::OneWord => 0.5,
            Self::TwoWords => 1.3,
            Self::Residues(_) => 2.5,
        }
    }

    fn modulus(self) -> UBig {
        match self {
            Self::OneWord => UBig::ONE << 64,
            Self::TwoWords => UBig::ONE << 128,
            Self::Residues(modulus) => modulus.into(),
        }
    }
}

/// Evaluates `$work` with `$ring` bound to the ring of that kind.
macro_rules! with_word_ring {
    ($kind:expr, |$ring:ident| $work:expr) => {{
        use $crate::math::sums::word_ring::{Kind, OneWord, Residues, TwoWords};
        match $kind {
            Kind::OneWord => {
                let $ring = OneWord;
                $work
            }
            Kind::TwoWords => {
                let $ring = TwoWords;
                $work
            }
            Kind::Residues(modulus) => {
                let $ring = Residues::new(modulus);
                $work
            }
        }
    }};
}
pub(super) use with_word_ring;

/// The rings whose results together determine a total.
#[derive(Clone, Debug)]
pub struct Rings {
    pub kinds: Vec<Kind>,
    pub modulus: Option<u64>,
}

impl Rings {
    /// The cheapest rings for a total whose size is at most 2^`bits`, or for its remainder by a
    /// `modulus` above 0. Returns None if the total may be too long.
    pub fn new(bits: f64, modulus: Option<u64>) -> Option<Self> {
        // One more bit holds the sign, and the rest covers the rounding in `bits`.
        let bits = bits + 1.1;
        let kinds = match modulus {
            _ if bits < 64.0 => vec![Kind::OneWord],
            _ if bits < 128.0 => vec![Kind::TwoWords],
            Some(modulus) => vec![Kind::Residues(modulus)],
            None if bits < MOST_BITS => {
                let primes = (0..=u64::MAX).rev().filter(|&n| is_prime(n)).map(Kind::Residues);
                let more = ((bits - 128.0) / 63.9) as usize + 1;
                std::iter::once(Kind::TwoWords).chain(primes.take(more)).collect()
            }
            None => return None,
        };
        Some(Self { kinds, modulus })
    }

    /// The total that has these values in the rings, by Garner's algorithm.
    pub fn combine(&self, values: impl IntoIterator<Item = u128>) -> IBig {
        let (mut total, mut product) = (IBig::ZERO, IBig::ONE);
        for (&kind, value) in self.kinds.iter().zip(values) {
            total = match kind {
                Kind::OneWord => (value as i64).into(),
                Kind::TwoWords => (value as i128).into(),
                Kind::Residues(_) if product.is_one() => value.into(),
                Kind::Residues(prime) => {
                    let ring = Residues::new(prime);
                    let missing = ring.sub(ring.wide(value), ring.big(&total));
                    let inverse = power(ring, ring.big(&product), prime - 2);
                    let digit = ring.value(ring.mul(missing, inverse)) as i128;
                    // A digit of the least size keeps the sign of a negative total.
                    let prime = i128::from(prime);
                    total + &product * if digit > prime / 2 { digit - prime } else { digit }
                }
            };
            if self.kinds.len() > 1 {
                product *= kind.modulus();
            }
        }
        reduced(total, self.modulus)
    }
}

/// The remainder from 0 to `modulus` - 1, or `n` itself if there is no modulus.
pub fn reduced(n: IBig, modulus: Option<u64>) -> IBig {
    match modulus {
        Some(modulus) => n.rem_euclid(IBig::from(modulus)).into(),
        None => n,
    }
}

/// Raises `base` to an exponent of at least 1.
#[inline(always)]
pub fn power<R: WordRing>(ring: R, base: R::E, exponent: u64) -> R::E {
    (0..exponent.ilog2()).rev().fold(base, |power, bit| {
        let square = ring.mul(power, power);
        if exponent >> bit & 1 == 1 { ring.mul(square, base) } else { square }
    })
}
