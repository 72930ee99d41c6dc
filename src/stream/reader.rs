//! One line at a time with its key, in memory that depends only on the longest line.

use std::ops::Range;

use super::spill::Run;
use crate::engine::Encode;
use crate::engine::parallel::Threads;
use crate::records::{Framing, Input};
use crate::system::{Progress, Result};

pub(super) enum Source {
    Input(Box<Input>),
    Run(Run),
}

impl From<Input> for Source {
    fn from(input: Input) -> Self {
        Self::Input(Box::new(input))
    }
}

impl From<Run> for Source {
    fn from(run: Run) -> Self {
        Self::Run(run)
    }
}

pub(super) struct Reader {
    source: Source,
    framing: Framing,
    buffer: Vec<u8>,
    filled: usize,
    /// The current line, with its terminator.
    line: Range<usize>,
    pub key: Vec<u8>,
    unreported: usize,
}

impl Reader {
    /// The buffer that a reader would like.
    pub const BUFFER: usize = 1 << 16;

    pub fn new(source: Source, framing: Framing, buffer_len: usize) -> Self {
        Self {
            source,
            framing,
            buffer: vec![0; buffer_len],
            filled: 0,
            line: 0..0,
            key: Vec::new(),
            unreported: 0,
        }
    }

    /// The current line, with its line end.
    #[inline]
    pub fn line(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    /// The current line, without its line end.
    pub fn content(&self) -> &[u8] {
        self.framing.line_end().content(&self.buffer[self.line.start..self.line.end - 1])
    }

    /// Moves to the next line, and tells whether there is one.
    #[inline]
    pub fn advance(&mut self, encode: &mut impl Encode) -> Result<bool> {
        let mut start = self.line.end;
        let end = loop {
            if let Some(at) = self.framing.ends(&self.buffer[start..self.filled]).next() {
                break start + at;
            }
            if !self.refill(std::mem::take(&mut start))? {
                return Ok(false);
            }
        };
        self.line = start..end + 1;
        self.key.clear();
        encode(&self.buffer[start..end], &mut self.key);
        Ok(true)
    }

    /// Tells `progress` of the bytes that were read since it was last told.
    #[inline]
    pub fn report(&mut self, progress: &dyn Progress) {
        if self.unreported > 0 {
            progress.advance(std::mem::take(&mut self.unreported));
        }
    }

    /// Drops the first `used` bytes and reads more, and tells whether there were any.
    #[cold]
    fn refill(&mut self, used: usize) -> Result<bool> {
        if used > 0 {
            self.buffer.copy_within(used..self.filled, 0);
            self.filled -= used;
        }
        self.line = 0..0;
        if self.filled == self.buffer.len() {
            self.buffer.resize(self.filled + self.filled.div_ceil(2), 0);
        }
        // A long record is searched from its start again, so each step must add much to it.
        let (before, enough) = (self.filled, self.buffer.len().min(2 * self.filled + 1));
        while self.filled < enough {
            let room = &mut self.buffer[self.filled..];
            match match &mut self.source {
                Source::Input(input) => input.read_lines(room, Threads::default())?,
                Source::Run(run) => run.read(room)?,
            } {
                0 => break,
                read => self.filled += read,
            }
        }
        self.unreported = self.unreported.saturating_add(self.filled - before);
        Ok(self.filled > before)
    }
}
