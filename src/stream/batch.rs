//! As many records as the budget holds, in one buffer.

use super::budget::Budget;
use super::text::Text;
use crate::engine::memory::Buffer;
use crate::engine::parallel::Threads;
use crate::engine::{Engine, Tuning};
use crate::records::{Block, Framing, Input, Sources};
use crate::system::{Progress, Result};

pub(super) struct Batch {
    buffer: Buffer,
    /// Bytes that were read. The last of them may be part of a record.
    filled: usize,
    /// Where each block starts and how many records are before it, and then the same for the end.
    marks: Vec<Block>,
    framing: Framing,
}

impl Batch {
    const SMALL_READ: usize = 1 << 16;
    const LARGE_READ: usize = 64 << 20;
    /// Room for heads that decide most ties. Narrower ones would save less time than they cost.
    const ENTRY: usize = 2 * Engine::LEAST_ENTRY;
    /// What a byte costs if it is a record by itself.
    const WORST_COST: usize = 1 + Self::ENTRY;

    pub fn new(framing: Framing) -> Result<Self> {
        let marks = vec![Block { end: 0, count: 0 }];
        Ok(Self { buffer: Buffer::zeroed(Self::SMALL_READ)?, filled: 0, marks, framing })
    }

    /// A fresh batch, which starts with this one's unfinished record.
    pub fn into_next(self) -> Result<Self> {
        let unfinished = &self.buffer[self.whole().end..self.filled];
        let mut next = Self::new(self.framing)?;
        next.buffer.grow(unfinished.len())?;
        next.buffer[..unfinished.len()].copy_from_slice(unfinished);
        Ok(Self { filled: unfinished.len(), ..next })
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
            let cost = self.filled + self.whole().count * Self::ENTRY;
            let granted = budget.grant(cost.saturating_add(expected * Self::WORST_COST));
            let affordable = granted.saturating_sub(cost) / Self::WORST_COST;
            // A batch needs one whole record, whatever that costs.
            if affordable == 0 && self.whole().count > 0 {
                return Ok(false);
            }
            let step = affordable.max((granted / 512).clamp(16, Self::SMALL_READ));
            let threads = if step > Self::SMALL_READ * 16 {
                budget.threads(threads, 0)
            } else {
                Threads::ONE
            };

            let before = self.filled;
            let has_ended = self.read(input, step, threads)?;
            progress.advance(self.filled - before);
            if has_ended {
                sources.close_current();
            }
        }
        Ok(true)
    }

    /// Reads about `step` bytes or fewer, and tells whether the input has ended.
    fn read(&mut self, input: &mut Input, step: usize, threads: Threads) -> Result<bool> {
        // A long record is searched from its start each time, so each step must add much to it.
        let mut mark = self.whole();
        let enough = self.filled + 1 + (self.filled - mark.end) / 8;
        let end = enough.max(self.filled + step);
        self.buffer.grow(end)?;
        while self.filled < enough {
            match input.read_lines(&mut self.buffer[self.filled..end], threads)? {
                0 => break,
                read => self.filled += read,
            }
        }
        let start = mark.end;
        for block in self.framing.cut(&self.buffer[start..self.filled], threads) {
            mark = Block { end: start + block.end, count: mark.count + block.count };
            self.marks.push(mark);
        }
        Ok(self.filled < enough)
    }

    /// The bytes and the number of whole records.
    pub fn whole(&self) -> Block {
        self.marks[self.marks.len() - 1]
    }

    /// No record is longer than this.
    pub fn longest(&self) -> usize {
        self.marks.array_windows().map(|[start, end]| end.end - start.end).max().unwrap_or(0)
    }

    /// `engine`, held to what is left of the budget.
    pub fn engine(&self, engine: Engine, budget: &Budget) -> Engine {
        let count = self.whole().count.max(1);
        let granted = budget.grant(self.filled + count * engine.tuning.entry_bytes);
        let entry_bytes = (granted.saturating_sub(self.filled) / count).max(Self::ENTRY);
        let is_small = self.filled + count * Self::ENTRY < Self::SMALL_READ;
        Engine {
            threads: if is_small {
                engine.threads
            } else {
                budget.threads(engine.threads, self.longest())
            },
            tuning: Tuning { entry_bytes, ..engine.tuning },
            ..engine
        }
    }

    pub fn text(&self) -> Text<'_> {
        Text { bytes: &self.buffer[..self.whole().end], marks: &self.marks, framing: self.framing }
    }
}
