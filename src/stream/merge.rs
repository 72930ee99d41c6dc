//! Merging sorted streams. Of equal records, the one from the earlier stream comes first.

use std::ops::Range;

use super::reader::Reader;
use super::sink::Sink;
use super::whole_key::WholeKey;
use crate::engine::Encode;
use crate::system::Result;

const OUTPUT_BLOCK: usize = 1 << 16;

/// Returns the length of the longest record.
pub(super) fn merge(
    readers: Vec<Reader>,
    mut encode: impl Encode,
    unique: bool,
    output: &mut dyn Sink,
) -> Result<usize> {
    let mut tournament = Tournament::new(readers, &mut encode)?;
    let (mut block, mut longest) = (Vec::new(), 0);
    let mut last: Option<(Vec<u8>, Vec<u8>)> = None;
    while let Some(cursor) = tournament.winner() {
        let (record, next) = (cursor.record(), cursor.whole_key());
        longest = record.len().max(longest);
        if !last.as_ref().is_some_and(|(key, tail)| next.cmp(WholeKey { key, tail }).is_eq()) {
            if block.len() + record.len() > OUTPUT_BLOCK {
                output(&block)?;
                block.clear();
            }
            if record.len() > OUTPUT_BLOCK {
                output(record)?;
            } else {
                block.extend_from_slice(record);
            }
            if unique {
                let (key, tail) = last.get_or_insert_default();
                next.key.clone_into(key);
                next.tail.clone_into(tail);
            }
        }
        tournament.advance(&mut encode)?;
    }
    output(&block)?;
    Ok(longest)
}

/// One stream's current record, with its key.
struct Cursor {
    reader: Reader,
    /// With its terminator. It is empty once the stream has ended.
    span: Range<usize>,
    key: Vec<u8>,
    tail_len: usize,
    /// Where the next records end, the nearest last. One search for many costs far less.
    ends: Vec<usize>,
}

impl Cursor {
    const ENDS_AHEAD: usize = 256;

    fn new(reader: Reader, encode: &mut impl Encode) -> Result<Self> {
        let mut cursor =
            Self { reader, span: 0..0, key: Vec::new(), tail_len: 0, ends: Vec::new() };
        cursor.advance(encode)?;
        Ok(cursor)
    }

    #[inline]
    fn has_ended(&self) -> bool {
        self.span.is_empty()
    }

    #[inline]
    fn record(&self) -> &[u8] {
        &self.reader.text()[self.span.clone()]
    }

    #[inline]
    fn whole_key(&self) -> WholeKey<'_> {
        WholeKey { key: &self.key, tail: &self.reader.text()[self.span.start..][..self.tail_len] }
    }

    #[inline]
    fn advance(&mut self, encode: &mut impl Encode) -> Result<()> {
        self.span.start = self.span.end;
        if self.ends.is_empty() {
            self.look_ahead()?;
        }
        if let Some(end) = self.ends.pop() {
            self.span.end = end + 1;
            self.key.clear();
            self.tail_len = encode(&self.reader.text()[self.span.start..end], &mut self.key);
        }
        Ok(())
    }

    /// Finds more ends, unless the stream has no more records.
    #[inline(never)]
    fn look_ahead(&mut self) -> Result<()> {
        loop {
            let start = self.span.start;
            let ends = self.reader.framing.ends(&self.reader.text()[start..]);
            self.ends.extend(ends.take(Self::ENDS_AHEAD).map(|end| start + end));
            self.ends.reverse();
            if !self.ends.is_empty() {
                return Ok(());
            }
            self.span = 0..0;
            if self.reader.slide(start)? == 0 {
                return Ok(());
            }
        }
    }
}

/// A tree of matches, where each node remembers its loser. A new record plays one match a level.
struct Tournament {
    cursors: Vec<Cursor>,
    /// The winner, and then the losers in heap order. Cursor `i` is leaf `cursors.len() + i`.
    nodes: Vec<usize>,
}

impl Tournament {
    fn new(readers: Vec<Reader>, encode: &mut impl Encode) -> Result<Self> {
        let cursors = readers.into_iter().map(|reader| Cursor::new(reader, encode));
        let cursors: Vec<_> = cursors.collect::<Result<_>>()?;
        let mut tournament = Self { nodes: vec![0; cursors.len()], cursors };
        if !tournament.nodes.is_empty() {
            tournament.nodes[0] = tournament.play_below(1);
        }
        Ok(tournament)
    }

    /// Plays every match of a subtree, and returns its winner.
    fn play_below(&mut self, node: usize) -> usize {
        if let Some(leaf) = node.checked_sub(self.cursors.len()) {
            return leaf;
        }
        let left = self.play_below(2 * node);
        self.nodes[node] = self.play_below(2 * node + 1);
        self.play(node, left)
    }

    /// Plays the match at `node`, leaves its loser there, and returns its winner.
    #[inline(always)]
    fn play(&mut self, node: usize, challenger: usize) -> usize {
        let holder = self.nodes[node];
        let (a, b) = (&self.cursors[challenger], &self.cursors[holder]);
        let challenger_wins = if a.has_ended() || b.has_ended() {
            !a.has_ended()
        } else {
            let order = a.whole_key().cmp(b.whole_key());
            order.is_lt() | order.is_eq() & (challenger < holder)
        };
        let (winner, loser) = std::hint::select_unpredictable(
            challenger_wins,
            (challenger, holder),
            (holder, challenger),
        );
        self.nodes[node] = loser;
        winner
    }

    #[inline]
    fn winner(&self) -> Option<&Cursor> {
        Some(&self.cursors[*self.nodes.first()?]).filter(|cursor| !cursor.has_ended())
    }

    #[inline]
    fn advance(&mut self, encode: &mut impl Encode) -> Result<()> {
        let mut winner = self.nodes[0];
        self.cursors[winner].advance(encode)?;
        let mut node = (self.cursors.len() + winner) / 2;
        while node > 0 {
            winner = self.play(node, winner);
            node /= 2;
        }
        self.nodes[0] = winner;
        Ok(())
    }
}
