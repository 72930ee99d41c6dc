//! Sorting one bucket, on one thread and in its cache.

use super::keys::Keys;
use super::memory::prefetch;
use super::partition::{Entry, Job, Partition};
use super::word_sort::WordSorter;
use super::{Encode, LineId, Lines};

/// Takes the place of a line that `unique` drops.
const DROPPED: LineId = LineId::MAX;

/// How many lines ahead their text is asked for.
const LOOKAHEAD: usize = 8;

pub(super) struct BucketSorter<'a, L, F> {
    entries: Vec<Entry>,
    by_heads: WordSorter,
    sorted: Vec<LineId>,
    ties: TieBreaker<'a, L, F>,
}

impl<'a, L: Lines, F: Encode> BucketSorter<'a, L, F> {
    pub fn new(lines: &'a L, encode: &F, unique: bool) -> Self {
        let ties = TieBreaker {
            lines,
            encode: encode.clone(),
            unique,
            ids: Vec::new(),
            keys: Keys::default(),
            by_keys: WordSorter::default(),
        };
        Self { entries: Vec::new(), by_heads: WordSorter::default(), sorted: Vec::new(), ties }
    }

    /// Sorts an input that is small enough to be one bucket.
    pub fn sort_all(&mut self, output: &mut Vec<L::Output>) {
        self.sorted.extend(self.ties.lines.ids(0..self.ties.lines.count()));
        self.ties.sort(&mut self.sorted, 0);
        self.write(output);
    }

    pub fn sort_job(&mut self, partition: &Partition, job: &Job, output: &mut Vec<L::Output>) {
        self.sorted.clear();
        if let Some(depth) = job.depth {
            self.entries.clear();
            let mut later = partition.slices(job).skip(2);
            for slice in partition.slices(job) {
                // Slices are too short for the processor to notice the pattern by itself.
                later
                    .next()
                    .into_iter()
                    .flat_map(|slice| slice.chunks(4))
                    .take(16)
                    .for_each(prefetch);
                self.entries.extend_from_slice(slice);
            }
            self.sort_entries(depth);
        } else {
            self.sorted.extend(partition.slices(job).flatten().map(|entry| entry.id));
            self.ties.settle_equal(&mut self.sorted);
        }
        self.write(output);
    }

    fn sort_entries(&mut self, depth: usize) {
        let entries = self.entries.as_slice();
        self.by_heads.sort(entries, 0);
        self.sorted.extend(self.by_heads.indices(0..entries.len()).map(|index| entries[index].id));

        let is_cut = |places| {
            self.by_heads.indices(places).next().is_some_and(|first| entries[first].is_cut())
        };
        let (cut, equal): (Vec<_>, Vec<_>) =
            self.by_heads.ties().iter().cloned().partition(|places| is_cut(places.clone()));
        for places in equal {
            self.ties.settle_equal(&mut self.sorted[places]);
        }
        for (group, places) in cut.iter().enumerate() {
            if let Some(later) = cut.get(group + LOOKAHEAD / 2) {
                self.sorted[later.clone()]
                    .iter()
                    .take(LOOKAHEAD)
                    .for_each(|&id| prefetch(self.ties.lines.get(id)));
            }
            self.ties.sort(&mut self.sorted[places.clone()], depth + Entry::HEAD_BYTES);
        }
    }

    fn write(&mut self, output: &mut Vec<L::Output>) {
        if self.ties.unique {
            self.sorted.retain(|&id| id != DROPPED);
        }
        self.ties.lines.append(&self.sorted, output);
    }
}

/// Sorts lines by their whole keys.
struct TieBreaker<'a, L, F> {
    lines: &'a L,
    encode: F,
    unique: bool,
    ids: Vec<LineId>,
    keys: Keys,
    by_keys: WordSorter,
}

impl<L: Lines, F: Encode> TieBreaker<'_, L, F> {
    /// Sorts lines that are in input order, and whose keys share `depth` bytes.
    fn sort(&mut self, ids: &mut [LineId], depth: usize) {
        // Repeated lines are the commonest tie, and need no keys.
        if ids.array_windows().all(|&[a, b]| self.lines.get(a) == self.lines.get(b)) {
            return self.settle_equal(ids);
        }
        self.keys.fill(ids.iter().enumerate(), |(place, &id), key| {
            if let Some(&later) = ids.get(place + LOOKAHEAD) {
                prefetch(self.lines.get(later));
            }
            (self.encode)(self.lines.get(id), key);
        });
        self.by_keys.sort(&self.keys, depth);
        self.ids.clear();
        self.ids.extend(self.by_keys.indices(0..ids.len()).map(|index| ids[index]));
        ids.copy_from_slice(&self.ids);
        for places in self.by_keys.ties() {
            self.settle_equal(&mut ids[places.clone()]);
        }
    }

    fn settle_equal(&self, ids: &mut [LineId]) {
        if let [_, repeats @ ..] = ids
            && self.unique
        {
            repeats.fill(DROPPED);
        }
    }
}
