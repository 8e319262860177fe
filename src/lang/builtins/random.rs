//! Picks one member of a range at random.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::membership::is_member;
use super::prime_range::end_prime;
use crate::base::error::Result;
use crate::lang::value::{End, Members, Range, Value};
use crate::lang::workspace::Workspace;

/// The range must be finite. Returns None if it is empty.
pub fn member_of(work: &mut Workspace, range: &Range) -> Result<Option<Value>> {
    let mut range = range.clone();
    if range.members != Members::Integers {
        range.low = range.low.max(IBig::from(2));
    }
    let width = range.width().unwrap_or_default().unsigned_abs();
    // Drawing integers until one is a member leaves every member as likely as the next.
    for tries in (0u64..).take_while(|_| !width.is_zero()) {
        work.charge(20 + 8 * range.bytes())?;
        let n = &range.low + work.draws()?.below_big(&width);
        if is_member(work, &n, range.members)? {
            return Ok(Some(n.into()));
        }
        if tries == 100 && end_prime(work, &range, End::First)?.is_none() {
            break;
        }
    }
    Ok(None)
}
