//! Combines the cycles into a congruence of squares x² ≡ y², and finds a divisor from it.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use super::collector::Collector;
use super::factor_base::FactorBase;
use super::storage::Lists;
use super::{matrix, poll};
use crate::base::control::{Control, Interrupt};

/// A proper divisor of `n`, unless every congruence that the matrix gives is trivial.
pub fn find_divisor(
    n: &UBig,
    base: &FactorBase,
    collector: &Collector,
    seed: u64,
    control: &Control,
) -> Result<Option<UBig>, Interrupt> {
    let cycles = collector.graph.cycles(control)?;
    let odd_columns = odd_columns(base, collector, &cycles, control)?;
    let subsets = matrix::even_subsets(&odd_columns, base.columns(), seed, control)?;
    // Bit k of a relation's word says whether it is in subset k. A relation that occurs in two
    // cycles of a subset cancels out.
    let mut memberships = vec![0; collector.graph.edges.len()];
    for (cycle, subsets) in cycles.iter().zip(subsets) {
        cycle.iter().for_each(|&relation| memberships[relation as usize] ^= subsets);
    }
    for subset in 0..u64::BITS {
        let members = (0..memberships.len()).filter(|&i| memberships[i] >> subset & 1 == 1);
        let divisor = common_divisor(n, base, collector, members, control)?;
        if !divisor.is_one() && divisor != *n {
            return Ok(Some(divisor));
        }
    }
    Ok(None)
}

/// For each cycle, the columns that its relations have an odd number of times.
fn odd_columns(
    base: &FactorBase,
    collector: &Collector,
    cycles: &Lists,
    control: &Control,
) -> Result<Lists, Interrupt> {
    let (mut lists, mut is_odd) = (Lists::default(), vec![false; base.columns()]);
    for (index, cycle) in cycles.iter().enumerate() {
        poll(index, control)?;
        let columns =
            || cycle.iter().flat_map(|&i| &collector.relations.columns[i as usize]).copied();
        columns().for_each(|column| is_odd[column as usize] ^= true);
        lists.push(columns().filter(|&column| std::mem::take(&mut is_odd[column as usize])));
    }
    Ok(lists)
}

/// gcd(x + y, n), for relations whose product is x² ≡ y².
fn common_divisor(
    n: &UBig,
    base: &FactorBase,
    Collector { relations, graph, .. }: &Collector,
    members: impl Iterator<Item = usize>,
    control: &Control,
) -> Result<UBig, Interrupt> {
    let (mut x, mut y) = (UBig::ONE, UBig::ONE);
    let mut unpaired = vec![false; base.columns() + graph.primes.len()];
    let (unpaired_small, unpaired_large) = unpaired.split_at_mut(base.columns());
    for (step, member) in members.enumerate() {
        poll(step, control)?;
        x *= UBig::from_le_bytes(&relations.roots[member]);
        multiply_pairs(&mut y, &relations.columns[member], &base.primes, unpaired_small);
        multiply_pairs(&mut y, &graph.edges[member], &graph.primes, unpaired_large);
        for product in [&mut x, &mut y] {
            if product.bit_len() > 1024 {
                *product %= n;
            }
        }
    }
    Ok(((x + y) % n).gcd(n))
}

/// Multiplies `product` by a prime every second time that its index occurs, which builds the square
/// root of the primes' product.
fn multiply_pairs(product: &mut UBig, indices: &[u32], primes: &[u32], unpaired: &mut [bool]) {
    for &index in indices {
        unpaired[index as usize] ^= true;
        // The column after the primes stands for -1, whose square root may be left out.
        if let (false, Some(&prime)) = (unpaired[index as usize], primes.get(index as usize)) {
            *product *= prime;
        }
    }
}
