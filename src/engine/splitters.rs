//! Sampled keys that cut the key space into buckets of about equal size.

use std::hint::select_unpredictable;

use super::keys::{Keys, PADDING, PaddedKey, common_prefix};
use super::word_sort::{KeyTable, WordSorter};
use super::{Encode, Lines};

const SAMPLES_PER_BUCKET: usize = 6;

/// Bucket `i` holds the keys from splitter `i - 1` up to, but without, splitter `i`.
pub(super) struct Splitters {
    keys: Vec<Vec<u8>>,
    /// What every splitter starts with.
    prefix: Vec<u8>,
    /// For each splitter, its bytes after `prefix`.
    windows: Vec<Window>,
    /// For each splitter, where those with the same window end.
    same_window_until: Vec<usize>,
    /// For each bucket, how many bytes all its keys share.
    depths: Vec<usize>,
}

/// Bytes of a key, padded with zeros, as one wide integer with its highest word first.
#[derive(Clone, Copy, PartialEq)]
struct Window([u64; PADDING / 8]);

impl Window {
    #[inline]
    fn new(key: PaddedKey, depth: usize) -> Self {
        const MASKS: [[u8; PADDING]; 2] = [[0xFF; PADDING], [0; PADDING]];
        let mask = &MASKS.as_flattened()[PADDING.saturating_sub(key.len - depth)..][..PADDING];
        let bytes: [u8; PADDING] = key.chunk(depth);
        let word = |bytes: &[u8], at: usize| u64::from_be_bytes(bytes.as_chunks().0[at]);
        Self(std::array::from_fn(|at| word(&bytes, at) & word(mask, at)))
    }

    /// A chain of subtractions with borrow, which has no branch to mispredict.
    #[inline]
    fn is_below(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).rev().fold(false, |borrow, (a, b)| a.borrowing_sub(b, borrow).1)
    }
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
        let strata = (buckets * SAMPLES_PER_BUCKET).min(lines.extent());
        let ids = (0..strata).filter_map(|stratum| {
            let positions = super::parallel::share(lines.extent(), stratum, strata);
            // An uneven step, so that input with a period is not always met at one phase.
            let jitter = (stratum as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
            let start = positions.start + jitter as usize % positions.len().div_ceil(2);
            lines.starting_in(start..positions.end).next()
        });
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

    fn new(keys: Vec<Vec<u8>>) -> Self {
        let prefix = match (keys.first(), keys.last()) {
            (Some(first), Some(last)) => first[..common_prefix(first, last)].to_vec(),
            _ => Vec::new(),
        };
        let window = |key: &Vec<u8>| {
            Window::new(PaddedKey::new(&[key, &[0; PADDING][..]].concat(), key.len()), prefix.len())
        };
        let windows: Vec<_> = keys.iter().map(window).collect();
        let mut same_window_until = Vec::new();
        for same in windows.chunk_by(|a, b| a == b) {
            let end = same_window_until.len() + same.len();
            same_window_until.resize(end, end);
        }
        let mut depths = vec![0; keys.len() + 1];
        for (depth, [low, high]) in depths[1..].iter_mut().zip(keys.array_windows()) {
            *depth = common_prefix(low, high);
        }
        Self { keys, prefix, windows, same_window_until, depths }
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

    /// The bucket of each key. The searches go in step, so that each hides the others' waits.
    #[inline]
    pub fn classify<const N: usize>(&self, keys: [PaddedKey; N]) -> [usize; N] {
        let windows = keys.map(|key| Window::new(key, self.prefix.len().min(key.len)));
        let mut found = [0; N];
        let mut span = self.windows.len() + 1;
        while span > 1 {
            let half = span / 2;
            for (found, window) in found.iter_mut().zip(&windows) {
                let is_past = self.windows[*found + half - 1].is_below(window);
                *found = select_unpredictable(is_past, *found + half, *found);
            }
            span -= half;
        }
        std::array::from_fn(|at| self.settle(keys[at].bytes(), &windows[at], found[at]))
    }

    /// Corrects the count of windows below a key's, where the window alone could not decide.
    #[inline]
    fn settle(&self, key: &[u8], window: &Window, below: usize) -> usize {
        if !key.starts_with(&self.prefix) {
            if key < self.prefix.as_slice() { 0 } else { self.keys.len() }
        } else if self.windows.get(below) == Some(window) {
            let rivals = &self.keys[below..self.same_window_until[below]];
            below + rivals.partition_point(|rival| rival.as_slice() <= key)
        } else {
            below
        }
    }
}
