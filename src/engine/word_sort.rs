//! Sorting keys that fit the cache, a machine word at a time.
//!
//! A *slot* is one `u64`: from the top, some bytes of a key, how many of them exist, and the key's
//! index. Slots sort as plain integers. Only those that tie load their next bytes.

use std::ops::Range;

use super::keys::{KeyTable, PaddedKey};
use crate::order::prefix::common_prefix;

#[derive(Default)]
pub(super) struct WordSorter {
    slots: Vec<u64>,
    layout: Layout,
    /// Slots still to sort, and how many bytes their keys share. A list, so that no key is long
    /// enough to overflow the stack.
    pending: Vec<(Range<usize>, usize)>,
    ties: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Default)]
struct Layout {
    index_bits: u32,
    /// Key bytes in a slot.
    width: usize,
}

impl Layout {
    const LENGTH_BITS: u32 = 3;

    fn for_count(count: usize) -> Self {
        let needed = usize::BITS - count.saturating_sub(1).leading_zeros();
        let width = ((u64::BITS - Self::LENGTH_BITS - needed) / 8).min(7);
        Self { index_bits: u64::BITS - Self::LENGTH_BITS - 8 * width, width: width as usize }
    }

    #[inline]
    fn index(self, slot: u64) -> usize {
        (slot & ((1 << self.index_bits) - 1)) as usize
    }

    #[inline]
    fn word(self, slot: u64) -> u64 {
        slot >> self.index_bits
    }

    #[inline]
    fn slot(self, index: usize, key: PaddedKey, depth: usize) -> u64 {
        let len = (key.len - depth).min(self.width);
        let bytes = u64::from_be_bytes(key.chunk(depth)) & !(u64::MAX >> (8 * len));
        bytes | (len as u64) << self.index_bits | index as u64
    }

    /// Whether the key may go on after the bytes in `slot`.
    #[inline]
    fn is_full(self, slot: u64) -> bool {
        self.word(slot) as usize & ((1 << Self::LENGTH_BITS) - 1) == self.width
    }
}

impl WordSorter {
    /// Sorts the keys, which all share their first `depth` bytes. Equal ones keep their order.
    pub fn sort(&mut self, keys: &(impl KeyTable + ?Sized), depth: usize) {
        self.layout = Layout::for_count(keys.count());
        self.slots.clear();
        self.slots.extend(0..keys.count() as u64);
        self.ties.clear();
        if keys.count() > 1 {
            self.pending.push((0..keys.count(), depth));
        }
        while let Some((range, depth)) = self.pending.pop() {
            self.sort_group(keys, range, depth);
        }
    }

    /// The indices of the keys at these places of the sorted order.
    #[inline]
    pub fn indices(&self, places: Range<usize>) -> impl Iterator<Item = usize> {
        self.slots[places].iter().map(|&slot| self.layout.index(slot))
    }

    /// The places of the sorted order at which several keys are equal, in no particular order.
    pub fn ties(&self) -> &[Range<usize>] {
        &self.ties
    }

    fn sort_group(
        &mut self,
        keys: &(impl KeyTable + ?Sized),
        range: Range<usize>,
        mut depth: usize,
    ) {
        let layout = self.layout;
        let slots = &mut self.slots[range.clone()];
        let key = |slot: u64| keys.key(layout.index(slot));
        if let [a, b] = slots {
            let (x, y) = (&key(*a).bytes()[depth..], &key(*b).bytes()[depth..]);
            let same = common_prefix(x, y);
            let order = x.get(same).cmp(&y.get(same));
            if order.is_eq() {
                self.ties.push(range);
            } else if order.is_gt() {
                std::mem::swap(a, b);
            }
            return;
        }

        loop {
            let (mut in_any, mut in_all) = (0, u64::MAX);
            for slot in slots.iter_mut() {
                *slot = layout.slot(layout.index(*slot), key(*slot), depth);
                (in_any, in_all) = (in_any | *slot, in_all & *slot);
            }
            if layout.word(in_any) != layout.word(in_all) {
                break;
            } else if !layout.is_full(in_all) {
                return self.ties.push(range);
            }
            depth = skip_shared(slots.iter().map(|&slot| key(slot).bytes()), depth + layout.width);
        }

        slots.sort_unstable();
        let mut start = range.start;
        for run in slots.chunk_by(|&a, &b| layout.word(a) == layout.word(b)) {
            let places = start..start + run.len();
            start = places.end;
            if run.len() > 1 && layout.is_full(run[0]) {
                self.pending.push((places, depth + layout.width));
            } else if run.len() > 1 {
                self.ties.push(places);
            }
        }
    }
}

/// The depth at which the keys first differ. It looks ahead in doubling strides, so that two long
/// equal keys are not read to their ends only to find that a third differs at once.
fn skip_shared<'a>(keys: impl Iterator<Item = &'a [u8]> + Clone, mut depth: usize) -> usize {
    let Some(first) = keys.clone().next() else { return depth };
    let mut stride = 64;
    loop {
        let mut shared = &first[depth..first.len().min(depth + stride)];
        for key in keys.clone() {
            shared = &shared[..common_prefix(shared, &key[depth..])];
            if shared.is_empty() {
                break;
            }
        }
        depth += shared.len();
        if shared.len() < stride {
            return depth;
        }
        stride *= 2;
    }
}
