//! Stores whole factorisations end to end in one array. A first pass over the hits counts each
//! term's primes, and a second puts them in place. Twos are left out, since a term's low bits show
//! them.

use super::hits::Hits;

pub struct Lists {
    /// `starts[i]` is where the sieved primes of term i start. One more entry marks the end.
    starts: Vec<u32>,
    primes: Vec<u32>,
    /// What the sieve left of each term: 1, or its greatest prime.
    cofactors: Vec<i64>,
}

impl Lists {
    pub fn new(len: usize) -> Self {
        let mut starts = Vec::with_capacity(len + 1);
        starts.push(0);
        Self { starts, primes: Vec::with_capacity(3 * len), cofactors: Vec::with_capacity(len) }
    }

    /// Appends the current block.
    pub fn append(&mut self, hits: &Hits, cofactors: &[i64]) {
        self.cofactors.extend_from_slice(cofactors);
        let done = self.starts.len();
        self.starts.resize(done + cofactors.len(), 0);
        // Each entry holds its term's count of primes, then their start, and finally their end.
        let block = &mut self.starts[done..];
        each_odd_hit(hits, block, |count, _| *count += 1);
        let mut end = self.primes.len();
        for entry in block.iter_mut() {
            (*entry, end) = (end as u32, end + *entry as usize);
        }
        assert!(u32::try_from(end).is_ok(), "a segment has fewer than 2^32 primes");
        self.primes.resize(end, 0);
        let primes = &mut self.primes[..];
        each_odd_hit(hits, block, |next, prime| {
            primes[*next as usize] = prime;
            *next += 1;
        });
    }

    /// Appends a term with these odd primes, which are rising.
    pub fn push(&mut self, primes: &[u64]) {
        let (&greatest, others) = primes.split_last().unwrap_or((&1, &[]));
        self.primes.extend(others.iter().map(|&prime| prime as u32));
        self.starts.push(self.primes.len() as u32);
        self.cofactors.push(greatest as i64);
    }

    #[inline]
    pub fn each_odd_prime(&self, position: usize, mut visit: impl FnMut(u64)) {
        let sieved = self.starts[position] as usize..self.starts[position + 1] as usize;
        self.primes[sieved].iter().for_each(|&prime| visit(prime.into()));
        if self.cofactors[position] > 1 {
            visit(self.cofactors[position] as u64);
        }
    }
}

fn each_odd_hit(hits: &Hits, block: &mut [u32], mut visit: impl FnMut(&mut u32, u32)) {
    for run in hits.runs.iter().filter(|run| run.prime != 2) {
        run.each(block, |entry| visit(entry, run.prime));
    }
    for hit in &hits.bucket {
        visit(&mut block[usize::from(hit.position)], hit.prime);
    }
}
