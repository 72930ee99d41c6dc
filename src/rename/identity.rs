//! What tells a file from another that takes its name.

use cap_std::fs::Metadata;
use serde::{Deserialize, Serialize};

/// Each part is there where the system tells it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    inode: Option<u64>,
    /// In nanoseconds since 1970. A new file often gets the inode of one that was just removed.
    born: Option<u64>,
    /// A folder has none.
    size: Option<u64>,
}

impl Identity {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let inode = Some(cap_std::fs::MetadataExt::ino(metadata));
        #[cfg(not(unix))]
        let inode = None;
        let age = |born: cap_std::time::SystemTime| {
            born.into_std().duration_since(std::time::UNIX_EPOCH).ok()
        };
        let born =
            metadata.created().ok().and_then(age).and_then(|age| age.as_nanos().try_into().ok());
        Self { inode, born, size: (!metadata.is_dir()).then_some(metadata.len()) }
    }

    /// Whether the two are one file, however it was renamed or edited in place.
    pub fn is(self, other: Self) -> bool {
        self.inode.is_some() && (self.inode, self.born) == (other.inode, other.born)
    }

    /// The best that can be said where inodes do not last: in a copy, or on a memory card.
    pub fn resembles(self, other: Self) -> bool {
        self.size == other.size || (self.born.is_some() && self.born == other.born)
    }
}
