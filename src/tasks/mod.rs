//! The three tasks. `files` needs no solver of its own: it is the natural order.

pub mod chains;
#[cfg(feature = "cli")]
pub(crate) mod contest;
pub mod digits;
