//! One budget for the working memory of all the sieves in the process, however many threads run.
//!
//! A smaller block means more passes over the big primes, so blocks shrink only until every core
//! can have one. Further sieves wait, which loses no time since the cores are all busy.

use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::base::control::{Control, Interrupt};

/// A sieve that ends by this number is outside the budget. So a thread that holds a reservation may
/// run one to generate primes, with no risk of deadlock.
pub const LARGEST_UNBUDGETED: u64 = 1 << 40;
/// The bytes that a sieve takes for its stored primes and for their overrun past the block.
const OVERHEAD: u64 = 2 << 20;
/// Blocks shrink no further than this, below which one more core would add almost no speed.
const SMALLEST_BLOCK: u64 = 2 << 20;
/// A waiting sieve checks for an interrupt this often.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub static BUDGET: Budget = Budget::new(256 << 20, || *CORES);
static CORES: LazyLock<u64> = LazyLock::new(|| Control::default().threads() as u64);

pub struct Budget {
    bytes: u64,
    cores: fn() -> u64,
    usage: Mutex<Usage>,
    freed: Condvar,
}

struct Usage {
    taken: u64,
    /// The number of sieves that hold a reservation or are waiting for one.
    sieves: u64,
}

/// The bytes that a sieve takes in all. Its buckets take half as much as its block.
fn footprint(block: u64) -> u64 {
    block + block / 2 + OVERHEAD
}

impl Budget {
    const fn new(bytes: u64, cores: fn() -> u64) -> Self {
        let usage = Mutex::new(Usage { taken: 0, sieves: 0 });
        Self { bytes, cores, usage, freed: Condvar::new() }
    }

    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The block that each of so many `sieves` may have, up to `wanted` bytes.
    fn fair_block(&self, wanted: u64, sieves: u64) -> u64 {
        if sieves * footprint(wanted) <= self.bytes {
            return wanted;
        }
        let share = self.bytes / sieves.min((self.cores)());
        wanted.min((share.saturating_sub(OVERHEAD) / 3 * 2).max(SMALLEST_BLOCK))
    }

    /// Waits until there is room for a block of up to `wanted` bytes. A thread may hold only one
    /// reservation.
    pub fn reserve(
        &'static self,
        wanted: u64,
        control: &Control,
    ) -> Result<Reservation, Interrupt> {
        let mut reservation = Reservation { budget: self, block: 0, taken: 0 };
        let mut usage = self.usage();
        usage.sieves += 1;
        while !reservation.take(self.fair_block(wanted, usage.sieves), &mut usage) {
            control.check()?;
            let waited = self.freed.wait_timeout(usage, POLL_INTERVAL);
            usage = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        Ok(reservation)
    }
}

/// One sieve's part of the budget, which is given back when this is dropped.
pub struct Reservation {
    budget: &'static Budget,
    pub block: u64,
    taken: u64,
}

impl Reservation {
    /// Changes the reservation to suit `block`, and returns whether that fitted the budget.
    fn take(&mut self, block: u64, usage: &mut Usage) -> bool {
        let taken = usage.taken - self.taken + footprint(block);
        let fits = taken <= self.budget.bytes;
        if fits {
            (self.block, self.taken, usage.taken) = (block, footprint(block), taken);
        }
        fits
    }

    /// A sieve calls this before each later block. The reservation shrinks if other sieves have
    /// started, and grows if there is room.
    pub fn renew(&mut self, wanted: u64) {
        let mut usage = self.budget.usage();
        self.take(self.budget.fair_block(wanted, usage.sieves), &mut usage);
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut usage = self.budget.usage();
        usage.taken -= self.taken;
        usage.sieves -= 1;
        self.budget.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WANTED: u64 = 32 << 20;

    #[test]
    fn sieves_beyond_the_budget_wait_until_one_ends() {
        static TWO_CORES: Budget = Budget::new(256 << 20, || 2);
        let impatient = Control::default();
        impatient.cancel();
        let reserve = || TWO_CORES.reserve(WANTED, &impatient).ok();
        let mut reservations: Vec<_> = std::iter::from_fn(reserve).take(64).collect();
        assert_eq!(
            reservations.iter().map(|reservation| reservation.block).collect::<Vec<_>>(),
            [WANTED; 5]
        );
        reservations.pop();
        assert!(reserve().is_some());
    }

    #[test]
    fn blocks_shrink_until_every_core_has_one() {
        static MANY_CORES: Budget = Budget::new(256 << 20, || 16);
        let (control, all_started) = (Control::default(), std::sync::Barrier::new(16));
        let started = std::sync::atomic::AtomicU64::new(0);
        let sieve = || {
            let mut reservation = MANY_CORES.reserve(WANTED, &control).unwrap();
            started.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
            while started.load(std::sync::atomic::Ordering::SeqCst) < 16 {
                reservation.renew(WANTED);
                std::thread::sleep(Duration::from_millis(1));
            }
            all_started.wait();
            assert!(MANY_CORES.usage().taken <= MANY_CORES.bytes && reservation.block > 9 << 20);
        };
        std::thread::scope(|scope| (0..16).for_each(|_| drop(scope.spawn(sieve))));
        assert_eq!(MANY_CORES.usage().taken, 0);
    }
}
