//! Counts the primes between many bounds that lie close together, with one pass of the sieve.

use super::bitmap::rank;
use crate::control::{Control, Interrupt};
use crate::primes::sieve::wheel::{WORD_SPAN, wheel_primes};
use crate::primes::sieve::{Segment, Sieve};

/// The least span of a job, which repays starting a thread.
const JOB_SPAN: u64 = 1 << 24;

/// The number of primes above `bounds[0]` and up to each later bound. The bounds rise.
pub fn counts(bounds: &[u64], control: &Control) -> Result<Vec<u64>, Interrupt> {
    // Each job shares its first bound with the one before.
    let span = JOB_SPAN.max(512 * bounds[bounds.len() - 1].isqrt());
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

/// As [`counts`], on one thread.
fn sieve(bounds: &[u64], control: &Control) -> Result<Vec<u64>, Interrupt> {
    let (lo, bounds) = (bounds[0].saturating_add(1), &bounds[1..]);
    let mut counts: Vec<_> = bounds.iter().map(|&hi| wheel_primes(lo, hi).count() as u64).collect();
    let mut waiting = bounds.iter().zip(&mut counts).skip_while(|&(&hi, _)| hi < lo).peekable();
    let mut sieve = Sieve::new(lo, bounds[bounds.len() - 1]);
    let mut before = 0;
    while let Some(Segment { low, words }) = sieve.next_segment(control)? {
        let count = |words| Segment { low, words }.count();
        let mut counted = 0;
        while let Some((hi, total)) =
            waiting.next_if(|&(hi, _)| (hi - low) / WORD_SPAN < words.len() as u64)
        {
            let (word, bits) =
                (((hi - low) / WORD_SPAN) as usize, rank((hi - low) % WORD_SPAN + 1));
            before += count(&words[counted..word]);
            counted = word;
            *total += before
                + u64::from((words[word] & !u64::MAX.unbounded_shl(bits as u32)).count_ones());
        }
        before += count(&words[counted..]);
    }
    Ok(counts)
}
