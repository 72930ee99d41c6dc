//! A window on a stream of records, in memory that depends only on the longest of them.

use super::spill::Run;
use crate::engine::memory::Buffer;
use crate::engine::parallel::Threads;
use crate::records::{Framing, Input};
use crate::system::Result;

pub(super) enum Source {
    Input(Box<Input>),
    Run(Run),
}

pub(super) struct Reader {
    source: Source,
    pub framing: Framing,
    buffer: Buffer,
    filled: usize,
}

impl Reader {
    /// The buffer that a reader would like.
    pub const BUFFER: usize = 1 << 16;

    pub fn new(source: Source, framing: Framing, buffer_len: usize) -> Result<Self> {
        Ok(Self { source, framing, buffer: Buffer::zeroed(buffer_len)?, filled: 0 })
    }

    /// What is in the window. It starts with a record, and may end within one.
    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }

    /// Lets the window hold `len` bytes, if it is smaller.
    pub fn widen(&mut self, len: usize) -> Result<()> {
        Ok(self.buffer.grow(len)?)
    }

    /// Drops the first `used` bytes and reads more, and tells how many there were.
    pub fn slide(&mut self, used: usize) -> Result<usize> {
        if used > 0 {
            self.buffer.copy_within(used..self.filled, 0);
            self.filled -= used;
        }
        let kept = self.filled;
        // A long record is searched from its start each time, so each step must add much to it.
        self.buffer.grow(kept + kept / 2 + 1)?;
        let enough = if kept < Self::BUFFER { kept + 1 } else { kept + kept / 2 };
        while self.filled < enough {
            let room = &mut self.buffer[self.filled..];
            let read = match &mut self.source {
                Source::Input(input) => input.read_lines(room, Threads::ONE)?,
                Source::Run(run) => run.read(room)?,
            };
            if read == 0 {
                break;
            }
            self.filled += read;
        }
        Ok(self.filled - kept)
    }
}
