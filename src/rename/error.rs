//! Why a renaming did not happen.

use super::path::HOME;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Going on could lose or mix up something.
    #[error("{0}")]
    Refused(String),
    /// An earlier run has to be undone first.
    #[error("a renumbering of this folder was interrupted, and some files may be in {HOME}")]
    Interrupted,
    /// This run failed, and was taken back.
    #[error("{0}; nothing was renamed")]
    TakenBack(Box<Self>),
    /// This run failed, and so did taking it back. It has to be undone.
    #[error("{0}; the run was interrupted")]
    Stuck(Box<Self>),
    #[error(transparent)]
    File(#[from] crate::system::Error),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::rename::error::Error::Refused(format!($($message)*)))
    };
}
pub(super) use refuse;
