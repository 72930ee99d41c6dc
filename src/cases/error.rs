//! Why the tests were not renumbered or exported.

use super::path::quoted;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Going on could lose or mix up something.
    #[error("{0}")]
    Refused(String),
    #[error("this layout cannot hold scoring groups such as {}", quoted(.0))]
    HasGroups(Vec<u8>),
    #[error(transparent)]
    Rename(#[from] crate::rename::Error),
    #[error(transparent)]
    File(#[from] crate::system::Error),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::cases::error::Error::Refused(format!($($message)*)))
    };
}
pub(super) use refuse;
