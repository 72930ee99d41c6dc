//! As many lines as the budget holds, in one buffer.

use std::ops::Range;

use super::budget::Budget;
use crate::engine::memory::{Buffer, prefetch};
use crate::engine::parallel::Threads;
use crate::engine::{Engine, LineId, Lines};
use crate::records::{Block, Framing, Sources};
use crate::system::{Progress, Result};

pub(super) struct Batch {
    buffer: Buffer,
    /// Bytes that were read. The last of them may be part of a line.
    filled: usize,
    /// Where each block starts and how many lines are before it, and the same for the end.
    marks: Vec<Block>,
    /// Bytes of memory that sorting these lines will take.
    cost: usize,
    framing: Framing,
}

impl Batch {
    const SMALL_READ: usize = 1 << 16;
    const LARGE_READ: usize = 64 << 20;
    /// What a byte costs if it is a line by itself.
    const WORST_COST: usize = 1 + Engine::BYTES_PER_LINE;

    pub fn new(framing: Framing) -> Result<Self> {
        let (buffer, marks) = (Buffer::zeroed(Self::SMALL_READ)?, vec![Block { end: 0, count: 0 }]);
        Ok(Self { buffer, filled: 0, marks, cost: 0, framing })
    }

    /// A fresh batch, which starts with this one's unfinished line.
    pub fn into_next(self) -> Result<Self> {
        let unfinished = &self.buffer[self.len()..self.filled];
        let mut next = Self::new(self.framing)?;
        next.buffer.grow(unfinished.len())?;
        next.buffer[..unfinished.len()].copy_from_slice(unfinished);
        Ok(Self { filled: unfinished.len(), cost: unfinished.len(), ..next })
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
            if affordable == 0 && self.len() > 0 {
                return Ok(false);
            }
            // A batch needs one whole line, whatever that costs.
            let step =
                affordable.max(if self.len() == 0 { least.max(self.filled / 8) } else { least });

            // A long record is searched from its start again, so each step must add much to it.
            let (before, unfinished) = (self.filled, self.filled - self.len());
            let step = step.max(unfinished / 8);
            self.buffer.grow(before + step)?;
            let mut is_open = true;
            while is_open && self.filled <= before + (unfinished / 8).min(step - 1) {
                let read =
                    input.read_lines(&mut self.buffer[self.filled..before + step], threads)?;
                (self.filled, is_open) = (self.filled + read, read > 0);
            }
            self.accept(self.filled - before, threads);
            progress.advance(self.filled - before);
            if !is_open {
                sources.close_current();
            }
        }
        Ok(true)
    }

    fn accept(&mut self, read: usize, threads: Threads) {
        const LONG_LINE: usize = 1 << 10;
        let (start, mut lines) = (self.end(), 0);
        for block in self.framing.cut(&self.buffer[start.end..self.filled], threads) {
            lines += block.count;
            self.marks.push(Block { end: start.end + block.end, count: start.count + lines });
        }
        // Long lines may all fall in one bucket, whose keys and output are then copies of them.
        let copies = if read / (lines + 1) > LONG_LINE { 4 } else { 1 };
        self.cost += copies * read + lines * Engine::BYTES_PER_LINE;
    }

    fn end(&self) -> Block {
        self.marks[self.marks.len() - 1]
    }

    /// Bytes in whole lines.
    pub fn len(&self) -> usize {
        self.end().end
    }

    pub fn lines(&self) -> TextLines<'_> {
        TextLines { text: &self.buffer[..self.len()], marks: &self.marks, framing: self.framing }
    }
}

/// Whole lines. An id holds a line's offset above its length, so no table of lines is needed.
pub(super) struct TextLines<'a> {
    text: &'a [u8],
    marks: &'a [Block],
    framing: Framing,
}

impl TextLines<'_> {
    const LENGTH_BITS: u32 = 20;
    /// Stands for any length from here on. The end of such a line is searched for.
    const LONG: usize = (1 << Self::LENGTH_BITS) - 1;

    /// Where a line is, without its terminator.
    #[inline]
    fn span(&self, id: LineId) -> Range<usize> {
        let (start, len) = ((id >> Self::LENGTH_BITS) as usize, id as usize & Self::LONG);
        start..if len < Self::LONG { start + len } else { self.end_of_line(start) }
    }

    #[cold]
    fn end_of_line(&self, start: usize) -> usize {
        start + self.framing.ends(&self.text[start..]).next().expect("every line has an end")
    }
}

impl Lines for TextLines<'_> {
    type Output = u8;

    fn count(&self) -> usize {
        self.marks[self.marks.len() - 1].count
    }

    fn bytes(&self) -> usize {
        self.text.len()
    }

    #[inline]
    fn ids(&self, indices: Range<usize>) -> impl Iterator<Item = LineId> {
        let mark = self.marks[self.marks.partition_point(|mark| mark.count <= indices.start) - 1];
        let mut next = mark.end;
        let id = move |end| {
            let start = std::mem::replace(&mut next, mark.end + end + 1);
            (start as LineId) << Self::LENGTH_BITS | (next - 1 - start).min(Self::LONG) as LineId
        };
        let ids = self.framing.ends(&self.text[mark.end..]).map(id);
        ids.skip(indices.start - mark.count).take(indices.len())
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
