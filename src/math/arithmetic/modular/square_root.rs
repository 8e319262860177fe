//! Square roots modulo a prime, by the Tonelli-Shanks algorithm.

use super::{Montgomery64, Ring, jacobi};

/// A square root of `a` modulo the prime `p`, if there is one. It needs a < p < 2^32.
pub fn square_root(a: u64, p: u64) -> Option<u64> {
    if a <= 1 {
        return Some(a);
    }
    // The Jacobi symbol (d / p) depends only on p modulo 4d, so it is quick if a or -a is small.
    let symbol = |d: u64| jacobi(d, p % (4 * d));
    let size = a.min(p - a);
    if (symbol(size) == 1) == (size != a && p % 4 == 3) {
        return None;
    }
    let mut order = (p - 1).trailing_zeros();
    let non_square = if order == 1 { 1 } else { (2..p).find(|&z| symbol(z) == -1)? };
    let ring = Montgomery64::new(p);
    let (a, non_square) = (ring.encode(a), ring.small(non_square));
    let [of_a, of_non_square] = ring.pow([a, non_square], p >> (order + 1));
    let mut generator = ring.mul(&ring.square(&of_non_square), &non_square);
    // The loop keeps root² = a * error, and halves the order of `error` until that is 1.
    let mut root = ring.mul(&of_a, &a);
    let mut error = ring.mul(&root, &of_a);
    while error != ring.one() {
        order -= 1;
        let square = ring.square(&generator);
        if (1..order).fold(error, |x, _| ring.square(&x)) != ring.one() {
            (root, error) = (ring.mul(&root, &generator), ring.mul(&error, &square));
        }
        generator = square;
    }
    Some(ring.decode(root))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_squares_have_roots() {
        for p in [2, 3, 5, 17, 97, 257, 769, 1019] {
            for a in 0..p {
                let expected = (0..p).any(|x| x * x % p == a).then_some(a);
                assert_eq!(square_root(a, p).map(|root| root * root % p), expected);
            }
        }
    }
}
