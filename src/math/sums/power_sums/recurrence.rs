//! Finds the rows of the primes up to N / t, for a range of *targets* t, in about N^(2/3) steps.
//!
//! Let S(v, p) be the row of the integers in 2..=v that the primes below p leave unstruck. Sieving
//! by p takes away p^k·(S(v / p, p) − S(p − 1, p)) where p² ≤ v. As in the method of Lagarias,
//! Miller and Odlyzko, this is unrolled into *nodes* N / i for i up to a bound, and the *leaves*
//! S(N / ip, p) past the bound are read from one segmented sieve, which all the t share.

use std::ops::Range;

use super::classes::Classes;
use super::integers::Integers;
use super::plan::Plan;
use super::segment::Segment;
use super::wide::{Wide, add_each, divide};
use crate::base::control::{Interrupt, Meter};
use crate::base::cpu::Cpu;
use crate::math::sieve::primes_up_to;
use crate::math::sieve::wheel::WORD_SPAN;

/// At most this many easy leaves are summed between two checks for an interrupt.
const BATCH: usize = 1 << 10;

/// The term μ(d)·d^k·S(N / td, least prime of d) in the row of a target t.
#[derive(Clone, Copy)]
struct Node {
    /// The quotient N / td.
    quotient: u64,
    /// The product td.
    index: u32,
    /// The index of t among the targets.
    target: u32,
    divisor: u32,
    /// The node is sieved by the primes before this index.
    end: u32,
    /// The primes p from this index on give *easy* leaves. Those are below p², so only primes are
    /// left in them.
    easy: u32,
    negative: bool,
}

/// The sum is linear in the integers sieved and in the nodes, so jobs that split either add up.
enum Job {
    /// Add the terms that need no sieve.
    Interior,
    /// Add what the integers in `range` give to every `step`-th node, from the `first`.
    Leaves { range: Range<u64>, first: usize, step: usize },
}

struct Tree<'a> {
    plan: &'a Plan,
    classes: &'a Classes,
    /// The primes up to √N, except for those that rows leave out.
    primes: Vec<u32>,
    /// The nodes are sorted by their index.
    nodes: Vec<Node>,
}

/// Returns the row of each of the plan's targets, without the primes that rows leave out.
pub fn rows<const L: usize>(
    plan: &Plan,
    classes: &Classes,
    memory: usize,
    progress: &Meter,
) -> Result<Vec<Wide<L>>, Interrupt> {
    let tree = Tree::new(plan, classes, progress)?;
    let team = progress.team(memory.saturating_sub(plan.shared_bytes as usize), plan.thread_bytes);
    let jobs = jobs(tree.height() + 1, team.threads());
    let zeros = || vec![Wide::ZERO; (plan.last + 1 - plan.first) as usize * classes.width()];
    let shares = team.share(jobs.len(), |queue| {
        let segment = Segment::new(classes, plan.shape.power, plan.layout);
        let (row, meter) = (vec![Wide::ZERO; classes.width()], progress.clone());
        let mut worker = Worker { tree: &tree, segment, rows: zeros(), row, meter };
        while let Some(job) = queue.take() {
            match &jobs[job] {
                Job::Interior => worker.interior()?,
                Job::Leaves { range, step: 1, .. } => worker.leaves(range, &tree.nodes)?,
                Job::Leaves { range, first, step } => {
                    let nodes = tree.nodes.iter().skip(*first).step_by(*step);
                    worker.leaves(range, &nodes.copied().collect::<Vec<_>>())?;
                }
            }
        }
        Ok(worker.rows)
    })?;
    let mut rows = zeros();
    shares.iter().for_each(|share| add_each(&mut rows, share));
    Ok(rows)
}

/// Most leaves are low, so the lowest piece is split by nodes, and the rest by integers.
fn jobs(end: u64, threads: usize) -> Vec<Job> {
    let pieces = if threads == 1 { 1 } else { 8 * threads as u64 };
    let span = end.div_ceil(pieces).next_multiple_of(30);
    let piece = |low| low..end.min(low + span);
    let lowest = (0..threads).map(|first| Job::Leaves { range: piece(0), first, step: threads });
    let higher = (span..end).step_by(span as usize);
    let higher = higher.map(|low| Job::Leaves { range: piece(low), first: 0, step: 1 });
    lowest.chain([Job::Interior]).chain(higher).collect()
}

