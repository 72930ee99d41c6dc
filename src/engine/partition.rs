//! Filing every line under its bucket. Each block of the input is filed by one thread, in cache.

use std::ops::Range;
use std::sync::Mutex;

use bytemuck::{Pod, Zeroable};

use super::keys::{KeyTable, Keys, PaddedKey};
use super::memory::{Buffer, OutOfMemory};
use super::splitters::Splitters;
use super::trie::BATCH;
use super::{Encode, LineId, Lines, parallel};

/// All that the engine keeps for a line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    /// The head, and last its length.
    head: [u8; Entry::HEAD_BYTES + 1],
    pub id: LineId,
}

impl Entry {
    pub const HEAD_BYTES: usize = 23;

    /// Fills the entry in place: to build it elsewhere and copy it would stall on the length byte.
    #[inline]
    fn set(&mut self, id: LineId, key: PaddedKey, depth: usize) {
        *self = Self { head: key.chunk(depth), id };
        self.head[Self::HEAD_BYTES] = (key.len - depth).min(Self::HEAD_BYTES) as u8;
    }

    #[inline]
    fn head_len(&self) -> usize {
        self.head[Self::HEAD_BYTES].into()
    }

    /// Whether the key may go on after the head.
    pub fn is_cut(&self) -> bool {
        self.head_len() == Self::HEAD_BYTES
    }
}

impl KeyTable for [Entry] {
    #[inline]
    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn key(&self, index: usize) -> PaddedKey<'_> {
        PaddedKey::new(bytemuck::bytes_of(&self[index]), self[index].head_len())
    }
}

pub(super) struct Partition {
    /// The blocks in any order, and within a block, bucket after bucket.
    entries: Buffer,
    /// For each block, where each of its buckets starts in `entries`, and where the last ends.
    bounds: Vec<Vec<usize>>,
}

/// A piece of the output: the lines that some blocks have in one bucket.
pub(super) struct Job {
    bucket: usize,
    blocks: Range<usize>,
    /// How many bytes the keys share, or `None` if they are all equal.
    pub depth: Option<usize>,
}

impl Partition {
    pub fn new(
        lines: &impl Lines,
        encode: &impl Encode,
        splitters: &Splitters,
        blocks: usize,
        threads: usize,
    ) -> Result<Self, OutOfMemory> {
        let mut entries = Buffer::zeroed(lines.count() * size_of::<Entry>())?;
        let unclaimed = Mutex::new(bytemuck::cast_slice_mut(&mut entries));
        let claim = |count| {
            let mut unclaimed = parallel::lock(&unclaimed);
            let offset = lines.count() - unclaimed.len();
            (offset, unclaimed.split_off_mut(..count).expect("every line is in one block"))
        };
        let bounds = parallel::map_with(threads, 0..blocks, Filer::default, |filer, block| {
            filer.classify(lines, parallel::share(lines.count(), block, blocks), encode, splitters);
            let (offset, place) = claim(filer.count);
            filer.distribute(splitters.buckets(), offset, place)
        });
        Ok(Self { entries, bounds })
    }

    /// The jobs in output order. Equal keys need no sorting, so their bucket can be shared out.
    pub fn jobs(&self, splitters: &Splitters, unique: bool) -> Vec<Job> {
        let mut jobs = Vec::new();
        for bucket in 0..splitters.buckets() {
            let blocks = 0..self.bounds.len();
            if splitters.is_uniform(bucket) {
                let filled = blocks.filter(|&block| !self.slice(block, bucket).is_empty());
                let kept = filled.take(if unique { 1 } else { usize::MAX });
                jobs.extend(kept.map(|block| Job {
                    bucket,
                    blocks: block..block + 1,
                    depth: None,
                }));
            } else {
                jobs.push(Job { bucket, blocks, depth: Some(splitters.depth(bucket)) });
            }
        }
        jobs
    }

    /// The job's entries, in input order.
    pub fn slices(&self, job: &Job) -> impl Iterator<Item = &[Entry]> + Clone {
        job.blocks.clone().map(|block| self.slice(block, job.bucket))
    }

    #[inline]
    fn slice(&self, block: usize, bucket: usize) -> &[Entry] {
        let bounds = &self.bounds[block];
        &bytemuck::cast_slice(&self.entries)[bounds[bucket]..bounds[bucket + 1]]
    }
}

/// One thread's working space.
#[derive(Default)]
struct Filer {
    ids: Vec<LineId>,
    keys: Keys,
    /// The lines of the block. `entries` and `buckets` may be longer, from an earlier one.
    count: usize,
    entries: Vec<Entry>,
    buckets: Vec<u16>,
    sources: Vec<usize>,
}

impl Filer {
    fn classify(
        &mut self,
        lines: &impl Lines,
        positions: Range<usize>,
        encode: &impl Encode,
        splitters: &Splitters,
    ) {
        // The keys of a batch should still be in the first cache when they are read.
        let batch = if lines.bytes() / lines.count() > 1024 { 1 } else { BATCH };
        let (mut ids, mut encode) = (lines.ids(positions), encode.clone());
        self.count = 0;
        loop {
            self.ids.clear();
            self.ids.extend(ids.by_ref().take(batch));
            if self.ids.is_empty() {
                return;
            }
            self.keys.fill(&self.ids, |&id, key| encode(lines.get(id), key));

            let filled = self.count..self.count + self.ids.len();
            self.count = filled.end;
            if self.entries.len() < self.count {
                self.entries.resize(self.count, Entry::zeroed());
                self.buckets.resize(self.count, 0);
            }
            let (entries, buckets) = (&mut self.entries[filled.clone()], &mut self.buckets[filled]);
            splitters.classify(&self.keys, |line, key, bucket| {
                entries[line].set(self.ids[line], key, splitters.depth(bucket));
                buckets[line] = bucket as u16;
            });
        }
    }

    /// A counting sort by bucket into `place`, which starts at `offset` among all entries. Only
    /// indices are scattered, in cache, so that `place` can be written from start to end.
    fn distribute(&mut self, buckets: usize, offset: usize, place: &mut [Entry]) -> Vec<usize> {
        let mut bounds = vec![0; buckets + 1];
        for &bucket in &self.buckets[..self.count] {
            bounds[usize::from(bucket)] += 1;
        }
        let mut end = offset;
        for bound in &mut bounds {
            end += *bound;
            *bound = end;
        }
        self.sources.resize(place.len(), 0);
        for (line, &bucket) in self.buckets[..self.count].iter().enumerate().rev() {
            let bound = &mut bounds[usize::from(bucket)];
            *bound -= 1;
            self.sources[*bound - offset] = line;
        }
        for (entry, &line) in place.iter_mut().zip(&self.sources) {
            *entry = self.entries[line];
        }
        bounds
    }
}
