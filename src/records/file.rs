//! The bytes of a file or a pipe.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::engine::parallel::{self, Threads};
use crate::system;

pub(super) struct InputFile {
    file: File,
    /// Bytes of a regular file that have not been read.
    unread: Option<u64>,
    /// A terminal can be read again after its end, so the end is remembered.
    at_end: bool,
}

impl InputFile {
    pub fn new(mut file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        let unread = if metadata.is_file() {
            file.stream_position().ok().map(|position| metadata.len().saturating_sub(position))
        } else {
            system::widen_if_pipe(&file);
            None
        };
        Ok(Self { file, unread, at_end: false })
    }

    pub fn unread(&self) -> Option<usize> {
        self.unread?.try_into().ok()
    }

    /// Reads a large piece of a regular file on several threads. A memory map would be no faster,
    /// and would turn a file that shrinks into a crash.
    pub fn read_in_parallel(&mut self, buffer: &mut [u8], threads: Threads) -> io::Result<usize> {
        const PIECE: usize = 2 << 20;
        let len = buffer.len().min(self.unread().unwrap_or(0));
        if len <= PIECE || self.at_end {
            return self.read(buffer);
        }
        let start = self.file.stream_position()?;
        let pieces = buffer[..len].chunks_mut(PIECE).zip((start..).step_by(PIECE));
        let read = |(piece, offset)| system::read_at(&self.file, piece, offset);
        // After a failure, a plain read finds the true end or reports the error.
        let is_whole = parallel::map(threads.count(), pieces, read).iter().all(io::Result::is_ok);
        self.unread = self.unread.filter(|_| is_whole).map(|unread| unread - len as u64);
        self.file.seek(SeekFrom::Start(if is_whole { start + len as u64 } else { start }))?;
        if is_whole { Ok(len) } else { self.read(buffer) }
    }
}

impl Read for InputFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.at_end && !buffer.is_empty() {
            match self.file.read(buffer) {
                Ok(0) => self.at_end = true,
                Ok(read) => {
                    self.unread = self.unread.map(|unread| unread.saturating_sub(read as u64));
                    return Ok(read);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(0)
    }
}