impl<'a> Tree<'a> {
    fn new(plan: &'a Plan, classes: &'a Classes, progress: &Meter) -> Result<Self, Interrupt> {
        let mut primes = primes_up_to(plan.limit.isqrt() as u32, progress.control)?;
        let small = primes.partition_point(|&p| u64::from(p) <= classes.modulus.max(5));
        primes.extract_if(..small, |&mut p| classes.sets_aside(p)).for_each(drop);

        let (mut nodes, mut meter) = (Vec::new(), progress.clone());
        // Each entry is a squarefree d, the index of its least prime, and whether μ(d) is negative.
        let mut divisors = vec![(1, primes.len(), false)];
        while let Some((divisor, least, negative)) = divisors.pop() {
            let (below, most) = (&primes[..least], plan.bound / divisor);
            for target in plan.first..=plan.last.min(most) {
                let (index, quotient) = (target * divisor, plan.limit / (target * divisor));
                let end = below.partition_point(|&p| u64::from(p).pow(2) <= quotient);
                let easy = below[..end].partition_point(|&p| {
                    let p = u64::from(p);
                    (p * p).saturating_mul(p) <= quotient || p * index <= plan.bound
                });
                nodes.push(Node {
                    quotient,
                    index: index as u32,
                    target: (target - plan.first) as u32,
                    divisor: divisor as u32,
                    end: end as u32,
                    easy: easy as u32,
                    negative,
                });
                meter.charge(plan.shape.node_cost() / 2.0)?;
            }
            let factors = below.iter().map(|&p| u64::from(p));
            let factors = factors.take_while(|p| p * plan.first <= most).enumerate();
            divisors.extend(factors.map(|(place, p)| (divisor * p, place, !negative)));
        }
        nodes.sort_unstable_by_key(|node| node.index);
        Ok(Self { plan, classes, primes, nodes })
    }

    /// A bound on the argument of every leaf.
    fn height(&self) -> u64 {
        self.plan.limit / (self.plan.bound + 1)
    }
}

struct Worker<'a, const L: usize> {
    tree: &'a Tree<'a>,
    segment: Segment<'a, L>,
    /// This thread's part of the result.
    rows: Vec<Wide<L>>,
    row: Vec<Wide<L>>,
    meter: Meter<'a>,
}

