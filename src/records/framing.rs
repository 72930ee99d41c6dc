//! Where records end. Nothing else needs to know that a record is a line.
//!
//! Every text here starts with the first byte of a record. A record's last byte is its terminator,
//! which an encoder does not get.

use memchr::memchr_iter;

use super::ends;
use super::line_end::LineEnd;
use crate::engine::parallel::{self, Threads};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Framing {
    Lines(LineEnd),
}

/// Some whole records, at least one, that follow those of the block before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    /// The place after the last of them.
    pub end: usize,
    pub count: usize,
}

impl Framing {
    /// A block has the records that end in this many bytes.
    pub const BLOCK: usize = 1 << 12;

    pub fn line_end(self) -> LineEnd {
        let Self::Lines(line_end) = self;
        line_end
    }

    /// The place of each record's terminator.
    #[inline]
    pub fn ends(self, text: &[u8]) -> impl Iterator<Item = usize> {
        ends::find_all(self.line_end().byte(), text)
    }

    /// Cuts all whole records into small blocks, so that work can start at any of them.
    pub fn cut(self, text: &[u8], threads: Threads) -> Vec<Block> {
        const PIECE: usize = 256 * Framing::BLOCK;
        let terminator = self.line_end().byte();
        let cut_piece = |(piece, start): (&[u8], usize)| -> Vec<_> {
            let stretches = piece.chunks(Self::BLOCK).zip((start..).step_by(Self::BLOCK));
            let block = |(stretch, start)| {
                let end = start + memchr::memrchr(terminator, stretch)? + 1;
                Some(Block { end, count: memchr_iter(terminator, stretch).count() })
            };
            stretches.filter_map(block).collect()
        };
        if text.len() <= 2 * PIECE {
            return cut_piece((text, 0));
        }
        let pieces = text.chunks(PIECE).zip((0..).step_by(PIECE));
        parallel::map(threads.count(), pieces, cut_piece).concat()
    }
}
