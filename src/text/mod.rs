//! Bytes in and out: encodings, line ends, and files that appear whole or not at all.

mod draft;
mod escape;
mod input;
pub(crate) mod leftovers;
mod output;
mod system;
mod utf16;

use std::io;

pub(crate) use draft::{Draft, folder_of};
pub(crate) use escape::{Escaped, Quoted, counted};
pub(crate) use input::Input;
pub(crate) use output::Output;
#[cfg(any(target_os = "linux", target_vendor = "apple"))]
pub(crate) use system::rename_new_at;
pub(crate) use system::{free_descriptors, os_string, read_at, reason, rename_new, sync_folder};

/// What ends a line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum LineEnd {
    /// LF or CRLF.
    #[default]
    Newline,
    /// NUL, and every other byte is data.
    Nul,
}

impl LineEnd {
    /// The last byte of every line.
    pub fn byte(self) -> u8 {
        match self {
            Self::Newline => b'\n',
            Self::Nul => 0,
        }
    }

    /// What is compared of a line that has lost its last byte.
    #[inline]
    pub fn content(self, line: &[u8]) -> &[u8] {
        match (self, line) {
            (Self::Newline, [content @ .., b'\r']) => content,
            _ => line,
        }
    }
}

/// A failed operation on a file. `name` is ready to print.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {name}: {}{advice}", reason(.cause))]
pub(crate) struct Error {
    action: &'static str,
    name: String,
    cause: io::Error,
    advice: &'static str,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(action: &'static str, name: impl ToString, cause: io::Error) -> Self {
        Self { action, name: name.to_string(), cause, advice: "" }
    }

    /// Makes the error of `action` on `path`, for `map_err`.
    pub fn on(action: &'static str, path: &std::path::Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::new(action, Quoted::path(path), cause)
    }

    pub fn with_advice(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }

    pub fn is_closed_pipe(&self) -> bool {
        self.cause.kind() == io::ErrorKind::BrokenPipe
    }
}

/// Is told how long work goes on.
pub(crate) trait Progress: Sync {
    fn start(&self, stage: Stage, total_bytes: Option<u64>);
    fn advance(&self, bytes: usize);
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Reading,
    Merging,
    Writing,
}

impl Progress for () {
    fn start(&self, _: Stage, _: Option<u64>) {}
    fn advance(&self, _: usize) {}
}
