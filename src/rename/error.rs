//! Why a renaming did not happen.

use super::path::{HOME, quoted};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Going on could lose or mix up something.
    #[error("{0}")]
    Refused(String),
    /// An earlier run has to be undone first.
    #[error("a renaming of this folder was interrupted, and some files may be in {HOME}")]
    Interrupted,
    /// This run failed, and was taken back.
    #[error("{0}; nothing was renamed")]
    TakenBack(Box<Self>),
    /// This run failed, and so did taking it back. It has to be undone.
    #[error("{0}; the run was interrupted")]
    Stuck(Box<Self>),
    #[error("cannot undo: {} is gone", quoted(.0))]
    Gone(Vec<u8>),
    #[error("cannot undo: {} is not the file that was given this name", quoted(.0))]
    Replaced(Vec<u8>),
    /// `choices` has the position of each, and its spelling in `example`.
    #[error("more than one number varies in names such as {}", quoted(.example))]
    SeveralCounts { example: Vec<u8>, choices: Vec<(usize, Vec<u8>)> },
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
