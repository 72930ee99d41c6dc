//! Sorted runs on disk. All runs of a pass share one file a folder, so that any number of them
//! needs few descriptors. The files have no names, so no kind of exit can leave one behind.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Sink;
use crate::system::{self, Error, Result};

pub(super) struct Spill<'a> {
    folders: &'a [PathBuf],
    files: Vec<Arc<SpillFile>>,
    runs: usize,
}

struct SpillFile {
    file: File,
    folder: PathBuf,
}

#[derive(Clone)]
pub(super) struct Run {
    home: Arc<SpillFile>,
    unread: Range<u64>,
}

/// An empty `TMPDIR` would mean the current folder.
fn system_folder() -> PathBuf {
    Some(std::env::temp_dir()).filter(|folder| *folder != Path::new("")).unwrap_or("/tmp".into())
}

fn error(action: &'static str, folder: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| {
        // The message of a failed creation would name a file that never was.
        let cause = if cause.get_ref().is_some() { cause.kind().into() } else { cause };
        Error::TemporaryFile { action, folder: folder.into(), cause }
    }
}

impl<'a> Spill<'a> {
    pub fn new(folders: &'a [PathBuf]) -> Self {
        Self { folders, files: Vec::new(), runs: 0 }
    }

    /// Makes a run of what `produce` writes.
    pub fn write(&mut self, produce: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Run> {
        let turn = self.runs % self.folders.len().max(1);
        if turn == self.files.len() {
            let folder = self.folders.get(turn).cloned().unwrap_or_else(system_folder);
            let file = tempfile::tempfile_in(&folder).map_err(error("make", &folder))?;
            self.files.push(Arc::new(SpillFile { file, folder }));
        }
        self.runs += 1;

        let home = &self.files[turn];
        let failed = error("write", &home.folder);
        let position = || (&home.file).stream_position().map_err(&failed);
        let start = position()?;
        produce(&mut |piece: &[u8]| (&home.file).write_all(piece).map_err(&failed))?;
        Ok(Run { home: Arc::clone(home), unread: start..position()? })
    }
}

impl Run {
    pub fn len(&self) -> u64 {
        self.unread.end - self.unread.start
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let len = self.len().min(buffer.len() as u64) as usize;
        system::read_at(&self.home.file, &mut buffer[..len], self.unread.start)
            .map_err(error("read", &self.home.folder))?;
        self.unread.start += len as u64;
        Ok(len)
    }
}
