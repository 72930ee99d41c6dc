//! Folders of test data: finding the tests, renumbering them and exporting them.
//!
//! A path here is bytes, relative to the folder, with `/` between its parts.

mod archive;
mod count;
mod error;
mod evidence;
mod export;
mod family;
mod folders;
mod kattis;
mod layout;
mod listing;
mod numbering;
mod package;
mod pairing;
mod path;
mod pattern;
mod plan;
mod problems;
mod roles;
#[cfg(test)]
mod tests;

pub(crate) use error::Error;
pub(crate) use export::export;
pub(crate) use layout::{Arrangement, Layout};
pub(crate) use listing::Listing;
pub(crate) use pattern::Patterns;
pub(crate) use plan::Plan;
pub(crate) use problems::Problem;
