//! Keys to sorted lines. The engine is a stable sort by byte keys, and knows no order.
//!
//! Memory is far slower than a core's own cache, so a large input is sorted in three steps:
//!
//! 1. [`splitters`]: sampled keys cut the key space into buckets that fit the cache.
//! 2. [`partition`]: each line is encoded and filed under its bucket, with the *head* of its key:
//!    the first bytes after those that the whole bucket shares. The rest of the key is dropped.
//! 3. [`bucket`]: each bucket is sorted by heads, and written as soon as its turn comes. Only lines
//!    whose heads tie are encoded again.

mod bucket;
mod keys;
pub(crate) mod memory;
mod names;
pub(crate) mod parallel;
mod partition;
mod splitters;
#[cfg(test)]
pub(crate) mod tests;
mod trie;
mod word_sort;

use std::ops::Range;

use bucket::BucketSorter;
use memory::OutOfMemory;
pub(crate) use names::Names;
use parallel::Threads;
use partition::Partition;
use splitters::Splitters;

/// Names one line. Ids rise with the lines' places in the input.
pub(crate) type LineId = u64;

/// What is sorted.
pub(crate) trait Lines: Sync {
    /// What the sorted result is made of.
    type Output: Send;

    fn count(&self) -> usize;
    fn bytes(&self) -> usize;
    fn ids(&self, indices: Range<usize>) -> impl Iterator<Item = LineId>;
    fn get(&self, id: LineId) -> &[u8];
    fn append(&self, ids: &[LineId], output: &mut Vec<Self::Output>);
}

/// Appends the key of a line. Each thread works with a clone, so it may own scratch space.
pub(crate) trait Encode: FnMut(&[u8], &mut Vec<u8>) + Clone + Sync {}

impl<F: FnMut(&[u8], &mut Vec<u8>) + Clone + Sync> Encode for F {}

/// Sizes of work. They are parameters so that tiny tests reach the paths of large inputs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub bucket_lines: usize,
    pub bucket_bytes: usize,
    pub block_lines: usize,
    /// A splitter is cut to this many bytes.
    pub splitter_bytes: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            bucket_lines: 4000,
            bucket_bytes: 1 << 18,
            block_lines: 1 << 13,
            splitter_bytes: 2048,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Engine {
    pub threads: Threads,
    /// Keep only the first of lines with equal keys.
    pub unique: bool,
    pub tuning: Tuning,
}

impl Engine {
    /// The memory that a sort takes for each line.
    pub const BYTES_PER_LINE: usize = size_of::<partition::Entry>();

    /// Every block has a table of its buckets, so the product of these two bounds that memory.
    const MAX_BUCKETS: usize = 8192;
    const MAX_BLOCKS: usize = 512;

    /// Below this many, buckets are cut finer: their keys then share more, and fewer heads tie.
    const FEW_BUCKETS: usize = 256;

    /// Sorts `lines`, and hands the result to `emit` a piece at a time, in order.
    pub fn sort<L: Lines, E: From<OutOfMemory> + Send>(
        &self,
        lines: &L,
        encode: &impl Encode,
        mut emit: impl FnMut(&[L::Output]) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let Tuning { bucket_lines, bucket_bytes, block_lines, splitter_bytes } = self.tuning;
        let buckets = (lines.count() / bucket_lines).max(lines.bytes() / bucket_bytes);
        let new_sorter = || BucketSorter::new(lines, encode, self.unique);
        if buckets < 2 {
            let mut output = Vec::new();
            new_sorter().sort_all(&mut output);
            return emit(&output);
        }

        let threads = self.threads.count().min(buckets / 2);
        let buckets = Self::FEW_BUCKETS.clamp(buckets, 8 * buckets).min(Self::MAX_BUCKETS);
        let splitters = Splitters::sample(lines, encode, buckets, splitter_bytes);
        let blocks = (lines.count() / block_lines).max(4 * threads).min(Self::MAX_BLOCKS);
        let partition = Partition::new(lines, encode, &splitters, blocks, threads)?;
        let jobs = partition.jobs(&splitters, self.unique);
        parallel::in_order(
            threads,
            &jobs,
            new_sorter,
            |sorter, job, output| sorter.sort_job(&partition, job, output),
            emit,
        )
    }
}
