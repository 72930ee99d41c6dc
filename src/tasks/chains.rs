//! Numbers in chains of rising digit sum.
//!
//! Take the smallest number left. Then keep taking the smallest number left that beats the last one
//! both in value and in digit sum. When none does, start a new chain.
//!
//! ```
//! let chains = digitsort::chains::solve([21, 13, 7, 5, 118, 129, 19, 90, 74, 118]);
//! assert_eq!(chains.values(), [5, 7, 19, 74, 129, 13, 90, 118, 21, 118]);
//! assert!(chains.iter().eq([&[5, 7, 19, 74, 129][..], &[13, 90, 118], &[21, 118]]));
//! ```

use crate::engine::memory::{Buffer, large_vec};
use crate::engine::parallel::{self, Threads};

/// Numbers in the order of the task, and where its chains end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chains {
    values: Vec<u64>,
    ends: Vec<usize>,
}

impl Chains {
    /// All the numbers, chain after chain.
    pub fn values(&self) -> &[u64] {
        &self.values
    }

    /// The chains, in the order in which they are taken.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u64]> + DoubleEndedIterator {
        self.ends.iter().enumerate().map(|(chain, &end)| {
            &self.values[chain.checked_sub(1).map_or(0, |previous| self.ends[previous])..end]
        })
    }
}

/// Orders `values`, repeats included, on every core if there are many.
///
/// It takes one sort in *O*(*n* log *n*) time, then *O*(*n*) time and memory.
pub fn solve(values: impl IntoIterator<Item = u64>) -> Chains {
    let mut values: Vec<_> = values.into_iter().collect();
    let mut scratch =
        Buffer::zeroed(2 * size_of_val(&values[..])).unwrap_or_else(|error| error.raise());
    let (ascending, tags) = bytemuck::cast_slice_mut(&mut scratch).split_at_mut(values.len());
    sort_with_sums(&values, ascending, tags);

    // Each tag turns from a value's digit sum into its chain, and `ends` from lengths into ends.
    // There may be a chain for every value, and then growing on small pages is slow.
    let mut ends = large_vec(values.len()).unwrap_or_else(|error| error.raise());
    let mut open = OpenChains::new();
    for tag in tags.iter_mut() {
        let chain = open.place(*tag as usize);
        *tag = chain as u64;
        match ends.get_mut(chain) {
            Some(len) => *len += 1,
            None => ends.push(1),
        }
    }
    distribute(
        ascending.iter().zip(tags.iter()).map(|(&value, &chain)| (value, chain as usize)),
        &mut ends,
        &mut values,
    );
    ends.shrink_to_fit();
    Chains { values, ends }
}

/// The second half of a counting sort. `bounds` turns from each class's size into its end.
fn distribute(items: impl Iterator<Item = (u64, usize)>, bounds: &mut [usize], sorted: &mut [u64]) {
    let mut start = 0;
    for bound in bounds.iter_mut() {
        start += std::mem::replace(bound, start);
    }
    for (value, class) in items {
        sorted[bounds[class]] = value;
        bounds[class] += 1;
    }
}

/// One radix pass cuts the values into short ranges, which the threads then sort.
fn sort_with_sums(values: &[u64], mut ascending: &mut [u64], mut sums: &mut [u64]) {
    const PARALLEL_FROM: usize = 1 << 15;
    let bits = (values.len() / 16).clamp(2, 1 << 12).ilog2();
    let (least, most) = values
        .iter()
        .fold((u64::MAX, 0), |(least, most), &value| (value.min(least), value.max(most)));
    let shift = (u64::BITS - most.saturating_sub(least).leading_zeros()).saturating_sub(bits);
    let classified = values.iter().map(|&value| (value, ((value - least) >> shift) as usize));
    let mut ends = vec![0; 1 << bits];
    classified.clone().for_each(|(_, range)| ends[range] += 1);
    distribute(classified, &mut ends, ascending);

    let mut start = 0;
    let shares = ends.chunks(64).filter_map(|ends| {
        let offset = std::mem::replace(&mut start, *ends.last()?);
        let len = start - offset;
        Some((offset, ends, ascending.split_off_mut(..len)?, sums.split_off_mut(..len)?))
    });
    let threads = if values.len() < PARALLEL_FROM { 1 } else { Threads::default().count() };
    parallel::map(threads, shares, |(offset, ends, values, sums)| {
        let mut start = 0;
        for end in ends.iter().map(|end| end - offset) {
            values[std::mem::replace(&mut start, end)..end].sort_unstable();
        }
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum = digit_sum(*value).into());
    });
}

/// The sum of the decimal digits, in constant time. It is at most 171.
///
/// ```
/// assert_eq!(digitsort::chains::digit_sum(129), 12);
/// ```
pub fn digit_sum(value: u64) -> u8 {
    static SUMS: [u8; 10_000] = {
        let mut sums = [0; 10_000];
        let mut value = 1;
        while value < sums.len() {
            sums[value] = sums[value / 10] + (value % 10) as u8;
            value += 1;
        }
        sums
    };
    let of_eight =
        |digits: u32| SUMS[(digits / 10_000) as usize] + SUMS[(digits % 10_000) as usize];
    let (upper, lower) = (value / 100_000_000, value % 100_000_000);
    SUMS[(upper / 100_000_000) as usize]
        + of_eight((upper % 100_000_000) as u32)
        + of_eight(lower as u32)
}

/// The chains so far. Their last digit sums never rise from one chain to the next.
struct OpenChains {
    count: usize,
    /// The last sum of the last chain.
    lowest: usize,
    /// For each sum above `lowest`, the first chain that ends in a smaller one.
    first_below: [usize; 256],
}

impl OpenChains {
    fn new() -> Self {
        Self { count: 0, lowest: u8::MAX.into(), first_below: [0; 256] }
    }

    /// Puts the next larger value on the first chain whose last sum is smaller, or on a new one.
    #[inline]
    fn place(&mut self, sum: usize) -> usize {
        if sum <= self.lowest {
            self.first_below[sum + 1..self.lowest + 1].fill(self.count);
            (self.lowest, self.count) = (sum, self.count + 1);
            return self.count - 1;
        }
        let chain = self.first_below[sum];
        if chain + 1 == self.count {
            self.lowest = sum;
        }
        let passed = self.first_below[self.lowest + 1..sum + 1].iter_mut().rev();
        passed.take_while(|first| **first == chain).for_each(|first| *first += 1);
        chain
    }
}
