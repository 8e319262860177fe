//! The graph of the double large prime variation (Lenstra and Manasse, 1994).
//!
//! Its vertices are 1 and the large primes, and each relation is an edge between its two large
//! primes. Around a cycle each large prime occurs twice, so a cycle is as good as a relation with
//! no large prime.

use foldhash::HashMap;

use super::poll;
use super::storage::Lists;
use crate::base::control::{Control, Interrupt};

#[derive(Default)]
pub struct Graph {
    vertices: HashMap<u32, u32>,
    /// The large prime of each vertex.
    pub primes: Vec<u32>,
    /// A union-find forest of the components. An edge within one component adds a cycle.
    parents: Vec<u32>,
    pub edges: Vec<[u32; 2]>,
    /// The number of independent cycles. A relation with no large prime is a loop at 1.
    pub cycle_count: usize,
}

impl Graph {
    pub fn add(&mut self, large_primes: [u32; 2]) {
        let ends = large_primes.map(|prime| self.vertex(prime));
        let [a, b] = ends.map(|end| self.find(end));
        self.cycle_count += usize::from(a == b);
        self.parents[a.max(b) as usize] = a.min(b);
        self.edges.push(ends);
    }

    fn vertex(&mut self, prime: u32) -> u32 {
        *self.vertices.entry(prime).or_insert_with(|| {
            let vertex = self.primes.len() as u32;
            self.primes.push(prime);
            self.parents.push(vertex);
            vertex
        })
    }

    /// The representative of a vertex's component, with path halving.
    fn find(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let above = self.parents[self.parents[vertex as usize] as usize];
            self.parents[vertex as usize] = above;
            vertex = above;
        }
        vertex
    }

    /// The edges of each cycle in a basis. Each cycle is one edge outside a spanning forest, with
    /// the paths from its two ends up to where they meet.
    pub fn cycles(&self, control: &Control) -> Result<Lists, Interrupt> {
        let forest = self.spanning_forest(control)?;
        let (mut cycles, mut cycle) = (Lists::default(), Vec::new());
        for (edge, &ends) in (0..).zip(&self.edges) {
            poll(edge as usize, control)?;
            if ends.iter().any(|&end| forest[end as usize].edge == edge) {
                continue;
            }
            let [mut deeper, mut other] = ends;
            cycle.push(edge);
            while deeper != other {
                if forest[deeper as usize].depth < forest[other as usize].depth {
                    (deeper, other) = (other, deeper);
                }
                let up = forest[deeper as usize].edge;
                cycle.push(up);
                deeper = self.across(up, deeper);
            }
            cycles.push(cycle.drain(..));
        }
        Ok(cycles)
    }

    /// The other end of an edge.
    fn across(&self, edge: u32, vertex: u32) -> u32 {
        let [a, b] = self.edges[edge as usize];
        a ^ b ^ vertex
    }

    /// A spanning forest. It is grown breadth first and from the vertex 1, which keeps the cycles
    /// short.
    fn spanning_forest(&self, control: &Control) -> Result<Vec<Link>, Interrupt> {
        // Each vertex has a linked list of the ends of its edges. End e belongs to edge e / 2.
        let (mut firsts, mut nexts) = (vec![NONE; self.primes.len()], Vec::new());
        for (end, &vertex) in self.edges.as_flattened().iter().enumerate() {
            poll(end, control)?;
            nexts.push(std::mem::replace(&mut firsts[vertex as usize], end as u32));
        }
        let mut forest = vec![Link { edge: NONE, depth: NONE }; self.primes.len()];
        let (mut queue, mut steps) = (std::collections::VecDeque::new(), 0);
        for root in self.vertices.get(&1).copied().into_iter().chain(0..self.primes.len() as u32) {
            if forest[root as usize].depth == NONE {
                forest[root as usize].depth = 0;
                queue.push_back(root);
            }
            while let Some(vertex) = queue.pop_front() {
                let (mut end, depth) = (firsts[vertex as usize], forest[vertex as usize].depth + 1);
                while end != NONE {
                    steps += 1;
                    poll(steps, control)?;
                    let neighbour = self.across(end / 2, vertex);
                    if forest[neighbour as usize].depth == NONE {
                        forest[neighbour as usize] = Link { edge: end / 2, depth };
                        queue.push_back(neighbour);
                    }
                    end = nexts[end as usize];
                }
            }
        }
        Ok(forest)
    }
}

const NONE: u32 = u32::MAX;

/// The edge from a vertex to its parent in the forest, and the vertex's distance from the root.
#[derive(Clone, Copy)]
struct Link {
    edge: u32,
    depth: u32,
}
