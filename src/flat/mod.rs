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
