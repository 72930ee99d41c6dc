//! The orders of versions, one for each scheme.

pub(super) mod debian;
pub(super) mod release;
pub(super) mod rpm;
pub(super) mod semver;
pub(super) mod version;
mod vocabulary;