impl<const L: usize> Worker<'_, L> {
    /// Adds `self.row`, multiplied by `factor`, to the row of a node's target, or subtracts it.
    #[inline(always)]
    fn credit(&mut self, node: &Node, factor: u32, subtract: bool) {
        let Tree { plan, classes, .. } = self.tree;
        let weight = Wide::power(u64::from(node.divisor) * u64::from(factor), plan.shape.power);
        let weight = if node.negative == subtract { weight } else { -weight };
        let class = classes.times(classes.of(factor))[classes.of(node.divisor)];
        let sums = &mut self.rows[node.target as usize * classes.width()..];
        classes.add_multiples(sums, class.into(), weight, self.row.iter().copied());
    }

    /// Gives each node its unsieved integers, and p^k·S(p − 1, p) for each prime that sieves it.
    fn interior(&mut self) -> Result<(), Interrupt> {
        let Tree { plan: Plan { shape, limit, .. }, classes, primes, nodes } = self.tree;
        let mut integers = Integers::new(classes, shape.power, *limit);
        let mut order: Vec<_> = nodes.iter().zip(0u32..).map(|(node, i)| (node.end, i)).collect();
        order.sort_unstable();
        let [mut singles, mut pairs] = [(); 2].map(|()| vec![Wide::ZERO; classes.width()]);
        let mut done = 0;
        for (end, node) in order {
            for &p in &primes[done..end as usize] {
                let (class, weight) = (classes.of(p), Wide::power(p.into(), shape.power));
                classes.add_multiples(&mut pairs, class, weight, singles.iter().copied());
                singles[class] += weight;
                self.meter.charge(5.0 + shape.row_cost())?;
            }
            done = end as usize;
            let node = &nodes[node as usize];
            self.row.copy_from_slice(&pairs);
            integers.add_to(&mut self.row, node.quotient);
            self.credit(node, 1, false);
            self.meter.charge(shape.node_cost() / 2.0)?;
        }
        Ok(())
    }

    /// Subtracts the survivors in `range` from each leaf of `nodes` that lies in that range or
    /// above it.
    fn leaves(&mut self, range: &Range<u64>, nodes: &[Node]) -> Result<(), Interrupt> {
        let Tree { plan, classes, primes, .. } = self.tree;
        let (width, height) = (classes.width(), self.tree.height());
        // Rows carry over the survivors of earlier segments: one before each sieving prime, and one
        // after them all.
        let sieving_primes = primes.partition_point(|&p| u64::from(p).pow(2) <= height);
        let mut before = Vec::with_capacity(sieving_primes * width);
        let mut finished = vec![Wide::ZERO; width];
        let visit_cost = Plan::visit_cost(plan.shape, plan.layout);
        let mut low = range.start;
        while low <= height {
            let (high, filled) = if low < range.end {
                let high = range.end.min(low + plan.layout.words as u64 * WORD_SPAN) - 1;
                (high, high)
            } else {
                // One empty segment stands for all that is above the range.
                (height, low)
            };
            self.segment.fill(low, filled);
            self.meter.charge((filled - low) as f64 * plan.shape.sieve_cost())?;
            let sieving = primes.iter().take_while(|&&p| u64::from(p).pow(2) <= high);
            for (place, &p) in sieving.enumerate() {
                if before.len() == place * width {
                    before.extend_from_slice(&finished);
                }
                let before = &mut before[place * width..][..width];
                Cpu::best().vectorised(
                    #[inline(always)]
                    || {
                        self.hard_leaves(nodes, place, low, high, before)?;
                        self.segment.add_total(before);
                        self.segment.cross_off(p.into());
                        self.meter.charge(visit_cost)
                    },
                )?;
            }
            Cpu::best().vectorised(
                #[inline(always)]
                || {
                    self.segment.finish(&mut finished);
                    self.easy_leaves(nodes, low, high)
                },
            )?;
            low = high + 1;
        }
        Ok(())
    }

    /// Sums the *hard* leaves, which are p² or more, from `low` to `high` for the prime p at
    /// `place`.
    #[inline(always)]
    fn hard_leaves(
        &mut self,
        nodes: &[Node],
        place: usize,
        low: u64,
        high: u64,
        before: &[Wide<L>],
    ) -> Result<(), Interrupt> {
        let plan = self.tree.plan;
        let p = u64::from(self.tree.primes[place]);
        let x = divide(plan.limit, p);
        let above = divide(x, high + 1).max(divide(plan.bound, p));
        let through = divide(x, low.max(p * p));
        if above >= through {
            return Ok(());
        }
        let nodes = &nodes[nodes.partition_point(|node| u64::from(node.index) <= above)..];
        let nodes = nodes.iter().take_while(|node| u64::from(node.index) <= through);
        let cost = plan.shape.hard_leaf_cost();
        for node in nodes.filter(|node| place < node.end as usize) {
            self.segment.survivors_through(divide(node.quotient, p), before, &mut self.row);
            self.credit(node, p as u32, true);
            self.meter.charge(cost)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn easy_leaves(&mut self, nodes: &[Node], low: u64, high: u64) -> Result<(), Interrupt> {
        let cost = self.tree.plan.shape.easy_leaf_cost();
        for node in nodes {
            let through = divide(node.quotient, low.max(1));
            // An easy leaf is below p², so neither this node nor a later one has any left.
            if through.saturating_mul(through) <= low {
                break;
            }
            let primes = &self.tree.primes[node.easy as usize..node.end as usize];
            let primes = &primes[..primes.partition_point(|&p| u64::from(p) <= through)];
            let above = divide(node.quotient, high + 1);
            let primes = &primes[primes.partition_point(|&p| u64::from(p) <= above)..];
            for batch in primes.chunks(BATCH) {
                self.row.fill(Wide::ZERO);
                self.segment.convolve(&mut self.row, node.quotient, batch);
                self.credit(node, 1, true);
                self.meter.charge(batch.len() as f64 * cost)?;
            }
        }
        Ok(())
    }
}
