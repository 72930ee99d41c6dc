//! Sampled keys that cut the key space into buckets of about equal size.

use super::keys::{KeyTable, Keys, PaddedKey};
use super::trie::Trie;
use super::word_sort::WordSorter;
use super::{Encode, Lines};
use crate::order::prefix::common_prefix;

const SAMPLES_PER_BUCKET: usize = 6;

/// Bucket `i` holds the keys from splitter `i - 1` up to, but without, splitter `i`.
pub(super) struct Splitters {
    keys: Vec<Vec<u8>>,
    trie: Trie,
    /// For each bucket, how many bytes all its keys share.
    depths: Vec<usize>,
}

impl Splitters {
    /// Aims at `buckets` buckets. A key that fills a bucket by itself gets one of its own.
    pub fn sample(
        lines: &impl Lines,
        encode: &impl Encode,
        buckets: usize,
        max_len: usize,
    ) -> Self {
        let mut sample = Keys::default();
        let strata = (buckets * SAMPLES_PER_BUCKET).min(lines.count());
        let ids = (0..strata).filter_map(|stratum| {
            let positions = super::parallel::share(lines.count(), stratum, strata);
            // An uneven step, so that input with a period is not always met at one phase.
            let jitter = (stratum as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
            let start = positions.start + jitter as usize % positions.len().div_ceil(2);
            lines.ids(start..positions.end).next()
        });
        let mut encode = encode.clone();
        sample.fill(ids, |id, keys| {
            let start = keys.len();
            encode(lines.get(id), keys);
            keys.truncate(start + max_len);
        });
        let mut sorter = WordSorter::default();
        sorter.sort(&sample, 0);

        let step = (sample.count() / buckets).max(1);
        let sorted = sorter.indices(0..sample.count()).map(|index| sample.key(index).bytes());
        let picked: Vec<_> = sorted.skip(step - 1).step_by(step).collect();
        let mut keys = Vec::new();
        for equal in picked.chunk_by(|a, b| a == b) {
            keys.push(equal[0].to_vec());
            if equal.len() > 1 {
                keys.push([equal[0], &[0]].concat());
            }
        }
        keys.dedup();
        Self::new(keys)
    }

    fn new(mut keys: Vec<Vec<u8>>) -> Self {
        let trie = Trie::new(&mut keys);
        let mut depths = vec![0; keys.len() + 1];
        for (depth, [low, high]) in depths[1..].iter_mut().zip(keys.array_windows()) {
            *depth = common_prefix(low, high);
        }
        Self { keys, trie, depths }
    }

    pub fn buckets(&self) -> usize {
        self.depths.len()
    }

    /// How many bytes all keys of `bucket` share.
    #[inline]
    pub fn depth(&self, bucket: usize) -> usize {
        self.depths[bucket]
    }

    /// Whether `bucket` has room for one key only, so that all its lines tie.
    pub fn is_uniform(&self, bucket: usize) -> bool {
        bucket > 0
            && self
                .keys
                .get(bucket)
                .is_some_and(|high| high.strip_suffix(&[0]) == Some(&self.keys[bucket - 1]))
    }

    /// Tells `found` of each key of a batch: its index, and its bucket.
    #[inline]
    pub fn classify(&self, keys: &Keys, found: impl FnMut(usize, PaddedKey, usize)) {
        self.trie.place(keys, found);
    }
}
