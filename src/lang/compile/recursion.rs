//! Finds the functions that call themselves or each other: the strongly connected components of the
//! call graph, by Kosaraju's algorithm.

use crate::lang::program::{Recursion, UserFunction};

pub struct CallSite {
    pub caller: usize,
    pub callee: usize,
    pub is_tail: bool,
}

pub fn classify(functions: &mut [UserFunction], sites: &[CallSite]) {
    let count = functions.len();
    let (mut callees, mut callers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for site in sites {
        callees[site.caller].push(site.callee);
        callers[site.callee].push(site.caller);
    }
    let (mut seen, mut finished) = (vec![false; count], Vec::new());
    (0..count).for_each(|start| search(start, &mut callees, &mut seen, |done| finished.push(done)));
    seen.fill(false);
    for &start in finished.iter().rev() {
        search(start, &mut callers, &mut seen, |member| functions[member].cycle = start);
    }
    let mut kinds = vec![Recursion::None; count];
    for site in sites.iter().filter(|it| functions[it.caller].cycle == functions[it.callee].cycle) {
        let kind = &mut kinds[functions[site.caller].cycle];
        *kind = if site.is_tail && *kind != Recursion::Nested {
            Recursion::Tail
        } else {
            Recursion::Nested
        };
    }
    functions.iter_mut().for_each(|function| function.recursion = kinds[function.cycle]);
}

/// Passes the effect of each function on to those that call it, directly or not.
pub fn spread_effects(functions: &mut [UserFunction], sites: &[CallSite]) {
    let mut callers = vec![Vec::new(); functions.len()];
    sites.iter().for_each(|site| callers[site.callee].push(site.caller));
    let mut seen = vec![false; functions.len()];
    for start in 0..functions.len() {
        if functions[start].has_effect {
            search(start, &mut callers, &mut seen, |caller| functions[caller].has_effect = true);
        }
    }
}

/// A depth-first search that uses up the edges, with its own stack since a chain of definitions
/// may be long.
fn search(
    start: usize,
    edges: &mut [Vec<usize>],
    seen: &mut [bool],
    mut finish: impl FnMut(usize),
) {
    let (mut path, mut next) = (Vec::new(), Some(start));
    loop {
        match next {
            Some(vertex) if !std::mem::replace(&mut seen[vertex], true) => path.push(vertex),
            Some(_) => {}
            None => path.pop().into_iter().for_each(&mut finish),
        }
        let Some(&current) = path.last() else { return };
        next = edges[current].pop();
    }
}
