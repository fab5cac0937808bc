//! Arrays and maps without pointers. A file can hold them as memory does, so they need no rebuilding.

mod column;
mod groups;
pub mod image;
mod lazy;
mod paged;
mod pairs;

pub use column::Column;
pub use groups::Groups;
pub use lazy::Lazy;
pub use paged::Paged;
pub use pairs::{PairMap, pair, scatter, unpair};

/// Starts bringing an item into the processor's cache, and does not wait for it.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    for line in (0..size_of::<T>()).step_by(64) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch reads nothing that the program can see, and every such processor has it.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast::<i8>().wrapping_add(line));
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = (item, line);
    }
}

#[cfg(test)]
mod tests;
