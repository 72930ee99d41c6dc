//! A slice of names, as the engine sees it.

use std::ops::Range;

use super::lines::{LineId, Lines};
use super::memory::prefetch_line;

/// It sorts to their indices.
pub(crate) struct Names<'a> {
    names: &'a [&'a [u8]],
    bytes: usize,
}

impl<'a> Names<'a> {
    pub fn new(names: &'a [&'a [u8]]) -> Self {
        Self { names, bytes: names.iter().fold(0, |sum, name| sum.saturating_add(name.len())) }
    }
}

impl Lines for Names<'_> {
    type Piece = Vec<usize>;

    fn count(&self) -> usize {
        self.names.len()
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn batches(&self, indices: Range<usize>, mut visit: impl FnMut(&[LineId])) {
        const BATCH: usize = 64;
        for start in indices.clone().step_by(BATCH) {
            let ids: [_; BATCH] = std::array::from_fn(|place| (start + place) as LineId);
            let ids = &ids[..BATCH.min(indices.end - start)];
            // The names may lie anywhere in memory, and are about to be read.
            ids.iter().for_each(|&id| prefetch_line(self.get(id)));
            visit(ids);
        }
    }

    #[inline]
    fn get(&self, id: LineId) -> &[u8] {
        self.names[id as usize]
    }

    fn pack(&self, ids: &[LineId], piece: &mut Vec<usize>) {
        piece.clear();
        piece.extend(ids.iter().map(|&id| id as usize));
    }
}
