//! As many lines as the budget holds, in one buffer.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use super::budget::Budget;
use super::ends;
use super::sources::Sources;
use crate::engine::memory::{Buffer, prefetch};
use crate::engine::parallel::{self, Threads};
use crate::engine::partition::Entry;
use crate::engine::{LineId, Lines};
use crate::text::{Error, LineEnd, Progress, Result};

pub(super) struct Batch {
    buffer: Buffer,
    /// Bytes that were read. The last of them may be part of a line.
    filled: usize,
    count: usize,
    /// Bytes of memory that sorting these lines will take.
    cost: usize,
    terminator: u8,
}

impl Batch {
    const SMALL_READ: usize = 1 << 16;
    const LARGE_READ: usize = 64 << 20;
    /// What a byte costs if it is a line by itself.
    const WORST_COST: usize = 1 + size_of::<Entry>();

    pub fn new(line_end: LineEnd) -> Self {
        Self {
            buffer: Buffer::zeroed(Self::SMALL_READ),
            filled: 0,
            count: 0,
            cost: 0,
            terminator: line_end.byte(),
        }
    }

    /// A fresh batch, which starts with this one's unfinished line.
    pub fn into_next(self) -> Self {
        let unfinished = &self.buffer[self.len()..self.filled];
        let mut buffer = Buffer::zeroed(unfinished.len());
        buffer.copy_from_slice(unfinished);
        Self { buffer, filled: unfinished.len(), count: 0, cost: unfinished.len(), ..self }
    }

    /// Reads until the budget is spent, or the input is, and tells whether it was the input.
    pub fn fill(
        &mut self,
        sources: &mut Sources,
        budget: &Budget,
        threads: Threads,
        progress: &dyn Progress,
    ) -> Result<bool> {
        while let Some(input) = sources.current()? {
            let expected =
                input.size_hint().unwrap_or(self.filled).clamp(Self::SMALL_READ, Self::LARGE_READ);
            let granted = budget.grant(self.cost.saturating_add(expected * Self::WORST_COST));
            let affordable = granted.saturating_sub(self.cost) / Self::WORST_COST;
            let least = (granted / 512).clamp(16, Self::SMALL_READ);
            if affordable == 0 && self.count > 0 {
                return Ok(false);
            }
            // A batch needs one whole line, whatever that costs.
            let step =
                affordable.max(if self.count == 0 { least.max(self.filled / 8) } else { least });

            self.buffer
                .grow(self.filled + step)
                .map_err(|cause| Error::new("read", input.name(), cause))?;
            match input.read_lines(&mut self.buffer[self.filled..][..step], threads)? {
                0 => sources.close_current(),
                read => {
                    self.accept(read, threads);
                    progress.advance(read);
                }
            }
        }
        Ok(true)
    }

    fn accept(&mut self, read: usize, threads: Threads) {
        const PIECE: usize = 2 << 20;
        const LONG_LINE: usize = 1 << 10;
        let text = &self.buffer[self.filled..][..read];
        let count = |piece| memchr_iter(self.terminator, piece).count();
        let lines = match text.len() {
            ..=PIECE => count(text),
            _ => parallel::map(threads.count(), text.chunks(PIECE), count).into_iter().sum(),
        };
        // Long lines may all fall in one bucket, whose keys and output are then copies of them.
        let copies = if read / (lines + 1) > LONG_LINE { 4 } else { 1 };
        self.cost += copies * read + lines * size_of::<Entry>();
        self.count += lines;
        self.filled += read;
    }

    /// Bytes in whole lines.
    pub fn len(&self) -> usize {
        memrchr(self.terminator, &self.buffer[..self.filled]).map_or(0, |last| last + 1)
    }

    pub fn lines(&self) -> TextLines<'_> {
        TextLines {
            text: &self.buffer[..self.len()],
            count: self.count,
            terminator: self.terminator,
        }
    }
}

/// Whole lines. An id holds a line's offset above its length, so no table of lines is needed.
pub(super) struct TextLines<'a> {
    text: &'a [u8],
    count: usize,
    terminator: u8,
}

impl TextLines<'_> {
    const LENGTH_BITS: u32 = 20;
    /// Stands for any length from here on. The end of such a line is searched for.
    const LONG: usize = (1 << Self::LENGTH_BITS) - 1;

    /// Where a line is, without its terminator.
    #[inline]
    fn span(&self, id: LineId) -> Range<usize> {
        let (start, len) = ((id >> Self::LENGTH_BITS) as usize, id as usize & Self::LONG);
        start..if len < Self::LONG { start + len } else { self.end_of_line(start + len) }
    }

    #[cold]
    fn end_of_line(&self, inside: usize) -> usize {
        inside + memchr(self.terminator, &self.text[inside..]).expect("every line has an end")
    }
}

impl Lines for TextLines<'_> {
    type Output = u8;

    fn count(&self) -> usize {
        self.count
    }

    fn bytes(&self) -> usize {
        self.text.len()
    }

    fn extent(&self) -> usize {
        self.text.len()
    }

    #[inline]
    fn starting_in(&self, positions: Range<usize>) -> impl Iterator<Item = LineId> {
        let first = match positions.start {
            0 => 0,
            start => memchr(self.terminator, &self.text[start - 1..positions.end - 1])
                .map_or(positions.end, |at| start + at),
        };
        let mut ends = ends::find_all(self.terminator, &self.text[first..]);
        let mut start = first;
        std::iter::from_fn(move || {
            let end = first + (start < positions.end).then(|| ends.next())??;
            let id =
                (start as LineId) << Self::LENGTH_BITS | (end - start).min(Self::LONG) as LineId;
            start = end + 1;
            Some(id)
        })
    }

    #[inline]
    fn get(&self, id: LineId) -> &[u8] {
        &self.text[self.span(id)]
    }

    fn append(&self, ids: &[LineId], output: &mut Vec<u8>) {
        const LOOKAHEAD: usize = 24;
        for (place, &id) in ids.iter().enumerate() {
            if let Some(&later) = ids.get(place + LOOKAHEAD) {
                prefetch(self.get(later));
            }
            let line = self.span(id);
            output.extend_from_slice(&self.text[line.start..=line.end]);
        }
    }
}
