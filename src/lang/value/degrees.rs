//! The sine, cosine and tangent of an angle in degrees.
//!
//! Converting to radians first would round twice, and make sin 30° fall short of 0.5. So the angle
//! is reduced exactly, and the Taylor series is summed in double-double arithmetic.

use super::double::Double;

const RADIANS_PER_DEGREE: Double = Double(0.017_453_292_519_943_295, 2.948_652_270_870_168_7e-19);
/// Results are computed times this, so that the low part of a tiny angle does not underflow.
const SCALE: f64 = (1u128 << 120) as f64;

/// The sine of `degrees` plus `quarters` right angles, times [`SCALE`].
fn scaled_sine(degrees: f64, quarters: i64) -> Double {
    let within_turn = degrees % 360.0;
    let right_angles = (within_turn / 90.0).round();
    let reduced = within_turn - 90.0 * right_angles;
    let quadrant = (right_angles as i64 + quarters).rem_euclid(4);
    let radians = |scale: f64| Double(reduced * scale, 0.0).times(RADIANS_PER_DEGREE);
    let (square, is_cosine) = (radians(1.0).times(radians(1.0)), quadrant % 2 == 1);
    let series = (1..=14).rev().fold(Double(1.0, 0.0), |rest, term| {
        let n = f64::from(2 * term - i32::from(is_cosine));
        square.times(rest).over(Double(n * (n + 1.0), 0.0)).complement()
    });
    let scale = if quadrant < 2 { SCALE } else { -SCALE };
    series.times(if is_cosine { Double(scale, 0.0) } else { radians(scale) })
}

pub fn sin(degrees: f64) -> f64 {
    scaled_sine(degrees, 0).0 / SCALE
}

pub fn cos(degrees: f64) -> f64 {
    scaled_sine(degrees, 1).0 / SCALE
}

/// The result is NaN at an odd multiple of 90°.
pub fn tan(degrees: f64) -> f64 {
    scaled_sine(degrees, 0).over(scaled_sine(degrees, 1)).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_angles_of_the_school_table_are_exact() {
        let (half_root_2, half_root_3) = (0.5f64.sqrt(), 0.75f64.sqrt());
        let sines = [0.0, 0.5, half_root_2, half_root_3, 1.0];
        for (angle, sine) in [0.0, 30.0, 45.0, 60.0, 90.0].into_iter().zip(sines) {
            assert_eq!([sin(angle), sin(180.0 - angle), cos(90.0 - angle)], [sine; 3]);
            assert_eq!([sin(-angle), sin(angle + 900.0), cos(angle + 90.0)], [-sine; 3]);
        }
        assert_eq!([tan(45.0), tan(60.0), tan(135.0), tan(180.0)], [1.0, 3f64.sqrt(), -1.0, 0.0]);
        assert!(tan(90.0).is_nan() && tan(-270.0).is_nan());
    }

    #[test]
    fn angles_that_are_exact_in_half_turns_agree_with_the_library() {
        for step in -3000..3000 {
            let half_turns = f64::from(step) / 1024.0;
            assert_eq!(sin(180.0 * half_turns), pxfm::f_sinpi(half_turns));
            assert_eq!(cos(180.0 * half_turns), pxfm::f_cospi(half_turns));
        }
    }
}
