//! Sorting slices in a chosen order.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroUsize;
use std::ops::Range;

use crate::engine::parallel::Threads;
use crate::engine::{Engine, LineId, Lines, memory};
use crate::{Name, Order};

/// Compares and sorts in one [`Order`].
///
/// Where the order finds two names equal, such as `7` and `07`, their bytes decide. So only
/// identical names tie, and those keep their places.
///
/// ```
/// use digitsort::{Order, Sorter};
///
/// let by_size = Sorter::new(Order::Size).threads(1);
/// let mut sizes = ["1.2 GB", "80.2 KiB", "3.5M"];
/// by_size.sort(&mut sizes);
/// assert_eq!(sizes, ["80.2 KiB", "3.5M", "1.2 GB"]);
/// assert!(by_size.compare("1500K", "1M").is_gt());
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sorter {
    order: Order,
    engine: Engine,
}

impl Sorter {
    /// A sorter that uses every core for large slices.
    pub fn new(order: impl Into<Order>) -> Self {
        Self { order: order.into(), engine: Engine::default() }
    }

    /// Limits the threads of a sort, the calling one included. Zero means one for each core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.engine.threads = Threads(NonZeroUsize::new(threads));
        self
    }

    /// Compares two names, in time and memory linear in their lengths.
    pub fn compare(&self, a: &(impl Name + ?Sized), b: &(impl Name + ?Sized)) -> Ordering {
        self.order.compare(a.name_bytes(), b.name_bytes())
    }

    /// The key of a name, in time and memory linear in its length.
    pub fn key(&self, name: &(impl Name + ?Sized)) -> SortKey {
        let mut key = Vec::new();
        self.order.encode_total(name.name_bytes(), &mut key);
        SortKey(key.as_slice().into())
    }

    /// Sorts names, at the cost that [`sort`](crate::sort) states.
    pub fn sort<T: Name>(&self, names: &mut [T]) {
        self.sort_by_name(names, |name| name);
    }

    /// Sorts items by a name in each, as [`sort_by_name`](crate::sort_by_name) does.
    pub fn sort_by_name<T, N: Name + ?Sized>(
        &self,
        items: &mut [T],
        mut name: impl FnMut(&T) -> &N,
    ) {
        let sorted = memory::large_vec(items.len()).and_then(|mut names| {
            names.extend(items.iter().map(|item| name(item).name_bytes()));
            self.sorted_indices(&names)
        });
        sorted
            .and_then(|sources| memory::permute(items, &sources))
            .unwrap_or_else(|error| error.raise());
    }

    fn sorted_indices(&self, names: &[&[u8]]) -> Result<Vec<usize>, memory::OutOfMemory> {
        let encode = |name: &[u8], key: &mut Vec<u8>| self.order.encode_total(name, key);
        let mut indices = memory::large_vec(names.len())?;
        self.engine.sort(&Names::new(names), &encode, |piece| {
            indices.extend_from_slice(piece);
            Ok::<_, memory::OutOfMemory>(())
        })?;
        Ok(indices)
    }
}

/// A name's place in an order. Keys compare as their names do, at the speed of `memcmp`.
///
/// Compare only keys of the same order. A key cannot be stored, since its bytes may change between
/// releases.
///
/// ```
/// use std::collections::BTreeMap;
/// use digitsort::SortKey;
///
/// let pages = BTreeMap::from([(SortKey::new("p10"), "last"), (SortKey::new("p9"), "first")]);
/// assert!(pages.values().eq(&["first", "last"]));
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SortKey(Box<[u8]>);

impl SortKey {
    /// The key of a name in the natural order, in time and memory linear in its length.
    pub fn new(name: &(impl Name + ?Sized)) -> Self {
        Sorter::default().key(name)
    }
}

impl fmt::Debug for SortKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SortKey").finish_non_exhaustive()
    }
}

/// A slice of names, as the engine sees it. It sorts to their indices.
pub(crate) struct Names<'a> {
    names: &'a [&'a [u8]],
    bytes: usize,
}

impl<'a> Names<'a> {
    pub fn new(names: &'a [&'a [u8]]) -> Self {
        Self { names, bytes: names.iter().fold(0, |sum, name| sum.saturating_add(name.len())) }
    }
}

impl Lines for Names<'_> {
    type Output = usize;

    fn count(&self) -> usize {
        self.names.len()
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn ids(&self, indices: Range<usize>) -> impl Iterator<Item = LineId> {
        // The names may lie anywhere in memory, and are about to be read.
        indices.map(|index| index as LineId).inspect(|&id| memory::prefetch(self.get(id)))
    }

    #[inline]
    fn get(&self, id: LineId) -> &[u8] {
        self.names[id as usize]
    }

    fn append(&self, ids: &[LineId], output: &mut Vec<usize>) {
        output.extend(ids.iter().map(|&id| id as usize));
    }
}
