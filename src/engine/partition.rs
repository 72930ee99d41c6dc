//! Filing every line under its bucket. Each block of the input is filed by one thread, in cache.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::keys::{Keys, PaddedKey};
use super::memory::Buffer;
use super::splitters::Splitters;
use super::word_sort::KeyTable;
use super::{Encode, LineId, Lines, parallel};

/// All that the engine keeps for a line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    head: [u8; Entry::HEAD_BYTES],
    head_len: u8,
    pub id: LineId,
}

impl Entry {
    pub const HEAD_BYTES: usize = 23;

    #[inline]
    fn new(id: LineId, key: PaddedKey, depth: usize) -> Self {
        Self { head: key.chunk(depth), head_len: (key.len - depth).min(Self::HEAD_BYTES) as u8, id }
    }

    /// Whether the key may go on after the head.
    pub fn is_cut(&self) -> bool {
        usize::from(self.head_len) == Self::HEAD_BYTES
    }
}

impl KeyTable for [Entry] {
    #[inline]
    fn count(&self) -> usize {
        self.len()
    }

    #[inline]
    fn key(&self, index: usize) -> PaddedKey<'_> {
        PaddedKey::new(bytemuck::bytes_of(&self[index]), self[index].head_len.into())
    }
}

pub(super) struct Partition {
    /// Block after block, and within a block, bucket after bucket.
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
    ) -> Self {
        let positions = |block| parallel::share(lines.extent(), block, blocks);
        let counts =
            parallel::map(threads, 0..blocks, |block| lines.count_starting_in(positions(block)));

        let mut entries = Buffer::zeroed(lines.count() * size_of::<Entry>());
        let mut unclaimed: &mut [Entry] = bytemuck::cast_slice_mut(&mut entries);
        let places = counts.into_iter().enumerate().map(|(block, count)| {
            let offset = lines.count() - unclaimed.len();
            (block, offset, unclaimed.split_off_mut(..count).expect("the counts add up"))
        });
        let bounds =
            parallel::map_with(threads, places, Filer::default, |filer, (block, offset, place)| {
                filer.classify(lines, positions(block), encode, splitters);
                filer.distribute(splitters.buckets(), offset, place)
            });
        Self { entries, bounds }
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
    pub fn slices(&self, job: &Job) -> impl Iterator<Item = &[Entry]> {
        job.blocks.clone().map(|block| self.slice(block, job.bucket))
    }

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
    entries: Vec<Entry>,
    buckets: Vec<u16>,
}

impl Filer {
    /// Lines encoded at once: few enough that their keys are still in the first cache when read.
    const BATCH: usize = 64;
    /// Searches that go in step.
    const LANES: usize = 8;

    fn classify(
        &mut self,
        lines: &impl Lines,
        positions: Range<usize>,
        encode: &impl Encode,
        splitters: &Splitters,
    ) {
        self.entries.clear();
        self.buckets.clear();
        let mut ids = lines.starting_in(positions).peekable();
        let batch = if lines.bytes() / lines.count() > 1024 { 1 } else { Self::BATCH };
        while ids.peek().is_some() {
            self.ids.clear();
            self.ids.extend(ids.by_ref().take(batch));
            self.keys.fill_with_lines(lines, &self.ids, encode);
            for (group, ids) in self.ids.chunks(Self::LANES).enumerate() {
                let key =
                    |lane: usize| self.keys.key(group * Self::LANES + lane.min(ids.len() - 1));
                let keys: [_; Self::LANES] = std::array::from_fn(key);
                for ((&id, key), bucket) in ids.iter().zip(keys).zip(splitters.classify(keys)) {
                    self.entries.push(Entry::new(id, key, splitters.depth(bucket)));
                    self.buckets.push(bucket as u16);
                }
            }
        }
    }

    /// A counting sort by bucket into `place`, which starts at `offset` among all entries.
    fn distribute(&self, buckets: usize, offset: usize, place: &mut [Entry]) -> Vec<usize> {
        let mut bounds = vec![0; buckets + 1];
        for &bucket in &self.buckets {
            bounds[usize::from(bucket)] += 1;
        }
        let mut end = offset;
        for bound in &mut bounds {
            end += *bound;
            *bound = end;
        }
        for (entry, &bucket) in self.entries.iter().zip(&self.buckets).rev() {
            let bound = &mut bounds[usize::from(bucket)];
            *bound -= 1;
            place[*bound - offset] = *entry;
        }
        bounds
    }
}
