//! Hints to the system about memory, which affect only speed.

use std::sync::Once;

/// Allocates a large table that will be read at random. On Linux it asks for huge pages, which
/// avoid most page faults and TLB misses.
pub fn zeroed<T: Copy + Default>(len: usize) -> Vec<T> {
    let table = vec![T::default(); len];
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        const MADV_HUGEPAGE: i32 = 14;
        unsafe extern "C" {
            fn madvise(start: *const u8, bytes: usize, advice: i32) -> i32;
        }
        let start = table.as_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let bytes = size_of_val(&table[..]).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            debug_assert!(skipped + bytes <= size_of_val(&table[..]));
            // SAFETY: the pages lie within the table, and this advice changes none of their contents.
            unsafe { madvise(start.add(skipped), bytes, MADV_HUGEPAGE) };
        }
    }
    table
}

/// Stops glibc from returning free memory beyond 128 KiB to the system, which would cost every
/// batch new page faults. Freeing one large block raises that threshold to twice the block's size.
pub fn keep_freed_memory() {
    static RAISED: Once = Once::new();
    RAISED.call_once(|| drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20))));
}

/// Whether the system would map `bytes` more. A limit such as `ulimit -v` may forbid it.
pub fn is_available(bytes: usize) -> bool {
    // glibc serves a request of this size by a mapping of its own, and unmaps it when it is freed.
    const ALWAYS_MAPPED: usize = 33 << 20;
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(bytes.max(ALWAYS_MAPPED)).is_ok();
    std::hint::black_box(probe);
    is_granted
}
