//! The Jacobi symbol, by the binary algorithm, which shifts and subtracts instead of dividing.

/// The Jacobi symbol of `a` over an odd number.
pub fn jacobi(mut a: u64, mut odd: u64) -> i32 {
    let mut flips = 0;
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        flips ^= u64::from(twos) & (odd >> 1 ^ odd >> 2);
        if a < odd {
            flips ^= (a & odd) >> 1;
            (a, odd) = (odd, a);
        }
        a -= odd;
    }
    if odd == 1 { 1 - 2 * (flips & 1) as i32 } else { 0 }
}
