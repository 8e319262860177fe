//! Exact fractions: arithmetic, printing, powers, and the limit on denominators.

use super::check::{gives, refuses};
