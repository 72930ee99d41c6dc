//! Folders of test data: finding the tests, renumbering them and exporting them.
//!
//! A path here is bytes, relative to the folder, with `/` between its parts.

mod disk;
mod export;
pub(crate) mod journal;
mod json_path;
mod layout;
mod listing;
mod numbering;
mod pairing;
mod path;
mod pattern;
mod plan;
mod roles;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use disk::{Access, Folder};
pub(crate) use export::export;
pub(crate) use json_path::JsonPath;
pub(crate) use layout::{Arrangement, Layout};
pub(crate) use listing::{Listing, Problem};
pub(crate) use pattern::Patterns;
pub(crate) use plan::{Plan, Style};
#[cfg(any(test, fuzzing))]
pub(crate) use walk::entries_named;
pub(crate) use walk::walk;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Going on could lose or mix up something.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    File(#[from] crate::system::Error),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::cases::Error::Refused(format!($($message)*)))
    };
}
use refuse;
