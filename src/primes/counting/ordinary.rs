//! The two cheap terms: the ordinary leaves Φ0, and the corrections Σ.

use std::num::Wrapping;

use super::bitmap::{BYTE_RESIDUES, quotient, rank};
use super::cofactors::Batch;
use super::plan::{Tables, WHEEL, cube_root};
use super::weight::{ONE, Total, Weight, ZERO};

/// The part of Φ0 that comes from the m in `(above, most]`.
pub fn ordinary_leaves<W: Weight>(tables: &Tables, range: (u64, u64), batch: &mut Batch) -> Total {
    let (x, sieved) = (tables.plan.x, &tables.primes[WHEEL..tables.plan.k]);
    let leaves = |divisors: &[u32]| -> Total {
        let leaf = |m| W::of(m) * phi::<W>(quotient(x, m), sieved);
        divisors.iter().map(|&m| leaf(m.into())).sum()
    };
    let mut total = ZERO;
    tables.cofactors.visit(tables.cpu, tables.last_ordinary(), range, batch, |[odd, even]| {
        total += leaves(even) - leaves(odd);
    });
    total
}

/// The weight of the numbers of the wheel up to `t` that none of `primes` divides.
#[inline]
fn phi<W: Weight>(t: u64, primes: &[u32]) -> Total {
    let mut total = wheel_weight::<W>(t);
    for (index, &p) in primes.iter().enumerate() {
        total -= W::of(p.into()) * phi::<W>(t / u64::from(p), &primes[..index]);
    }
    total
}

/// The weight of all the numbers of the wheel up to `t`.
#[inline]
fn wheel_weight<W: Weight>(t: u64) -> Total {
    let (turns, rest) = (t / 30, rank(t % 30 + 1));
    if !W::SUMS {
        return Wrapping((8 * turns + rest as u64).into());
    }
    // The residues add up to 120, so the first n turns add up to 120 n².
    let residues: u8 = BYTE_RESIDUES[(1 << rest) - 1].iter().sum();
    W::of(30 * turns) * W::of(4 * turns + rest as u64) + W::of(residues.into())
}

/// Σ, given the weight of the primes in (y, √x] and the sum of the squares of their weights.
pub fn sigma<W: Weight>(tables: &Tables, large: Total, large_squares: Total) -> Total {
    let (x, y) = (tables.plan.x, tables.plan.y);
    let (x_star, v, x3) = (tables.plan.x_star(), (x / y).isqrt(), cube_root(x));
    let f = |t| tables.pi.total::<W>(t);
    let over = |above, most, term: &dyn Fn(u64) -> Total| -> Total {
        tables.each_prime(above, most).map(|p| W::of(p) * term(p)).sum()
    };
    let square = |total: Total| total * total;
    // The products of two different primes of a range. No square here wraps, so halving is exact.
    let pairs = |total: Total, squares: Total| (square(total) - squares) >> 1;

    let sigma0 = f(y) - ONE + f(y) * large + pairs(large, large_squares);
    let sigma1 = pairs(f(y) - f(x3), over(x3, y, &W::of));
    let sigma2 = f(y) * (f(x3) - f(x_star) - over(x_star, v, &|p| f(p - 1)));
    let sigma3 = over(x_star, x3, &|p| f(p) * (f(p - 1) - ONE));
    let sigma4 = f(y) * over(x_star, v, &|p| f(x / y / p));
    let sigma5 = over(v, x3, &|p| W::of(p) * f(x / (p * p)));
    let sigma6 = over(x_star, x3, &|p| square(f((x / p).isqrt())));
    sigma0 + sigma1 + sigma2 + sigma3 + sigma4 + sigma5 - sigma6
}
