//! Records on disk that are grouped by ranges of keys, and not sorted.
//!
//! A few megabytes at a time are grouped and written as a *stripe*. Neighbouring ranges are then one
//! piece of each stripe, and are read back, as many as fit the budget, to be sorted on all threads.
//!
//! ```text
//!            load 1       load 2
//! stripe 1 | a b c d    | e f g h     |
//! stripe 2 | a b c d  | e f g h       |
//! ```

use std::ops::Range;

use super::batch::Batch;
use super::budget::Budget;
use super::spill::{Run, Spill};
use super::text::{Piece, Text};
use crate::engine::{CancelToken, Encode, KeyRanges, LineId, Lines, parallel};
use crate::system::Result;

pub(super) struct RangeFile<'a> {
    ranges: KeyRanges,
    /// What sorting each range will cost, which is never more than the budget.
    costs: Vec<usize>,
    stripes: Vec<Stripe>,
    spill: Spill<'a>,
    budget: &'a Budget,
}

struct Stripe {
    run: Run,
    /// Where each range starts, and where the last ends.
    bounds: Vec<u64>,
}

impl<'a> RangeFile<'a> {
    /// The largest range has about three times the mean, so more batches than this would overfill it.
    pub const MOST_BATCHES: u64 = 128;

    /// The `spill` must have no compressor, since parts of its runs are read.
    pub fn new(ranges: KeyRanges, spill: Spill<'a>, budget: &'a Budget) -> Self {
        Self { costs: vec![0; ranges.count()], ranges, stripes: Vec::new(), spill, budget }
    }

    /// Writes the records as a stripe, and returns true, unless a range would outgrow the budget.
    pub fn try_add(
        &mut self,
        text: &Text,
        encode: &impl Encode,
        threads: usize,
        cancel: &CancelToken,
    ) -> Result<bool> {
        /// What one thread copies at a time, which fits its cache.
        const PIECE_BYTES: usize = 1 << 18;
        let pieces = text.bytes().div_ceil(PIECE_BYTES);
        let threads = threads.min(pieces);
        let groups = self.ranges.group(text, encode, threads, cancel)?;
        let (mut bounds, mut costs) = (vec![0], self.costs.clone());
        for (ids, cost) in groups.iter().zip(&mut costs) {
            let bytes: usize = ids.iter().map(|&id| text.get(id).len() + 1).sum();
            bounds.push(bounds[bounds.len() - 1] + bytes as u64);
            *cost += Batch::cost_of(bytes, ids.len());
        }
        if !costs.iter().all(|&cost| self.budget.allows(cost)) {
            return Ok(false);
        }

        bounds.shrink_to_fit();
        let ids = groups.concat();
        let pieces: Vec<_> = ids.chunks(ids.len().div_ceil(pieces)).collect();
        let pack = |(): &mut (), ids: &&[LineId], piece: &mut Piece| text.pack(ids, piece);
        let run = self.spill.write(|run| {
            parallel::in_turn(threads, &pieces, || (), pack, |piece| text.write(piece, run))
        })?;
        self.stripes.push(Stripe { run, bounds });
        self.costs = costs;
        Ok(true)
    }

    /// The size of all its records.
    pub fn len(&self) -> u64 {
        self.stripes.iter().map(|stripe| stripe.run.len()).sum()
    }

    /// The pieces of each load, lowest keys first. A load takes ranges until it would cost more than
    /// `wanted` or the budget.
    pub fn loads(&self, wanted: usize) -> impl Iterator<Item = Vec<Run>> {
        let (most, mut start) = (self.budget.grant(wanted), 0);
        std::iter::from_fn(move || {
            let (&first, later) = self.costs[start..].split_first()?;
            let mut total = first;
            let fits = |&&cost: &&usize| {
                total += cost;
                total <= most
            };
            let end = start + 1 + later.iter().take_while(fits).count();
            Some(self.pieces(std::mem::replace(&mut start, end)..end))
        })
    }

    fn pieces(&self, ranges: Range<usize>) -> Vec<Run> {
        let piece =
            |Stripe { run, bounds }: &Stripe| run.part(bounds[ranges.start]..bounds[ranges.end]);
        self.stripes.iter().map(piece).filter(|piece| piece.len() > 0).collect()
    }
}
