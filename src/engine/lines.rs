//! What the engine is given: lines, and a way to make their keys.

use std::ops::Range;

/// Names one line. Ids rise with the lines' places in the input.
pub(crate) type LineId = u64;

/// What is sorted.
pub(crate) trait Lines: Sync {
    /// A stretch of the result.
    type Piece: Default + Send;

    fn count(&self) -> usize;
    fn bytes(&self) -> usize;
    fn get(&self, id: LineId) -> &[u8];

    /// Hands `visit` the ids of these lines in batches, whose keys should fit the first cache.
    fn batches(&self, indices: Range<usize>, visit: impl FnMut(&[LineId]));

    /// Makes `piece` hold these lines, and no others. Any thread may do that, ahead of its turn.
    fn pack(&self, ids: &[LineId], piece: &mut Self::Piece);
}

/// Appends the key of a line, and tells how many of the line's first bytes follow that key to break
/// its ties. Those are seldom needed, so they are not copied. If there can be any, no key may be a
/// prefix of another.
///
/// Each thread works with a clone, so it may own scratch space.
pub(crate) trait Encode: FnMut(&[u8], &mut Vec<u8>) -> usize + Clone + Sync {}

impl<F: FnMut(&[u8], &mut Vec<u8>) -> usize + Clone + Sync> Encode for F {}
