//! Counts the primes up to each of many bounds. Bounds that are close together share one sieve.

use super::weight::Count;
use super::{Counter, by_sieve, gourdon, parameters};
use crate::base::control::{Control, Interrupt, Steps};
use crate::math::sieve::wheel::{WORD_SPAN, bits_below, wheel_primes};
use crate::math::sieve::{Segment, Sieve, wide};

/// A job spans at least this many integers, which makes it worth a thread.
const JOB_SPAN: u128 = 1 << 24;

impl Counter {
    /// The number of primes up to each of `bounds`, which are sorted.
    pub fn count_each(
        &mut self,
        bounds: &[u128],
        control: &Control,
    ) -> Result<Vec<u128>, Interrupt> {
        let is_close = |&lo: &u128, &hi: &u128| {
            hi - lo < parameters::MIN_X || by_sieve::cost(lo, hi) < gourdon::cost::<Count>(hi)
        };
        let (partial, rest) = bounds.split_at(bounds.partition_point(|&hi| self.table.covers(hi)));
        let mut counts = Vec::with_capacity(bounds.len());
        counts.extend(partial.iter().map(|&hi| self.table.count(hi as u64) as u128));
        let with_costs = |group: &[u128]| {
            let (lo, hi) = (group[0], group[group.len() - 1]);
            (group.len(), Self::cost(0, lo, false), by_sieve::cost(lo + 1, hi))
        };
        let groups: Vec<_> = rest.chunk_by(is_close).map(with_costs).collect();
        let mut steps = Steps::new(control, groups.iter().map(|group| group.1 + group.2).sum());
        for (len, counting, sieving) in groups {
            let group = &bounds[counts.len()..][..len];
            let first = self.count(0, group[0], &steps.next(counting))?;
            counts.push(first);
            let later = counts_after(group, &steps.next(sieving))?;
            counts.extend(later.into_iter().map(|count| first + u128::from(count)));
            self.consider_table(group[len - 1], sieving, control)?;
        }
        Ok(counts)
    }
}

/// The number of primes above `bounds[0]` and up to each later bound. The bounds rise.
pub fn counts_after(bounds: &[u128], control: &Control) -> Result<Vec<u64>, Interrupt> {
    let last = bounds[bounds.len() - 1];
    // The wide sieve starts its own threads.
    if last > u64::MAX.into() {
        return sieve(bounds, control);
    }
    // Each job's first bound is the last bound of the job before it.
    let span = JOB_SPAN.max(512 * last.isqrt());
    let (mut jobs, mut rest) = (Vec::new(), bounds);
    while rest.len() > 1 {
        let len = rest.partition_point(|bound| bound - rest[0] <= span).max(2);
        jobs.push(&rest[..len]);
        rest = &rest[len - 1..];
    }
    let parts = control.map(jobs.len(), |index| {
        if index > 0 {
            control.report(index as f64 / jobs.len() as f64);
        }
        sieve(jobs[index], control)
    })?;
    let mut all = Vec::with_capacity(bounds.len());
    for part in parts {
        let before = all.last().copied().unwrap_or(0);
        all.extend(part.iter().map(|count| before + count));
    }
    Ok(all)
}

/// As [`counts_after`], with one sieve.
fn sieve(bounds: &[u128], control: &Control) -> Result<Vec<u64>, Interrupt> {
    let (lo, last, bounds) = (bounds[0] + 1, bounds[bounds.len() - 1], &bounds[1..]);
    let small = |bound: u128| bound.min(30) as u64;
    let mut counts: Vec<_> =
        bounds.iter().map(|&hi| wheel_primes(small(lo), small(hi)).count() as u64).collect();
    // The wide sieve's segments hold offsets from this number.
    let base = if last > u64::MAX.into() { lo - lo % 30 } else { 0 };
    let waiting = bounds.iter().zip(&mut counts).skip_while(|&(&hi, _)| hi < lo);
    let mut waiting = waiting.map(|(hi, total)| ((hi - base) as u64, total)).peekable();
    let mut before = 0;
    let mut visit = |Segment { low, words }: Segment| {
        let count = |words| Segment { low, words }.count();
        let mut counted = 0;
        while let Some((hi, total)) =
            waiting.next_if(|&(hi, _)| (hi - low) / WORD_SPAN < words.len() as u64)
        {
            let word = ((hi - low) / WORD_SPAN) as usize;
            before += count(&words[counted..word]);
            counted = word;
            let in_word = words[word] & bits_below((hi - low) % WORD_SPAN + 1);
            *total += before + u64::from(in_word.count_ones());
        }
        before += count(&words[counted..]);
    };
    match u64::try_from(last) {
        _ if last < lo => {}
        Ok(last) => Sieve::new(lo as u64, last).for_each_segment(control, visit)?,
        Err(_) => wide::for_each_segment(lo, last, control, &mut visit)?,
    }
    Ok(counts)
}
