//! Sorting one bucket by its heads, on one thread and in its cache.

use std::ops::Range;

use super::entries::{Entries, head_bytes};
use super::keys::KeyTable;
use super::lines::{Encode, LineId, Lines};
use super::memory::prefetch;
use super::partition::{Job, Partition};
use super::ties::TieBreaker;
use super::word_sort::WordSorter;

pub(super) struct BucketSorter<'a, L, F> {
    lines: &'a L,
    entries: Vec<u8>,
    by_heads: WordSorter,
    sorted: Vec<LineId>,
    /// The places in `sorted` of lines whose heads tie, and whose keys may go on.
    undecided: Vec<Range<usize>>,
    ties: TieBreaker<'a, L, F>,
}

impl<'a, L: Lines, F: Encode> BucketSorter<'a, L, F> {
    pub fn new(lines: &'a L, ties: TieBreaker<'a, L, F>) -> Self {
        let (entries, by_heads, sorted, undecided) = Default::default();
        Self { lines, entries, by_heads, sorted, undecided, ties }
    }

    /// Sorts an input that is small enough to be one bucket.
    pub fn sort_all(&mut self, piece: &mut L::Piece) {
        self.lines.batches(0..self.lines.count(), |ids| self.sorted.extend_from_slice(ids));
        self.ties.sort(&mut self.sorted, 0);
        self.pack(piece);
    }

    pub fn sort_job(&mut self, partition: &Partition, job: &Job, piece: &mut L::Piece) {
        self.sorted.clear();
        if let Some(depth) = job.depth {
            self.gather(partition, job);
            self.sort_heads(partition.words);
            self.break_ties(depth + head_bytes(partition.words));
        } else {
            for slice in partition.slices(job) {
                self.sorted.extend((0..slice.count()).map(|index| slice.id(index)));
            }
            self.ties.settle_equal(&mut self.sorted);
        }
        self.pack(piece);
    }

    fn gather(&mut self, partition: &Partition, job: &Job) {
        self.entries.clear();
        let mut later = partition.slices(job).skip(2);
        for slice in partition.slices(job) {
            // Slices are too short for the processor to notice the pattern by itself.
            if let Some(later) = later.next() {
                later.bytes.chunks(128).take(16).for_each(prefetch);
            }
            self.entries.extend_from_slice(slice.bytes);
        }
    }

    fn sort_heads(&mut self, words: usize) {
        let entries = Entries { bytes: &self.entries, words };
        self.by_heads.sort(&entries);
        self.sorted.extend(self.by_heads.indices().map(|index| entries.id(index)));
        self.undecided.clear();
        for (places, first) in self.by_heads.ties() {
            if entries.is_cut(first) {
                self.undecided.push(places);
            } else {
                self.ties.settle_equal(&mut self.sorted[places]);
            }
        }
    }

    fn break_ties(&mut self, depth: usize) {
        /// Most groups have two or three lines, too few to hide the wait for their own text.
        const GROUPS_AHEAD: usize = 4;
        for (group, places) in self.undecided.iter().enumerate() {
            if let Some(later) = self.undecided.get(group + GROUPS_AHEAD) {
                self.ties.prefetch(&self.sorted[later.clone()]);
            }
            self.ties.sort(&mut self.sorted[places.clone()], depth);
        }
    }

    fn pack(&mut self, piece: &mut L::Piece) {
        self.ties.remove_dropped(&mut self.sorted);
        self.lines.pack(&self.sorted, piece);
    }
}
