//! Chooses the instruction set for the kernels at run time, so that a plain build is fast.

use std::sync::OnceLock;

/// An instruction set that this processor is known to run. Only this module makes one, which is
/// what lets a safe function call a `target_feature` kernel after matching on [`Cpu::level`].
#[derive(Clone, Copy, Debug)]
pub struct Cpu(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Portable,
    /// NEON or WebAssembly SIMD, which is fixed at compile time.
    Simd128,
    /// The features `avx2,fma,popcnt,bmi1,bmi2,lzcnt`.
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// The features of `Avx2`, and `avx512f,avx512dq,avx512bw,avx512vl`.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Cpu {
    /// The best level, or the lower one that `PRIMEPLAY_SIMD` names.
    #[inline]
    pub fn best() -> Self {
        static BEST: OnceLock<Cpu> = OnceLock::new();
        *BEST.get_or_init(|| {
            let wanted = std::env::var("PRIMEPLAY_SIMD").unwrap_or_default();
            let mut all = Self::all();
            let named = all.iter().find(|cpu| format!("{:?}", cpu.0).eq_ignore_ascii_case(&wanted));
            named.copied().or_else(|| all.pop()).unwrap_or(Self(Level::Portable))
        })
    }

    /// Every level that this processor runs, the portable one first.
    pub fn all() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        {
            macro_rules! has {
                ($($feature:tt)*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
            }
            if has!("avx2" "fma" "popcnt" "bmi1" "bmi2" "lzcnt") {
                let mut all = vec![Self(Level::Portable), Self(Level::Avx2)];
                if has!("avx512f" "avx512dq" "avx512bw" "avx512vl") {
                    all.push(Self(Level::Avx512));
                }
                return all;
            }
        }
        if cfg!(any(target_feature = "neon", target_feature = "simd128")) {
            return vec![Self(Level::Portable), Self(Level::Simd128)];
        }
        vec![Self(Level::Portable)]
    }

    /// Runs `work` with AVX2 enabled if this level has it. Only code inlined into `work` gains.
    #[inline(always)]
    pub fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,fma,popcnt,bmi1,bmi2,lzcnt")]
        fn avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        match self.0 {
            Level::Portable | Level::Simd128 => work(),
            // SAFETY: a `Cpu` of this level exists only where its features were detected.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe { avx2(work) },
        }
    }

    #[inline]
    pub fn level(self) -> Level {
        // A constant keeps the portable kernels out of the web page, which never runs them.
        if cfg!(all(target_feature = "simd128", not(test))) { Level::Simd128 } else { self.0 }
    }
}
