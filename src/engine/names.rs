//! A slice of names, as the engine sees it.

use std::ops::Range;

use super::lines::{LineId, Lines};
use super::memory::prefetch;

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

    fn ids(&self, indices: Range<usize>) -> impl Iterator<Item = LineId> {
        // The names may lie anywhere in memory, and are about to be read.
        indices.map(|index| index as LineId).inspect(|&id| prefetch(self.get(id)))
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
