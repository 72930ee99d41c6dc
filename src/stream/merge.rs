//! Merging sorted streams. Of equal lines, the one from the earlier stream comes first.

use super::Sink;
use super::reader::Reader;
use crate::engine::Encode;
use crate::system::Result;

const OUTPUT_BLOCK: usize = 1 << 17;

pub(super) fn merge(
    readers: Vec<Reader>,
    encode: &mut impl Encode,
    unique: bool,
    mut output: impl Sink,
) -> Result<()> {
    let mut tournament = Tournament::new(readers, encode)?;
    let mut block = Vec::new();
    let mut last_key = None;
    while let Some(reader) = tournament.winner() {
        if last_key.as_ref() != Some(&reader.key) {
            block.extend_from_slice(reader.line());
            if unique {
                last_key.get_or_insert_default().clone_from(&reader.key);
            }
        }
        if block.len() >= OUTPUT_BLOCK {
            output(&block)?;
            block.clear();
        }
        tournament.advance(encode)?;
    }
    output(&block)
}

/// A tree of matches, where each node remembers its loser. A new line plays one match a level.
struct Tournament {
    /// `None` once a stream has ended.
    readers: Vec<Option<Reader>>,
    /// The winner, and then the losers in heap order. Reader `i` is leaf `readers.len() + i`.
    nodes: Vec<usize>,
}

impl Tournament {
    fn new(readers: Vec<Reader>, encode: &mut impl Encode) -> Result<Self> {
        let start = |mut reader: Reader| Ok(reader.advance(encode)?.then_some(reader));
        let readers: Vec<_> = readers.into_iter().map(start).collect::<Result<_>>()?;
        let mut tournament = Self { nodes: vec![0; readers.len()], readers };
        if !tournament.nodes.is_empty() {
            tournament.nodes[0] = tournament.play_below(1);
        }
        Ok(tournament)
    }

    /// Plays every match of a subtree, and returns its winner.
    fn play_below(&mut self, node: usize) -> usize {
        if let Some(leaf) = node.checked_sub(self.readers.len()) {
            return leaf;
        }
        let left = self.play_below(2 * node);
        self.nodes[node] = self.play_below(2 * node + 1);
        self.play(node, left)
    }

    /// Plays the match at `node`, leaves its loser there, and returns its winner.
    #[inline]
    fn play(&mut self, node: usize, challenger: usize) -> usize {
        let holder = self.nodes[node];
        let challenger_wins = match (&self.readers[challenger], &self.readers[holder]) {
            (Some(a), Some(b)) => (&a.key, challenger) < (&b.key, holder),
            (a, _) => a.is_some(),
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
    fn winner(&self) -> Option<&Reader> {
        self.readers[*self.nodes.first()?].as_ref()
    }

    #[inline]
    fn advance(&mut self, encode: &mut impl Encode) -> Result<()> {
        let mut winner = self.nodes[0];
        if let Some(reader) = &mut self.readers[winner]
            && !reader.advance(encode)?
        {
            self.readers[winner] = None;
        }
        let mut node = (self.readers.len() + winner) / 2;
        while node > 0 {
            winner = self.play(node, winner);
            node /= 2;
        }
        self.nodes[0] = winner;
        Ok(())
    }
}
