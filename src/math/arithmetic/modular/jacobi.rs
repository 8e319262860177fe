//! The Jacobi symbol, by the binary algorithm, which shifts and subtracts instead of dividing.

/// The Jacobi symbol (a / odd), which is 1, 0 or -1.
pub fn jacobi(mut a: u64, mut odd: u64) -> i32 {
    let mut flips = 0;
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        // Each factor of 2 flips the sign if `odd` is 3 or 5 modulo 8.
        flips ^= u64::from(twos) & (odd >> 1 ^ odd >> 2);
        if a < odd {
            // By quadratic reciprocity, a swap flips the sign if both are 3 modulo 4.
            flips ^= (a & odd) >> 1;
            (a, odd) = (odd, a);
        }
        a -= odd;
    }
    if odd == 1 { 1 - 2 * (flips & 1) as i32 } else { 0 }
}
