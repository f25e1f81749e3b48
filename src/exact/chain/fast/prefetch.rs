//! A hint for loops that would otherwise spend their time waiting for memory.

/// Starts to bring an item into the cache. The index may be out of range.
#[cfg(target_arch = "x86_64")]
pub(super) fn prefetch<T>(items: &[T], index: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 has the instruction, which reads nothing and accepts any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn prefetch<T>(_: &[T], _: usize) {}
